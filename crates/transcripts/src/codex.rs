//! Codex's records: what went to and from the model, and the events that its terminal showed.
//!
//! Much is written both ways. Only events hold the user's own words, and they report a command
//! better than the model's copy does.

use std::borrow::Cow;

use model::{ToolCall, ToolContent};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{
    json::{self, Lazy, Skipped, parse, string, text},
    patch, tools,
    transcript::{Event, OpenCall, Outcome, Transcript},
};

pub(crate) const TYPES: [&str; 7] = [
    "session_meta",
    "response_item",
    "event_msg",
    "turn_context",
    "compacted",
    "world_state",
    "token_usage_record",
];
/// The tool that runs a script, whose own calls are reported as events.
const SCRIPT_TOOL: &str = "exec";
/// A longer output that mentions being aborted is that of a call which did run.
const MAX_ABORTION_BYTES: usize = 400;

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Codex {
    /// Messages have no ids, so they are numbered.
    messages: u32,
    /// The latest message, until its copy has come, and the kind of record that it came in.
    awaits_copy: Option<(String, String)>,
}

#[derive(Deserialize)]
struct Record<'a> {
    #[serde(rename = "type", borrow, default)]
    kind: Cow<'a, str>,
    #[serde(borrow)]
    timestamp: Lazy<'a>,
    payload: Lazy<'a>,
}

/// Enough of a payload to pass over the large ones that have nothing to show.
#[derive(Default, Deserialize)]
struct Head<'a> {
    #[serde(rename = "type", borrow)]
    kind: Lazy<'a>,
    role: Lazy<'a>,
}

impl Codex {
    pub(crate) fn read(&mut self, line: &str, out: &mut Transcript) -> Result<(), Skipped> {
        let record: Record = serde_json::from_str(line)?;
        if !TYPES.contains(&&*record.kind) {
            return Err(Skipped::Unknown(record.kind.into()));
        }
        out.set_time(json::time(&parse(record.timestamp)?));
        let head = record.payload.map(|raw| serde_json::from_str::<Head>(raw.get()));
        let head = head.transpose()?.unwrap_or_default();
        let (kind, role) = (string(head.kind).unwrap_or_default(), string(head.role));
        match (&*record.kind, &*kind) {
            // A fork goes on with the first record of the session that it came from.
            ("session_meta", _) if out.about.id.is_none() => describe(&parse(record.payload)?, out),
            ("compacted", _) => out.add(&format!("compacted {}", out.now), Event::Compaction),
            ("response_item", _) if role.is_none_or(|role| role == "assistant") => {
                self.response(&kind, &parse(record.payload)?, out);
            }
            ("event_msg", "token_count" | "task_complete") => {}
            ("event_msg", "task_started") => out.cancel_open_calls(),
            ("event_msg", "item_completed") => {
                let item = &parse(record.payload)?["item"];
                self.event(text(&item["type"]), item, out);
            }
            ("event_msg", _) => self.event(&kind, &parse(record.payload)?, out),
            _ => {}
        }
        Ok(())
    }

    fn response(&mut self, kind: &str, item: &Value, out: &mut Transcript) {
        let (id, tool) = (text(&item["call_id"]), text(&item["name"]));
        match kind {
            "message" => self.reply(kind, &json::joined(&item["content"]), out),
            "reasoning" => {
                let summary = json::texts(&item["summary"]).collect::<Vec<_>>().join("\n\n");
                out.thought(&self.next_key(out), &summary);
            }
            "function_call" => {
                let arguments = serde_json::from_str(text(&item["arguments"])).unwrap_or_default();
                let namespace = item["namespace"].as_str().filter(|it| it.starts_with("mcp__"));
                let server = namespace.map(|it| format!("{}__", it.trim_end_matches('_')));
                out.begin_call(
                    id,
                    tools::call(id, &(server.unwrap_or_default() + tool), &arguments),
                );
            }
            "custom_tool_call" => out.begin_call(id, tools::call(id, tool, &item["input"])),
            "local_shell_call" => out.begin_call(id, tools::call(id, "shell", &item["action"])),
            "web_search_call" => {
                let key = self.next_key(out);
                out.begin_call(&key, tools::call(&key, "web_search", &item["action"]));
                out.end_call(
                    &key,
                    Outcome::Ran { output: String::new(), exit_code: None, failed: false },
                );
            }
            "function_call_output" | "custom_tool_call_output" => {
                let Some(mut open) = out.take_call(id) else { return };
                let outcome = outcome(&open.call, &item["output"]);
                if !matches!(outcome, Outcome::Ran { .. }) {
                    open.call = command_in_script(&open.call).unwrap_or(open.call);
                }
                out.entries.push(open.end(outcome));
            }
            _ => {}
        }
    }

