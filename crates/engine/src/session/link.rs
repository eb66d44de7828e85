//! A session's connection to its agent process.

use std::{
    collections::{HashSet, VecDeque},
    future, mem,
    path::Path,
    pin::Pin,
    sync::Arc,
};

use acp::{Agent, AgentEvent, Finished, Opened, Part};
use model::{
    AgentOption, Diagnostics, Error, McpCall, Notice, OptionCategory, OptionValue, Result,
    ServerStatus, Session,
};

use super::agent_events::AgentEvents;
use super::launch::{Launch, OWN_SERVERS, own_tools};
use crate::{
    agents::trust::Distrust,
    environment,
    profile::{SessionToken, redact},
};

type Pending<T> = Pin<Box<dyn Future<Output = Result<T>>>>;

#[derive(Default)]
pub(super) struct Link {
    state: State,
    /// What the latest process printed, which matters most once it has ended.
    printed: Arc<acp::Diagnostics>,
}

/// Dropping it, in any state, ends the process.
#[derive(Default)]
enum State {
    #[default]
    Down,
    SettingUp(Pending<Finished>),
    Starting(Pending<(Connection, Opened)>),
    Up(Box<Connection>),
}

struct Connection {
    agent: Agent,
    events: AgentEvents,
    /// These say what the agent will lack. They are delivered before any event.
    notices: VecDeque<Notice>,
    /// While the user has not answered this, the agent may list its options but gets no prompt.
    trust_question: Option<Error>,
    options: Vec<AgentOption>,
    /// Options are set one at a time, because the model decides which effort levels are offered.
    queued_options: VecDeque<(String, OptionValue)>,
    setting: Option<Pending<()>>,
    /// Dropping it ends the agent's access to Frond's tools.
    token: SessionToken,
    restorable: bool,
    /// The processes that the agent had before its first prompt, such as a launcher and MCP servers.
    own_processes: Option<HashSet<u32>>,
    has_run_commands: bool,
}

pub(super) enum LinkEvent {
    SetUp(Result<Finished>),
    Started(Result<Opened>),
    /// An option has been dealt with, and the link may be ready.
    OptionSet(Result<()>),
    Agent(AgentEvent),
}

impl Link {
    /// Runs a worktree's set-up command in the system's shell.
    pub(super) fn set_up(&mut self, session: &Session, command: String) {
        let dir = Path::new(session.worktree.as_ref().unwrap_or(&session.dir));
        let (shell, flag) = if cfg!(windows) { ("cmd", "/C") } else { ("sh", "-c") };
        let program = environment::program(
            "the set-up command",
            shell.into(),
            vec![flag.into(), command],
            dir,
        );
        self.state = State::SettingUp(Box::pin(acp::run_to_end(program)));
    }

    pub(super) fn start(
        &mut self,
        Launch { program, setup, token, distrust, hook, mut notices }: Launch,
    ) {
        self.printed = setup.diagnostics.clone();
        self.state = State::Starting(Box::pin(async move {
            let (agent, opened, events) = Agent::start(program, setup).await?;
            let mut trust_question = None;
            match distrust {
                Some(Distrust::Question { question, applies_to }) => {
                    trust_question = applies_to(&agent).then_some(question)
                }
                Some(Distrust::Notice(notice)) => notices.insert(0, notice),
                None => {}
            }
            notices.extend(hook.finish(&agent));
            let connection = Connection {
                agent,
                events: AgentEvents::new(events),
                notices: notices.into(),
                trust_question,
                options: opened.options.clone(),
                queued_options: VecDeque::new(),
                setting: None,
                token,
                restorable: opened.restorable,
                own_processes: None,
                has_run_commands: false,
            };
            Ok((connection, opened))
        }));
    }

    pub(super) fn kill(&mut self) {
        self.state = State::Down;
    }

    /// Gives the agent a moment to save its own state before it is ended.
    pub(super) async fn shut_down(&mut self) {
        if let State::Up(connection) = mem::take(&mut self.state) {
            connection.agent.shutdown().await;
        }
    }

    pub(super) fn is_down(&self) -> bool {
        matches!(self.state, State::Down)
    }

    pub(super) fn is_setting_up(&self) -> bool {
        matches!(self.state, State::SettingUp(_))
    }

    /// Whether the agent is running and has been given all its options.
    pub(super) fn is_ready(&self) -> bool {
        self.connection().is_some_and(|connection| connection.setting.is_none())
    }

    pub(super) fn agent(&self) -> Option<&Agent> {
        Some(&self.connection()?.agent)
    }

    /// Fails with the question if the user has yet to say whether the agent may trust the project.
    /// The agent is then ended, because it can be given the answer only as it starts.
    pub(super) fn require_trust_answer(&mut self) -> Result<()> {
        let question = self.connection().and_then(|connection| connection.trust_question.clone());
        question.map_or(Ok(()), |question| {
            self.kill();
            Err(question)
        })
    }

