//! The loop of one live session: takes messages from its queue and sees each turn through.

use std::{future, sync::Arc, time::Duration};

use acp::{AgentEvent, Opened, StopReason};
use jiff::Timestamp;
use model::{
    Activity, Body, Delivery, Notice, NoticeLevel, Prompt, Queued, Result, Session, TurnId,
};
use store::Origin;
use tokio::{sync::mpsc::Receiver, time::Instant};

use super::{
    Attendance, Request,
    ending::Ending,
    link::{Link, LinkEvent},
    permissions::{Permissions, Policy},
    recorder::Recorder,
    recovery,
};
use crate::{
    briefing::{self, Briefing, Memory},
    quote::one_line,
    services::Services,
};

/// How long after the last update outside a turn its text and tool calls count as ended.
const LATE_UPDATES_END: Duration = Duration::from_secs(2);
const LONGEST_TITLE: usize = 120;

pub(super) struct Driver {
    services: Arc<Services>,
    session: Session,
    server_url: String,
    attendance: Attendance,
    recorder: Recorder,
    permissions: Permissions,
    link: Link,
    turn: Option<Turn>,
    settle_at: Option<Instant>,
    closing: bool,
}

struct Turn {
    message: Queued,
    /// What the agent will know once the turn has gone well.
    briefing: Option<Briefing>,
    stopping: bool,
}

impl Driver {
    pub(super) fn new(
        services: Arc<Services>,
        session: Session,
        server_url: String,
        attendance: Attendance,
    ) -> Self {
        Self {
            recorder: Recorder::new(services.clone(), session.id),
            services,
            session: Session { activity: Activity::Idle, ..session },
            server_url,
            attendance,
            permissions: Permissions::default(),
            link: Link::Down,
            turn: None,
            settle_at: None,
            closing: false,
        }
    }

    pub(super) async fn run(mut self, mut requests: Receiver<Request>) {
        while !self.closing {
            let deadline = self.recorder.due().into_iter().chain(self.settle_at).min();
            let step = tokio::select! {
                biased;
                request = requests.recv() => self.on_request(request.unwrap_or(Request::Close)),
                event = self.link.next() => self.on_link(event),
                () = wait_until(deadline) => Ok(()),
            };
            for error in [step.err(), self.keep_up().err()].into_iter().flatten() {
                self.services.report(&error);
                self.finish_unattended(Err(error));
            }
        }
        self.permissions = Permissions::default();
        self.recorder.settle();
        let session = self.session.id;
        self.recorder.change(move |db| recovery::put_to_rest(db, session));
        if let Err(error) = self.recorder.save() {
            self.services.report(&error);
        }
        self.link.shut_down().await;
    }

    /// Does what has fallen due. It runs after every step, so a flood of updates cannot put it off.
    fn keep_up(&mut self) -> Result<()> {
        let now = Instant::now();
        if self.settle_at.take_if(|at| *at <= now).is_some() && !self.permissions.any_waiting() {
            self.recorder.settle();
        }
        self.record_activity();
        if self.recorder.due().is_some_and(|due| due <= now) {
            self.recorder.save()?;
        }
        Ok(())
    }

    fn record_activity(&mut self) {
        let activity = match &self.turn {
            Some(turn) if turn.stopping => Activity::Stopping,
            _ if self.permissions.any_waiting() => Activity::Asking,
            Some(_) if self.link.agent().is_none() => Activity::Starting,
            Some(_) => Activity::Working,
            None => Activity::Idle,
        };
        if activity != self.session.activity {
            self.session.activity = activity;
            let session = self.session.id;
            self.recorder.change(move |db| db.set_activity(session, activity));
        }
    }

    fn on_request(&mut self, request: Request) -> Result<()> {
        match request {
            Request::Wake => self.begin_turn(),
            Request::Stop => self.stop(),
            Request::Answer { item, option } => {
                self.permissions.answer(&mut self.recorder, item, option)
            }
            Request::Close => {
                self.closing = true;
                Ok(())
            }
        }
    }

