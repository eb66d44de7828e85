//! Merges what agents say of a tool call, each in its own way, into one `ToolCall`.

use agent_client_protocol::v1::schema::{self, ToolCallStatus, ToolCallUpdate};
use model::{Location, McpCall, ToolCall, ToolContent, ToolKind, ToolStatus};
use serde_json::Value;

use crate::content::{self, string};

/// A partial description of one tool call.
#[derive(Clone, Debug)]
pub struct ToolUpdate(Box<Fields>);

#[derive(Clone, Debug)]
struct Fields {
    source: Source,
    call_id: String,
    parent: Option<String>,
    exit_code: Option<i32>,
    title: Option<String>,
    name: Option<String>,
    kind: Option<ToolKind>,
    outcome: Option<ToolStatus>,
    input: Option<Value>,
    content: Option<Vec<ToolContent>>,
    locations: Option<Vec<Location>>,
    /// The result of an MCP call, for an agent that leaves it out of the content.
    result: Vec<ToolContent>,
    terminal_output: String,
    /// Set where the agent names the server in a field of its own.
    mcp: Option<McpCall>,
}

/// The kind of message that an update came in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Source {
    Start,
    Change,
    Request,
}

impl ToolUpdate {
    pub(crate) fn read(source: Source, mut call: Value) -> Option<Self> {
        // The protocol crate would skip content of a type that it does not know.
        let content = call.as_object_mut()?.remove("content").unwrap_or_default();
        let ToolCallUpdate { tool_call_id, fields, meta, .. } = serde_json::from_value(call)
            .inspect_err(|error| tracing::warn!(%error, "skipped a malformed tool call"))
            .ok()?;
        let meta = Value::Object(meta.unwrap_or_default());
        // Qwen names the real tool only when it asks: its call starts under the name of a dispatcher.
        let asked_for = string(&meta["toolName"]).filter(|_| source == Source::Request);
        let name = string(&meta["claudeCode"]["toolName"]).or(fields.name).or(asked_for);
        let mut input = fields.raw_input.unwrap_or_default();
        let mcp = mcp_from_metadata(&meta, name.as_deref(), &input);
        if mcp.is_some() && meta["is_mcp_tool_call"] == true {
            input = input["arguments"].take();
        }
        let terminal = [&meta["terminal_output"], &meta["terminal_output_delta"]];
        let location = |at: schema::ToolCallLocation| Location {
            path: at.path.display().to_string(),
            line: at.line,
        };
        Some(Self(Box::new(Fields {
            source,
            call_id: tool_call_id.to_string(),
            // Claude's spelling, and Qwen's.
            parent: [&meta["claudeCode"]["parentToolUseId"], &meta["parentToolCallId"]]
                .into_iter()
                .find_map(string),
            exit_code: exit_code(&meta, fields.raw_output.as_ref().unwrap_or(&Value::Null)),
            title: fields.title.filter(|title| !title.is_empty()),
            name,
            kind: fields.kind.map(kind),
            outcome: match fields.status {
                Some(ToolCallStatus::Completed) => Some(ToolStatus::Completed),
                Some(ToolCallStatus::Failed) => Some(ToolStatus::Failed),
                _ => None,
            },
            input: Some(input).filter(|input| {
                !input.is_null() && input.as_object().is_none_or(|map| !map.is_empty())
            }),
            content: content
                .as_array()
                .map(|items| items.iter().filter_map(tool_content).collect()),
            locations: fields
                .locations
                .map(|locations| locations.into_iter().map(location).collect()),
            result: fields.raw_output.as_ref().map(mcp_result).unwrap_or_default(),
            terminal_output: terminal.iter().filter_map(|output| output["data"].as_str()).collect(),
            mcp,
        })))
    }

    pub fn call_id(&self) -> &str {
        &self.0.call_id
    }

    pub fn source(&self) -> Source {
        self.0.source
    }

    pub fn has_title(&self) -> bool {
        self.0.title.is_some()
    }

    /// Whether it says that the call has completed or failed.
    pub fn has_outcome(&self) -> bool {
        self.0.outcome.is_some()
    }

