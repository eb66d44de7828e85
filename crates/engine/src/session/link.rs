//! A session's connection to its agent process.

use std::{future, mem, path::Path, pin::Pin};

use acp::{Agent, AgentEvent, McpServer, Opened, Setup, StdioBridge};
use jfyi::{SessionBinding, SessionToken};
use model::{Context, Error, Result, Session};
use tokio::sync::mpsc::Receiver;

use crate::{agents, briefing::Opening, services::Services, tools};

/// The MCP servers that every agent is given, with their routes.
pub(super) const OWN_SERVERS: [(&str, &str); 2] = [("frond", tools::ROUTE), ("jfyi", "/mcp")];

type Pending<T> = Pin<Box<dyn Future<Output = Result<T>>>>;

/// Dropping it, in any state, ends the process.
#[derive(Default)]
pub(super) enum Link {
    #[default]
    Down,
    Starting(Pending<(Connection, Opened)>),
    Up(Box<Connection>),
}

pub(super) struct Connection {
    agent: Agent,
    events: Receiver<AgentEvent>,
    mode_switch: Option<Pending<()>>,
    /// The agent's way to Frond's tools dies with it.
    _token: SessionToken,
}

pub(super) enum LinkEvent {
    Started(Result<Opened>),
    ModeSwitched(Result<()>),
    Agent(AgentEvent),
}

impl Link {
    pub(super) fn start(
        services: &Services,
        session: &Session,
        server_url: &str,
        opening: Opening,
    ) -> Result<Self> {
        let dir = Path::new(&session.dir);
        if !dir.is_dir() {
            return Err(Error::new(format!(
                "The session's folder {} is gone. Put it back to go on.",
                session.dir
            )));
        }
        let program = agents::program(services, &session.agent, dir)?;
        let binding = SessionBinding {
            session_id: session.id.to_string(),
            project_key: session.project.key.clone(),
        };
        let token =
            services.jfyi.session_token(binding).context("Cannot make a token for the session")?;
        let server = |(name, route): (&str, &str)| {
            let url = format!("{server_url}{route}");
            let bridge = StdioBridge {
                command: services.program("jfyi"),
                args: vec!["bridge".into()],
                env: vec![
                    ("JFYI_BRIDGE_URL".into(), url.clone()),
                    ("JFYI_BRIDGE_TOKEN".into(), token.secret().into()),
                ],
            };
            McpServer { name: name.into(), url, token: token.secret().into(), bridge }
        };
        let setup = Setup {
            mcp_servers: OWN_SERVERS.map(server).into(),
            system_prompt: Some(opening.system_prompt),
            restore: opening.restore,
        };
        Ok(Self::Starting(Box::pin(async move {
            let (agent, opened, events) = Agent::start(program, setup).await?;
            Ok((Connection { agent, events, mode_switch: None, _token: token }, opened))
        })))
    }

    pub(super) fn agent(&self) -> Option<&Agent> {
        match self {
            Self::Up(connection) => Some(&connection.agent),
            _ => None,
        }
    }

    pub(super) fn switch_mode(&mut self, mode: String) {
        if let Self::Up(connection) = self {
            connection.mode_switch = Some(Box::pin(connection.agent.set_mode(mode)));
        }
    }

    /// Cancel-safe, and never ready while the link is down.
    pub(super) async fn next(&mut self) -> LinkEvent {
        match self {
            Self::Down => future::pending().await,
            Self::Starting(start) => {
                let started = start.await;
                *self = Self::Down;
                LinkEvent::Started(started.map(|(connection, opened)| {
                    *self = Self::Up(Box::new(connection));
                    opened
                }))
            }
            Self::Up(connection) => connection.next().await,
        }
    }

    /// Gives the agent a moment to save its own state before it is ended.
    pub(super) async fn shut_down(&mut self) {
        if let Self::Up(connection) = mem::take(self) {
            connection.agent.shutdown().await;
        }
    }
}

impl Connection {
    async fn next(&mut self) -> LinkEvent {
        // The answer to a switch comes behind earlier events, so both are awaited together.
        let switch = async {
            match &mut self.mode_switch {
                Some(switch) => switch.await,
                None => future::pending().await,
            }
        };
        tokio::select! {
            biased;
            event = self.events.recv() => LinkEvent::Agent(event.unwrap_or_else(|| {
                AgentEvent::Exited { status: "closed its connection".into(), stderr: String::new() }
            })),
            switched = switch => {
                self.mode_switch = None;
                LinkEvent::ModeSwitched(switched)
            }
        }
    }
}
