//! Sees a session's turns through, from the head of its queue to the agent's last word.

use std::{collections::HashSet, sync::Arc, time::Duration};

use acp::{AgentEvent, StopReason};
use jiff::Timestamp;
use model::{
    Activity, Answer, Diagnostics, Error, ErrorCode, ItemId, OptionValue, Prompt, Queued, Result,
    Session, TurnId,
};
use store::Flag;
use tokio::{sync::oneshot, time::Instant};

use super::{
    activity::ActivityMonitor,
    options,
    reports::Reports,
    startup::Startup,
    steering, tool_calls,
    turn::{self, Ended, Halt, Turn, TurnState},
};
use crate::{
    changes::Tracker,
    context::AppContext,
    hook, prompts,
    session::{
        ending::Ending,
        enforcement::Enforcer,
        handle::{Judgement, Reason, Reply, Unattended},
        launch::Launcher,
        link::{Link, LinkEvent},
        permissions::{Permissions, Policy},
        questions::Questions,
        recorder::{Fit, RETRY_AFTER, Recorder},
        recovery,
        usage::CompactionDetector,
    },
};

/// How long after the last update outside a turn its text and tool calls count as ended.
const LATE_UPDATES_END: Duration = Duration::from_secs(2);

pub(crate) struct Conversation {
    cx: Arc<AppContext>,
    launcher: Arc<Launcher>,
    session: Session,
    turn: Option<Turn>,
    ended: Option<Ended>,
    link: Link,
    recorder: Recorder,
    tracker: Tracker,
    enforcer: Enforcer,
    permissions: Permissions,
    questions: Questions,
    activity: ActivityMonitor,
    compaction: CompactionDetector,
    /// When updates that came outside a turn count as ended.
    late_updates_end_at: Option<Instant>,
    /// When to look at the queue again, after a failed write kept its next message from leaving.
    retry_queue_at: Option<Instant>,
}

/// What the driver's loop needs.
impl Conversation {
    pub(crate) fn new(launcher: Arc<Launcher>, session: Session) -> Self {
        let cx = launcher.cx.clone();
        Self {
            recorder: Recorder::new(cx.clone(), session.id),
            tracker: Tracker::new(cx.clone(), &session),
            enforcer: Enforcer::new(launcher.clone(), session.clone()),
            cx,
            launcher,
            session,
            turn: None,
            ended: None,
            link: Link::default(),
            permissions: Permissions::default(),
            questions: Questions::default(),
            activity: ActivityMonitor::new(),
            compaction: CompactionDetector::default(),
            late_updates_end_at: None,
            retry_queue_at: None,
        }
    }

    /// This is cancel-safe. It returns `None` when a snapshot, a check or the profile has progressed.
    pub(super) async fn next_event(&mut self) -> Option<LinkEvent> {
        let event = tokio::select! {
            biased;
            event = self.link.next() => Some(event),
            () = self.tracker.progressed() => None,
            () = self.enforcer.progressed() => None,
            call_id = self.permissions.abandoned() => {
                Some(LinkEvent::Agent(AgentEvent::PermissionWithdrawn { call_id }))
            }
            () = turn::profile_updated(self.turn.as_mut()) => None,
        };
        self.activity.restart_silence();
        event
    }

    /// When [`Self::advance`] next has something to do, even if nothing happens.
    pub(super) fn deadline(&self) -> Option<Instant> {
        let silent_at = self.activity.silent_at().filter(|_| self.awaits_agent());
        let deadlines =
            [self.recorder.due(), self.retry_queue_at, self.late_updates_end_at, silent_at];
        deadlines.into_iter().flatten().min()
    }

