//! The ACP methods: what the agent offers, and the sessions that it holds.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::Context;
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, BufReader};
use uuid::Uuid;

use crate::prompt::Prompt;
use crate::script::{Restore, Script};
use crate::session::{Session, Setup};
use crate::turn::Turn;
use crate::wire::{RpcError, Wire};

const PROTOCOL_VERSION: u16 = 1;

/// A client sends hooks only to an agent whose name ends as that of Claude's adapter does.
const NAME_WITH_HOOKS: &str = "scripted-claude-agent-acp";

/// Holds a tag, so that a test can tell whether a client scans replayed history.
const REPLAYED_REPLY: &str = "A replayed reply.\n\n<fyllo-action type=\"task.create\">\n\
    {\"title\": \"A replayed task\"}\n</fyllo-action>\n";

/// Answers the client until it closes our standard input.
pub(crate) async fn serve(script: Script) -> anyhow::Result<()> {
    let wire = Arc::new(Wire::open(script.log.as_deref())?);
    let mut agent = Agent {
        options: script.options.clone(),
        script: Arc::new(script),
        wire,
        sessions: HashMap::new(),
        last_prompts: HashMap::new(),
    };
    let mut lines = BufReader::new(tokio::io::stdin()).lines();
    while let Some(line) = lines.next_line().await.context("cannot read from the client")? {
        agent.receive(&line)?;
    }
    Ok(())
}

struct Agent {
    script: Arc<Script>,
    wire: Arc<Wire>,
    options: Vec<Value>,
    sessions: HashMap<String, Arc<Session>>,
    /// The user's latest words, by session.
    last_prompts: HashMap<String, String>,
}

impl Agent {
    fn receive(&mut self, line: &str) -> anyhow::Result<()> {
        let Ok(message) = serde_json::from_str::<Value>(line) else {
            self.wire.record(&json!({"unparsed": line}))?;
            self.wire.reply(&Value::Null, Err(RpcError::not_json()));
            return Ok(());
        };
        self.wire.record(&message)?;
        let params = &message["params"];
        match (message["method"].as_str(), message.get("id")) {
            (Some("session/prompt"), Some(id)) => match self.session(params) {
                Ok(session) => {
                    let previous = self.last_prompts.remove(&session.id).unwrap_or_default();
                    let prompt = Prompt::read(params, previous);
                    self.last_prompts.insert(session.id.clone(), prompt.text.clone());
                    Turn::start(&self.script, session, id, prompt);
                }
                Err(error) => self.wire.reply(id, Err(error)),
            },
            (Some(method), Some(id)) => {
                let outcome = self.answer(method, params);
                self.wire.reply(id, outcome);
            }
            (Some("session/cancel"), None) => match self.session(params) {
                Ok(session) => session.cancel(),
                Err(error) => eprintln!("scripted-agent: cannot cancel: {}", error.message),
            },
            (None, Some(_)) => self.wire.deliver(message),
            (_, None) => {}
        }
        Ok(())
    }

    fn answer(&mut self, method: &str, params: &Value) -> Result<Value, RpcError> {
        match (method, self.script.restore) {
            ("initialize", _) => Ok(self.initialize_response()),
            ("session/new", _) => {
                let session = self.open(&Uuid::new_v4().to_string(), params)?;
                let mut state = self.session_state();
                state["sessionId"] = json!(session.id);
                Ok(state)
            }
            ("session/resume", Restore::Resume) => {
                self.open(session_id(params)?, params)?;
                Ok(self.session_state())
            }
            ("session/load", Restore::Load) => {
                let session = self.open(session_id(params)?, params)?;
                session.chunk("user_message_chunk", "A replayed question.");
                session.chunk("agent_message_chunk", REPLAYED_REPLY);
                Ok(self.session_state())
            }
            ("session/set_mode", _) => {
                self.session(params)?;
                let wanted = &params["modeId"];
                if self.script.modes.iter().any(|mode| wanted == mode) {
                    Ok(json!({}))
                } else {
                    Err(RpcError::invalid_params(format!("there is no mode {wanted}")))
                }
            }
            ("session/set_config_option", _) => {
                let option =
                    self.options.iter_mut().find(|option| option["id"] == params["configId"]);
                option.ok_or_else(|| RpcError::invalid_params("there is no such option"))?["currentValue"] =
                    params["value"].clone();
                Ok(json!({"configOptions": self.options}))
            }
            ("_session/steering", _) if self.script.steering.is_some() => {
                Ok(json!({"outcome": self.script.steering}))
            }
            _ => Err(RpcError::unknown_method(method)),
        }
    }

    fn initialize_response(&self) -> Value {
        let mut sessions = json!({});
        if self.script.restore == Restore::Resume {
            sessions["resume"] = json!({});
        }
        if self.script.system_prompt {
            sessions["systemPrompt"] = json!({});
        }
        json!({
            "protocolVersion": PROTOCOL_VERSION,
            "agentInfo": {
                "name": if self.script.hooks { NAME_WITH_HOOKS } else { env!("CARGO_PKG_NAME") },
                "title": "Scripted agent",
                "version": env!("CARGO_PKG_VERSION"),
            },
            "agentCapabilities": {
                "loadSession": self.script.restore == Restore::Load,
                "promptCapabilities": {"image": true, "embeddedContext": true},
                "mcpCapabilities": {"http": self.script.http, "sse": false},
                "sessionCapabilities": sessions,
            },
            "authMethods": [],
            "_meta": {"steering": {"supported": self.script.steering.is_some()}},
        })
    }

    fn session_state(&self) -> Value {
        let mut state = if self.options.is_empty() {
            json!({})
        } else {
            json!({"configOptions": self.options})
        };
        let Some(current) = self.script.modes.first() else { return state };
        let modes: Vec<_> =
            self.script.modes.iter().map(|mode| json!({"id": mode, "name": mode})).collect();
        state["modes"] = json!({"currentModeId": current, "availableModes": modes});
        state
    }

    fn open(&mut self, id: &str, params: &Value) -> Result<Arc<Session>, RpcError> {
        let setup = Setup::deserialize(params).map_err(RpcError::invalid_params)?;
        if !self.script.http && setup.mcp_servers.iter().any(|server| server.is_http()) {
            return Err(RpcError::invalid_params("this agent takes no MCP server over HTTP"));
        }
        let session = Arc::new(Session::new(id, setup, self.wire.clone()));
        if !self.script.commands.is_empty() {
            session.update(json!({"sessionUpdate": "available_commands_update", "availableCommands": self.script.commands}));
        }
        self.sessions.insert(id.to_owned(), session.clone());
        Ok(session)
    }

    fn session(&self, params: &Value) -> Result<Arc<Session>, RpcError> {
        let id = session_id(params)?;
        self.sessions.get(id).cloned().ok_or_else(|| RpcError::unknown_session(id))
    }
}

fn session_id(params: &Value) -> Result<&str, RpcError> {
    params["sessionId"].as_str().ok_or_else(|| RpcError::invalid_params("sessionId is missing"))
}
