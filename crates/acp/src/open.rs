//! Opens a session: initializes the agent, then resumes, loads, forks or creates one.

use std::path::Path;

use agent_client_protocol::v1::schema::{
    self, LoadSessionRequest, NewSessionRequest, ResumeSessionRequest, SystemPrompt,
};
use agent_client_protocol::{self as rpc, JsonRpcMessage};
use model::{AgentOption, McpCall};
use serde_json::{Value, json};

use crate::handshake::{Handshake, OpenError};
use crate::restore::EarlierSession;
use crate::{AgentEvent, ForkPoint, Hook, McpServer, Setup, UserServer};

#[derive(Clone, Debug, PartialEq)]
pub struct Opened {
    /// The agent's id for the session.
    pub session: String,
    /// The agent still has the earlier session's history.
    pub restored: bool,
    /// The session is a fork, with the history up to the point that was asked for.
    pub forked: bool,
    /// A message can join a running turn.
    pub steerable: bool,
    /// The agent offers to restore a session in a later process.
    pub restorable: bool,
    pub takes_system_prompt: bool,
    pub takes_images: bool,
    pub options: Vec<AgentOption>,
}

impl Handshake<'_> {
    pub(crate) async fn open_session(self, dir: &Path, setup: Setup) -> Result<Opened, OpenError> {
        let (response, raw_response) = self.initialize().await?;
        let agent = raw_response["agentInfo"]["name"].as_str().unwrap_or_default();
        self.inbox.session().agent = agent.into();
        let (is_claude, is_codex) =
            (agent.ends_with("claude-agent-acp"), agent.ends_with("codex-acp"));
        let extend = |mut request: rpc::UntypedMessage| {
            if is_claude {
                request.params["_meta"]["claudeCode"]["options"] =
                    claude_options(&setup.own_tools, setup.hook.as_ref());
            }
            request
        };
        let takes_hook = match &setup.hook {
            Some(_) if is_claude => Some(true),
            Some(hook) if is_codex => Some(self.codex_runs(&hook.codex_command, dir).await?),
            _ => None,
        };
        self.inbox.session().takes_hook = takes_hook;
        if let Some(credential) = &setup.credential {
            self.authenticate(credential).await?;
        }
        let capabilities = response.agent_capabilities;
        let takes_system_prompt = capabilities.session_capabilities.system_prompt.is_some();
        let system_prompt = setup
            .system_prompt
            .filter(|_| takes_system_prompt)
            .map(|text| SystemPrompt::new(vec![text.into()]));
        let servers = self
            .servers(setup.mcp_servers, setup.user_servers, capabilities.mcp_capabilities.http)
            .await;
        let opened = |(session, options), restored| Opened {
            session,
            restored,
            forked: false,
            steerable: raw_response["_meta"]["steering"]["supported"] == true,
            restorable: capabilities.load_session
                || capabilities.session_capabilities.resume.is_some(),
            takes_system_prompt,
            takes_images: capabilities.prompt_capabilities.image,
            options,
        };

        if let Some(id) = setup.restore {
            let mut requests = Vec::new();
            if capabilities.session_capabilities.resume.is_some() {
                let resume = ResumeSessionRequest::new(id.clone(), dir);
                let resume =
                    resume.mcp_servers(servers.clone()).system_prompt(system_prompt.clone());
                requests.push(extend(resume.to_untyped_message()?));
            }
            if capabilities.load_session {
                let load = LoadSessionRequest::new(id.clone(), dir);
                let load = load.mcp_servers(servers.clone()).system_prompt(system_prompt.clone());
                requests.push(extend(load.to_untyped_message()?));
            }
            let earlier = EarlierSession {
                id: &id,
                dir,
                has_history: setup.has_history,
                sign_in: setup.sign_in_to_restore.as_deref(),
                is_listable: capabilities.session_capabilities.list.is_some(),
            };
            if let Some(session) = self.restore_any(requests, earlier).await? {
                return Ok(opened(session, true));
            }
        }
        let new = NewSessionRequest::new(dir).mcp_servers(servers).system_prompt(system_prompt);
        let new = extend(new.to_untyped_message()?);
        // Other agents that can fork would pass over the point, and keep the whole history.
        if let Some(point) = setup.fork.filter(|_| is_claude || is_codex) {
            match self.open(&fork_request(&new, point)?, None).await {
                Err(OpenError::Refused(error)) => tracing::info!(%error, "the agent did not fork"),
                session => return Ok(Opened { forked: true, ..opened(session?, false) }),
            }
        }
        Ok(opened(self.open(&new, None).await?, false))
    }

    /// Codex passes over a hook in silence if it does not trust it, or if hooks are switched off.
    async fn codex_runs(&self, command: &str, dir: &Path) -> Result<bool, OpenError> {
        let request = rpc::UntypedMessage::new("_codex/hooks/list", json!({ "cwd": dir }))?;
        let listed = match self.ask(&request).await {
            Err(OpenError::Refused(error)) => {
                tracing::info!(%error, "Codex did not list its hooks");
                return Ok(false);
            }
            listed => listed?,
        };
        Ok(listed["hooks"].as_array().into_iter().flatten().any(|hook| {
            hook["command"] == command
                && hook["enabled"] == true
                && hook["trustStatus"] == "trusted"
        }))
    }

    async fn servers(
        &self,
        own: Vec<McpServer>,
        users: Vec<UserServer>,
        http: bool,
    ) -> Vec<schema::McpServer> {
        let mut servers: Vec<_> =
            own.into_iter().map(|server| server.over_http_or_bridge(http).into_schema()).collect();
        let mut left_out = Vec::new();
        for server in users {
            match server {
                UserServer::Http { name, .. } if !http => left_out.push(name),
                server => servers.push(server.into_schema()),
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
}

fn fork_request(
    new: &rpc::UntypedMessage,
    point: ForkPoint,
) -> Result<rpc::UntypedMessage, rpc::Error> {
    let mut params = new.params.clone();
    params["sessionId"] = point.session.into();
    params["_meta"]["jetbrains"]["air"]["fork"] = json!({"version": 1, "messageId": point.message});
    rpc::UntypedMessage::new("session/fork", params)
}

/// In its usual mode Claude does not ask the client, but has a model judge each call that it has not
/// been told to allow. After each turn it would spend a request on a suggestion that is never shown.
fn claude_options(own_tools: &[McpCall], hook: Option<&Hook>) -> Value {
    let names = own_tools.iter().map(|McpCall { server, tool }| format!("mcp__{server}__{tool}"));
    let mut options =
        json!({"allowedTools": names.collect::<Vec<_>>(), "promptSuggestions": false});
    if let Some(hook) = hook {
        options["settings"] = hook.claude_settings.clone();
    }
    options
}