    /// Merges this into what is known of the call. It leaves `permission` alone.
    pub fn apply(self, call: &mut ToolCall) {
        let update = *self.0;
        call.call_id = update.call_id;
        call.parent = update.parent.or(call.parent.take());
        call.exit_code = update.exit_code.or(call.exit_code);

        // An id can be used again, and the new call must not inherit the trust given to the old.
        let named_anew = update.source == Source::Request && update.name.is_some();
        let known_mcp = call.mcp.take().filter(|_| update.source != Source::Start && !named_anew);
        call.mcp = update.mcp.or(known_mcp).or_else(|| {
            update
                .name
                .as_deref()
                .filter(|_| update.source != Source::Change)
                .and_then(mcp_from_name)
        });

        // Codex gives MCP calls the kind `execute`.
        call.tool_kind = match update.kind.unwrap_or(call.tool_kind) {
            ToolKind::Execute if call.mcp.is_some() => ToolKind::Other,
            kind => kind,
        };

        // Qwen titles an MCP request with its arguments.
        let title = update.title.filter(|title| call.mcp.is_none() || !title.starts_with('{'));
        if let Some(title) = title {
            call.title = title;
        } else if call.title.is_empty() {
            let mcp = call.mcp.as_ref().map(|mcp| format!("{}: {}", mcp.server, mcp.tool));
            call.title = mcp.or(update.name).unwrap_or_default();
        }

        // Progress that arrives late does not set a finished call running again.
        match update.outcome {
            Some(outcome) => call.status = outcome,
            None if update.source == Source::Change => {}
            None => call.status = ToolStatus::Running,
        }

        // OpenCode calls a command completed whatever its exit code.
        if call.status == ToolStatus::Completed && call.exit_code.is_some_and(|code| code != 0) {
            call.status = ToolStatus::Failed;
        }

        if let Some(input) = update.input {
            if call.tool_kind == ToolKind::Execute {
                call.command = command(&input).or(call.command.take());
            }
            call.input = Some(format!("{input:#}"));
        }

        // Gemini gives no input, and asks with the command as the title.
        if update.source == Source::Request
            && call.tool_kind == ToolKind::Execute
            && call.input.is_none()
        {
            call.command = Some(call.title.clone()).filter(|title| !title.is_empty());
        }

        // A start and a request can come in either order, so their empty lists mean "not said".
        let replaces = |is_empty: bool| !is_empty || update.source == Source::Change;
        if let Some(locations) = update.locations.filter(|locations| replaces(locations.is_empty()))
        {
            call.locations = locations;
        }
        // The plan that the user was asked about stays readable when the call's result takes its place.
        let holds_plan = call.tool_kind == ToolKind::SwitchMode
            && call.permission.is_some()
            && !call.content.is_empty();
        if let Some(content) =
            update.content.filter(|content| !holds_plan && replaces(content.is_empty()))
        {
            replace_content(call, content);
        }
        if call.content.is_empty() && call.mcp.is_some() {
            call.content = update.result;
        }
        call.terminal_output.push_str(&update.terminal_output);
    }
}

fn replace_content(call: &mut ToolCall, mut content: Vec<ToolContent>) {
    // OpenCode leaves the diff out of its last update, and it is what the user wants to see.
    let is_diff = |item: &ToolContent| matches!(item, ToolContent::Diff { .. });
    let keeps_diffs = !content.iter().any(is_diff);
    call.content.retain(|item| keeps_diffs && is_diff(item));
    // Gemini pads a command's output to the width of its terminal.
    if call.tool_kind == ToolKind::Execute {
        for item in &mut content {
            if let ToolContent::Text { text } = item
                && text.contains(" \n")
            {
                *text = text
                    .split('\n')
                    .map(|line| line.trim_end_matches(' '))
                    .collect::<Vec<_>>()
                    .join("\n");
            }
        }
    }
    call.content.append(&mut content);
}

