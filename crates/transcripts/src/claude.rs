//! Claude's records: one for each block of a message, in the order of their writing.
//!
//! They also form a tree, which is ignored. Parallel calls share a parent, so the path to the last
//! leaf would miss results.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{
    injected,
    json::{self, Lazy, Skipped, is_true, list, parse, string, text},
    tools,
    transcript::{Event, Outcome, Transcript},
};

/// The types of records that hold nothing to show.
pub(crate) const SILENT: &str = "agent-color agent-name agent-setting api-request api-request-blob \
    api-request-shape atis-latch attribution-snapshot cost-state file-history-snapshot last-prompt \
    mode permission-mode pr-link progress queue-operation tag tools-used worktree-state";
const DENIALS: [&str; 3] = [
    "The user doesn't want to proceed",
    "The user doesn't want to take this action",
    "User refused permission",
];
const INTERRUPTION: &str = "[Request interrupted by user";
const MAX_EARLY_SUMMARIES: usize = 32;

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Claude {
    /// Summaries at the top of a file may be those of other sessions. Each is kept with the id of
    /// the record that it ends at, until that turns up.
    early_summaries: Vec<(String, String)>,
    title_source: TitleSource,
    /// The latest call was denied, and the model has not spoken since.
    is_after_denial: bool,
}

/// A later one takes the place of an earlier one.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, Serialize, Deserialize)]
enum TitleSource {
    #[default]
    Summary,
    Model,
    User,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Record<'a> {
    #[serde(rename = "type", borrow, default)]
    kind: Cow<'a, str>,
    #[serde(borrow)]
    subtype: Lazy<'a>,
    uuid: Lazy<'a>,
    session_id: Lazy<'a>,
    cwd: Lazy<'a>,
    timestamp: Lazy<'a>,
    message: Lazy<'a>,
    attachment: Lazy<'a>,
    origin: Lazy<'a>,
    is_meta: Lazy<'a>,
    is_compact_summary: Lazy<'a>,
    is_sidechain: Lazy<'a>,
    is_api_error_message: Lazy<'a>,
    #[serde(alias = "aiTitle", alias = "customTitle")]
    summary: Lazy<'a>,
    leaf_uuid: Lazy<'a>,
}

/// The part of a message that matters, without its counts of tokens and its signatures.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Message {
    content: Value,
    model: Value,
}

impl Claude {
    pub(crate) fn read(&mut self, line: &str, out: &mut Transcript) -> Result<(), Skipped> {
        let record: Record = serde_json::from_str(line)?;
        match &*record.kind {
            "user" | "assistant" | "attachment" | "system" => {
                return self.conversation(&record, out);
            }
            "ai-title" => self.set_title(out, TitleSource::Model, string(record.summary)),
            "custom-title" => self.set_title(out, TitleSource::User, string(record.summary)),
            "summary" => match (string(record.leaf_uuid), string(record.summary)) {
                (Some(leaf), Some(summary)) if out.about.id.is_none() => {
                    self.early_summaries.truncate(MAX_EARLY_SUMMARIES - 1);
                    self.early_summaries.push((leaf, summary));
                }
                (_, summary) => self.set_title(out, TitleSource::Summary, summary),
            },
            kind if SILENT.split(' ').any(|silent| silent == kind) => {}
            kind => return Err(Skipped::Unknown(kind.into())),
        }
        Ok(())
    }

    fn set_title(&mut self, out: &mut Transcript, source: TitleSource, title: Option<String>) {
        if source >= self.title_source && title.is_some() {
            (self.title_source, out.about.title) = (source, title);
        }
    }

    fn conversation(&mut self, record: &Record, out: &mut Transcript) -> Result<(), Skipped> {
        if is_true(record.is_sidechain) {
            out.about.is_subagent |= out.about.id.is_none();
            return Ok(());
        }
        out.about.id = out.about.id.take().or_else(|| string(record.session_id));
        out.about.dir = out.about.dir.take().or_else(|| string(record.cwd));
        out.set_time(json::time(&parse(record.timestamp)?));
        let key = string(record.uuid).unwrap_or_else(|| format!("{} {}", record.kind, out.now));
        if let Some((_, summary)) = self.early_summaries.iter().find(|(leaf, _)| *leaf == key) {
            self.set_title(out, TitleSource::Summary, Some(summary.clone()));
        }
        let message = || {
            let message = record.message.map(|raw| serde_json::from_str::<Message>(raw.get()));
            message.transpose().map(Option::unwrap_or_default)
        };
        match &*record.kind {
            "user" if is_true(record.is_meta) || is_true(record.is_compact_summary) => {}
            "user" => self.user(&key, &message()?.content, is_human(&parse(record.origin)?), out),
            "assistant" if is_true(record.is_api_error_message) => {
                out.add(&key, Event::Failure(json::joined(&message()?.content)));
            }
            "assistant" => self.assistant(&key, &message()?, out),
            "attachment" => attachment(&key, record.attachment, out)?,
            _ if string(record.subtype).is_some_and(|it| it == "compact_boundary") => {
                out.add(&key, Event::Compaction);
            }
            _ => {}
        }
        Ok(())
    }

