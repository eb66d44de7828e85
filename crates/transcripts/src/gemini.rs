//! Gemini's records: a header and messages, each written again whenever one of its calls advances.
//! Its old form is one record that holds them all.

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{
    json::{self, Skipped, list, text},
    tools,
    transcript::{Event, Outcome, Transcript},
};

/// How Gemini and Qwen, which grew out of it, word a denial in a terminal and over ACP.
const DENIALS: [&str; 3] =
    ["User denied execution", "User did not allow tool call", "\" was canceled by the user."];
/// The program puts these in the model's mouth.
const NOT_THE_MODELS: [&str; 2] = [
    "Got it. Thanks for the additional context!",
    "[The previous response was interrupted before it completed.]",
];
/// The messages that a compression keeps are written again within this time, under new ids.
const COPYING: SignedDuration = SignedDuration::from_secs(2);

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Gemini {
    /// When the history was compressed, for as long as the copies follow.
    compressed_at: Option<Timestamp>,
}

impl Gemini {
    pub(crate) fn read(&mut self, line: &str, out: &mut Transcript) -> Result<(), Skipped> {
        let record = &Value::Object(serde_json::from_str(line)?);
        if record["type"].is_string() {
            return if self.is_from_compression(record, out) {
                Ok(())
            } else {
                message(record, out)
            };
        }
        if let Some(id) = record["$rewindTo"].as_str() {
            if self.compressed_at.take().is_none() {
                out.add(&format!("rewind {id}"), Event::Rewind);
            }
        } else if record["sessionId"].is_string() || record["$set"].is_object() {
            describe(record.get("$set").unwrap_or(record), out)?;
        } else if record["$patch"].is_null() {
            return Err(Skipped::Unknown(String::new()));
        } else {
            self.compressed_at = None;
        }
        Ok(())
    }

    fn is_from_compression(&mut self, message: &Value, out: &mut Transcript) -> bool {
        out.set_time(json::time(&message["timestamp"]));
        let is_summary = |part: &str| part.trim_end().ends_with("</state_snapshot>");
        if message["type"] == "user" && json::texts(&message["content"]).any(is_summary) {
            out.add(&format!("compressed {}", text(&message["id"])), Event::Compaction);
            self.compressed_at = Some(out.now);
        }
        self.compressed_at.take_if(|at| at.duration_until(out.now) > COPYING);
        self.compressed_at.is_some()
    }
}

fn describe(facts: &Value, out: &mut Transcript) -> Result<(), Skipped> {
    let about = &mut out.about;
    about.id = about.id.take().or_else(|| json::owned(&facts["sessionId"]));
    about.dir_hash = about.dir_hash.take().or_else(|| json::owned(&facts["projectHash"]));
    about.title = json::owned(&facts["summary"]).or(about.title.take());
    about.is_subagent |= facts["kind"] == "subagent";
    out.set_time(json::time(&facts["startTime"]));
    let outcomes: Vec<_> = list(&facts["messages"]).iter().map(|it| message(it, out)).collect();
    outcomes.into_iter().collect()
}

fn message(message: &Value, out: &mut Transcript) -> Result<(), Skipped> {
    out.set_time(json::time(&message["timestamp"]));
    let (kind, content) = (text(&message["type"]), &message["content"]);
    let key = json::owned(&message["id"]).unwrap_or_else(|| format!("{kind} {}", out.now));
    match kind {
        "user" => {
            end_calls(content, &Value::Null, out);
            json::texts(content).for_each(|part| out.note_context(part));
            // The files that a prompt mentions follow it, as parts of their own.
            let parts = json::texts(message.get("displayContent").unwrap_or(content));
            out.prompt(
                &key,
                parts.take_while(|it| !it.trim_start().starts_with("--- Content from")),
            );
        }
        "gemini" => answer(&key, message, out),
        "info" if json::joined(content) == "Request cancelled." => out.interruption(&key),
        "error" => out.add(&key, Event::Failure(json::joined(content))),
        "info" | "warning" => {}
        kind => return Err(Skipped::Unknown(kind.into())),
    }
    Ok(())
}

fn answer(key: &str, message: &Value, out: &mut Transcript) {
    let thought =
        |it: &Value| format!("**{}**\n\n{}", text(&it["subject"]), text(&it["description"]));
    let thoughts: Vec<_> = list(&message["thoughts"]).iter().map(thought).collect();
    out.thought(&format!("{key} thought"), &thoughts.join("\n\n"));
    let reply = json::joined(&message["content"]);
    if !NOT_THE_MODELS.contains(&&*reply) {
        out.reply(key, &reply);
    }
    for (index, call) in list(&message["toolCalls"]).iter().enumerate() {
        let (id, status) = (text(&call["id"]), text(&call["status"]));
        out.begin_call(
            &format!("{key} {index}"),
            tools::call(id, text(&call["name"]), &call["args"]),
        );
        if ["success", "error", "cancelled"].contains(&status) {
            out.end_call(id, outcome(&call["result"][0]["functionResponse"]["response"], call));
        }
    }
}

/// Ends the calls that the parts of a message answer. `shown` is how the terminal showed the result.
pub(crate) fn end_calls(parts: &Value, shown: &Value, out: &mut Transcript) {
    for answer in list(parts).iter().filter_map(|part| part.get("functionResponse")) {
        let id = answer["id"].as_str().unwrap_or(text(&shown["callId"]));
        out.end_call(id, outcome(&answer["response"], shown));
    }
}

fn outcome(response: &Value, shown: &Value) -> Outcome {
    let (error, display) = (text(&response["error"]), &shown["resultDisplay"]);
    let whole = response["output"].as_str().unwrap_or(error);
    // The report of a command that ran has several lines, and may quote anything.
    if !error.trim().contains('\n') && DENIALS.iter().any(|words| error.contains(words)) {
        return Outcome::Denied(None);
    }
    if shown["status"] == "cancelled" || error.starts_with("[Operation Cancelled]") {
        return Outcome::Cancelled;
    }
    let is_command = whole.contains("\nProcess Group PGID: ");
    let stated = || whole.rsplit_once("\nExit Code: ")?.1.lines().next()?.parse().ok();
    let printed = display["output"].as_str().or(display.as_str()).filter(|_| is_command);
    Outcome::Ran {
        output: printed.unwrap_or(whole).into(),
        exit_code: json::exit_code(&display["exitCode"]).or(stated().filter(|_| is_command)),
        failed: !error.is_empty() || shown["status"] == "error",
    }
}
