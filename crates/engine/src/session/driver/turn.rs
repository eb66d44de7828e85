//! One turn: its message, and how far it has come.

use std::{future, mem};

use acp::{Part, StopReason};
use jiff::Timestamp;
use model::{Activity, Body, Delivery, ItemId, Prompt, Queued, Result, Session, SessionId, TurnId};
use store::{Db, Flag, Origin};
use tokio::sync::oneshot;

use crate::{
    briefing::{self, Briefing},
    corrections,
    session::{
        ending::Ending, enforcement::FollowUp, handle::Unattended, launch::Launcher,
        permissions::Policy, prompt_parts, recorder::Recorder,
    },
};

pub(super) struct Turn {
    pub id: TurnId,
    pub message: Queued,
    /// Set if no user answers the requests that this message leads to.
    pub unattended: Option<Unattended>,
    pub state: TurnState,
}

/// A turn passes through these in order, and can end in any of them.
pub(super) enum TurnState {
    /// It waits for the worktree's set-up command, if there is one. The opening snapshot comes after
    /// that command, whose changes are not the agent's.
    SettingUp,
    /// It waits until the profile has the session's earlier turns, because the briefing may hold
    /// hints from the correction that this message makes.
    AwaitingProfile(oneshot::Receiver<()>),
    /// It waits for the opening snapshot, and for the agent to start and take its options.
    AwaitingAgent,
    Running(Sent),
    /// The agent has been asked to stop.
    Stopping(Sent),
}

/// A prompt that has gone to the agent.
#[derive(Default)]
pub(super) struct Sent {
    /// What the agent will know once the turn has gone well.
    pub briefing: Option<Briefing>,
    /// Whether the agent has reacted, and so shown that the prompt arrived.
    pub has_arrived: bool,
    /// The agent's id for its latest message.
    pub last_message: Option<String>,
}

/// A turn whose agent is done. The next one waits while the guards check it.
pub(super) struct Ended {
    pub unattended: Option<Unattended>,
    pub outcome: Result<()>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Halt {
    /// Asks the agent to stop and pauses the queue. The second time it kills.
    Stop,
    /// Asks the agent to stop, so that the head of the queue can go.
    Interrupt,
    /// Ends the agent's process and pauses the queue.
    Kill,
}

impl Turn {
    /// Stores the turn, with its message as its first item.
    pub(super) fn begin(
        db: &Db,
        session: SessionId,
        message: Queued,
        activity: Activity,
    ) -> Result<Self> {
        let (id, at) = (TurnId::generate(), Timestamp::now());
        let origin = Origin { session, turn: Some(id), at };
        db.put_item(origin, message.id, &Body::User(message.prompt.clone()))?;
        db.begin_turn(session, id, at)?;
        db.set_activity(session, activity)?;
        db.set_flag(session, Flag::Archived, false)?;
        db.set_updated_at(session, at)?;
        Ok(Self { id, message, unattended: None, state: TurnState::SettingUp })
    }

    /// Begins the turn of the queue's first message, unless the queue is paused.
    pub(super) fn begin_queued(
        db: &Db,
        session: SessionId,
        activity: Activity,
    ) -> Result<Option<Self>> {
        let head = db.queue(session)?.into_iter().next();
        let is_paused = db.queue_paused(session)?;
        let Some(message) = head.filter(|_| !is_paused) else { return Ok(None) };
        db.dequeue(message.id)?;
        corrections::on_turn(db, session, message.id, &message.prompt)?;
        Self::begin(db, session, message, activity).map(Some)
    }

    /// Begins a turn with Frond's own message, and leaves the queue as it is.
    pub(super) fn follow_up(
        db: &Db,
        session: SessionId,
        follow_up: &FollowUp,
        activity: Activity,
    ) -> Result<Self> {
        follow_up.mark_sent(db)?;
        let message = Queued { id: ItemId::generate(), prompt: follow_up.prompt.clone() };
        Self::begin(db, session, message, activity)
    }

