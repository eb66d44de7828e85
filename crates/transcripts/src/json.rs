//! Lenient access to JSON: a field that is missing, or of another type, reads as empty.

use jiff::Timestamp;
use serde_json::{Value, value::RawValue};

/// Why a record was passed over.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Skipped {
    /// It is not a JSON object.
    Broken,
    /// It has this type, which Frond does not know.
    Unknown(String),
}

impl From<serde_json::Error> for Skipped {
    fn from(_: serde_json::Error) -> Self {
        Self::Broken
    }
}

/// A field that is parsed only if it turns out to matter. Most bytes of a file never do.
pub(crate) type Lazy<'a> = Option<&'a RawValue>;

pub(crate) fn parse(field: Lazy) -> Result<Value, Skipped> {
    Ok(field.map(|raw| serde_json::from_str(raw.get())).transpose()?.unwrap_or_default())
}

pub(crate) fn string(field: Lazy) -> Option<String> {
    serde_json::from_str(field?.get()).ok()
}

pub(crate) fn is_true(field: Lazy) -> bool {
    field.is_some_and(|raw| raw.get() == "true")
}

pub(crate) fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

pub(crate) fn owned(value: &Value) -> Option<String> {
    value.as_str().filter(|text| !text.is_empty()).map(str::to_owned)
}

pub(crate) fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

pub(crate) fn exit_code(value: &Value) -> Option<i32> {
    value.as_i64()?.try_into().ok()
}

/// From RFC 3339, or from milliseconds since the epoch.
pub(crate) fn time(value: &Value) -> Option<Timestamp> {
    match value {
        Value::String(text) => text.parse().ok(),
        other => Timestamp::from_millisecond(other.as_i64()?).ok(),
    }
}

/// The texts of a message's content, which is a string, a part or a list of parts.
pub(crate) fn texts(content: &Value) -> impl Iterator<Item = &str> {
    let parts = content.as_array().map_or(std::slice::from_ref(content), Vec::as_slice);
    parts.iter().filter_map(|part| {
        let is_image = text(&part["type"]).ends_with("image") || part["inlineData"].is_object();
        part.as_str().or(part["text"].as_str()).or(is_image.then_some("[Image]"))
    })
}

pub(crate) fn joined(content: &Value) -> String {
    texts(content).collect::<Vec<_>>().join("\n")
}
