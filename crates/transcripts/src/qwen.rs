//! Qwen's records, which have an envelope like Claude's around parts like Gemini's.

use serde_json::Value;

use crate::{
    gemini,
    json::{self, Skipped, list, text},
    tools,
    transcript::{Event, Transcript},
};

pub(crate) fn read(line: &str, out: &mut Transcript) -> Result<(), Skipped> {
    let record = &Value::Object(serde_json::from_str(line)?);
    if record["isSidechain"] == true {
        out.about.is_subagent |= out.about.id.is_none();
        return Ok(());
    }
    out.about.id = out.about.id.take().or_else(|| json::owned(&record["sessionId"]));
    out.about.dir = out.about.dir.take().or_else(|| json::owned(&record["cwd"]));
    out.set_time(json::time(&record["timestamp"]));
    let (kind, parts, payload) =
        (text(&record["type"]), &record["message"]["parts"], &record["systemPayload"]);
    let key = json::owned(&record["uuid"]).unwrap_or_else(|| format!("{kind} {}", out.now));
    match (kind, text(&record["subtype"])) {
        ("user", "" | "mid_turn_user_message") => {
            json::texts(parts).for_each(|part| out.note_context(part));
            // Earlier versions do not say where a message came from.
            if record.get("provenance").is_none_or(|source| source == "real_user") {
                out.prompt(&key, json::texts(payload.get("displayText").unwrap_or(parts)));
            }
        }
        ("assistant", _) => {
            for (index, part) in list(parts).iter().enumerate() {
                answer(&format!("{key} {index}"), part, out);
            }
        }
        ("tool_result", _) => gemini::end_calls(parts, &record["toolCallResult"], out),
        ("system", "custom_title") => out.about.title = json::owned(&payload["customTitle"]),
        ("system", "chat_compression") => out.add(&key, Event::Compaction),
        ("system", "rewind") => out.add(&key, Event::Rewind),
        ("user" | "system", _) => {}
        (kind, _) => return Err(Skipped::Unknown(kind.into())),
    }
    Ok(())
}

fn answer(key: &str, part: &Value, out: &mut Transcript) {
    match part.get("functionCall") {
        Some(call) => {
            out.begin_call(key, tools::call(text(&call["id"]), text(&call["name"]), &call["args"]));
        }
        None if part["thought"] == true => out.thought(key, text(&part["text"])),
        None => out.reply(key, text(&part["text"])),
    }
}
