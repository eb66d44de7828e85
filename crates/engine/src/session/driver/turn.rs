//! A turn, from the head of the queue to its ending.

use std::{collections::HashSet, mem};

use acp::StopReason;
use jiff::Timestamp;
use model::{Activity, Body, Delivery, ErrorCode, Prompt, Queued, Result, TurnId};
use store::{Flag, Origin};
use tokio::time::Instant;

use super::Driver;
use crate::{
    briefing::{self, Briefing},
    corrections,
    session::{Attendance, ending::Ending, message, recorder::RETRY_AFTER, recovery},
};

pub(super) struct Turn {
    pub id: TurnId,
    pub message: Queued,
    /// What the agent will know once the turn has gone well.
    pub briefing: Option<Briefing>,
    pub stopping: bool,
    pub is_tracked: bool,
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

impl Driver {
    pub(super) fn begin_turn(&mut self) -> Result<()> {
        if self.turn.is_some() || self.closing {
            return Ok(());
        }
        (self.settle_at, self.resume_at) = (None, Some(Instant::now() + RETRY_AFTER));
        self.settle();
        self.recorder.save()?;
        let (session, turn) = (self.session.id, TurnId::generate());
        let origin = Origin { session, turn: Some(turn), at: Timestamp::now() };
        let activity =
            if self.link.agent().is_some() { Activity::Working } else { Activity::Starting };
        let next = self.services.store.write(|db| {
            let next = if db.queue_paused(session)? {
                None
            } else {
                db.queue(session)?.into_iter().next()
            };
            if let Some(message) = &next {
                db.dequeue(message.id)?;
                db.put_item(origin, message.id, &Body::User(message.prompt.clone()))?;
                db.begin_turn(session, turn, origin.at)?;
                db.set_activity(session, activity)?;
                db.set_flag(session, Flag::Archived, false)?;
                db.set_updated_at(session, origin.at)?;
            }
            Ok(next)
        });
        match &next {
            Err(error) if error.code == Some(ErrorCode::Storage) => {}
            Err(_) => {
                // Trying again would not help, so the message waits where the user can remove it.
                self.resume_at = None;
                self.recorder.change(move |db| db.set_queue_paused(session, true));
            }
            Ok(_) => self.resume_at = None,
        }
        let Some(message) = next? else { return Ok(()) };
        self.recorder
            .begin_turn(turn, self.services.library.entry_files(&self.session.project).ok());
        (self.session.activity, self.heard_at) = (activity, Instant::now());
        self.turn =
            Some(Turn { id: turn, message, briefing: None, stopping: false, is_tracked: false });
        self.wish_for_mode();
        self.start_agent().or_else(|error| self.fail_to_start(error))
    }

    /// Goes on with the queue once all that came before is saved.
    pub(super) fn resume_when_due(&mut self) -> Result<()> {
        let now = Instant::now();
        if self.resume_at.take_if(|at| *at <= now).is_none() || self.turn.is_some() {
            return Ok(());
        }
        if let Some(next_save) = self.recorder.due() {
            self.resume_at = Some(next_save.max(now));
            return Ok(());
        }
        corrections::record::catch_up(&self.services);
        self.begin_turn()
    }

    /// Sends the turn's message once the agent has started and taken its options.
    pub(super) fn send_when_ready(&mut self) -> Result<()> {
        let waiting =
            self.turn.as_mut().filter(|turn| turn.message.prompt.delivery == Delivery::Waiting);
        // What a worktree's set-up command writes is not the agent's doing.
        let Some(turn) = waiting.filter(|_| !self.link.is_setting_up()) else { return Ok(()) };
        if !mem::replace(&mut turn.is_tracked, true) {
            self.tracker.open(turn.id)?;
        }
        if self.link.is_ready() && !self.tracker.is_opening() {
            self.send().or_else(|error| self.end_turn(Ending::failed(error)))?;
        }
        Ok(())
    }

    fn send(&mut self) -> Result<()> {
        let Some(turn) = &mut self.turn else { return Ok(()) };
        self.link.require_trust_answer()?;
        // The briefing may hold hints from the correction that this message makes.
        corrections::record::catch_up(&self.services);
        let key = self.services.store.read(corrections::is_observing)?.then(|| turn.id.to_string());
        self.services.jfyi.set_running_turn(&self.session.id.to_string(), key.as_deref());
        let prompt = &turn.message.prompt;
        turn.briefing = briefing::for_prompt(&self.services, &self.session, &prompt.text)?;
        let parts =
            message::parts(&self.services.home, &self.session, turn.briefing.as_ref(), prompt)?;
        if let Some(briefing) = turn.briefing.clone() {
            self.recorder.change(move |db| briefing.log(db));
        }
        self.mark_delivery(Delivery::Sending);
        self.record_activity();
        self.recorder.save()?;
        self.link.prompt(parts);
        Ok(())
    }

