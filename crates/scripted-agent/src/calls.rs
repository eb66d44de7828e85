//! The steps that use a tool, and how each is reported to the client.

use std::path::Path;
use std::{fs, io};

use anyhow::Context;
use serde_json::{Value, json};
use uuid::Uuid;

use crate::script::{Announce, Attempt, Edit, McpCall, Resource, Tool};
use crate::session::{Permission, Session};
use crate::values::Values;

/// Why a turn ends before its last step.
pub(crate) enum Interruption {
    Finished,
    Cancelled,
    /// The prompt is never to be answered.
    Deaf,
    Failed(anyhow::Error),
}

impl From<anyhow::Error> for Interruption {
    fn from(error: anyhow::Error) -> Self {
        Self::Failed(error)
    }
}

pub(crate) enum Decision {
    Allowed,
    /// The permission request was rejected.
    Denied,
    /// A hook refused the call, for this reason.
    Stopped(String),
}

/// What an MCP server answered, or why it did not.
pub(crate) struct Outcome {
    pub(crate) text: String,
    pub(crate) failed: bool,
}

impl From<anyhow::Result<String>> for Outcome {
    fn from(result: anyhow::Result<String>) -> Self {
        match result {
            Ok(text) => Self { text, failed: false },
            Err(error) => Self { text: format!("{error:#}"), failed: true },
        }
    }
}

pub(crate) struct Calls<'a> {
    pub(crate) session: &'a Session,
    pub(crate) values: &'a Values,
}

