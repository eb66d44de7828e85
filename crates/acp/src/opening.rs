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
use model::{AgentOption, McpCall};
use serde_json::{Value, json};
use tokio::sync::oneshot;

use crate::connection::Connection;
use crate::failure::because;
use crate::inbox::Inbox;
use crate::restoring::Earlier;
use crate::{AgentEvent, Credential, Diagnostics};

#[derive(Clone, Default)]
pub struct Setup {
    pub mcp_servers: Vec<McpServer>,
    /// The tools of those servers, which need no permission.
    pub own_tools: Vec<McpCall>,
    pub user_servers: Vec<UserServer>,
    /// To sign in with before the session is opened.
    pub credential: Option<Credential>,
    /// Appended to the agent's own, if it takes one.
    pub system_prompt: Option<String>,
    /// The agent's id for an earlier session.
    pub restore: Option<String>,
    /// That session holds history, so a new one takes its place only if the agent no longer has it.
    pub has_history: bool,
    /// A way to sign in that needs nothing of the user, for an agent that wants one to restore.
    pub sign_in_to_restore: Option<String>,
    /// How long the agent may take to open the session.
    pub limit: Option<Duration>,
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

/// An MCP server from the user's settings.
#[derive(Clone)]
pub enum UserServer {
    Stdio { name: String, command: PathBuf, args: Vec<String>, env: Vec<(String, String)> },
    Http { name: String, url: String, headers: Vec<(String, String)> },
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
    /// The agent offers to restore a session in a later process.
    pub restorable: bool,
    pub takes_system_prompt: bool,
    pub takes_images: bool,
    pub options: Vec<AgentOption>,
}

pub(crate) enum NotOpened {
    Refused(rpc::Error),
    /// The agent may still have the earlier session, and restore it another time.
    NotRestored(rpc::Error),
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
        let (hello, greeting) = self.initialize().await?;
        let agent = greeting["agentInfo"]["name"].as_str().unwrap_or_default();
        self.inbox.session().agent = agent.into();
        let extend = |mut request: rpc::UntypedMessage| {
            if agent.ends_with("claude-agent-acp") {
                request.params["_meta"]["claudeCode"]["options"] = claude_options(&setup.own_tools);
            }
            request
        };
        if let Some(credential) = &setup.credential {
            self.authenticate(credential).await?;
        }
        let can = hello.agent_capabilities;
        let takes_system_prompt = can.session_capabilities.system_prompt.is_some();
        let system_prompt = setup
            .system_prompt
            .filter(|_| takes_system_prompt)
            .map(|text| SystemPrompt::new(vec![text.into()]));
        let servers =
            self.servers(setup.mcp_servers, setup.user_servers, can.mcp_capabilities.http).await;
        let opened = |(session, options), restored| Opened {
            session,
            restored,
            restorable: can.load_session || can.session_capabilities.resume.is_some(),
            takes_system_prompt,
            takes_images: can.prompt_capabilities.image,
            options,
        };

        if let Some(id) = setup.restore {
            let mut requests = Vec::new();
            if can.session_capabilities.resume.is_some() {
                let resume = ResumeSessionRequest::new(id.clone(), dir);
                let resume =
                    resume.mcp_servers(servers.clone()).system_prompt(system_prompt.clone());
                requests.push(extend(resume.to_untyped_message()?));
            }
            if can.load_session {
                let load = LoadSessionRequest::new(id.clone(), dir);
                let load = load.mcp_servers(servers.clone()).system_prompt(system_prompt.clone());
                requests.push(extend(load.to_untyped_message()?));
            }
            let earlier = Earlier {
                id: &id,
                dir,
                has_history: setup.has_history,
                sign_in: setup.sign_in_to_restore.as_deref(),
                is_listable: can.session_capabilities.list.is_some(),
            };
            if let Some(session) = self.restore_any(requests, earlier).await? {
                return Ok(opened(session, true));
            }
        }
        let new = NewSessionRequest::new(dir).mcp_servers(servers).system_prompt(system_prompt);
        Ok(opened(self.open(&extend(new.to_untyped_message()?), None).await?, false))
    }

