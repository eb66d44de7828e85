//! Judges a call before it runs, when a hook forwards it or the agent asks for permission.

use std::{collections::HashMap, path::PathBuf};

use acp::ToolUpdate;
use guards::{Act, Effect, Guard};
use model::{
    GuardNote, GuardState, ItemId, PermissionAnswer, Prompt, Result, ToolCall, ToolStatus,
};
use store::{GuardOutcome, Place};

use super::{
    judged::{self, JudgedCalls},
    round::Round,
    rules::Rules,
    wording,
};
use crate::{
    acts::{self, Signature},
    changes::TurnBreach,
    hook,
    session::{
        handle::Judgement,
        permissions::{Permissions, Policy, Ruling},
        recorder::Recorder,
    },
};

/// What screening keeps from one call to the next.
#[derive(Default)]
pub(super) struct Memory {
    pub judged: JudgedCalls,
    /// The stopped calls as they were judged, which their items may not show.
    stopped: HashMap<ItemId, Signature>,
    passes: Vec<Pass>,
}

/// The user's leave for one call to go past one guard.
struct Pass {
    guard: Guard,
    subject: String,
    signature: Signature,
    /// The message that tells the agent so.
    message: Prompt,
    /// The stopped call.
    item: ItemId,
    call_id: String,
}

impl Memory {
    pub(super) fn take_back_pass(
        &mut self,
        recorder: &mut Recorder,
        message: &Prompt,
    ) -> Result<()> {
        let pass = self.passes.extract_if(.., |pass| pass.message == *message).next();
        let Some(Pass { item, call_id, signature, .. }) = pass else { return Ok(()) };
        self.stopped.insert(item, signature);
        let Some(note) = &mut recorder.call_at(item, &call_id)?.guard else { return Ok(()) };
        note.state = GuardState::Stopped;
        let rule = note.by.rule;
        recorder.change(move |db| db.uncount_override(rule));
        Ok(())
    }
}

pub(in crate::session) struct Screening<'a> {
    pub(super) rules: &'a mut Rules,
    pub(super) memory: &'a mut Memory,
    pub(super) round: &'a mut Round,
    pub(super) mending: &'a [TurnBreach],
    pub policy: Policy,
}

