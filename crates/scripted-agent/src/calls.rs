//! The steps that use a tool, and how each is reported to the client.

use std::path::Path;
use std::{fs, io};

use anyhow::Context;
use serde_json::{Value, json};
use uuid::Uuid;

use crate::script::{Edit, McpCall, Resource, Tool};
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
        self.announce(call);
    }

    /// Says whether the file was written.
    pub(crate) async fn edit(&self, edit: &Edit, ask: bool) -> Result<bool, Interruption> {
        let (name, text) = (self.values.fill(&edit.path), self.values.fill(&edit.text));
        let path = self.session.folder.join(&name);
        let old_text = read_if_present(&path).with_context(|| format!("cannot read {name}"))?;
        let shown = path.to_string_lossy();
        let call = self.announce(json!({
            "title": format!("Edit {name}"),
            "kind": "edit",
            "status": "pending",
            "locations": [{"path": shown}],
            "content": [{"type": "diff", "path": shown, "oldText": old_text, "newText": text}],
        }));
        if ask && !self.permitted("edit", &call).await? {
            self.finish(&call, false, None);
            return Ok(false);
        }
        let written = write_with_folders(&path, &text);
        self.finish(&call, written.is_ok(), None);
        written.with_context(|| format!("cannot write {name}"))?;
        Ok(true)
    }

    /// Says whether the command was allowed. Nothing is run.
    pub(crate) async fn command(&self, command: &str) -> Result<bool, Interruption> {
        let command = self.values.fill(command);
        let call = self.announce(json!({
            "title": command,
            "kind": "execute",
            "status": "pending",
            "rawInput": {"command": command},
        }));
        let allowed = self.permitted("command", &call).await?;
        self.finish(&call, allowed, None);
        Ok(allowed)
    }

    /// Uses the fields by which Claude names an MCP tool, so that a client can recognise its own.
    pub(crate) async fn call_tool(&self, mcp: &McpCall) -> Result<Outcome, Interruption> {
        let McpCall { server, tool, arguments } = mcp;
        let name = format!("mcp__{server}__{tool}");
        let arguments = self.values.fill_object(arguments);
        let call = self.announce(json!({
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

    /// Gives the call an id and tells the client of it.
    fn announce(&self, mut call: Value) -> Value {
        call["toolCallId"] = json!(Uuid::new_v4());
        let mut update = call.clone();
        update["sessionUpdate"] = json!("tool_call");
        self.session.update(update);
        call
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
