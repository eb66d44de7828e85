//! The calls of a turn that a guard has stopped or asked about. One call can come through several
//! hooks and as a permission request, in any order, and not always under the same id.

use std::path::Path;

use acp::ToolUpdate;
use guards::Act;
use model::{ItemId, Location, Result, ToolCall, ToolContent, ToolKind};

use crate::{
    acts::{self, Signature},
    hook,
    session::recorder::Recorder,
};

#[derive(Default)]
pub(super) struct JudgedCalls(Vec<Judged>);

struct Judged {
    /// The id under which the recorder has the call.
    call_id: String,
    hook_id: Option<String>,
    signature: Signature,
    /// A request may describe the call otherwise than a hook did.
    requested: Option<Signature>,
    /// Whether the agent has told of it, and not only a hook.
    is_reported: bool,
    has_ended: bool,
}

impl JudgedCalls {
    /// The id of the judged call that a hook means, if any.
    pub(super) fn of_hook(&mut self, id: &str, signature: &Signature) -> Option<String> {
        let is_meant = |it: &&mut Judged| match &it.hook_id {
            Some(known) => known == id && it.signature == *signature,
            None => it.call_id == id || it.signature == *signature,
        };
        if let Some(judged) = self.0.iter_mut().filter(|it| !it.has_ended).find(is_meant) {
            judged.hook_id = Some(id.into());
            return Some(judged.call_id.clone());
        }
        // What the agent reports from now on is this call, and not an earlier one like it.
        self.0.retain(|it| it.is_reported || it.signature != *signature);
        None
    }

    /// Whether a request is for a call that has been judged, and not for another with its id.
    pub(super) fn has_request(&mut self, call_id: &str, signature: &Signature) -> bool {
        self.0.iter_mut().find(|it| it.call_id == call_id).is_some_and(|judged| {
            let first = if judged.has_ended { &judged.signature } else { signature };
            judged.requested.get_or_insert_with(|| first.clone()) == signature
        })
    }

    pub(super) fn add_request(&mut self, call_id: &str, signature: Signature) {
        self.add(call_id, signature, None, true);
    }

    /// Finds a hook's call in the transcript, or puts it there. Returns the recorder's id for it.
    pub(super) fn add_hook(
        &mut self,
        recorder: &mut Recorder,
        id: &str,
        call: hook::Call,
        signature: Signature,
        dir: &Path,
    ) -> Result<String> {
        let reported = find_reported(recorder, id, &signature, dir)?;
        let is_reported = reported.is_some();
        let call_id = reported.unwrap_or_else(|| {
            recorder.begin_call(id);
            id.into()
        });
        describe(recorder.tool_call(&call_id)?.1, call);
        self.add(&call_id, signature, Some(id.into()), is_reported);
        Ok(call_id)
    }

    /// Leads the agent's first word of a call to the item that its hook has made.
    pub(super) fn on_update(&mut self, recorder: &mut Recorder, update: &ToolUpdate, dir: &Path) {
        let id = update.call_id();
        if !self.0.is_empty() && !recorder.continues_call(update) {
            self.forget(id);
            if self.0.iter().any(|it| !it.is_reported) {
                let mut call = ToolCall::default();
                update.clone().apply(&mut call);
                let signature = Signature::of(&acts::of(&call), dir);
                let mut unreported = self.0.iter_mut().filter(|it| !it.is_reported);
                if let Some(judged) = unreported.find(|it| it.signature == signature) {
                    recorder.alias_call(id, &judged.call_id);
                    judged.call_id = id.into();
                }
            }
        }
        if let Some(judged) = self.0.iter_mut().find(|it| it.call_id == id) {
            judged.is_reported = true;
            judged.has_ended |= update.has_outcome();
        }
    }

    pub(super) fn forget(&mut self, call_id: &str) {
        self.0.retain(|it| it.call_id != call_id);
    }

    fn add(
        &mut self,
        call_id: &str,
        signature: Signature,
        hook_id: Option<String>,
        is_reported: bool,
    ) {
        self.forget(call_id);
        let (call_id, requested) = (call_id.into(), hook_id.is_none().then(|| signature.clone()));
        self.0.push(Judged {
            call_id,
            hook_id,
            signature,
            requested,
            is_reported,
            has_ended: false,
        });
    }
}

/// For a hook that names no call.
pub(super) fn new_id() -> String {
    format!("hook-{}", ItemId::generate())
}

/// The running call with that id, or else one that does the same. Qwen's hook has ids of its own.
fn find_reported(
    recorder: &mut Recorder,
    id: &str,
    signature: &Signature,
    dir: &Path,
) -> Result<Option<String>> {
    let running = recorder.open_calls();
    let is_named = running.iter().any(|it| it == id);
    for call_id in running.into_iter().filter(|it| !is_named || it == id) {
        let (_, call) = recorder.tool_call(&call_id)?;
        if call.guard.is_none() && (is_named || Signature::of(&acts::of(call), dir) == *signature) {
            return Ok(Some(call_id));
        }
    }
    Ok(None)
}

/// Fills in what the agent has not said yet, so that a card shows what it asks about.
fn describe(call: &mut ToolCall, hook::Call { title, acts, .. }: hook::Call) {
    let has_diffs = call.content.iter().any(|it| matches!(it, ToolContent::Diff { .. }));
    if call.command.is_some() || has_diffs {
        return;
    }
    (call.title, call.tool_kind) = (title, ToolKind::Edit);
    for act in acts {
        let paths = match act {
            Act::Shell { line, .. } => {
                (call.tool_kind, call.command) = (ToolKind::Execute, Some(line));
                continue;
            }
            Act::Exec { argv, .. } => {
                let line = shlex::try_join(argv.iter().map(String::as_str));
                (call.tool_kind, call.command) = (ToolKind::Execute, line.ok());
                continue;
            }
            Act::Write { path, old, new: Some(new) } => {
                call.content.push(ToolContent::Diff { path: path.display().to_string(), old, new });
                vec![path]
            }
            Act::Write { path, .. } | Act::Delete { path } => vec![path],
            Act::Move { from, to } => vec![from, to],
        };
        for path in paths.iter().map(|path| path.display().to_string()) {
            if call.locations.iter().all(|it| it.path != path) {
                call.locations.push(Location { path, line: None });
            }
        }
    }
}
