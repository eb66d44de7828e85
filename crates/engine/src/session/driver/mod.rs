//! The loop of one live session. `turn` sees its messages through, `agent` deals with its agent,
//! `options` with the agent's options, `answers` with the user's answers, and `idle` retires it when
//! it has long had nothing to do.

mod agent;
mod answers;
mod idle;
mod options;
mod turn;

use std::{collections::HashSet, future, sync::Arc, time::Duration};

use jiff::Timestamp;
use model::{Activity, Result, Session};
use tokio::{sync::mpsc::Receiver, time::Instant};

use super::{
    Attendance, Request, link::Link, permissions::Permissions, questions::Questions,
    recorder::Recorder, recovery, retirement::Retirement, usage::ContextWatch,
};
use crate::{changes::Tracker, corrections, services::Services};
use turn::{Halt, Turn};

/// How long a busy agent may send nothing before the window starts to time it.
const SILENCE: Duration = Duration::from_secs(15);

pub(super) struct Driver {
    services: Arc<Services>,
    session: Session,
    attendance: Attendance,
    recorder: Recorder,
    permissions: Permissions,
    questions: Questions,
    link: Link,
    context: ContextWatch,
    tracker: Tracker,
    turn: Option<Turn>,
    /// When updates that came outside a turn count as ended.
    settle_at: Option<Instant>,
    /// When to look at the queue again, after a failed write kept its next message from leaving.
    resume_at: Option<Instant>,
    /// When the agent last did something, or was last given something to do.
    heard_at: Instant,
    /// When to look whether the idle session can give up its agent.
    retire_at: Option<Instant>,
    retirement: Retirement,
    closing: bool,
}

impl Driver {
    pub(super) fn new(
        services: Arc<Services>,
        session: Session,
        server_url: String,
        attendance: Attendance,
        retirement: Retirement,
    ) -> Self {
        Self {
            recorder: Recorder::new(services.clone(), session.id),
            tracker: Tracker::new(services.clone(), &session),
            services,
            session: Session { activity: Activity::Idle, silent_since: None, ..session },
            attendance,
            permissions: Permissions::default(),
            questions: Questions::default(),
            link: Link::new(server_url),
            context: ContextWatch::default(),
            turn: None,
            settle_at: None,
            resume_at: None,
            heard_at: Instant::now(),
            retire_at: Some(Instant::now() + retirement.after),
            retirement,
            closing: false,
        }
    }

    pub(super) async fn run(mut self, mut requests: Receiver<Request>) {
        while !self.closing {
            let deadline = [
                self.recorder.due(),
                self.resume_at,
                self.settle_at,
                self.silent_at(),
                self.retire_at,
            ]
            .into_iter()
            .flatten()
            .min();
            let step = tokio::select! {
                biased;
                request = requests.recv() => self.on_request(request.unwrap_or(Request::Close)),
                event = self.link.next() => {
                    self.heard_at = Instant::now();
                    self.on_link(event)
                }
                () = self.tracker.progressed() => {
                    self.heard_at = Instant::now();
                    Ok(())
                }
                () = wait_until(deadline) => Ok(()),
            };
            let steps = [step, self.keep_up(), self.retire_when_due(&mut requests)];
            for error in steps.into_iter().filter_map(Result::err) {
                self.services.report(&error);
                self.finish_unattended(Err(error));
            }
        }
        self.settle();
        let saved = self.recorder.save();
        self.link.shut_down().await;
        self.tracker.finish();
        self.record_activity();
        let closed = self.close_turn(HashSet::new());
        self.tracker.finish();
        let session = self.session.id;
        self.recorder.change(move |db| recovery::put_to_rest(db, session));
        if let Err(error) = self.recorder.save().and(saved).and(closed) {
            self.services.report(&error);
        }
        corrections::record::catch_up(&self.services);
        self.services.jfyi.set_running_turn(&session.to_string(), None);
    }

