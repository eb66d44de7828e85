//! A session's connection to its agent process.

use std::{
    collections::{HashSet, VecDeque},
    future, mem,
    path::Path,
    pin::Pin,
    sync::Arc,
};

use acp::{Agent, AgentEvent, Finished, Opened, Part};
use jfyi::SessionToken;
use model::{
    AgentOption, Diagnostics, Error, McpCall, Notice, OptionCategory, OptionValue, Result,
    ServerStatus, Session,
};
use tokio::sync::mpsc::Receiver;

use super::{
    Attendance,
    launch::{Launch, OWN_SERVERS, own_tools},
};
use crate::{
    agents::{self, trust::Distrust},
    briefing::Opening,
    services::Services,
};

type Pending<T> = Pin<Box<dyn Future<Output = Result<T>>>>;

pub(super) struct Link {
    server_url: String,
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
    events: Receiver<AgentEvent>,
    /// About the MCP servers that the agent will lack. They come before any event.
    notices: VecDeque<Notice>,
    /// Until the user has answered it, the agent only lends its options.
    trust_question: Option<Error>,
    options: Vec<AgentOption>,
    /// Options are set one at a time, because a model decides which efforts there are.
    wishes: VecDeque<(String, OptionValue)>,
    setting: Option<Pending<()>>,
    /// The agent's way to Frond's tools dies with it.
    token: SessionToken,
    restorable: bool,
    /// The agent's own processes, such as a launcher and MCP servers: those before its first prompt.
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
    pub(super) fn new(server_url: String) -> Self {
        Self { server_url, state: State::Down, printed: Arc::default() }
    }

    pub(super) fn set_up(&mut self, services: &Services, session: &Session, command: String) {
        let dir = session.worktree.as_ref().unwrap_or(&session.dir);
        self.state = State::SettingUp(Box::pin(acp::run_to_end(agents::shell_program(
            services,
            command,
            Path::new(dir),
        ))));
    }

    pub(super) fn start(
        &mut self,
        services: &Services,
        session: &Session,
        opening: Opening,
        attendance: &Attendance,
    ) -> Result<()> {
        let Launch { program, setup, token, distrust, mut notices } =
            Launch::prepare(services, session, opening, attendance, &self.server_url)?;
        self.printed = setup.diagnostics.clone();
        self.state = State::Starting(Box::pin(async move {
            let (agent, opened, events) = Agent::start(program, setup).await?;
            let options = opened.options.clone();
            let mut trust_question = None;
            match distrust {
                Some(Distrust::Question(it)) => trust_question = agent.is_gemini().then_some(it),
                Some(Distrust::Notice(notice)) => notices.insert(0, notice),
                None => {}
            }
            Ok((
                Connection {
                    agent,
                    events,
                    notices: notices.into(),
                    trust_question,
                    options,
                    wishes: VecDeque::new(),
                    setting: None,
                    token,
                    restorable: opened.restorable,
                    own_processes: None,
                    has_run_commands: false,
                },
                opened,
            ))
        }));
        Ok(())
    }

    pub(super) fn cut(&mut self) {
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

    /// Up, and with every wish dealt with.
    pub(super) fn is_ready(&self) -> bool {
        self.connection().is_some_and(|connection| connection.setting.is_none())
    }

    pub(super) fn agent(&self) -> Option<&Agent> {
        Some(&self.connection()?.agent)
    }

    /// Fails with the question if the user has yet to say whether the agent may trust the project.
    /// It ends the agent then, which learns the answer only as it starts.
    pub(super) fn require_trust_answer(&mut self) -> Result<()> {
        let question = self.connection().and_then(|connection| connection.trust_question.clone());
        question.map_or(Ok(()), |question| {
            self.cut();
            Err(question)
        })
    }

    pub(super) fn prompt(&mut self, parts: Vec<Part>) {
        if let State::Up(connection) = &mut self.state {
            if connection.own_processes.is_none() {
                connection.own_processes = connection.agent.processes();
            }
            connection.agent.prompt(parts);
        }
    }

    /// The agent has made a call that may have left something running.
    pub(super) fn note_command(&mut self) {
        if let State::Up(connection) = &mut self.state {
            connection.has_run_commands = true;
        }
    }

    /// Whether ending the process would lose neither the agent's memory nor a running command.
    pub(super) fn is_dispensable(&self) -> bool {
        self.is_down() || self.connection().is_some_and(|it| it.restorable && !it.may_run_command())
    }

    /// The option that holds the agent's mode.
    pub(super) fn mode_option(&self) -> Option<&AgentOption> {
        self.connection()?.options.iter().find(|option| option.category == OptionCategory::Mode)
    }

    /// Whether the call goes to one of Frond's own tools. The server's name does not prove that:
    /// an agent may prefer a server of that name from its own settings, and never speak to Frond's.
    pub(super) fn is_own_tool(&self, call: &McpCall) -> bool {
        let route = OWN_SERVERS.iter().find(|(name, _)| *name == call.server);
        let is_reached = (route.zip(self.connection()))
            .is_some_and(|((_, route), connection)| connection.token.has_reached(route));
        is_reached && own_tools().any(|own| own == *call)
    }

    /// Sets an option of a running agent, unless it has that value or no longer offers it.
    pub(super) fn wish(&mut self, option: String, value: OptionValue) {
        if let State::Up(connection) = &mut self.state {
            connection.wishes.push_back((option, value));
            connection.grant_wishes();
        }
    }

    pub(super) fn diagnostics(&self) -> Diagnostics {
        let status = |(name, route): (&str, &str)| ServerStatus {
            name: name.into(),
            connected: self
                .connection()
                .is_some_and(|connection| connection.token.has_reached(route)),
        };
        let redacted = |lines: Vec<String>| lines.iter().map(|line| jfyi::redact(line)).collect();
        Diagnostics {
            running: self.connection().is_some(),
            servers: OWN_SERVERS.map(status).into(),
            stderr: redacted(self.printed.stderr_lines()),
            stray_output: redacted(self.printed.stray_lines()),
        }
    }

    /// Cancel-safe, and never ready while the link is down.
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
    /// Agents report a command in the background as completed, so only the system knows.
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
            event = self.events.recv() => {
                if let Some(AgentEvent::Options(options)) = &event {
                    self.options.clone_from(options);
                }
                let closed = || AgentEvent::Exited { status: "closed its connection".into(), stderr: String::new() };
                LinkEvent::Agent(event.unwrap_or_else(closed))
            }
            set = setting => {
                self.setting = None;
                self.grant_wishes();
                LinkEvent::OptionSet(set)
            }
        }
    }

    fn grant_wishes(&mut self) {
        while self.setting.is_none()
            && let Some((id, value)) = self.wishes.pop_front()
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
