//! What lasts from one turn to the next: the folder, MCP connections, hooks and "Always allow" choices.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::bail;
use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::sync::watch;

use crate::hook;
use crate::mcp::{Server, Servers};
use crate::wire::Wire;

/// The parameters that `session/new`, `session/load` and `session/resume` share.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Setup {
    cwd: PathBuf,
    #[serde(default)]
    pub(crate) mcp_servers: Vec<Server>,
    #[serde(default, rename = "_meta")]
    meta: Value,
}

pub(crate) enum Permission {
    Allowed,
    Rejected,
    Cancelled,
}

pub(crate) struct Session {
    pub(crate) id: String,
    pub(crate) folder: PathBuf,
    pub(crate) servers: Servers,
    pub(crate) wire: Arc<Wire>,
    hooks: Vec<String>,
    always_allowed: Mutex<HashSet<String>>,
    cancellations: watch::Sender<()>,
}

impl Session {
    pub(crate) fn new(id: &str, setup: Setup, wire: Arc<Wire>) -> Self {
        Self {
            id: id.to_owned(),
            servers: Servers::new(setup.mcp_servers, setup.cwd.clone()),
            folder: setup.cwd,
            wire,
            hooks: hook::commands(&setup.meta),
            always_allowed: Mutex::default(),
            cancellations: watch::Sender::new(()),
        }
    }

    pub(crate) fn cancel(&self) {
        self.cancellations.send_replace(());
    }

    /// Changes at each cancellation from now on.
    pub(crate) fn cancellations(&self) -> watch::Receiver<()> {
        self.cancellations.subscribe()
    }

    pub(crate) fn update(&self, update: Value) {
        self.wire.notify("session/update", json!({"sessionId": self.id, "update": update}));
    }

    pub(crate) fn chunk(&self, kind: &str, text: &str) {
        self.update(json!({"sessionUpdate": kind, "content": {"type": "text", "text": text}}));
    }

    /// Completes the event, and gives the first answer of a hook, or null. As with Claude, a hook
    /// that fails has no opinion.
    pub(crate) async fn ask_hooks(&self, mut event: Value) -> anyhow::Result<Value> {
        event["hook_event_name"] = json!("PreToolUse");
        event["session_id"] = json!(self.id);
        event["cwd"] = json!(self.folder.to_string_lossy());
        for command in &self.hooks {
            let answer = hook::run(command, &self.folder, &event).await.unwrap_or_else(|error| {
                eprintln!("scripted-agent: the hook `{command}` failed: {error:#}");
                Value::Null
            });
            self.wire.record(&json!({"hook": event, "answer": answer}))?;
            if !answer.is_null() {
                return Ok(answer);
            }
        }
        Ok(Value::Null)
    }

    /// Asks about one call, unless the user has chosen "Always allow" for its tool.
    pub(crate) async fn ask(&self, tool: &str, call: &Value) -> anyhow::Result<Permission> {
        if self.always_allowed.lock().contains(tool) {
            return Ok(Permission::Allowed);
        }
        let options = json!([
            {"optionId": "allow", "name": "Allow", "kind": "allow_once"},
            {"optionId": "always", "name": "Always allow", "kind": "allow_always"},
            {"optionId": "reject", "name": "Reject", "kind": "reject_once"},
        ]);
        let params = json!({"sessionId": self.id, "toolCall": call, "options": options});
        let answer = self.wire.request("session/request_permission", params).await?;
        let outcome = &answer["outcome"];
        Ok(match (outcome["outcome"].as_str(), outcome["optionId"].as_str()) {
            (Some("selected"), Some("allow")) => Permission::Allowed,
            (Some("selected"), Some("always")) => {
                self.always_allowed.lock().insert(tool.to_owned());
                Permission::Allowed
            }
            (Some("selected"), Some("reject")) => Permission::Rejected,
            (Some("cancelled"), _) => Permission::Cancelled,
            _ => bail!("the client chose an option that was not offered: {answer}"),
        })
    }
}