    pub(super) fn mark_delivery(&mut self, delivery: Delivery) {
        let expected =
            if delivery == Delivery::Sending { Delivery::Waiting } else { Delivery::Sending };
        if let Some(Turn { message: Queued { id, prompt }, briefing, .. }) = &mut self.turn
            && prompt.delivery == expected
        {
            prompt.delivery = delivery;
            self.recorder.put(*id, Body::User(Prompt::clone(prompt)));
            if let Some(briefing) = briefing.as_ref().filter(|_| delivery == Delivery::Delivered) {
                briefing.arrived(&self.services, &self.session);
            }
        }
    }

    pub(super) fn halt(&mut self, halt: Halt) -> Result<()> {
        self.questions.cancel(&mut self.recorder, |_| true);
        let Some(turn) = &mut self.turn else {
            self.tracker.hurry();
            self.permissions.cancel(&mut self.recorder, |_| true)?;
            return if halt == Halt::Interrupt { self.begin_turn() } else { Ok(()) };
        };
        let is_prompted = turn.message.prompt.delivery != Delivery::Waiting;
        let was_stopping = mem::replace(&mut turn.stopping, true);
        let session = self.session.id;
        if halt == Halt::Kill || (halt == Halt::Stop && !was_stopping) {
            self.recorder.change(move |db| db.set_queue_paused(session, true));
        }
        let asks_first = halt == Halt::Interrupt || (halt == Halt::Stop && !was_stopping);
        match self.link.agent() {
            Some(agent) if asks_first && is_prompted => {
                agent.cancel();
                self.permissions.cancel(&mut self.recorder, |_| true)?;
                self.record_activity();
                self.recorder.save()
            }
            // The next message wants the agent that is starting.
            _ if halt == Halt::Interrupt && !self.link.is_setting_up() => {
                self.end_turn(Ending::stopped())
            }
            _ => {
                self.link.cut();
                self.end_turn(Ending::stopped())
            }
        }
    }

    pub(super) fn on_turn_ended(&mut self, outcome: Result<StopReason>) -> Result<()> {
        let Some(turn) = &mut self.turn else { return Ok(()) };
        let ending = match outcome {
            Ok(reason) => {
                // An agent drops a refused prompt from its history, and the briefing with it.
                let is_kept = reason != StopReason::Refusal;
                let ending = Ending::of(&self.session.agent, reason, turn.stopping);
                if let Some(briefing) = turn.briefing.clone().filter(|_| is_kept) {
                    self.recorder.change(move |db| briefing.mark_known(db));
                }
                self.mark_delivery(Delivery::Delivered);
                ending
            }
            Err(_) if turn.stopping => Ending::stopped(),
            Err(error) => {
                // An agent reads its login when it starts.
                if error.code == Some(ErrorCode::SignIn) {
                    self.link.cut();
                }
                self.mark_delivery(Delivery::NotSent);
                Ending::failed(error)
            }
        };
        self.end_turn(ending)
    }

    pub(super) fn end_turn(&mut self, ending: Ending) -> Result<()> {
        let outcome = ending.outcome();
        let Ending { notice, failed } = ending;
        let running = if self.link.agent().is_some() {
            self.recorder.running_calls()
        } else {
            Ok(HashSet::new())
        };
        self.settle();
        // A snapshot that fails must not keep the turn from ending.
        let saved = self.recorder.save();
        let closed = self.close_turn(running.clone().unwrap_or_default());
        if let Err(error) = running.and(saved).and(closed) {
            self.services.report(&error);
        }
        if let Some(notice) = notice {
            self.recorder.notice(notice);
        }
        let (session, now) = (self.session.id, Timestamp::now());
        let is_watched = matches!(self.attendance, Attendance::Window);
        self.recorder.change(move |db| {
            db.set_updated_at(session, now)?;
            db.set_flag(session, Flag::Unseen, is_watched)?;
            db.set_queue_paused(session, failed || db.queue_paused(session)?)
        });
        self.record_activity();
        self.resume_at = Some(Instant::now() + RETRY_AFTER);
        self.recorder.save()?;
        corrections::record::catch_up(&self.services);
        self.finish_unattended(outcome);
        self.begin_turn()
    }

    /// Starts the closing snapshot of the turn, if there is one, and lets go of it.
    pub(super) fn close_turn(&mut self, running: HashSet<String>) -> Result<()> {
        let Some(Turn { id, message, stopping, .. }) = self.turn.take() else { return Ok(()) };
        let closed = if message.prompt.delivery == Delivery::Waiting {
            self.tracker.abandon();
            Ok(())
        } else {
            self.tracker.close(running)
        };
        if stopping {
            self.tracker.hurry();
        }
        let now = Timestamp::now();
        self.recorder.change(move |db| recovery::end_turn(db, id, now));
        closed
    }
}