    /// The agent's processes are listed only if the session `may_idle` after this turn.
    pub(super) fn prompt(&mut self, parts: Vec<Part>, may_idle: bool) {
        if let State::Up(connection) = &mut self.state {
            if may_idle && connection.own_processes.is_none() {
                connection.own_processes = connection.agent.processes();
            }
            connection.agent.prompt(parts);
        }
    }

    /// Notes that the agent has made a call that may have left something running.
    pub(super) fn note_command(&mut self) {
        if let State::Up(connection) = &mut self.state {
            connection.has_run_commands = true;
        }
    }

    /// Whether ending the process would lose neither the agent's memory nor a running command.
    pub(super) fn can_end_without_loss(&self) -> bool {
        self.is_down() || self.connection().is_some_and(|it| it.restorable && !it.may_run_command())
    }

    /// The option that holds the agent's mode.
    pub(super) fn mode_option(&self) -> Option<&AgentOption> {
        self.connection()?.options.iter().find(|option| option.category == OptionCategory::Mode)
    }

    /// Whether the call goes to one of Frond's own tools. The server's name does not prove that:
    /// an agent may prefer a server of that name from its own settings, and never speak to Frond's.
    pub(super) fn is_own_tool(&self, call: &McpCall) -> bool {
        OWN_SERVERS.iter().any(|(name, route)| *name == call.server && self.has_reached(route))
            && own_tools().any(|own| own == *call)
    }

    fn has_reached(&self, route: &str) -> bool {
        self.connection().is_some_and(|connection| connection.token.has_reached(route))
    }

    /// Sets an option of a running agent, unless it has that value or no longer offers it.
    pub(super) fn set_option(&mut self, option: String, value: OptionValue) {
        if let State::Up(connection) = &mut self.state {
            connection.queued_options.push_back((option, value));
            connection.set_next_option();
        }
    }

    pub(super) fn set_mode(&mut self, mode: String) {
        if let Some(option) = self.mode_option() {
            self.set_option(option.id.clone(), OptionValue::Choice(mode));
        }
    }

    pub(super) fn diagnostics(&self) -> Diagnostics {
        let status = |(name, route): (&str, &str)| ServerStatus {
            name: name.into(),
            connected: self.has_reached(route),
        };
        let redacted = |lines: Vec<String>| lines.iter().map(|line| redact(line)).collect();
        Diagnostics {
            running: self.connection().is_some(),
            servers: OWN_SERVERS.map(status).into(),
            stderr: redacted(self.printed.stderr_lines()),
            stray_output: redacted(self.printed.stray_lines()),
        }
    }

    /// This is cancel-safe, and never ready while the link is down.
    pub(super) async fn next(&mut self) -> LinkEvent {
        match &mut self.state {
            State::Down => future::pending().await,
            State::SettingUp(job) => {
                let finished = job.await;
                self.state = State::Down;
                LinkEvent::SetUp(finished)
            }
            State::Starting(start) => {
                let started = start.await;
                self.state = State::Down;
                LinkEvent::Started(started.map(|(connection, opened)| {
                    self.state = State::Up(Box::new(connection));
                    opened
                }))
            }
            State::Up(connection) => connection.next().await,
        }
    }

    fn connection(&self) -> Option<&Connection> {
        match &self.state {
            State::Up(connection) => Some(connection),
            _ => None,
        }
    }
}

impl Connection {
    /// Agents report a command in the background as completed, so this looks at their processes.
    fn may_run_command(&self) -> bool {
        self.has_run_commands
            && (self.own_processes.as_ref().zip(self.agent.processes()))
                .is_none_or(|(own, now)| !now.is_subset(own))
    }

    async fn next(&mut self) -> LinkEvent {
        if let Some(notice) = self.notices.pop_front() {
            return LinkEvent::Agent(AgentEvent::Notice(notice));
        }
        // The answer to a setting comes behind earlier events, so both are awaited together.
        let setting = async {
            match &mut self.setting {
                Some(setting) => setting.await,
                None => future::pending().await,
            }
        };
        tokio::select! {
            biased;
            event = self.events.next() => {
                if let Some(AgentEvent::Options(options)) = &event {
                    self.options.clone_from(options);
                }
                let closed = || AgentEvent::Exited { status: "closed its connection".into(), stderr: String::new() };
                LinkEvent::Agent(event.unwrap_or_else(closed))
            }
            set = setting => {
                self.setting = None;
                self.set_next_option();
                LinkEvent::OptionSet(set)
            }
        }
    }

    fn set_next_option(&mut self) {
        while self.setting.is_none()
            && let Some((id, value)) = self.queued_options.pop_front()
        {
            if self
                .options
                .iter()
                .any(|option| option.id == id && option.value != value && option.offers(&value))
            {
                self.setting = Some(Box::pin(self.agent.set_option(id, value)));
            }
        }
    }
}
