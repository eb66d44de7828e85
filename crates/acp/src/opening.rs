//! The handshake: initialize, then resume, load or create a session.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use agent_client_protocol::schema::ProtocolVersion;
use agent_client_protocol::v1::schema::{
    self, ClientCapabilities, EnvVariable, HttpHeader, Implementation, InitializeRequest,
    InitializeResponse, LoadSessionRequest, McpServerHttp, McpServerStdio, NewSessionRequest,
    ResumeSessionRequest, SystemPrompt,
};
use agent_client_protocol::{self as rpc, JsonRpcMessage};
use model::AgentOption;
use serde_json::json;
use tokio::sync::oneshot;

use crate::Diagnostics;
use crate::connection::Connection;
use crate::failure::because;
use crate::inbox::Inbox;

/// The silence after which a replay that runs past the agent's answer is taken to be over.
const REPLAY_PAUSE: Duration = Duration::from_millis(150);
const REPLAY_PAUSES: usize = 40;

#[derive(Clone, Default)]
pub struct Setup {
    pub mcp_servers: Vec<McpServer>,
    /// Appended to the agent's own, if it takes one.
    pub system_prompt: Option<String>,
    /// The agent's id for an earlier session.
    pub restore: Option<String>,
    /// Where to keep what the agent prints beside the protocol.
    pub diagnostics: Arc<Diagnostics>,
}

/// Reached over HTTP by an agent that can, and through the bridge by any other.
#[derive(Clone)]
pub struct McpServer {
    pub name: String,
    pub url: String,
    /// Sent as a bearer token.
    pub token: String,
    pub bridge: StdioBridge,
}

#[derive(Clone)]
pub struct StdioBridge {
    pub command: PathBuf,
    pub args: Vec<String>,
    pub env: Vec<(String, String)>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Opened {
    /// The agent's id for the session.
    pub session: String,
    /// The agent still has the earlier session's history.
    pub restored: bool,
    pub takes_system_prompt: bool,
    pub takes_images: bool,
    pub options: Vec<AgentOption>,
}

pub(crate) enum NotOpened {
    Refused(rpc::Error),
    /// The process is ending, and `Exited` will say how.
    Gone,
}

impl From<rpc::Error> for NotOpened {
    fn from(error: rpc::Error) -> Self {
        Self::Refused(error)
    }
}

pub(crate) struct Opening<'a> {
    pub connection: &'a Connection,
    pub inbox: &'a Arc<Inbox>,
}

