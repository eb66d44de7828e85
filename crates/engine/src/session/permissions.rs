//! The permission requests of one session, from their arrival to their one answer.

use std::collections::HashMap;

use acp::{PermissionReply, PermissionRequest};
use model::{
    Error, ItemId, Permission, PermissionAnswer, PermissionKind, PermissionOption, Result,
};

use super::{link::OWN_SERVERS, recorder::Recorder};

/// What to do with a request that is not for one of Frond's own tools.
#[derive(Clone, Copy)]
pub(super) enum Policy {
    Ask,
    Allow,
    Reject,
    Cancel,
}

#[derive(Default)]
pub(super) struct Permissions {
    waiting: HashMap<ItemId, Waiting>,
}

/// Dropping it answers `cancelled`, so no way out of waiting leaves the agent hanging.
struct Waiting {
    call_id: String,
    reply: PermissionReply,
}

impl Permissions {
    pub(super) fn any_waiting(&self) -> bool {
        !self.waiting.is_empty()
    }

    pub(super) fn receive(
        &mut self,
        recorder: &mut Recorder,
        request: PermissionRequest,
        policy: Policy,
    ) -> Result<()> {
        use PermissionKind::{AllowAlways, AllowOnce, RejectAlways, RejectOnce};
        let PermissionRequest { call: update, options, reply } = request;
        let (item, call) = recorder.tool_call(update.call_id())?;
        update.apply(call);

        let is_own = call
            .mcp
            .as_ref()
            .is_some_and(|mcp| OWN_SERVERS.iter().any(|(name, _)| *name == mcp.server));
        let choice = match (policy, first_of(&options, &[AllowOnce])) {
            (Policy::Cancel, _) => None,
            (_, Some(allow)) if is_own => {
                reply.choose(&allow);
                return Ok(());
            }
            (Policy::Allow, _) => first_of(&options, &[AllowOnce, AllowAlways]),
            (Policy::Reject, _) => first_of(&options, &[RejectOnce, RejectAlways]),
            (Policy::Ask, _) => {
                self.waiting.insert(item, Waiting { call_id: call.call_id.clone(), reply });
                call.permission = Some(Permission { options, answer: PermissionAnswer::Waiting });
                return Ok(());
            }
        };
        let answer = choice.map_or(PermissionAnswer::Cancelled, |option| {
            reply.choose(&option);
            PermissionAnswer::Chosen { option }
        });
        call.permission = Some(Permission { options, answer });
        Ok(())
    }

    /// Does nothing if the request no longer waits, as after a double click or a Stop.
    pub(super) fn answer(
        &mut self,
        recorder: &mut Recorder,
        item: ItemId,
        option: String,
    ) -> Result<()> {
        let Some(waiting) = self.waiting.get(&item) else { return Ok(()) };
        let (_, call) = recorder.tool_call(&waiting.call_id)?;
        let offered =
            |permission: &&mut Permission| permission.options.iter().any(|it| it.id == option);
        let Some(permission) = call.permission.as_mut().filter(offered) else {
            return Err(Error::new(format!("The agent did not offer the option \"{option}\".")));
        };
        if let Some(waiting) = self.waiting.remove(&item) {
            waiting.reply.choose(&option);
        }
        permission.answer = PermissionAnswer::Chosen { option };
        Ok(())
    }

    /// Answers `cancelled` to the requests of the calls that `which` picks.
    pub(super) fn cancel(
        &mut self,
        recorder: &mut Recorder,
        which: impl Fn(&str) -> bool,
    ) -> Result<()> {
        let cancelled: Vec<_> =
            self.waiting.extract_if(|_, waiting| which(&waiting.call_id)).collect();
        for (_, waiting) in cancelled {
            if let Some(permission) = &mut recorder.tool_call(&waiting.call_id)?.1.permission {
                permission.answer = PermissionAnswer::Cancelled;
            }
        }
        Ok(())
    }
}

/// Agents order and name their options differently, so only the kind says what one does.
fn first_of(options: &[PermissionOption], kinds: &[PermissionKind]) -> Option<String> {
    let option =
        kinds.iter().find_map(|kind| options.iter().find(|option| option.kind == *kind))?;
    Some(option.id.clone())
}
