//! What a session is opened with.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use agent_client_protocol::v1::schema::{
    self, EnvVariable, HttpHeader, McpServerHttp, McpServerStdio,
};
use model::McpCall;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::Diagnostics;

#[derive(Clone, Default)]
pub struct Setup {
    pub mcp_servers: Vec<McpServer>,
    /// The tools of those servers, which need no permission.
    pub own_tools: Vec<McpCall>,
    pub user_servers: Vec<UserServer>,
    pub hook: Option<Hook>,
    /// To sign in with before the session is opened.
    pub credential: Option<Credential>,
    /// Appended to the agent's own, if it takes one.
    pub system_prompt: Option<String>,
    /// The agent's id for an earlier session.
    pub restore: Option<String>,
    /// Where a new session is to go on from, if the agent can fork there.
    pub fork: Option<ForkPoint>,
    /// Whether the earlier session has history. If so, a new one replaces it only when the agent has lost
    /// it.
    pub has_history: bool,
    /// A sign-in method that needs no input, for an agent that restores only after signing in.
    pub sign_in_to_restore: Option<String>,
    /// How long the agent may take to open the session.
    pub limit: Option<Duration>,
    /// Where to keep what the agent prints beside the protocol.
    pub diagnostics: Arc<Diagnostics>,
}

/// The end of a turn, by the agent's ids for its session and for its last message.
#[derive(Clone, Serialize, Deserialize)]
pub struct ForkPoint {
    pub session: String,
    pub message: String,
}

/// What the agent is to run before its calls, where the protocol has a part in that.
#[derive(Clone)]
pub struct Hook {
    /// The settings that give it to Claude.
    pub claude_settings: Value,
    /// Its command in Codex's configuration. Codex is asked whether it will run it.
    pub codex_command: String,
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

/// It has no `Debug`, so that the key cannot be logged.
#[derive(Clone)]
pub struct Credential {
    pub method: String,
    pub key: Option<String>,
}

impl McpServer {
    pub(crate) fn over_http_or_bridge(self, http: bool) -> UserServer {
        let Self { name, url, token, bridge: StdioBridge { command, args, env } } = self;
        if http {
            let headers = vec![("Authorization".into(), format!("Bearer {token}"))];
            return UserServer::Http { name, url, headers };
        }
        UserServer::Stdio { name, command, args, env }
    }
}

impl UserServer {
    pub(crate) fn into_schema(self) -> schema::McpServer {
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
