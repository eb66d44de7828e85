//! Turns a complete tag into an action, or into the first thing that is wrong with it.

use model::{Action, InvalidTag, TagError};
use serde_json::{Value, json};

use crate::kinds::{KINDS, Kind, is_name};

/// A complete tag: what it proposes, or why it proposes nothing.
pub type Tag = Result<Action, InvalidTag>;

pub(crate) struct Attribute {
    pub(crate) name: String,
    pub(crate) value: String,
}

pub(crate) fn validate(attributes: &[Attribute], body: &str, source: &str) -> Tag {
    let type_attribute = attributes.iter().rfind(|attribute| attribute.name == "type");
    let type_name =
        type_attribute.map(|attribute| attribute.value.as_str()).filter(|name| !name.is_empty());
    let invalid = |error, reason| InvalidTag {
        type_name: type_name.map(Into::into),
        error,
        reason,
        source: source.into(),
    };
    let wrong_type = |error, problem: &str| {
        invalid(
            error,
            format!("{problem} The types are {}.", list(KINDS.iter().map(|kind| kind.name))),
        )
    };

    if let Some(other) = attributes.iter().find(|attribute| attribute.name != "type") {
        let reason = format!(
            "The tag has the attribute {}, but only \"type\" is allowed.",
            quote(&other.name)
        );
        return Err(invalid(TagError::UnexpectedAttribute, reason));
    }
    let Some(name) = type_name else {
        return Err(wrong_type(TagError::MissingType, "The tag has no type."));
    };
    if !is_type_name(name) {
        return Err(wrong_type(
            TagError::InvalidTypeName,
            &format!("{} is not a well-formed type.", quote(name)),
        ));
    }
    let Some(kind) = KINDS.iter().find(|kind| kind.name == name) else {
        return Err(wrong_type(
            TagError::UnknownType,
            &format!("There is no type {}.", quote(name)),
        ));
    };
    let payload = serde_json::from_str(body).map_err(|cause| {
        invalid(TagError::InvalidJson, format!("The body is not strict JSON: {cause}."))
    })?;
    read_payload(kind, &payload).map_err(|reason| invalid(TagError::InvalidPayload, reason))
}

fn read_payload(kind: &Kind, payload: &Value) -> Result<Action, String> {
    let object = payload.as_object().ok_or("The body must be one JSON object.")?;
    let names = || kind.fields.iter().map(|field| field.name);
    if let Some(unknown) = object.keys().find(|key| names().all(|name| name != *key)) {
        return Err(format!(
            "{} has no field {}. Its fields are {}.",
            kind.name,
            quote(unknown),
            list(names())
        ));
    }
    for field in kind.fields {
        let problem = match &payload[field.name] {
            Value::Null if field.required => "is missing. It must be",
            Value::Null => continue,
            value if field.shape.accepts(value) => continue,
            _ => "must be",
        };
        return Err(format!("The field \"{}\" {problem} {}.", field.name, field.shape.describe()));
    }
    serde_json::from_value(json!({ "type": kind.name, "payload": payload }))
        .map_err(|cause| format!("The body does not fit {}: {cause}.", kind.name))
}

fn is_type_name(name: &str) -> bool {
    let is_word =
        |part: &str| is_name(part) && part.starts_with(|first: char| first.is_ascii_lowercase());
    name.contains('.') && name.split('.').all(is_word)
}

fn list<'a>(names: impl Iterator<Item = &'a str>) -> String {
    names.collect::<Vec<_>>().join(", ")
}

/// Keeps a reason to one short line, whatever the agent wrote.
fn quote(text: &str) -> String {
    const MAX_CHARACTERS: usize = 60;
    match text.char_indices().nth(MAX_CHARACTERS) {
        Some((end, _)) => format!("{:?}…", &text[..end]),
        None => format!("{text:?}"),
    }
}
