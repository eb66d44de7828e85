//! A session's connection to its agent process.

use std::{future, mem, path::Path, pin::Pin};

use acp::{Agent, AgentEvent, McpServer, Opened, Setup, StdioBridge};
use jfyi::{SessionBinding, SessionToken};
use model::{Context, Error, Result, Session};
use tokio::sync::mpsc::Receiver;

use crate::{agents, briefing::Opening, services::Services, tools};

/// The MCP servers that every agent is given, with their routes.
pub(super) const OWN_SERVERS: [(&str, &str); 2] = [("frond", tools::ROUTE), ("jfyi", "/mcp")];

type Start = Pin<Box<dyn Future<Output = Result<(Connection, Opened)>>>>;

/// Dropping it, in any state, ends the process.
#[derive(Default)]
pub(super) enum Link {
    #[default]
    Down,
    Starting(Start),
    Up(Box<Connection>),
}

pub(super) struct Connection {
    agent: Agent,
    events: Receiver<AgentEvent>,
    /// The agent's way to Frond's tools dies with it.
    _token: SessionToken,
}

pub(super) enum LinkEvent {
    Started(Result<Opened>),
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
            Ok((Connection { agent, events, _token: token }, opened))
        })))
    }

    pub(super) fn agent(&self) -> Option<&Agent> {
        match self {
            Self::Up(connection) => Some(&connection.agent),
            _ => None,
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
            Self::Up(connection) => {
                LinkEvent::Agent(connection.events.recv().await.unwrap_or_else(|| {
                    AgentEvent::Exited {
                        status: "closed its connection".into(),
                        stderr: String::new(),
                    }
                }))
            }
        }
    }

    /// Gives the agent a moment to save its own state before it is ended.
    pub(super) async fn shut_down(&mut self) {
        if let Self::Up(connection) = mem::take(self) {
            connection.agent.shutdown().await;
        }
    }
}
