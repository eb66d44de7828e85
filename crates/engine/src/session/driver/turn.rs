//! One turn: its message, and how far it has come.

use std::{future, mem};

use jiff::Timestamp;
use model::{Activity, Body, Delivery, Prompt, Queued, Result, SessionId, TurnId};
use store::{Db, Flag, Origin};
use tokio::sync::oneshot;

use crate::{
    briefing::Briefing,
    session::{handle::Unattended, permissions::Policy, recorder::Recorder},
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

    pub(super) fn record_delivery(&self, recorder: &mut Recorder, delivery: Delivery) {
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