impl Calls<'_> {
    /// Reports a call as completed. Nothing is run.
    pub(crate) fn report(&self, tool: &Tool) {
        let title = self.values.fill(&tool.title);
        let mut call = json!({"title": title, "kind": tool.kind, "status": "completed"});
        if let Some(command) = &tool.command {
            call["rawInput"] = json!({"command": self.values.fill(command)});
        }
        if let Some(output) = &tool.output {
            call["content"] = text_content(&self.values.fill(output));
        }
        if let Some(path) = &tool.path {
            let path = self.session.folder.join(self.values.fill(path));
            call["locations"] = json!([{"path": path.to_string_lossy()}]);
        }
        self.announce(&identified(call));
    }

    /// Writes the file, if that is allowed.
    pub(crate) async fn edit(&self, step: &Attempt<Edit>) -> Result<Decision, Interruption> {
        let (name, text) = (self.values.fill(&step.call.path), self.values.fill(&step.call.text));
        let path = self.session.folder.join(&name);
        let old_text = read_if_present(&path).with_context(|| format!("cannot read {name}"))?;
        let shown = path.to_string_lossy();
        let call = identified(json!({
            "title": format!("Edit {name}"),
            "kind": "edit",
            "status": "pending",
            "locations": [{"path": shown}],
            "content": [{"type": "diff", "path": shown, "oldText": old_text, "newText": text}],
        }));
        let (input, ask) = (json!({"file_path": shown, "content": text}), step.ask == Some(true));
        let decision = self.decide(&call, "Write", input, ask, step.announce).await?;
        if let Decision::Allowed = decision {
            let written = write_with_folders(&path, &text);
            self.finish(&call, written.is_ok(), None);
            written.with_context(|| format!("cannot write {name}"))?;
        }
        Ok(decision)
    }

    /// Nothing is run, even if it is allowed.
    pub(crate) async fn command(&self, step: &Attempt<String>) -> Result<Decision, Interruption> {
        let command = self.values.fill(&step.call);
        let (input, ask) = (json!({"command": command}), step.ask != Some(false));
        let call = identified(
            json!({"title": command, "kind": "execute", "status": "pending", "rawInput": input}),
        );
        let decision = self.decide(&call, "Bash", input, ask, step.announce).await?;
        if let Decision::Allowed = decision {
            self.finish(&call, true, None);
        }
        Ok(decision)
    }

    /// Announces the call, and asks the hooks and then the user. A refused call is finished here.
    async fn decide(
        &self,
        call: &Value,
        tool: &str,
        input: Value,
        ask: bool,
        announce: Announce,
    ) -> Result<Decision, Interruption> {
        if announce == Announce::Before {
            self.announce(call);
        }
        let id = &call["toolCallId"];
        let event = json!({"tool_name": tool, "tool_input": input, "tool_use_id": id});
        let answer = self.session.ask_hooks(event).await?;
        if announce == Announce::After {
            self.announce(call);
        }
        let answer = &answer["hookSpecificOutput"];
        let ask = match answer["permissionDecision"].as_str() {
            Some("deny") => {
                let reason = answer["permissionDecisionReason"].as_str().unwrap_or_default();
                self.finish(call, false, Some(reason));
                return Ok(Decision::Stopped(reason.to_owned()));
            }
            Some("allow") => false,
            Some("ask") => true,
            _ => ask,
        };
        if ask && !self.permitted(tool, call).await? {
            self.finish(call, false, None);
            return Ok(Decision::Denied);
        }
        Ok(Decision::Allowed)
    }

    /// Uses the fields by which Claude names an MCP tool, so that a client can recognise its own.
    pub(crate) async fn call_tool(&self, mcp: &McpCall) -> Result<Outcome, Interruption> {
        let McpCall { server, tool, arguments } = mcp;
        let name = format!("mcp__{server}__{tool}");
        let arguments = self.values.fill_object(arguments);
        let call = identified(json!({
            "title": name,
            "name": name,
            "kind": "other",
            "status": "pending",
            "rawInput": arguments,
            "_meta": {"claudeCode": {
                "toolName": name,
                "mcpServer": {"name": server, "source": "dynamic"},
            }},
        }));
        self.announce(&call);
        // A real agent has spoken to a server before it asks about one of its tools.
        let _reported_by_the_call = self.session.servers.peer(server).await;
        let outcome = if self.permitted(&name, &call).await? {
            let outcome = self.session.servers.call(server, tool, arguments).await.into();
            self.record("mcp", tool, &outcome)?;
            outcome
        } else {
            Outcome { text: "The user rejected the call.".into(), failed: true }
        };
        self.finish(&call, !outcome.failed, Some(&outcome.text));
        Ok(outcome)
    }

    pub(crate) async fn read_resource(&self, resource: &Resource) -> anyhow::Result<Outcome> {
        let uri = self.values.fill(&resource.uri);
        let outcome = self.session.servers.read(&resource.server, &uri).await.into();
        self.record("resource", &uri, &outcome)?;
        Ok(outcome)
    }

    fn announce(&self, call: &Value) {
        let mut update = call.clone();
        update["sessionUpdate"] = json!("tool_call");
        self.session.update(update);
    }

    async fn permitted(&self, tool: &str, call: &Value) -> Result<bool, Interruption> {
        match self.session.ask(tool, call).await? {
            Permission::Allowed => Ok(true),
            Permission::Rejected => Ok(false),
            Permission::Cancelled => Err(Interruption::Cancelled),
        }
    }

    fn finish(&self, call: &Value, succeeded: bool, output: Option<&str>) {
        let mut update = json!({
            "sessionUpdate": "tool_call_update",
            "toolCallId": call["toolCallId"],
            "status": if succeeded { "completed" } else { "failed" },
        });
        if let Some(output) = output {
            update["content"] = text_content(output);
        }
        self.session.update(update);
    }

    fn record(&self, kind: &str, name: &str, outcome: &Outcome) -> anyhow::Result<()> {
        let entry = json!({kind: name, "result": outcome.text, "isError": outcome.failed});
        self.session.wire.record(&entry)
    }
}

fn identified(mut call: Value) -> Value {
    call["toolCallId"] = json!(Uuid::new_v4());
    call
}

fn text_content(text: &str) -> Value {
    json!([{"type": "content", "content": {"type": "text", "text": text}}])
}

fn read_if_present(path: &Path) -> io::Result<Option<String>> {
    match fs::read_to_string(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        read => read.map(Some),
    }
}

pub(crate) fn write_with_folders(path: &Path, text: &str) -> io::Result<()> {
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder)?;
    }
    fs::write(path, text)
}
