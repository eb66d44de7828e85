//! The permission requests of one session, from their arrival to their one answer.

use std::{collections::HashMap, future, path::Path, task::Poll};

use acp::{PermissionReply, PermissionRequest};
use model::{
    Body, Error, Item, ItemId, Permission, PermissionAnswer, PermissionKind, PermissionOption,
    Project, Result, SessionId, ToolCall, ToolKind, ToolStatus,
};
use store::{Db, GuardEvent, GuardOutcome, Place, Store};
use tokio::sync::oneshot;

use super::{handle::Reason, recorder::Recorder};
use crate::{acts::OWN_CALL, corrections, home::Home};

/// What to do with a request that is not for one of Frond's own tools.
#[derive(Clone, Copy)]
pub(super) enum Policy {
    Ask,
    Allow,
    Reject,
    Cancel,
}

/// What Frond says of a request before its policy applies.
pub(super) enum Ruling {
    None,
    Allow,
    /// A guard asks, so the agent must not be allowed such calls for good.
    Ask,
    Reject,
}

#[derive(Default)]
pub(super) struct Permissions {
    waiting: HashMap<ItemId, Waiting>,
}

/// Dropping it answers `cancelled`, so no way out of waiting leaves the agent hanging.
struct Waiting {
    call_id: String,
    agent: Option<PermissionReply>,
    /// The call's hooks, or JFYI when it waits to run a script without a sandbox.
    others: Vec<oneshot::Sender<bool>>,
}

impl Waiting {
    fn is_awaited(&self) -> bool {
        self.agent.as_ref().is_some_and(|reply| !reply.is_withdrawn())
            || self.others.iter().any(|reply| !reply.is_closed())
    }

    fn choose(self, option: &str, is_allowed: bool) {
        if let Some(reply) = self.agent {
            reply.choose(option);
        }
        for reply in self.others {
            let _no_longer_awaited = reply.send(is_allowed);
        }
    }
}

impl Permissions {
    pub(super) fn any_waiting(&self) -> bool {
        !self.waiting.is_empty()
    }

    pub(super) fn waiting_calls(&self) -> Vec<String> {
        self.waiting.values().map(|waiting| waiting.call_id.clone()).collect()
    }

    /// The item and its request, if an answer would still reach whoever asked.
    fn waiting(&self, store: &Store, id: ItemId) -> Result<Option<(Item, Permission)>> {
        if !self.waiting.get(&id).is_some_and(Waiting::is_awaited) {
            return Ok(None);
        }
        let (_, item) = store.read(|db| db.item(id))?;
        let Body::Tool(call) = &item.body else { return Ok(None) };
        Ok(call.permission.clone().map(|permission| (item, permission)))
    }

    /// The id of a call whose hooks have all hung up. This is cancel-safe.
    pub(super) async fn abandoned(&mut self) -> String {
        future::poll_fn(|cx| {
            for Waiting { call_id, agent, others } in self.waiting.values_mut() {
                if agent.is_none() && others.iter_mut().all(|it| it.poll_closed(cx).is_ready()) {
                    return Poll::Ready(call_id.clone());
                }
            }
            Poll::Pending
        })
        .await
    }

    /// `judge` gets the id of the call, once that has all that the request says of it.
    pub(super) fn receive(
        &mut self,
        recorder: &mut Recorder,
        request: PermissionRequest,
        policy: Policy,
        is_own: impl FnOnce(&ToolCall) -> bool,
        judge: impl FnOnce(&mut Recorder, &str) -> Result<Ruling>,
    ) -> Result<()> {
        let PermissionRequest { call: update, mut options, reply } = request;
        let call_id = update.call_id().to_owned();
        let (_, call) = recorder.call_for(&update)?;
        update.apply(call);
        let ruling = match policy {
            Policy::Cancel if !call.was_stopped() => Ruling::None,
            _ if is_own(call) => Ruling::Allow,
            _ => judge(recorder, &call_id)?,
        };
        match (ruling, first_of(&options, &[PermissionKind::AllowOnce])) {
            (Ruling::Allow, Some(once)) => {
                reply.choose(&once);
                return Ok(());
            }
            (Ruling::Reject, _) => {
                if let Some(rejection) = rejection(&options) {
                    reply.choose(&rejection);
                }
                recorder.tool_call(&call_id)?.1.status = ToolStatus::Failed;
                return Ok(());
            }
            (Ruling::Ask, Some(_)) => options.retain(|it| it.kind != PermissionKind::AllowAlways),
            _ => {}
        }
        let request = Waiting { call_id, agent: Some(reply), others: Vec::new() };
        self.ask(recorder, request, options, policy)
    }