/// Frond allows calls to its own servers based on this, so it reads only fields that the agent's
/// program writes. The model chooses titles and arguments.
fn mcp_from_metadata(meta: &Value, name: Option<&str>, input: &Value) -> Option<McpCall> {
    let both = |server: &Value, tool: &Value| {
        Some(McpCall { server: string(server)?, tool: string(tool)? })
    };
    let prefixed = |server: &Value, name: &str| {
        let server = string(server)?;
        let tool = name.strip_prefix(&format!("mcp__{server}__")).unwrap_or(name).to_owned();
        Some(McpCall { server, tool })
    };
    if meta["is_mcp_tool_call"] == true {
        // With this flag Codex fills the input itself, and the model's part is under `arguments`.
        both(&input["server"], &input["tool"])
    } else if meta["provenance"] == "mcp" {
        // Qwen.
        prefixed(&meta["serverId"], meta["toolName"].as_str()?)
    } else {
        let gemini = &meta["gemini-cli"]["mcp"];
        both(&gemini["server_name"], &gemini["tool_name"])
            .or_else(|| prefixed(&meta["claudeCode"]["mcpServer"]["name"], name?))
    }
}

/// Reads `mcp__server__tool`, unless it can be split in two ways: a server that is called
/// `frond__x` must not pass for `frond`.
fn mcp_from_name(name: &str) -> Option<McpCall> {
    let name = name.strip_prefix("mcp__")?;
    let (server, tool) = name.split_once("__")?;
    (name.rfind("__") == Some(server.len()))
        .then(|| McpCall { server: server.to_owned(), tool: tool.to_owned() })
}

fn mcp_result(output: &Value) -> Vec<ToolContent> {
    let blocks =
        output["result"]["content"].as_array().into_iter().flatten().filter_map(content::text);
    blocks
        .chain(string(&output["error"]["message"]))
        .map(|text| ToolContent::Text { text })
        .collect()
}

fn tool_content(item: &Value) -> Option<ToolContent> {
    let text = match item["type"].as_str()? {
        "content" if let Some(image) = content::image(&item["content"]) => {
            return Some(ToolContent::Image(image));
        }
        "content" if let Some(text) = string(&item["content"]["resource"]["text"]) => text,
        "content" => {
            let text = content::text(&item["content"])?;
            content::unfenced(&text).map(str::to_owned).unwrap_or(text)
        }
        "diff" => {
            let old = string(&item["oldText"]).filter(|old| !old.is_empty());
            return Some(ToolContent::Diff {
                path: string(&item["path"])?,
                old,
                new: string(&item["newText"])?,
            });
        }
        // Frond has no terminals. The output comes in `_meta`.
        "terminal" => return None,
        _ => content::placeholder("unsupported content", &item["type"]),
    };
    (!text.is_empty()).then_some(ToolContent::Text { text })
}

fn exit_code(meta: &Value, output: &Value) -> Option<i32> {
    let places =
        [&meta["terminal_exit"]["exit_code"], &output["metadata"]["exit"], &output["exitCode"]];
    places.into_iter().find_map(Value::as_i64)?.try_into().ok()
}

fn command(input: &Value) -> Option<String> {
    match input.get("command").or_else(|| input.get("cmd"))? {
        Value::Array(words) => {
            shlex::try_join(words.iter().map(Value::as_str).collect::<Option<Vec<_>>>()?).ok()
        }
        line => string(line),
    }
}

fn kind(kind: schema::ToolKind) -> ToolKind {
    match kind {
        schema::ToolKind::Read => ToolKind::Read,
        schema::ToolKind::Edit => ToolKind::Edit,
        schema::ToolKind::Delete => ToolKind::Delete,
        schema::ToolKind::Move => ToolKind::Move,
        schema::ToolKind::Search => ToolKind::Search,
        schema::ToolKind::Execute => ToolKind::Execute,
        schema::ToolKind::Think => ToolKind::Think,
        schema::ToolKind::Fetch => ToolKind::Fetch,
        schema::ToolKind::SwitchMode => ToolKind::SwitchMode,
        _ => ToolKind::Other,
    }
}