    fn user(&mut self, key: &str, content: &Value, is_human: bool, out: &mut Transcript) {
        for result in list(content).iter().filter(|block| block["type"] == "tool_result") {
            let outcome = outcome(result);
            self.is_after_denial |= matches!(outcome, Outcome::Denied(_));
            out.end_call(text(&result["tool_use_id"]), outcome);
        }
        let Some(first) = json::texts(content).next().map(str::trim_start) else { return };
        if first.starts_with(INTERRUPTION) {
            if !(self.is_after_denial && first.contains("for tool use")) {
                out.interruption(key);
            }
            out.prompt(&format!("{key} words"), json::texts(content).skip(1));
        } else if let Some(command) = json::texts(content).find_map(injected::command) {
            out.add(key, Event::Command(command));
        } else if is_human {
            out.prompt(key, json::texts(content));
        }
    }

    fn assistant(&mut self, key: &str, message: &Message, out: &mut Transcript) {
        // The program writes such a message to close a turn that the model did not answer.
        if message.model == "<synthetic>" {
            return;
        }
        self.is_after_denial = false;
        out.reply(key, text(&message.content));
        for (index, block) in list(&message.content).iter().enumerate() {
            let (key, id) = (format!("{key} {index}"), text(&block["id"]));
            match text(&block["type"]) {
                "text" => out.reply(&key, text(&block["text"])),
                "thinking" => out.thought(&key, text(&block["thinking"])),
                "tool_use" => {
                    out.begin_call(&key, tools::call(id, text(&block["name"]), &block["input"]))
                }
                _ => {}
            }
        }
    }
}

fn is_human(origin: &Value) -> bool {
    origin["kind"].is_null() || origin["kind"] == "human"
}

/// A message that is typed during a turn is stored only as an attachment.
fn attachment(key: &str, raw: Lazy, out: &mut Transcript) -> Result<(), Skipped> {
    let source = raw.map_or("", |raw| raw.get());
    if source.contains("\"prompt_snapshot\"") {
        out.note_context(source);
    } else if source.contains("\"queued_command\"") {
        let queued = parse(raw)?;
        let is_typed = is_human(&queued["origin"]) && queued["isMeta"] != true;
        if queued["type"] == "queued_command" && queued["commandMode"] == "prompt" && is_typed {
            out.prompt_during_turn(key, json::texts(&queued["prompt"]));
        }
    }
    Ok(())
}

fn outcome(result: &Value) -> Outcome {
    let (mut output, failed) = (json::joined(&result["content"]), result["is_error"] == true);
    if output.trim_end().ends_with("</system-reminder>") {
        output.truncate(output.rfind("<system-reminder>").unwrap_or(output.len()));
    }
    if !failed {
        return Outcome::Ran { output, exit_code: None, failed };
    }
    if DENIALS.iter().any(|start| output.starts_with(start)) {
        return match output.split_once("the user said:").map(|(_, words)| words.trim()) {
            // The user chose to talk about the agent's question, and denied nothing.
            Some(words) if words.starts_with("The user wants to clarify") => Outcome::Cancelled,
            Some(words) if words.starts_with("Note: ") => Outcome::Denied(None),
            words => Outcome::Denied(
                words.map(|it| it.rsplit_once("\n\nNote: ").map_or(it, |it| it.0).into()),
            ),
        };
    }
    if output.starts_with(INTERRUPTION) {
        return Outcome::Cancelled;
    }
    let exit =
        output.strip_prefix("Exit code ").map(|rest| rest.split_once('\n').unwrap_or((rest, "")));
    match exit.and_then(|(code, rest)| Some((code.parse().ok()?, rest))) {
        Some((code, rest)) => Outcome::Ran { output: rest.into(), exit_code: Some(code), failed },
        None => {
            let output = injected::element(&output, "tool_use_error").unwrap_or(&output).into();
            Outcome::Ran { output, exit_code: None, failed }
        }
    }
}