    fn on_request(&mut self, request: Request) -> Result<()> {
        match request {
            Request::Prepare => {
                self.start_agent().or_else(|error| self.fail_to_start(error))?;
                self.tracker.warm_up()
            }
            Request::Wake => self.begin_turn(),
            Request::Stop => self.halt(Halt::Stop),
            // The urgent message may have begun its own turn in the meantime.
            Request::Interrupt { running }
                if self.turn.as_ref().is_some_and(|turn| Some(turn.message.id) != running) =>
            {
                Ok(())
            }
            Request::Interrupt { .. } => self.halt(Halt::Interrupt),
            Request::Kill(done) => {
                let _no_longer_awaited = done.send(self.halt(Halt::Kill));
                Ok(())
            }
            Request::Permit { item, option } => self.permit(item, option),
            Request::Deny { item, reason, done } => {
                let _no_longer_awaited = done.send(self.deny(item, reason));
                Ok(())
            }
            Request::Answer { item, answer } => {
                self.questions.answer(&mut self.recorder, item, answer);
                self.recorder.sync_next_save();
                self.recorder.save()
            }
            Request::SetOption { option, value } => {
                self.set_option(option, value);
                Ok(())
            }
            Request::ApproveScript { script, reply } => {
                let policy = self.policy();
                self.permissions.receive_script(&mut self.recorder, script, reply, policy)
            }
            Request::Diagnose(reply) => {
                let _no_longer_awaited = reply.send(self.link.diagnostics());
                Ok(())
            }
            Request::Close => {
                self.closing = true;
                Ok(())
            }
        }
    }

    /// Does what has fallen due. It runs after every step, so a flood of updates cannot put it off.
    fn keep_up(&mut self) -> Result<()> {
        let now = Instant::now();
        if self.settle_at.take_if(|at| *at <= now).is_some() && !self.is_asking() {
            self.settle();
        }
        self.resume_when_due()?;
        self.send_when_ready()?;
        self.record_activity();
        if self.recorder.due().is_some_and(|due| due <= now) {
            self.recorder.save()?;
        }
        Ok(())
    }

    /// Cancels what the agent waits for, and ends all that streams or runs.
    fn settle(&mut self) {
        self.permissions = Permissions::default();
        self.questions = Questions::default();
        self.recorder.settle();
    }

    fn is_asking(&self) -> bool {
        self.permissions.any_waiting() || self.questions.any_waiting()
    }

    fn awaits_agent(&self) -> bool {
        self.turn.is_some() && !self.is_asking() && !self.tracker.is_opening()
    }

    fn silent_at(&self) -> Option<Instant> {
        let is_timed = self.awaits_agent() && self.session.silent_since.is_none();
        is_timed.then(|| self.heard_at + SILENCE)
    }

    fn record_activity(&mut self) {
        let activity = match &self.turn {
            Some(turn) if turn.stopping => Activity::Stopping,
            _ if self.is_asking() => Activity::Asking,
            Some(_) if self.link.agent().is_none() => Activity::Starting,
            Some(_) => Activity::Working,
            // The turn is not over for the user until its changes are known.
            None if self.tracker.is_closing() => match self.session.activity {
                Activity::Stopping => Activity::Stopping,
                _ => Activity::Working,
            },
            None => Activity::Idle,
        };
        let session = self.session.id;
        if activity != self.session.activity {
            // Time spent waiting for the user is not the agent's silence.
            if self.session.activity == Activity::Asking {
                self.heard_at = Instant::now();
            }
            self.session.activity = activity;
            self.recorder.change(move |db| db.set_activity(session, activity));
        }
        let silence = self.heard_at.elapsed();
        let is_silent = self.awaits_agent() && silence >= SILENCE;
        if is_silent != self.session.silent_since.is_some() {
            let since = is_silent.then(|| Timestamp::now() - silence);
            self.session.silent_since = since;
            self.recorder.change(move |db| db.set_silent_since(session, since));
        }
    }

    fn finish_unattended(&mut self, result: Result<()>) {
        if let Attendance::Unattended { outcome, .. } = &self.attendance {
            let _no_longer_awaited = outcome.send(result);
            self.closing = true;
        }
    }
}

async fn wait_until(deadline: Option<Instant>) {
    match deadline {
        Some(deadline) => tokio::time::sleep_until(deadline).await,
        None => future::pending().await,
    }
}
