//! The permission requests of one session, from their arrival to their one answer.

use std::{collections::HashMap, path::Path};

use acp::{PermissionReply, PermissionRequest};
use model::{
    Body, Error, Item, ItemId, Permission, PermissionAnswer, PermissionKind, PermissionOption,
    Project, Result, ToolCall, ToolKind, ToolStatus,
};
use store::Store;
use tokio::sync::oneshot;

use super::recorder::Recorder;
use crate::home::Home;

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
    reply: Reply,
}

enum Reply {
    Agent(PermissionReply),
    /// JFYI, which waits to run a script without a sandbox.
    Script(oneshot::Sender<bool>),
}

impl Reply {
    fn choose(self, option: &str) {
        match self {
            Self::Agent(reply) => reply.choose(option),
            Self::Script(reply) => drop(reply.send(option == RUN)),
        }
    }
}

const RUN: &str = "run";

impl Permissions {
    pub(super) fn any_waiting(&self) -> bool {
        !self.waiting.is_empty()
    }

    /// The item and its request, if an answer would still reach whoever asked.
    pub(super) fn waiting(&self, store: &Store, id: ItemId) -> Result<Option<(Item, Permission)>> {
        let is_waiting = self.waiting.get(&id).is_some_and(|waiting| match &waiting.reply {
            Reply::Agent(reply) => !reply.is_withdrawn(),
            Reply::Script(reply) => !reply.is_closed(),
        });
        if !is_waiting {
            return Ok(None);
        }
        let (_, item) = store.read(|db| db.item(id))?;
        let Body::Tool(call) = &item.body else { return Ok(None) };
        Ok(call.permission.clone().map(|permission| (item, permission)))
    }

    pub(super) fn receive(
        &mut self,
        recorder: &mut Recorder,
        request: PermissionRequest,
        policy: Policy,
        is_own: impl FnOnce(&ToolCall) -> bool,
    ) -> Result<()> {
        let PermissionRequest { call: update, options, reply } = request;
        let call_id = update.call_id().to_owned();
        let (_, call) = recorder.call_for(&update)?;
        update.apply(call);
        if is_own(call)
            && !matches!(policy, Policy::Cancel)
            && let Some(allow) = first_of(&options, &[PermissionKind::AllowOnce])
        {
            reply.choose(&allow);
            return Ok(());
        }
        self.ask(recorder, Waiting { call_id, reply: Reply::Agent(reply) }, options, policy)
    }

    /// Frond asks about a script itself, because the agent may have been allowed the tool for good.
    pub(super) fn receive_script(
        &mut self,
        recorder: &mut Recorder,
        script: String,
        reply: oneshot::Sender<bool>,
        policy: Policy,
    ) -> Result<()> {
        let call_id = format!("frond-script-{}", ItemId::generate());
        let (_, call) = recorder.tool_call(&call_id)?;
        call.title = "Run this Python script with no sandbox, and with all your rights".into();
        (call.tool_kind, call.command, call.status) =
            (ToolKind::Execute, Some(script), ToolStatus::Completed);
        let option = |id: &str, name: &str, kind| PermissionOption {
            id: id.into(),
            name: name.into(),
            kind,
        };
        let options = vec![
            option(RUN, "Run", PermissionKind::AllowOnce),
            option("refuse", "Don't run", PermissionKind::RejectOnce),
        ];
        self.ask(recorder, Waiting { call_id, reply: Reply::Script(reply) }, options, policy)
    }

    fn ask(
        &mut self,
        recorder: &mut Recorder,
        request: Waiting,
        options: Vec<PermissionOption>,
        policy: Policy,
    ) -> Result<()> {
        use PermissionKind::{AllowAlways, AllowOnce};
        let (item, call) = recorder.tool_call(&request.call_id)?;
        let choice = match policy {
            Policy::Cancel => None,
            Policy::Allow => first_of(&options, &[AllowOnce, AllowAlways]),
            Policy::Reject => rejection(&options),
            Policy::Ask => {
                self.waiting.insert(item, request);
                call.permission = Some(Permission { options, answer: PermissionAnswer::Waiting });
                return Ok(());
            }
        };
        let answer = choice.map_or(PermissionAnswer::Cancelled, |option| {
            request.reply.choose(&option);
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
        permission.answer = PermissionAnswer::Chosen { option: option.clone() };
        // The answer is saved first, so that nothing is done on an answer that a crash could lose. If
        // the disk is full, the agent still gets it.
        recorder.sync_next_save();
        let saved = recorder.save();
        if let Some(waiting) = self.waiting.remove(&item) {
            waiting.reply.choose(&option);
        }
        saved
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

/// Whether the call only reads plans or attachments. Frond hands the agent their paths, which lie
/// outside a worktree. A link that leads out of their folders does not count.
pub(super) fn reads_own_files(call: &ToolCall, home: &Home, project: &Project) -> bool {
    let plans = Path::new(&project.root).join(".frond/plans");
    let attachments = || dunce::canonicalize(home.folder("attachments").ok()?).ok();
    let is_own = |path: &Path| {
        let real = dunce::canonicalize(path).ok().filter(|_| path.is_absolute());
        real.is_some_and(|real| {
            real.starts_with(&plans) || attachments().is_some_and(|it| real.starts_with(it))
        })
    };
    call.tool_kind == ToolKind::Read
        && call.mcp.is_none()
        && !call.locations.is_empty()
        && call.locations.iter().all(|location| is_own(Path::new(&location.path)))
}

pub(super) fn rejection(options: &[PermissionOption]) -> Option<String> {
    first_of(options, &[PermissionKind::RejectOnce, PermissionKind::RejectAlways])
}

/// Agents order and name their options differently, so only the kind says what one does.
fn first_of(options: &[PermissionOption], kinds: &[PermissionKind]) -> Option<String> {
    let option =
        kinds.iter().find_map(|kind| options.iter().find(|option| option.kind == *kind))?;
    Some(option.id.clone())
}
