//! Starting the session's agent, and taking in what it sends.

use std::{path::Path, time::Duration};

use acp::{AgentEvent, Finished, Opened};
use model::{
    AgentReport, Body, Delivery, Error, ItemId, Notice, NoticeLevel, Result, ToolCall, ToolKind,
    ToolStatus,
};
use tokio::time::Instant;

use super::{Driver, turn::Halt};
use crate::{
    agents,
    briefing::{self, Memory},
    quote::one_line,
    session::{
        Attendance,
        ending::Ending,
        link::LinkEvent,
        permissions::{Policy, reads_own_files},
        recorder::Fit,
        usage::{self, ContextWatch},
    },
};

/// How long after the last update outside a turn its text and tool calls count as ended.
const LATE_UPDATES_END: Duration = Duration::from_secs(2);
const LONGEST_TITLE: usize = 120;
/// A worktree's set-up command is shown as a tool call with this id.
const SETUP_CALL: &str = "frond-setup";

impl Driver {
    /// Does nothing if it runs or is starting.
    pub(super) fn start_agent(&mut self) -> Result<()> {
        if !self.link.is_down() {
            return Ok(());
        }
        let session = self.session.id;
        let Some(command) = self.services.store.read(|db| db.setup(session))? else {
            let opening = briefing::opening(&self.services, &self.session)?;
            return self.link.start(&self.services, &self.session, opening, &self.attendance);
        };
        self.recorder.change(move |db| db.forget_setup(session));
        let (_, call) = self.recorder.tool_call(SETUP_CALL)?;
        (call.title, call.tool_kind, call.command) =
            ("Set up the worktree".into(), ToolKind::Execute, Some(command.clone()));
        self.link.set_up(&self.services, &self.session, command);
        Ok(())
    }

    pub(super) fn on_link(&mut self, event: LinkEvent) -> Result<()> {
        let started = match event {
            LinkEvent::Agent(event) => return self.on_agent(event),
            LinkEvent::OptionSet(set) => {
                if let Err(error) = set {
                    self.recorder.notice(Notice::new(NoticeLevel::Warning, error.message));
                }
                self.check_required_mode()
            }
            LinkEvent::SetUp(finished) => finished.and_then(|finished| self.on_set_up(finished)),
            LinkEvent::Started(opened) => opened.and_then(|opened| self.on_started(&opened)),
        };
        started.or_else(|error| self.fail_to_start(error))
    }

    pub(super) fn fail_to_start(&mut self, error: Error) -> Result<()> {
        self.link.cut();
        if self.turn.is_some() {
            return self.end_turn(Ending::failed(error));
        }
        // The first message tries again, and then says what is wrong.
        tracing::info!(session = %self.session.id, "the agent could not be started early");
        Ok(())
    }

    fn on_set_up(&mut self, Finished { succeeded, status, output }: Finished) -> Result<()> {
        let (_, call) = self.recorder.tool_call(SETUP_CALL)?;
        call.terminal_output = output;
        call.status = if succeeded { ToolStatus::Completed } else { ToolStatus::Failed };
        self.recorder.save()?;
        if !succeeded {
            return Err(Error::new(format!(
                "The worktree's set-up command {status}. Retry goes on without it."
            )));
        }
        self.start_agent()
    }

    fn on_started(&mut self, opened: &Opened) -> Result<()> {
        self.recorder.forget_tool_calls();
        if briefing::agent_started(&self.services, &self.session, opened)? == Memory::Lost {
            let text = format!(
                "{} could not restore its memory of this session, so it was given a recap of the latest messages.",
                self.session.agent
            );
            self.recorder.notice(Notice::new(NoticeLevel::Info, text));
        }
        self.recorder.save()?;
        let before = self.services.store.read(|db| db.report(self.session.id))?.usage;
        let before = before.filter(|_| opened.restored);
        self.context = ContextWatch::new(!opened.takes_system_prompt, before.as_ref());
        if !opened.restored {
            self.report(|report| usage::restart_cost(report, 0.0));
        } else if agents::preset_behind(&self.services, &self.session.agent) == Some("Claude") {
            let dir = Path::new(&self.session.dir);
            let program = agents::program(&self.services, &self.session.agent, dir)?;
            let saved = agents::claude::saved_cost(&program, &opened.session).unwrap_or(0.0);
            self.report(move |report| usage::restart_cost(report, saved));
        }
        self.apply_options(opened)
    }

    pub(super) fn report(&mut self, change: impl Fn(&mut AgentReport) + 'static) {
        let session = self.session.id;
        self.recorder.change(move |db| db.update_report(session, &change));
    }

