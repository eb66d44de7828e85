//! OpenCode's rows, which it changes in place. Each is given as `{id, at, message, part}`, and a
//! message's own row, which has no part, follows those of its parts.

use serde_json::Value;

use crate::{
    json::{self, Skipped, text},
    tools,
    transcript::{Event, Outcome, Transcript},
};

const SILENT: [&str; 8] =
    ["agent", "file", "patch", "retry", "snapshot", "step-finish", "step-start", "subtask"];

pub(crate) fn read(row: &str, out: &mut Transcript) -> Result<(), Skipped> {
    let row = &Value::Object(serde_json::from_str(row)?);
    let (key, message, part) = (text(&row["id"]), &row["message"], &row["part"]);
    out.set_time(json::time(&row["at"]));
    let is_growing = part["time"].is_object()
        && part["time"]["end"].is_null()
        && message["role"] == "assistant"
        && message["time"]["completed"].is_null();
    let is_injected =
        part["synthetic"] == true || part["ignored"] == true || message["summary"] == true;
    match text(&part["type"]) {
        "" if message["error"]["name"] == "MessageAbortedError" => out.interruption(key),
        "" if message["error"].is_object() => {
            out.add(key, Event::Failure(text(&message["error"]["data"]["message"]).into()));
        }
        "text" | "reasoning" if is_growing || is_injected => {}
        "text" if message["role"] == "user" => out.prompt(key, [text(&part["text"])]),
        "text" => out.reply(key, text(&part["text"])),
        "reasoning" => out.thought(key, text(&part["text"])),
        "tool" => call(key, part, out),
        "compaction" => out.add(key, Event::Compaction),
        kind if kind.is_empty() || SILENT.contains(&kind) => {}
        kind => return Err(Skipped::Unknown(kind.into())),
    }
    Ok(())
}

fn call(key: &str, part: &Value, out: &mut Transcript) {
    let (id, state) = (text(&part["callID"]), &part["state"]);
    out.begin_call(key, tools::call(id, text(&part["tool"]), &state["input"]));
    let (error, exit_code) = (text(&state["error"]), json::exit_code(&state["metadata"]["exit"]));
    let outcome = match text(&state["status"]) {
        "completed" => {
            Outcome::Ran { output: text(&state["output"]).into(), exit_code, failed: false }
        }
        "error"
            if error.trim_start_matches("Error: ").starts_with("The user rejected permission") =>
        {
            Outcome::Denied(error.split_once("with the following feedback:").map(|it| it.1.into()))
        }
        "error" if error == "Tool execution aborted" => Outcome::Cancelled,
        "error" => Outcome::Ran { output: error.into(), exit_code, failed: true },
        _ => return,
    };
    out.end_call(id, outcome);
}