    fn on_link(&mut self, event: LinkEvent) -> Result<()> {
        match event {
            LinkEvent::Started(opened) => {
                let sent = opened.and_then(|opened| self.on_started(opened));
                sent.or_else(|error| self.end_turn(Ending::failed(error)))
            }
            LinkEvent::ModeSwitched(switched) => switched
                .and_then(|()| self.send_message())
                .or_else(|error| self.end_turn(Ending::failed(error))),
            LinkEvent::Agent(event) => self.on_agent(event),
        }
    }

    fn on_started(&mut self, opened: Opened) -> Result<()> {
        self.recorder.forget_tool_calls();
        if briefing::agent_started(&self.services, &self.session, &opened)? == Memory::Lost {
            let text = format!(
                "{} could not restore its memory of this session, so it was given a recap of the latest messages.",
                self.session.agent
            );
            self.recorder.notice(Notice { level: NoticeLevel::Info, text, detail: None });
        }
        let session = self.session.id;
        self.recorder.change(move |db| db.set_modes(session, opened.modes.as_ref()));
        self.prepare_agent()
    }

    fn on_agent(&mut self, event: AgentEvent) -> Result<()> {
        use AgentEvent::{Message, Permission, Thought, Tool};
        if matches!(event, Message { .. } | Thought { .. } | Tool(_) | Permission(_)) {
            self.mark_delivery(Delivery::Delivered);
            if self.turn.is_none() {
                self.settle_at = Some(Instant::now() + LATE_UPDATES_END);
            }
        }
        let session = self.session.id;
        match event {
            Message { id, text } => self.recorder.message(id, &text),
            Thought { id, text } => self.recorder.thought(id, &text),
            Tool(update) => {
                let (_, call) = self.recorder.tool_call(update.call_id())?;
                update.apply(call);
            }
            Permission(request) => {
                let policy = self.permission_policy();
                self.permissions.receive(&mut self.recorder, request, policy)?;
            }
            AgentEvent::PermissionWithdrawn { call_id } => {
                self.permissions.cancel(&mut self.recorder, |id| id == call_id)?
            }
            AgentEvent::Agenda(agenda) => {
                self.recorder.change(move |db| db.set_agenda(session, &agenda))
            }
            // Some agents title a session with the start of its first prompt, which may be Frond's text.
            AgentEvent::Title(title) if title.trim().is_empty() || briefing::is_context(&title) => {
            }
            AgentEvent::Title(title) => self
                .recorder
                .change(move |db| db.set_title(session, &one_line(&title, LONGEST_TITLE))),
            AgentEvent::Modes(modes) => {
                self.recorder.change(move |db| db.set_modes(session, Some(&modes)))
            }
            AgentEvent::Notice(notice) => self.recorder.notice(notice),
            AgentEvent::Compacted => {
                if let Some(turn) = &mut self.turn {
                    turn.briefing = None;
                }
                self.recorder.change(move |db| briefing::forget(db, session));
            }
            AgentEvent::TurnEnded(outcome) => self.on_turn_ended(outcome)?,
            AgentEvent::Exited { status, stderr } => self.on_exit(&status, stderr)?,
        }
        Ok(())
    }

    fn permission_policy(&self) -> Policy {
        match self.attendance {
            _ if self.turn.as_ref().is_some_and(|turn| turn.stopping) => Policy::Cancel,
            Attendance::Window => Policy::Ask,
            Attendance::Unattended { allow: true, .. } => Policy::Allow,
            Attendance::Unattended { allow: false, .. } => Policy::Reject,
        }
    }