    /// Does what has fallen due. It runs after every step, so a flood of updates cannot put it off.
    pub(super) fn advance(&mut self) -> Result<()> {
        let now = Instant::now();
        let is_quiet = !self.is_asking() && self.ended.is_none();
        if self.late_updates_end_at.take_if(|at| *at <= now).is_some() && is_quiet {
            self.finish_items();
        }
        if self.retry_queue_at.take_if(|at| *at <= now).is_some() && self.turn.is_none() {
            // The queue goes on only once all that came before is saved.
            match self.recorder.due() {
                Some(next_save) => self.retry_queue_at = Some(next_save.max(now)),
                None => self.begin_queued_turn()?,
            }
        }
        if self.enforcer.is_stuck() && self.turn.as_ref().is_some_and(|turn| !turn.is_stopping()) {
            self.halt(Halt::Stop)?;
        }
        self.advance_checks()?;
        self.send_when_ready()?;
        self.record_activity();
        if self.recorder.due().is_some_and(|due| due <= now) {
            self.recorder.save()?;
        }
        Ok(())
    }

    pub(super) fn report_error(&self, error: Error) {
        self.cx.report(&error);
        if let Some(unattended) = self.turn.as_ref().and_then(|turn| turn.unattended.as_ref()) {
            let _no_longer_awaited = unattended.outcome.send(Err(error));
        }
    }

    pub(super) fn is_busy(&self) -> bool {
        self.is_in_turn() || self.is_asking() || self.deadline().is_some()
    }

    /// A draft keeps its driver, because recovery would delete it while the user is still typing.
    pub(super) fn can_end_without_loss(&self) -> bool {
        let session = self.cx.store.read(|db| db.session(self.session.id));
        self.link.can_end_without_loss()
            && session
                .inspect_err(|error| self.cx.report(error))
                .is_ok_and(|it| !it.title.is_empty())
    }

    pub(super) async fn close(mut self) {
        let cancelled = self.enforcer.cancel(&mut self.recorder);
        self.finish_items();
        let saved = self.recorder.save().and(cancelled);
        self.link.shut_down().await;
        self.tracker.finish();
        self.record_activity();
        let mut turn = self.turn.take();
        let closed = turn.as_mut().map_or(Ok(()), |it| self.close_turn(it, HashSet::new(), false));
        self.tracker.finish();
        let session = self.session.id;
        self.recorder.change(move |db| recovery::reset_to_idle(db, session));
        if let Err(error) = self.recorder.save().and(saved).and(closed) {
            self.cx.report(&error);
        }
        self.launcher.profile.set_running_turn(session, None);
    }

    fn record_activity(&mut self) {
        let activity = match &self.turn {
            Some(turn) if turn.is_stopping() => Activity::Stopping,
            _ if self.is_asking() => Activity::Asking,
            Some(_) => self.turn_activity(),
            // The turn is not over for the user until its changes are known.
            None if self.tracker.is_closing() || self.enforcer.is_checking() => {
                match self.activity.current {
                    Activity::Stopping => Activity::Stopping,
                    _ => Activity::Working,
                }
            }
            None => Activity::Idle,
        };
        let awaits_agent = self.awaits_agent();
        self.activity.update(&mut self.recorder, activity, awaits_agent);
    }

    fn turn_activity(&self) -> Activity {
        if self.link.agent().is_some() { Activity::Working } else { Activity::Starting }
    }

    fn is_in_turn(&self) -> bool {
        self.turn.is_some() || self.ended.is_some()
    }

    fn is_asking(&self) -> bool {
        self.permissions.any_waiting() || self.questions.any_waiting()
    }

    fn awaits_agent(&self) -> bool {
        self.turn.is_some() && !self.is_asking() && !self.tracker.is_opening()
    }

    fn policy(&self) -> Policy {
        self.turn.as_ref().map_or(Policy::Ask, Turn::policy)
    }

    fn startup(&mut self) -> Startup<'_> {
        Startup {
            session: &self.session,
            launcher: &self.launcher,
            turn: self.turn.as_ref(),
            link: &mut self.link,
            recorder: &mut self.recorder,
            compaction: &mut self.compaction,
        }
    }
}