impl Opening<'_> {
    pub(crate) async fn run(self, dir: &Path, setup: Setup) -> Result<Opened, NotOpened> {
        let hello = self.initialize().await?;
        let can = hello.agent_capabilities;
        let takes_system_prompt = can.session_capabilities.system_prompt.is_some();
        let system_prompt = setup
            .system_prompt
            .filter(|_| takes_system_prompt)
            .map(|text| SystemPrompt::new(vec![text.into()]));
        let servers: Vec<_> = setup
            .mcp_servers
            .into_iter()
            .map(|server| server.entry(can.mcp_capabilities.http))
            .collect();
        let opened = |(session, options), restored| Opened {
            session,
            restored,
            takes_system_prompt,
            takes_images: can.prompt_capabilities.image,
            options,
        };

        if let Some(id) = setup.restore {
            if can.session_capabilities.resume.is_some() {
                let resume = ResumeSessionRequest::new(id.clone(), dir);
                let resume =
                    resume.mcp_servers(servers.clone()).system_prompt(system_prompt.clone());
                if let Some(session) = self.restore(&resume, &id).await? {
                    return Ok(opened(session, true));
                }
            }
            if can.load_session {
                let load = LoadSessionRequest::new(id.clone(), dir);
                let load = load.mcp_servers(servers.clone()).system_prompt(system_prompt.clone());
                if let Some(session) = self.restore(&load, &id).await? {
                    return Ok(opened(session, true));
                }
            }
        }
        let new = NewSessionRequest::new(dir).mcp_servers(servers).system_prompt(system_prompt);
        Ok(opened(self.open(&new, None).await?, false))
    }

    async fn initialize(&self) -> Result<InitializeResponse, NotOpened> {
        // Neither `fs` nor `terminal`: no agent uses the second, and the first breaks Gemini's file creation.
        let abilities = json!({
            "session": {"notices": {}, "compaction": {}, "configOptions": {"boolean": {}}},
            "elicitation": {"form": {}},
            "_meta": {"terminal_output": true},
        });
        let abilities: ClientCapabilities = serde_json::from_value(abilities).map_err(because)?;
        let request = InitializeRequest::new(ProtocolVersion::V1)
            .client_capabilities(abilities)
            .client_info(Implementation::new("frond", env!("CARGO_PKG_VERSION")).title("Frond"));
        let (sender, answer) = oneshot::channel();
        self.connection.request(&request, async |answer| _ = sender.send(answer))?;
        let answer = answer.await.map_err(|_| NotOpened::Gone)??;
        let hello: InitializeResponse = serde_json::from_value(answer)
            .map_err(|error| because(format!("its greeting is not valid ACP ({error}).")))?;
        if hello.protocol_version != ProtocolVersion::V1 {
            let version = hello.protocol_version;
            return Err(because(format!(
                "it speaks version {version} of ACP and Frond speaks version 1. Use a release that speaks version 1."
            ))
            .into());
        }
        Ok(hello)
    }

    /// `None` if the agent refuses.
    async fn restore(
        &self,
        request: &(impl JsonRpcMessage + Sync),
        id: &str,
    ) -> Result<Option<(String, Vec<AgentOption>)>, NotOpened> {
        let session = match self.open(request, Some(id.to_owned())).await {
            Err(NotOpened::Refused(error)) => {
                tracing::info!(%error, method = request.method(), "an agent could not restore its session");
                return Ok(None);
            }
            session => session?,
        };
        // Once a prompt is out, history can no longer be told from the reply.
        for _ in 0..REPLAY_PAUSES {
            let before = self.inbox.session().replayed();
            tokio::time::sleep(REPLAY_PAUSE).await;
            if self.inbox.session().replayed() == before {
                break;
            }
        }
        Ok(Some(session))
    }

    async fn open(
        &self,
        request: &(impl JsonRpcMessage + Sync),
        restoring: Option<String>,
    ) -> Result<(String, Vec<AgentOption>), NotOpened> {
        self.inbox.session().begin_opening(restoring.is_some());
        let inbox = self.inbox.clone();
        let (sender, outcome) = oneshot::channel();
        self.connection.request(request, async move |answer| {
            let mut early = Vec::new();
            let outcome = answer.and_then(|answer| {
                let id = restoring.or_else(|| answer["sessionId"].as_str().map(str::to_owned));
                let id = id.ok_or_else(|| because("it gave its session no id."))?;
                let mut session = inbox.session();
                early = session.open(id.clone(), &answer);
                Ok((id, session.options.0.clone()))
            });
            // In this order, because there may be more early events than the channel holds.
            if sender.send(outcome).is_ok() {
                inbox.emit(early).await;
            }
        })?;
        Ok(outcome.await.map_err(|_| NotOpened::Gone)??)
    }
}

impl McpServer {
    fn entry(self, http: bool) -> schema::McpServer {
        if http {
            let authorization = HttpHeader::new("Authorization", format!("Bearer {}", self.token));
            return schema::McpServer::Http(
                McpServerHttp::new(self.name, self.url).headers(vec![authorization]),
            );
        }
        let StdioBridge { command, args, env } = self.bridge;
        let env = env.into_iter().map(|(name, value)| EnvVariable::new(name, value)).collect();
        schema::McpServer::Stdio(McpServerStdio::new(self.name, command).args(args).env(env))
    }
}