    /// Asks for a hook, which waits meanwhile. A second hook of the call shares the card.
    pub(super) fn receive_hook(
        &mut self,
        recorder: &mut Recorder,
        call_id: String,
        policy: Policy,
    ) -> Result<oneshot::Receiver<bool>> {
        let (reply, approval) = oneshot::channel();
        if let Some(waiting) = self.waiting.get_mut(&recorder.tool_call(&call_id)?.0) {
            waiting.others.push(reply);
            return Ok(approval);
        }
        let request = Waiting { call_id, agent: None, others: vec![reply] };
        let options = own_options(("allow", "Allow"), "Don't allow");
        self.ask(recorder, request, options, policy).map(|()| approval)
    }

    /// Frond asks about a script itself, because the agent may have been allowed the tool for good.
    pub(super) fn receive_script(
        &mut self,
        recorder: &mut Recorder,
        script: String,
        reply: oneshot::Sender<bool>,
        policy: Policy,
    ) -> Result<()> {
        let call_id = format!("{OWN_CALL}script-{}", ItemId::generate());
        let (_, call) = recorder.tool_call(&call_id)?;
        call.title = "Run this Python script with no sandbox, and with all your rights".into();
        (call.tool_kind, call.command, call.status) =
            (ToolKind::Execute, Some(script), ToolStatus::Completed);
        let request = Waiting { call_id, agent: None, others: vec![reply] };
        self.ask(recorder, request, own_options(("run", "Run"), "Don't run"), policy)
    }

    fn ask(
        &mut self,
        recorder: &mut Recorder,
        mut request: Waiting,
        options: Vec<PermissionOption>,
        policy: Policy,
    ) -> Result<()> {
        use PermissionKind::{AllowAlways, AllowOnce};
        let denied_before =
            matches!(policy, Policy::Ask) && was_denied(recorder, &request.call_id)?;
        let (item, call) = recorder.tool_call(&request.call_id)?;
        let choice = match policy {
            Policy::Cancel => None,
            Policy::Allow => first_of(&options, &[AllowOnce, AllowAlways]),
            Policy::Reject => rejection(&options),
            Policy::Ask => {
                request
                    .others
                    .extend(self.waiting.remove(&item).into_iter().flat_map(|it| it.others));
                self.waiting.insert(item, request);
                call.permission = Some(Permission { options, answer: PermissionAnswer::Waiting });
                call.denied_before = denied_before;
                return Ok(());
            }
        };
        let answer = choice.map_or(PermissionAnswer::Cancelled, |option| {
            request.choose(&option, matches!(policy, Policy::Allow));
            PermissionAnswer::Chosen { option }
        });
        call.permission = Some(Permission { options, answer });
        Ok(())
    }

    /// Changes nothing if the request no longer waits. Only the driver knows whether it does, so the
    /// driver stores an answer together with the correction that it makes.
    pub(super) fn permit(
        &mut self,
        recorder: &mut Recorder,
        id: ItemId,
        option: String,
    ) -> Result<()> {
        let Some((item, permission)) = self.waiting(recorder.store(), id)? else {
            return require_same_answer(recorder.store(), id, &option);
        };
        if permission.rejects(&option) {
            let session = recorder.session();
            recorder.change(move |db| on_denial(db, session, &item, None));
        }
        self.answer(recorder, id, option)
    }