    fn on_agent(&mut self, event: AgentEvent) -> Result<()> {
        use AgentEvent::{Image, Message, Permission, Question, Thought, Tool};
        if matches!(
            event,
            Message { .. } | Thought { .. } | Image(_) | Tool(_) | Permission(_) | Question { .. }
        ) {
            self.mark_delivery(Delivery::Delivered);
            if self.turn.is_none() {
                self.settle_at = Some(Instant::now() + LATE_UPDATES_END);
            }
        }
        if let Message { text, .. } | Thought { text, .. } = &event {
            match self.recorder.measure(text) {
                Fit::Within => {}
                Fit::Crossing => return self.halt(Halt::Stop),
                Fit::Beyond => return Ok(()),
            }
        }
        let (session, policy) = (self.session.id, self.policy());
        match event {
            Message { id, text } => self.recorder.message(id, &text),
            Thought { id, text } => self.recorder.thought(id, &text),
            Image(image) => self.recorder.add(ItemId::generate(), Body::Image(image)),
            Tool(update) => {
                self.recorder.expect_call(&update);
                let (_, call) = self.recorder.tool_call(update.call_id())?;
                let was_running = call.status == ToolStatus::Running;
                update.apply(call);
                if matches!(call.tool_kind, ToolKind::Execute | ToolKind::Other) {
                    self.link.note_command();
                }
                // Agents report a command that Stop killed as failed, or even as completed.
                let was_stopped = matches!(policy, Policy::Cancel)
                    && was_running
                    && call.status != ToolStatus::Running;
                let has_succeeded =
                    call.status == ToolStatus::Completed && call.exit_code == Some(0);
                if was_stopped && call.tool_kind == ToolKind::Execute && !has_succeeded {
                    call.status = ToolStatus::Cancelled;
                }
                let has_ended = matches!(call.status, ToolStatus::Completed | ToolStatus::Failed);
                if was_running
                    && has_ended
                    && let Some(option) = self.link.mode_option()
                    && let Some(mode) = acp::unreported_mode(call, option)
                {
                    self.link.wish(option.id.clone(), mode);
                }
                if has_ended && self.tracker.call_ended(&call.call_id) {
                    self.recorder.save()?;
                    self.tracker.close_again()?;
                }
            }
            Permission(request) => {
                let is_own = |call: &ToolCall| {
                    call.mcp.as_ref().is_some_and(|mcp| self.link.is_own_tool(mcp))
                        || reads_own_files(call, &self.services.home, &self.session.project)
                };
                self.permissions.receive(&mut self.recorder, request, policy, is_own)?
            }
            AgentEvent::PermissionWithdrawn { call_id } => {
                self.permissions.cancel(&mut self.recorder, |id| id == call_id)?
            }
            Question { question, reply } => {
                self.questions.receive(&mut self.recorder, question, reply, policy)
            }
            AgentEvent::QuestionWithdrawn => {
                self.questions.cancel(&mut self.recorder, acp::QuestionReply::is_withdrawn)
            }
            AgentEvent::Agenda(agenda) => {
                self.recorder.change(move |db| db.set_agenda(session, &agenda))
            }
            AgentEvent::Title(title) => self.on_title(&title),
            AgentEvent::Options(options) => {
                self.report(move |report| report.options.clone_from(&options))
            }
            AgentEvent::Commands(commands) => {
                self.report(move |report| report.commands.clone_from(&commands))
            }
            AgentEvent::Usage(now) => {
                if self.context.has_dropped(&now) {
                    self.on_compacted();
                }
                self.report(move |report| usage::record(report, now.clone()));
            }
            AgentEvent::Retrying => self.recorder.retract_reply(),
            AgentEvent::Notice(notice) => self.recorder.notice(notice),
            AgentEvent::Compacted => {
                self.context.expect_drop();
                self.on_compacted();
            }
            AgentEvent::TurnEnded(outcome) => self.on_turn_ended(outcome)?,
            AgentEvent::Exited { status, stderr } => self.on_exit(&status, &stderr)?,
        }
        Ok(())
    }

    pub(super) fn policy(&self) -> Policy {
        match self.attendance {
            _ if self.turn.as_ref().is_some_and(|turn| turn.stopping) => Policy::Cancel,
            Attendance::Window => Policy::Ask,
            Attendance::Unattended { allow: true, .. } => Policy::Allow,
            Attendance::Unattended { allow: false, .. } => Policy::Reject,
        }
    }

    fn on_title(&mut self, title: &str) {
        let (session, title) = (self.session.id, one_line(title, LONGEST_TITLE));
        self.recorder.change(move |db| {
            // A title would put a draft on the list.
            let Some(Body::User(prompt)) = db.prompts(session, 1)?.pop().map(|item| item.body)
            else {
                return Ok(());
            };
            // An agent with no title of its own falls back on its latest prompt, which may be Frond's text.
            let is_echo = one_line(&prompt.text, LONGEST_TITLE)
                .starts_with(title.trim_end_matches(['.', '…']));
            if is_echo || title.contains("<frond-") {
                Ok(())
            } else {
                db.set_title(session, &title)
            }
        });
    }

    fn on_compacted(&mut self) {
        if let Some(turn) = &mut self.turn {
            turn.briefing = None;
        }
        let session = self.session.id;
        self.recorder.change(move |db| briefing::forget(db, session));
        let text = format!(
            "{} shortened its memory of this session to a summary. Your rules go out again with the next message.",
            self.session.agent
        );
        self.recorder.notice(Notice::new(NoticeLevel::Info, text));
    }

    fn on_exit(&mut self, status: &str, stderr: &str) -> Result<()> {
        self.link.cut();
        if self.turn.is_some() {
            return self.end_turn(Ending::exited(&self.session.agent, status, stderr));
        }
        // Nothing is lost: the next message starts the agent again.
        tracing::warn!(session = %self.session.id, "{} {status} between turns", self.session.agent);
        self.settle();
        self.tracker.stop_waiting()
    }
}
