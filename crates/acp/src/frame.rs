//! Reads a line of stdout as a JSON-RPC message, more forgivingly than the protocol crate does.

use agent_client_protocol::v1::schema::Error as WireError;
use agent_client_protocol::{Error, RawJsonRpcId, RawJsonRpcMessage};
use model::replace_lone_surrogates;
use serde_json::{Map, Value};

/// `None` if the line is something else, such as a banner or a log entry.
pub(crate) fn parse(line: &str) -> Option<RawJsonRpcMessage> {
    let line = line.trim_start_matches('\u{feff}');
    let mut fields: Map<String, Value> = serde_json::from_str(line)
        .or_else(|_| serde_json::from_str(&replace_lone_surrogates(line)))
        .ok()?;
    let marked = fields.contains_key("jsonrpc");
    let id: Option<RawJsonRpcId> =
        fields.remove("id").map(serde_json::from_value).transpose().ok()?;
    let params = fields.remove("params").filter(Value::is_object).unwrap_or_default();
    match (fields.remove("method"), id) {
        (Some(Value::String(method)), Some(id)) if marked => {
            RawJsonRpcMessage::request(method, params, id).ok()
        }
        (Some(Value::String(method)), None) if marked => {
            RawJsonRpcMessage::notification(method, params).ok()
        }
        // The agent could not read something. That answers no request, and belongs in the diagnostics.
        (None, Some(RawJsonRpcId::Null)) => None,
        (None, Some(id)) if marked || fields.contains_key("result") => {
            Some(RawJsonRpcMessage::response(id, outcome(fields)))
        }
        _ => None,
    }
}

/// Splits a line on which a response follows a banner that had no line end. Only responses are
/// looked for: a log entry may quote any message, and only a response is harmless when read twice.
pub(crate) fn answer_behind_text(line: &str) -> Option<(&str, RawJsonRpcMessage)> {
    let (text, json) = line.split_at(line.find(r#"{"jsonrpc""#)?);
    parse(json).filter(|it| matches!(it, RawJsonRpcMessage::Response(_))).map(|it| (text, it))
}

/// A malformed response becomes an error. Left out, its request would wait for ever.
fn outcome(mut fields: Map<String, Value>) -> Result<Value, Error> {
    match (fields.remove("error").filter(|error| !error.is_null()), fields.remove("result")) {
        (None, Some(result)) => Ok(result),
        (None, None) => Err(Error::internal_error().data("its answer holds no result")),
        (Some(error), _) => Err(serde_json::from_value::<WireError>(error.clone())
            .map_or_else(|_| Error::internal_error().data(error), Error::from)),
    }
}