    fn begin_turn(&mut self) -> Result<()> {
        if self.turn.is_some() || self.closing {
            return Ok(());
        }
        self.settle_at = None;
        self.recorder.settle();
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
                db.set_activity(session, activity)?;
                db.set_updated_at(session, origin.at)?;
            }
            Ok(next)
        })?;
        let Some(message) = next else { return Ok(()) };
        self.recorder.begin_turn(turn, self.services.library.snapshot(&self.session.project).ok());
        self.session.activity = activity;
        self.turn = Some(Turn { message, briefing: None, stopping: false });
        let begun =
            if self.link.agent().is_some() { self.prepare_agent() } else { self.start_agent() };
        begun.or_else(|error| self.end_turn(Ending::failed(error)))
    }

    fn start_agent(&mut self) -> Result<()> {
        let opening = briefing::opening(&self.services, &self.session)?;
        self.link = Link::start(&self.services, &self.session, &self.server_url, opening)?;
        Ok(())
    }

    /// Switches the agent's mode if the message asks for that, and then sends it.
    fn prepare_agent(&mut self) -> Result<()> {
        match self.turn.as_ref().and_then(|turn| turn.message.prompt.mode.clone()) {
            Some(mode) => {
                self.link.switch_mode(mode);
                Ok(())
            }
            None => self.send_message(),
        }
    }

    fn send_message(&mut self) -> Result<()> {
        let Some(turn) = &mut self.turn else { return Ok(()) };
        let text = turn.message.prompt.text.clone();
        turn.briefing = briefing::for_prompt(&self.services, &self.session, &text)?;
        let context = turn.briefing.as_ref().map(Briefing::block);
        if let Some(briefing) = turn.briefing.clone() {
            self.recorder.change(move |db| briefing.log(db));
        }
        self.mark_delivery(Delivery::Sending);
        self.record_activity();
        self.recorder.save()?;
        if let Some(agent) = self.link.agent() {
            agent.prompt(context.into_iter().chain([text]).collect());
        }
        Ok(())
    }

    fn mark_delivery(&mut self, delivery: Delivery) {
        let expected =
            if delivery == Delivery::Sending { Delivery::Waiting } else { Delivery::Sending };
        if let Some(Turn { message: Queued { id, prompt }, .. }) = &mut self.turn
            && prompt.delivery == expected
        {
            prompt.delivery = delivery;
            self.recorder.put(*id, Body::User(Prompt::clone(prompt)));
        }
    }

    fn stop(&mut self) -> Result<()> {
        let Some(turn) = &mut self.turn else {
            return self.permissions.cancel(&mut self.recorder, |_| true);
        };
        let session = self.session.id;
        let is_prompted = turn.message.prompt.delivery != Delivery::Waiting;
        let first_stop = !std::mem::replace(&mut turn.stopping, true);
        if first_stop {
            self.recorder.change(move |db| db.set_queue_paused(session, true));
        }
        match self.link.agent() {
            Some(agent) if first_stop && is_prompted => {
                agent.cancel();
                self.permissions.cancel(&mut self.recorder, |_| true)?;
                self.record_activity();
                self.recorder.save()
            }
            _ => {
                self.link = Link::Down;
                self.end_turn(Ending::stopped())
            }
        }
    }

    fn on_turn_ended(&mut self, outcome: Result<StopReason>) -> Result<()> {
        let Some(turn) = &mut self.turn else { return Ok(()) };
        let ending = match outcome {
            Ok(reason) => {
                let ending = Ending::of(&self.session.agent, reason, turn.stopping);
                if let Some(briefing) = turn.briefing.take() {
                    self.recorder.change(move |db| briefing.mark_known(db));
                }
                self.mark_delivery(Delivery::Delivered);
                ending
            }
            Err(_) if turn.stopping => Ending::stopped(),
            Err(error) => {
                self.mark_delivery(Delivery::NotSent);
                Ending::failed(error)
            }
        };
        self.end_turn(ending)
    }

    fn on_exit(&mut self, status: &str, stderr: String) -> Result<()> {
        self.link = Link::Down;
        if self.turn.is_some() {
            return self.end_turn(Ending::exited(&self.session.agent, status, stderr));
        }
        // Nothing is lost: the next message starts the agent again.
        tracing::warn!(session = %self.session.id, "{} {status} between turns", self.session.agent);
        self.permissions = Permissions::default();
        self.recorder.settle();
        Ok(())
    }

    fn end_turn(&mut self, ending: Ending) -> Result<()> {
        let outcome = ending.outcome();
        let Ending { notice, failed } = ending;
        self.turn = None;
        self.permissions = Permissions::default();
        self.recorder.settle();
        if let Some(notice) = notice {
            self.recorder.notice(notice);
        }
        let (session, now) = (self.session.id, Timestamp::now());
        self.recorder.change(move |db| {
            db.set_updated_at(session, now)?;
            db.set_queue_paused(session, failed || db.queue_paused(session)?)
        });
        self.record_activity();
        self.recorder.save()?;
        self.finish_unattended(outcome);
        self.begin_turn()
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