    /// Records that the message goes out, and returns it with its briefing.
    pub(super) fn send(
        &mut self,
        launcher: &Launcher,
        session: &Session,
        recorder: &mut Recorder,
    ) -> Result<Vec<Part>> {
        let is_observing = launcher.cx.store.read(corrections::is_observing)?;
        launcher.profile.set_running_turn(session.id, is_observing.then_some(self.id));
        let prompt = &self.message.prompt;
        let briefing = launcher.briefer().for_prompt(session, &prompt.text)?;
        let parts = prompt_parts::of(&launcher.cx.home, session, briefing.as_ref(), prompt)?;
        if let Some(briefing) = briefing.clone() {
            recorder.change(move |db| briefing.log(db));
        }
        self.record_delivery(recorder, Delivery::Sending);
        self.state = TurnState::Running(Sent { briefing, ..Sent::default() });
        Ok(parts)
    }

    pub(super) fn confirm_arrival(
        &mut self,
        launcher: &Launcher,
        session: &Session,
        recorder: &mut Recorder,
    ) {
        if let Some(sent) = self.sent()
            && !mem::replace(&mut sent.has_arrived, true)
        {
            if let Some(briefing) = &sent.briefing {
                launcher.profile.note_rules_given(session, briefing.rule_ids());
            }
            self.record_delivery(recorder, Delivery::Delivered);
        }
    }

    /// Records what the agent's answer to the prompt says of its delivery.
    pub(super) fn ending(
        &mut self,
        outcome: Result<StopReason>,
        launcher: &Launcher,
        session: &Session,
        recorder: &mut Recorder,
    ) -> Ending {
        match outcome {
            Ok(reason) => {
                // An agent drops a refused prompt from its history, and the briefing with it.
                let kept = self.sent().filter(|_| reason != StopReason::Refusal);
                if let Some(briefing) = kept.and_then(|sent| sent.briefing.clone()) {
                    recorder.change(move |db| briefing.mark_known(db));
                }
                self.confirm_arrival(launcher, session, recorder);
                Ending::of(&session.agent, reason, self.is_stopping())
            }
            Err(_) if self.is_stopping() => Ending::stopped(),
            Err(error) => {
                if self.sent().is_some_and(|sent| !sent.has_arrived) {
                    self.record_delivery(recorder, Delivery::NotSent);
                }
                Ending::failed(error)
            }
        }
    }

    pub(super) fn sent(&mut self) -> Option<&mut Sent> {
        match &mut self.state {
            TurnState::Running(sent) | TurnState::Stopping(sent) => Some(sent),
            TurnState::SettingUp | TurnState::AwaitingProfile(_) | TurnState::AwaitingAgent => None,
        }
    }

    pub(super) fn is_stopping(&self) -> bool {
        matches!(self.state, TurnState::Stopping(_))
    }

    /// Returns false if the prompt has not been sent, so that the agent has nothing to stop.
    pub(super) fn begin_stopping(&mut self) -> bool {
        let Some(sent) = self.sent().map(mem::take) else { return false };
        self.state = TurnState::Stopping(sent);
        true
    }

    pub(super) fn policy(&self) -> Policy {
        match self.unattended {
            _ if self.is_stopping() => Policy::Cancel,
            None => Policy::Ask,
            Some(Unattended { allow: true, .. }) => Policy::Allow,
            Some(Unattended { allow: false, .. }) => Policy::Reject,
        }
    }

    /// After a turn that `failed`, queued messages wait for the user.
    pub(super) fn record_end(&mut self, recorder: &mut Recorder, failed: bool) {
        let (session, turn, now) = (recorder.session(), self.id, Timestamp::now());
        let is_attended = self.unattended.is_none();
        let last_message = self.sent().and_then(|sent| sent.last_message.take());
        recorder.change(move |db| {
            if let Some(message) = &last_message {
                briefing::note_fork_point(db, session, turn, message)?;
            }
            db.set_updated_at(session, now)?;
            db.set_flag(session, Flag::Unseen, is_attended)?;
            db.set_queue_paused(session, failed || db.queue_paused(session)?)
        });
    }

    fn record_delivery(&self, recorder: &mut Recorder, delivery: Delivery) {
        let prompt = Prompt { delivery, ..self.message.prompt.clone() };
        recorder.put(self.message.id, Body::User(prompt));
    }
}

/// This is cancel-safe, and ready only when the turn has just finished waiting for the profile.
pub(super) async fn profile_updated(turn: Option<&mut Turn>) {
    let Some(turn) = turn else { return future::pending().await };
    let TurnState::AwaitingProfile(updated) = &mut turn.state else {
        return future::pending().await;
    };
    let _failure_was_reported = updated.await;
    turn.state = TurnState::AwaitingAgent;
}