/// A turn, from its beginning to its end.
impl Conversation {
    pub(super) fn begin_queued_turn(&mut self) -> Result<()> {
        if self.is_in_turn() {
            return Ok(());
        }
        self.retry_queue_at = Some(Instant::now() + RETRY_AFTER);
        self.finish_late_updates()?;
        let (session, activity) = (self.session.id, self.turn_activity());
        let next = self.cx.store.write(|db| Turn::begin_queued(db, session, activity));
        match &next {
            Err(error) if error.code == Some(ErrorCode::Storage) => {}
            Err(_) => {
                // Trying again would not help, so the message waits where the user can remove it.
                self.retry_queue_at = None;
                self.recorder.pause_queue();
            }
            Ok(_) => self.retry_queue_at = None,
        }
        next?.map_or(Ok(()), |turn| self.start_turn(turn))
    }

    /// Replies with the position of the message, before the agent starts.
    pub(super) fn run(
        &mut self,
        prompt: Prompt,
        unattended: Unattended,
        begun: &Reply<Result<u32>>,
    ) -> Result<()> {
        let stored = self.begin_unattended_turn(prompt);
        let _no_longer_awaited = begun.send(stored.as_ref().map(|it| it.0).map_err(Error::clone));
        stored.map_or(Ok(()), |(_, turn)| {
            self.start_turn(Turn { unattended: Some(unattended), ..turn })
        })
    }

    fn begin_unattended_turn(&mut self, prompt: Prompt) -> Result<(u32, Turn)> {
        if self.is_in_turn() {
            return Err(Error::new("The session is in a turn. Try again when that has ended."));
        }
        // An agent that is running may be in a mode that never asks, and so could not be refused.
        self.link.kill();
        self.finish_late_updates()?;
        let (session, message) = (self.session.id, Queued { id: ItemId::generate(), prompt });
        self.cx.store.write_synced(|db| {
            prompts::name_draft(db, session, &message.prompt)?;
            Ok((db.item_count(session)?, Turn::begin(db, session, message, Activity::Starting)?))
        })
    }

    fn start_turn(&mut self, turn: Turn) -> Result<()> {
        self.recorder
            .begin_turn(turn.id, self.launcher.library.entry_files(&self.session.project).ok());
        self.enforcer.begin_turn(&turn.message.prompt);
        self.activity.current = self.turn_activity();
        self.activity.restart_silence();
        self.turn = Some(turn);
        self.startup().set_mode_of_message();
        self.startup().start().or_else(|error| self.fail_to_start(error))
    }

    fn send_when_ready(&mut self) -> Result<()> {
        let Some(turn) = &mut self.turn else { return Ok(()) };
        match turn.state {
            TurnState::SettingUp if !self.link.is_setting_up() => {
                turn.state =
                    TurnState::AwaitingProfile(self.launcher.profile.updated(self.session.id));
                self.tracker.open(turn.id)
            }
            TurnState::AwaitingAgent if self.link.is_ready() && !self.tracker.is_opening() => {
                self.send().or_else(|error| self.end_turn(Ending::failed(error)))
            }
            _ => Ok(()),
        }
    }

    fn send(&mut self) -> Result<()> {
        let Some(turn) = &mut self.turn else { return Ok(()) };
        self.link.require_trust_answer()?;
        let parts = turn.send(&self.launcher, &self.session, &mut self.recorder)?;
        let may_idle = turn.unattended.is_none();
        self.record_activity();
        self.recorder.save()?;
        self.link.prompt(parts, may_idle);
        self.tracker.verify_opening().unwrap_or_else(|error| self.cx.report(&error));
        Ok(())
    }

    /// If it cannot join a turn, the message waits in the queue.
    pub(super) fn steer(&mut self, message: ItemId) -> Result<()> {
        let is_running =
            self.turn.as_ref().is_some_and(|it| matches!(it.state, TurnState::Running(_)));
        match self.link.agent().filter(|_| is_running) {
            Some(agent) => {
                steering::offer(&self.cx.home, &self.session, agent, &mut self.recorder, message)
            }
            None => self.begin_queued_turn(),
        }
    }

    /// Does nothing if the urgent message has begun its own turn in the meantime.
    pub(super) fn interrupt(&mut self, running: Option<ItemId>) -> Result<()> {
        let is_later_turn = self.turn.as_ref().is_some_and(|turn| Some(turn.message.id) != running);
        if is_later_turn { Ok(()) } else { self.halt(Halt::Interrupt) }
    }