impl Screening<'_> {
    pub(in crate::session) fn on_update(&mut self, recorder: &mut Recorder, update: &ToolUpdate) {
        self.memory.judged.on_update(recorder, update, self.rules.dir());
    }

    /// An `allow` guard has no say here. It answers the permission request, if the agent sends one,
    /// so that the agent's own deny rules come first.
    pub(in crate::session) fn on_hook(
        &mut self,
        recorder: &mut Recorder,
        permissions: &mut Permissions,
        mut call: hook::Call,
    ) -> Result<Judgement> {
        let id = call.id.take().unwrap_or_else(judged::new_id);
        let signature = Signature::of(&call.acts, call.cwd.as_deref().unwrap_or(self.rules.dir()));
        let call_id = match self.memory.judged.of_hook(&id, &signature) {
            Some(call_id) => call_id,
            None => {
                let cwd = call.cwd.as_ref().and_then(|cwd| dunce::canonicalize(cwd).ok());
                let judged = self.judge(recorder, &mut call.acts, cwd, &signature);
                let Some(note) = judged.filter(|it| it.by.guard.effect != Effect::Allow) else {
                    return Ok(Judgement::Pass);
                };
                let (judged, dir) = (&mut self.memory.judged, self.rules.dir());
                let call_id = judged.add_hook(recorder, &id, call, signature.clone(), dir)?;
                self.record(recorder, &call_id, note, signature, true)?;
                call_id
            }
        };
        let (_, call) = recorder.tool_call(&call_id)?;
        let reason = call.guard.as_ref().map(wording::reason).unwrap_or_default();
        Ok(match ruling(call) {
            Ruling::None | Ruling::Allow => Judgement::Pass,
            Ruling::Reject => Judgement::Stop(reason),
            Ruling::Ask => {
                let approval = permissions.receive_hook(recorder, call_id, self.policy)?;
                Judgement::Ask { approval, refusal: reason }
            }
        })
    }

    pub(in crate::session) fn on_request(
        &mut self,
        recorder: &mut Recorder,
        call_id: &str,
    ) -> Result<Ruling> {
        let (_, call) = recorder.tool_call(call_id)?;
        let mut acts = acts::of(call);
        let signature = Signature::of(&acts, self.rules.dir());
        if self.memory.judged.has_request(call_id, &signature) {
            return Ok(ruling(call));
        }
        // The agent may be using the id again, and the new call inherits no verdict.
        self.memory.judged.forget(call_id);
        if call.guard.take().is_some() {
            call.permission = None;
        }
        let may_allow = !acts::leaves_sandbox(call);
        let judged = self.judge(recorder, &mut acts, None, &signature);
        let Some(note) = judged.filter(|it| may_allow || it.by.guard.effect != Effect::Allow)
        else {
            return Ok(Ruling::None);
        };
        if note.by.guard.effect != Effect::Allow {
            self.memory.judged.add_request(call_id, signature.clone());
        }
        self.record(recorder, call_id, note, signature, false)
    }

    /// Answers the waiting requests that an `allow` guard now covers.
    pub(in crate::session) fn allow_waiting(
        &mut self,
        recorder: &mut Recorder,
        permissions: &mut Permissions,
    ) -> Result<()> {
        let waiting = permissions.waiting_calls();
        let guards = (!waiting.is_empty()).then(|| self.rules.guards(recorder)).flatten();
        let Some(guards) = guards else { return Ok(()) };
        for call_id in waiting {
            let (_, call) = recorder.tool_call(&call_id)?;
            let verdict = guards.judge.call(&acts::allowable(call), self.rules.place());
            if let Some(verdict) = verdict.filter(|it| it.effect == Effect::Allow) {
                let (by, subject) = (guards.get(verdict.guard), verdict.subject);
                call.guard = Some(GuardNote { by, subject, state: GuardState::Allowed });
                permissions.allow(recorder, &call_id)?;
            }
        }
        Ok(())
    }

    /// Lets a stopped call pass at its next try, and queues the message that says so. It does
    /// nothing the second time.
    pub(in crate::session) fn allow_once(
        &mut self,
        recorder: &mut Recorder,
        item: ItemId,
        call_id: &str,
    ) -> Result<()> {
        let call = recorder.call_at(item, call_id)?;
        let Some(note) = call.guard.as_mut().filter(|it| it.state == GuardState::Stopped) else {
            return Ok(());
        };
        note.state = GuardState::AllowedOnce;
        let note = note.clone();
        let message = wording::allowed_once(call, &note.subject);
        let signature = (self.memory.stopped.remove(&item))
            .unwrap_or_else(|| Signature::of(&acts::of(call), self.rules.dir()));
        self.memory.judged.forget(call_id);
        self.round.on_override(&note);
        self.rules.count(recorder, &note.by, GuardOutcome::Override);
        let (session, queued) = (recorder.session(), message.clone());
        recorder.change(move |db| {
            db.enqueue(session, &queued, Place::First)?;
            db.set_queue_paused(session, false)
        });
        let (guard, subject) = (note.by.guard, note.subject);
        let call_id = call_id.into();
        self.memory.passes.push(Pass { guard, subject, signature, message, item, call_id });
        recorder.sync_next_save();
        recorder.save()
    }

    /// What the strictest guard says. It uses up the passes that let the call through.
    fn judge(
        &mut self,
        recorder: &mut Recorder,
        acts: &mut [Act],
        cwd: Option<PathBuf>,
        signature: &Signature,
    ) -> Option<GuardNote> {
        let guards = (!acts.is_empty()).then(|| self.rules.guards(recorder)).flatten()?;
        let mut place = self.rules.place().clone();
        place.cwd = cwd.unwrap_or(place.cwd);
        acts::on_disk(acts, &place);
        let strictest = guards.judge.call(acts, &place);
        self.rules.warn_of_broken(recorder, &guards);
        let verdicts = match strictest? {
            allowed if allowed.effect == Effect::Allow => vec![allowed],
            _ => guards.judge.matches(acts, &place),
        };
        let opens = |pass: &Pass, note: &GuardNote| {
            (&pass.guard, &pass.subject, &pass.signature)
                == (&note.by.guard, &note.subject, signature)
        };
        let mut notes = Vec::new();
        for verdict in verdicts {
            let state = match (verdict.effect, self.policy) {
                (Effect::Allow, _) => GuardState::Allowed,
                (Effect::Ask, Policy::Ask | Policy::Cancel) => GuardState::Asked,
                (Effect::Ask | Effect::Deny, _) => GuardState::Stopped,
            };
            let mut note =
                GuardNote { by: guards.get(verdict.guard), subject: verdict.subject, state };
            if self.memory.passes.iter().any(|pass| opens(pass, &note)) {
                note.state = GuardState::Allowed;
            }
            if !self.mending.iter().any(|it| it.needs_write(&note.by, &note.subject)) {
                notes.push(note);
            }
        }
        let note = notes.iter().find(|it| it.state != GuardState::Allowed).or(notes.first())?;
        if note.state != GuardState::Stopped {
            let is_used = |pass: &mut Pass| notes.iter().any(|note| opens(pass, note));
            for Pass { message, .. } in self.memory.passes.extract_if(.., is_used) {
                withdraw(recorder, message);
            }
        }
        Some(note.clone())
    }

    fn record(
        &mut self,
        recorder: &mut Recorder,
        call_id: &str,
        note: GuardNote,
        signature: Signature,
        hears_why: bool,
    ) -> Result<Ruling> {
        let is_stopped = note.state == GuardState::Stopped;
        if is_stopped {
            self.rules.count(recorder, &note.by, GuardOutcome::Stop);
            self.round.on_stop(&note, hears_why);
        }
        let (item, call) = recorder.tool_call(call_id)?;
        // An answer that the user gave before the guard applied does not settle it.
        (call.guard, call.permission) = (Some(note), None);
        if is_stopped {
            call.status = ToolStatus::Failed;
            self.memory.stopped.insert(item, signature);
        }
        Ok(ruling(call))
    }
}

/// The answer for a call, from what a guard and the user have said about it.
fn ruling(call: &ToolCall) -> Ruling {
    let answer = call.permission.as_ref().map(|permission| &permission.answer);
    match (call.guard.as_ref().map(|note| note.state), answer) {
        (None, _) => Ruling::None,
        (
            Some(GuardState::Asked),
            None | Some(PermissionAnswer::Waiting | PermissionAnswer::Cancelled),
        ) => Ruling::Ask,
        _ if call.was_refused() => Ruling::Reject,
        _ => Ruling::Allow,
    }
}

/// An agent that has tried again by itself need not be told that it may.
fn withdraw(recorder: &mut Recorder, message: Prompt) {
    let session = recorder.session();
    recorder.change(move |db| {
        let queued = db.queue(session)?.into_iter().find(|queued| queued.prompt == message);
        queued.map_or(Ok(()), |queued| db.dequeue(queued.id))
    });
}