    /// Stores the correction and queues its reason. Returns the option that rejects the request.
    pub(super) fn store_denial(
        &self,
        recorder: &mut Recorder,
        id: ItemId,
        reason: Reason,
    ) -> Result<Option<String>> {
        let Some((item, permission)) = self.waiting(recorder.store(), id)? else {
            return Err(Error::new("That request no longer waits. Send your reason as a message."));
        };
        let session = recorder.session();
        recorder.change(move |db| {
            on_denial(db, session, &item, Some(&reason.words))?;
            db.enqueue(session, &reason.message, Place::First)?;
            db.set_queue_paused(session, false)
        });
        recorder.sync_next_save();
        Ok(rejection(&permission.options))
    }

    /// Allows a waiting request once, if the agent offers that.
    pub(super) fn allow(&mut self, recorder: &mut Recorder, call_id: &str) -> Result<()> {
        let (item, call) = recorder.tool_call(call_id)?;
        let offered = call.permission.as_ref().map_or(&[][..], |it| &it.options);
        let once = first_of(offered, &[PermissionKind::AllowOnce]);
        once.map_or(Ok(()), |option| self.answer(recorder, item, option))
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
        let is_allowed = !permission.rejects(&option);
        // The answer is saved first, so that nothing is done on an answer that a crash could lose. If
        // the disk is full, the agent still gets it.
        recorder.sync_next_save();
        let saved = recorder.save();
        if let Some(waiting) = self.waiting.remove(&item) {
            waiting.choose(&option, is_allowed);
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

/// A second click is harmless, but a client whose answer lost to another's must not think that it won.
fn require_same_answer(store: &Store, id: ItemId, option: &str) -> Result<()> {
    let Body::Tool(call) = store.read(|db| db.item(id))?.1.body else { return Ok(()) };
    let Some(Permission { options, answer: PermissionAnswer::Chosen { option: first } }) =
        call.permission
    else {
        return Ok(());
    };
    options.iter().find(|it| it.id == first && first != option).map_or(Ok(()), |first| {
        Err(Error::new(format!("That request has already been answered with “{}”.", first.name)))
    })
}

/// The options of a request that Frond makes itself.
fn own_options((id, allow): (&str, &str), reject: &str) -> Vec<PermissionOption> {
    let option =
        |id: &str, name: &str, kind| PermissionOption { id: id.into(), name: name.into(), kind };
    vec![
        option(id, allow, PermissionKind::AllowOnce),
        option("refuse", reject, PermissionKind::RejectOnce),
    ]
}

/// The card matters more than this remark on it, so a failure is only logged.
fn was_denied(recorder: &mut Recorder, call_id: &str) -> Result<bool> {
    let (session, call) = (recorder.session(), recorder.tool_call(call_id)?.1.clone());
    let denied = recorder.store().read(|db| corrections::was_denied_before(db, session, &call));
    Ok(denied.inspect_err(|error| tracing::warn!("{error}")).unwrap_or(false))
}

/// Stores the user's rejection of a request: as a correction, and as a stop if a guard asked.
fn on_denial(db: &Db, session: SessionId, item: &Item, reason: Option<&str>) -> Result<()> {
    if let Body::Tool(ToolCall { guard: Some(note), .. }) = &item.body {
        let agent = db.session(session)?.agent;
        db.count_guard_event(&GuardEvent::now(&note.by, &agent, GuardOutcome::Stop))?;
    }
    corrections::on_denial(db, item, reason)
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

fn rejection(options: &[PermissionOption]) -> Option<String> {
    first_of(options, &[PermissionKind::RejectOnce, PermissionKind::RejectAlways])
}

/// Agents order and name their options differently, so only the kind says what one does.
fn first_of(options: &[PermissionOption], kinds: &[PermissionKind]) -> Option<String> {
    let option =
        kinds.iter().find_map(|kind| options.iter().find(|option| option.kind == *kind))?;
    Some(option.id.clone())
}