    pub(super) fn halt(&mut self, halt: Halt) -> Result<()> {
        self.questions.cancel(&mut self.recorder, |_| true);
        self.tracker.hurry();
        let Some(turn) = &mut self.turn else {
            self.permissions.cancel(&mut self.recorder, |_| true)?;
            self.enforcer.cancel(&mut self.recorder)?;
            if halt != Halt::Interrupt && self.ended.is_some() {
                self.recorder.pause_queue();
            }
            return if halt == Halt::Interrupt {
                self.begin_queued_turn()
            } else {
                self.recorder.save()
            };
        };
        let is_first_stop = halt == Halt::Stop && !turn.is_stopping();
        let was_sent = turn.begin_stopping();
        if halt == Halt::Kill || is_first_stop {
            self.recorder.pause_queue();
        }
        match self.link.agent() {
            Some(agent) if was_sent && (is_first_stop || halt == Halt::Interrupt) => {
                agent.cancel();
                self.permissions.cancel(&mut self.recorder, |_| true)?;
                self.record_activity();
                self.recorder.save()
            }
            // The next message needs the agent that is starting.
            _ if halt == Halt::Interrupt && !self.link.is_setting_up() => {
                self.end_turn(Ending::stopped())
            }
            _ => {
                self.link.kill();
                self.end_turn(Ending::stopped())
            }
        }
    }

    fn on_turn_ended(&mut self, outcome: Result<StopReason>) -> Result<()> {
        let Some(turn) = &mut self.turn else { return Ok(()) };
        // An agent reads its login only when it starts.
        if !turn.is_stopping()
            && outcome.as_ref().is_err_and(|it| it.code == Some(ErrorCode::SignIn))
        {
            self.link.kill();
        }
        let ending = turn.ending(outcome, &self.launcher, &self.session, &mut self.recorder);
        self.end_turn(ending)
    }

    fn end_turn(&mut self, ending: Ending) -> Result<()> {
        let Some(mut turn) = self.turn.take() else { return Ok(()) };
        let ending = self.enforcer.ending(ending, turn.is_stopping());
        let outcome = ending.outcome();
        let Ending { notice, failed } = ending;
        let running = match self.link.agent() {
            Some(_) => self.recorder.running_calls(),
            None => Ok(HashSet::new()),
        };
        self.finish_items();
        // A save or a snapshot that fails must not keep the turn from ending.
        let saved = self.recorder.save();
        let closed = self.close_turn(&mut turn, running.clone().unwrap_or_default(), !failed);
        if let Err(error) = running.and(saved).and(closed) {
            self.cx.report(&error);
        }
        if let Some(notice) = notice {
            self.recorder.notice(notice);
        }
        turn.record_end(&mut self.recorder, failed);
        self.record_activity();
        self.retry_queue_at = Some(Instant::now() + RETRY_AFTER);
        let saved = self.recorder.save();
        self.ended =
            Some(Ended { unattended: turn.unattended, outcome: saved.clone().and(outcome) });
        saved.and(self.go_on())
    }

    fn advance_checks(&mut self) -> Result<()> {
        let Some(ended) = &self.ended else { return Ok(()) };
        self.enforcer.advance(&mut self.recorder).unwrap_or_else(|error| self.cx.report(&error));
        if !self.enforcer.is_checking() && ended.unattended.is_none() {
            // The user may have looked away during the checks.
            let session = self.session.id;
            self.recorder.change(move |db| db.set_flag(session, Flag::Unseen, true));
        }
        self.go_on()
    }

    /// Once a turn is checked, Frond's own word on it comes first, and then the queue.
    fn go_on(&mut self) -> Result<()> {
        let Some(ended) = self.ended.take_if(|_| !self.enforcer.is_checking()) else {
            return Ok(());
        };
        match (self.begin_follow_up(), ended.unattended) {
            (Ok(Some(turn)), unattended) => self.start_turn(Turn { unattended, ..turn }),
            // Whoever ran the turn now closes the session, which would cut a further turn off.
            (none, Some(unattended)) => {
                let outcome = none.and(self.recorder.save()).and(ended.outcome);
                let _no_longer_awaited = unattended.outcome.send(outcome);
                Ok(())
            }
            (none, None) => {
                none.and(self.begin_queued_turn())?;
                if self.turn.is_none() { self.tracker.watch() } else { Ok(()) }
            }
        }
    }