    async fn servers(
        &self,
        own: Vec<McpServer>,
        users: Vec<UserServer>,
        http: bool,
    ) -> Vec<schema::McpServer> {
        let mut servers: Vec<_> =
            own.into_iter().map(|server| server.reached(http).entry()).collect();
        let mut left_out = Vec::new();
        for server in users {
            match server {
                UserServer::Http { name, .. } if !http => left_out.push(name),
                server => servers.push(server.entry()),
            }
        }
        if !left_out.is_empty() {
            let names = left_out.join(", ");
            let text =
                format!("This agent takes no MCP servers over HTTP, so it was not given {names}.");
            self.inbox.emit([AgentEvent::warning(text, None)]).await;
        }
        servers
    }

    pub(crate) async fn ask(
        &self,
        request: &(impl JsonRpcMessage + Sync),
    ) -> Result<Value, NotOpened> {
        let (sender, answer) = oneshot::channel();
        self.connection.request(request, async |answer| _ = sender.send(answer))?;
        Ok(answer.await.map_err(|_| NotOpened::Gone)??)
    }

    /// The greeting, also as it was sent: the typed form drops what it does not know.
    pub(crate) async fn initialize(&self) -> Result<(InitializeResponse, Value), NotOpened> {
        // Neither `fs` nor `terminal`: no agent uses the second, and the first breaks Gemini's file creation.
        let abilities = json!({
            "session": {"notices": {}, "compaction": {}, "configOptions": {"boolean": {}}},
            "auth": {"terminal": true},
            "elicitation": {"form": {}},
            "_meta": {"terminal_output": true},
        });
        let abilities: ClientCapabilities = serde_json::from_value(abilities).map_err(because)?;
        let request = InitializeRequest::new(ProtocolVersion::V1)
            .client_capabilities(abilities)
            .client_info(Implementation::new("frond", env!("CARGO_PKG_VERSION")).title("Frond"));
        let answer = self.ask(&request).await?;
        let hello: InitializeResponse = serde_json::from_value(answer.clone())
            .map_err(|error| because(format!("its greeting is not valid ACP ({error}).")))?;
        if hello.protocol_version != ProtocolVersion::V1 {
            let version = hello.protocol_version;
            return Err(because(format!(
                "it speaks version {version} of ACP and Frond speaks version 1. Use a release that speaks version 1."
            ))
            .into());
        }
        Ok((hello, answer))
    }

    pub(crate) async fn open(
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

/// In its usual mode Claude does not ask the client, but has a model judge each call that it has not
/// been told to allow. After each turn it would spend a request on a suggestion that is never shown.
fn claude_options(own_tools: &[McpCall]) -> Value {
    let names = own_tools.iter().map(|McpCall { server, tool }| format!("mcp__{server}__{tool}"));
    json!({"allowedTools": names.collect::<Vec<_>>(), "promptSuggestions": false})
}

impl McpServer {
    fn reached(self, http: bool) -> UserServer {
        let Self { name, url, token, bridge: StdioBridge { command, args, env } } = self;
        if http {
            let headers = vec![("Authorization".into(), format!("Bearer {token}"))];
            return UserServer::Http { name, url, headers };
        }
        UserServer::Stdio { name, command, args, env }
    }
}

impl UserServer {
    fn entry(self) -> schema::McpServer {
        match self {
            Self::Http { name, url, headers } => {
                let headers = headers.into_iter().map(|(name, value)| HttpHeader::new(name, value));
                schema::McpServer::Http(McpServerHttp::new(name, url).headers(headers.collect()))
            }
            Self::Stdio { name, command, args, env } => {
                let env = env.into_iter().map(|(name, value)| EnvVariable::new(name, value));
                schema::McpServer::Stdio(
                    McpServerStdio::new(name, command).args(args).env(env.collect()),
                )
            }
        }
    }
}