    /// Versions since about 0.163 use the names in upper case.
    fn event(&mut self, kind: &str, event: &Value, out: &mut Transcript) {
        let id = event["call_id"].as_str().unwrap_or(text(&event["id"]));
        match kind {
            "user_message" | "UserMessage" => {
                let content = if event["message"].is_string() { "message" } else { "content" };
                if let Some(key) = self.key_unless_copy(kind, &json::joined(&event[content]), out) {
                    out.prompt_during_turn(&key, json::texts(&event[content]));
                }
            }
            "agent_message" => self.reply(kind, text(&event["message"]), out),
            "AgentMessage" => self.reply(kind, &json::joined(&event["content"]), out),
            "Plan" => self.reply(kind, text(&event["text"]), out),
            "exec_command_end" | "CommandExecution" => {
                let call = tools::command(id, tools::command_line(&event["command"]));
                report(call, event, text(&event["aggregated_output"]).into(), out);
            }
            "patch_apply_end" | "FileChange" => {
                let changes = event["changes"].as_object().into_iter().flatten();
                let call = tools::edit(id, changes.map(|(path, it)| change(path, it)).collect());
                report(call, event, text(&event["stderr"]).into(), out);
            }
            "McpToolCall" => {
                let tool = format!("mcp__{}__{}", text(&event["server"]), text(&event["tool"]));
                let output =
                    json::joined(&event["result"]["content"]) + text(&event["error"]["message"]);
                report(tools::call(id, &tool, &event["arguments"]), event, output, out);
            }
            "turn_aborted" if event["reason"].is_null() || event["reason"] == "interrupted" => {
                for open in &mut out.open_calls {
                    open.call = command_in_script(&open.call).unwrap_or(open.call.clone());
                }
                out.interruption(&self.next_key(out));
            }
            "error" => out.add(&self.next_key(out), Event::Failure(text(&event["message"]).into())),
            "thread_rolled_back" => out.add(&self.next_key(out), Event::Rewind),
            "thread_name_updated" => out.about.title = json::owned(&event["thread_name"]),
            _ => {}
        }
    }

    fn reply(&mut self, kind: &str, text: &str, out: &mut Transcript) {
        if let Some(key) = self.key_unless_copy(kind, text, out) {
            out.reply(&key, text);
        }
    }

    fn key_unless_copy(&mut self, kind: &str, text: &str, out: &Transcript) -> Option<String> {
        let earlier = self.awaits_copy.take();
        if earlier.is_some_and(|(earlier, its_kind)| earlier == text.trim() && its_kind != kind) {
            return None;
        }
        self.awaits_copy = Some((text.trim().into(), kind.into()));
        Some(self.next_key(out))
    }

    fn next_key(&mut self, out: &Transcript) -> String {
        self.messages = self.messages.wrapping_add(1);
        format!("{} {}", self.messages, out.now)
    }
}

fn describe(meta: &Value, out: &mut Transcript) {
    out.about.id = json::owned(&meta["id"]);
    out.about.dir = json::owned(&meta["cwd"]);
    out.about.remote = json::owned(&meta["git"]["repository_url"]);
    out.about.is_subagent = !meta["source"]["subagent"].is_null();
    out.about.began_in_frond = meta["originator"] == "frond";
}

/// An event's account of a call takes the place of the model's, whichever comes first.
fn report(call: ToolCall, event: &Value, output: String, out: &mut Transcript) {
    let outcome = match text(&event["status"]) {
        "declined" => Outcome::Denied(None),
        status => {
            let failed = status == "failed" || event["success"] == false;
            Outcome::Ran { output, exit_code: json::exit_code(&event["exit_code"]), failed }
        }
    };
    let open = match out.take_call(&call.call_id) {
        // The model's own spelling of a command has no shell around it.
        Some(open) if open.call.command.is_some() || call.locations.is_empty() => open,
        Some(open) => OpenCall { call, ..open },
        None => {
            out.open_calls.retain(|open| open.call.title != SCRIPT_TOOL);
            OpenCall { key: call.call_id.clone(), at: out.now, call }
        }
    };
    out.entries.push(open.end(outcome));
}

fn change(path: &str, change: &Value) -> ToolContent {
    let (path, content) = (path.to_owned(), text(&change["content"]).to_owned());
    match text(&change["type"]) {
        "add" => ToolContent::Diff { path, old: None, new: content },
        "delete" => ToolContent::Diff { path, old: Some(content), new: String::new() },
        _ => patch::unified(&path, text(&change["unified_diff"])),
    }
}

/// A command that never ran has no event, and is named only in the script that tried it.
fn command_in_script(call: &ToolCall) -> Option<ToolCall> {
    let script = call.input.as_ref().filter(|_| call.title == SCRIPT_TOOL)?;
    let value = script.rsplit_once("exec_command(")?.1.split_once("cmd")?.1.split_once(':')?.1;
    let line = serde_json::Deserializer::from_str(value).into_iter().next()?.ok()?;
    Some(tools::command(&call.call_id, line))
}

fn outcome(call: &ToolCall, output: &Value) -> Outcome {
    let whole = json::joined(output);
    // Early versions wrap the output in JSON, and later ones put a few lines of facts before it.
    let wrapped =
        whole.starts_with("{\"output\"").then(|| serde_json::from_str::<Value>(&whole).ok());
    if let Some(wrapped) = wrapped.flatten() {
        let exit_code = json::exit_code(&wrapped["metadata"]["exit_code"]);
        return Outcome::Ran { output: text(&wrapped["output"]).into(), exit_code, failed: false };
    }
    let (facts, printed) = whole.split_once("\nOutput:\n").unwrap_or(("", &whole));
    let exit_code = facts.lines().find_map(|line| {
        let code =
            line.strip_prefix("Process exited with code ").or(line.strip_prefix("Exit code: "));
        code?.parse().ok()
    });
    let failed = facts.starts_with("Script failed");
    // What an MCP server or a script that ran to its end prints may quote anything.
    if exit_code.is_none()
        && call.mcp.is_none()
        && (facts.is_empty() || failed)
        && whole.contains("rejected by user")
        && !whole.contains("approval settings")
    {
        return Outcome::Denied(None);
    }
    if exit_code.is_none()
        && whole.len() < MAX_ABORTION_BYTES
        && (whole.contains("aborted by user") || whole == "aborted")
    {
        return Outcome::Cancelled;
    }
    Outcome::Ran { output: printed.into(), exit_code, failed }
}