    fn begin_follow_up(&mut self) -> Result<Option<Turn>> {
        let Some(follow_up) = self.enforcer.follow_up(&self.recorder)? else { return Ok(None) };
        self.finish_late_updates()?;
        let (session, activity) = (self.session.id, self.turn_activity());
        self.cx.store.write(|db| Turn::follow_up(db, session, &follow_up, activity)).map(Some)
    }

    /// Starts the turn's closing snapshot and its checks, and stores its end.
    fn close_turn(
        &mut self,
        turn: &mut Turn,
        running: HashSet<String>,
        went_well: bool,
    ) -> Result<()> {
        let (id, now) = (turn.id, Timestamp::now());
        self.recorder.change(move |db| recovery::end_turn(db, id, now));
        if turn.sent().is_none() {
            self.tracker.abandon();
            return Ok(());
        }
        let closed = self.tracker.close(running);
        if turn.is_stopping() {
            self.tracker.hurry();
        }
        let is_complete = went_well && !turn.is_stopping();
        closed.and(self.enforcer.close_turn(&mut self.recorder, &mut self.tracker, id, is_complete))
    }

    /// Cancels the requests that the agent waits on, and ends every item that streams or runs.
    fn finish_items(&mut self) {
        self.permissions = Permissions::default();
        self.questions = Questions::default();
        self.recorder.finish_items();
    }

    fn finish_late_updates(&mut self) -> Result<()> {
        self.late_updates_end_at = None;
        self.finish_items();
        self.recorder.save()
    }
}

/// The user's answers and choices.
impl Conversation {
    pub(super) fn permit(&mut self, id: ItemId, option: String) -> Result<()> {
        self.permissions.permit(&mut self.recorder, id, option)
    }

    pub(super) fn deny(&mut self, id: ItemId, reason: Reason) -> Result<()> {
        let rejection = self.permissions.store_denial(&mut self.recorder, id, reason)?;
        let answered =
            rejection.map_or(Ok(()), |it| self.permissions.answer(&mut self.recorder, id, it));
        self.halt(Halt::Interrupt).and(answered).and_then(|()| self.recorder.save())
    }

    pub(super) fn answer(&mut self, item: ItemId, answer: Answer) -> Result<()> {
        self.questions.answer(&mut self.recorder, item, answer);
        self.recorder.sync_next_save();
        self.recorder.save()
    }

    pub(super) fn ask_about_script(
        &mut self,
        script: String,
        reply: oneshot::Sender<bool>,
    ) -> Result<()> {
        let policy = self.policy();
        self.permissions.receive_script(&mut self.recorder, script, reply, policy)
    }

    pub(super) fn allow_once(&mut self, item: ItemId, call_id: &str) -> Result<()> {
        self.enforcer.screening(self.policy()).allow_once(&mut self.recorder, item, call_id)?;
        self.begin_queued_turn()
    }

    pub(super) fn on_removed(&mut self, message: &Prompt) -> Result<()> {
        self.enforcer.on_removed(&mut self.recorder, message)
    }

    pub(super) fn allow_waiting(&mut self) -> Result<()> {
        self.enforcer
            .screening(self.policy())
            .allow_waiting(&mut self.recorder, &mut self.permissions)
    }

    pub(super) fn send_back(&mut self, turn: TurnId, breach: Option<u32>) -> Result<()> {
        self.enforcer.send_back(&mut self.recorder, turn, breach)?;
        self.begin_queued_turn()
    }

    pub(super) fn set_option(&mut self, id: String, value: OptionValue) -> Result<()> {
        options::set(&self.session, &mut self.link, &mut self.recorder, id, value);
        Ok(())
    }

    pub(super) fn diagnostics(&self) -> Diagnostics {
        self.link.diagnostics()
    }
}

/// What the agent sends.
impl Conversation {
    /// Gets the agent and the first snapshot ready while the user types.
    pub(super) fn prepare(&mut self) -> Result<()> {
        self.startup().start().or_else(|error| self.fail_to_start(error))?;
        self.tracker.warm_up()
    }

    fn fail_to_start(&mut self, error: Error) -> Result<()> {
        self.link.kill();
        if self.turn.is_none() {
            // The first message tries again, and then says what is wrong.
            tracing::info!(session = %self.session.id, "the agent could not be started early");
        }
        self.end_turn(Ending::failed(error))
    }

    pub(super) fn on_event(&mut self, event: Option<LinkEvent>) -> Result<()> {
        let started = match event {
            None => Ok(()),
            Some(LinkEvent::Agent(event)) => return self.on_agent(event),
            Some(LinkEvent::OptionSet(set)) => self.startup().on_option_set(set),
            Some(LinkEvent::SetUp(finished)) => {
                finished.and_then(|it| self.startup().on_set_up(it))
            }
            Some(LinkEvent::Started(opened)) => {
                opened.and_then(|it| self.startup().on_started(&it))
            }
        };
        started.or_else(|error| self.fail_to_start(error))
    }

    pub(super) fn judge(&mut self, call: hook::Call) -> Result<Judgement> {
        let mut screening = self.enforcer.screening(self.policy());
        screening.on_hook(&mut self.recorder, &mut self.permissions, call)
    }

    pub(super) fn on_hook_failure(&mut self, cause: &str) -> Result<()> {
        self.enforcer.warn(&mut self.recorder, cause);
        Ok(())
    }

    fn on_agent(&mut self, event: AgentEvent) -> Result<()> {
        use AgentEvent::*;
        if matches!(
            event,
            Message { .. } | Thought { .. } | Image(_) | Tool(_) | Permission(_) | Question { .. }
        ) {
            match &mut self.turn {
                Some(turn) => {
                    turn.confirm_arrival(&self.launcher, &self.session, &mut self.recorder)
                }
                None => self.late_updates_end_at = Some(Instant::now() + LATE_UPDATES_END),
            }
        }
        if let Message { text, .. } | Thought { text, .. } = &event {
            match self.recorder.measure(text) {
                Fit::Within => {}
                Fit::Crossing => return self.halt(Halt::Stop),
                Fit::Beyond => return Ok(()),
            }
        }
        let policy = self.policy();
        let Self { cx, session, turn, link, recorder, permissions, enforcer, compaction, .. } =
            self;
        match event {
            Tool(update) => {
                let screening = enforcer.screening(policy);
                tool_calls::update(recorder, link, &mut self.tracker, screening, update)?
            }
            Permission(request) => {
                let own = (&*link, &cx.home, &session.project);
                tool_calls::request(
                    recorder,
                    permissions,
                    enforcer.screening(policy),
                    request,
                    own,
                )?
            }
            PermissionWithdrawn { call_id } => permissions.cancel(recorder, |id| id == call_id)?,
            Question { question, reply } => {
                self.questions.receive(recorder, question, reply, policy)
            }
            QuestionWithdrawn => self.questions.cancel(recorder, acp::QuestionReply::is_withdrawn),
            Steered { message, is_taken } => {
                steering::on_answer(recorder, message, is_taken)?;
                self.begin_queued_turn()?;
            }
            TurnEnded(outcome) => self.on_turn_ended(outcome)?,
            Exited { status, stderr } => self.on_exit(&status, &stderr)?,
            report => Reports { session, turn: turn.as_mut(), recorder, compaction }.record(report),
        }
        Ok(())
    }

    fn on_exit(&mut self, status: &str, stderr: &str) -> Result<()> {
        self.link.kill();
        if self.turn.is_some() {
            return self.end_turn(Ending::exited(&self.session.agent, status, stderr));
        }
        // Nothing is lost: the next message starts the agent again.
        tracing::warn!(session = %self.session.id, "{} {status} between turns", self.session.agent);
        self.finish_items();
        self.tracker.stop_waiting()
    }
}
