//! Messages and arguments as clients and models really send them. Anything whose meaning is unclear
//! is left as it is, for the usual checks to refuse.

use serde_json::{Map, Value};

/// The message without a null for its parameters or a tool's arguments, and with arguments that
/// came as a string made an object. Nothing if it needs none of that.
pub(crate) fn normalized(message: &[u8]) -> Option<Vec<u8>> {
    let mut message: Map<String, Value> = serde_json::from_slice(message).ok()?;
    match message.get_mut("params")? {
        Value::Null => message.remove("params"),
        Value::Object(params) => match params.get("arguments")? {
            sent if means_absent(sent) => params.remove("arguments"),
            sent => {
                let object = read_as("object", sent)?;
                params.insert("arguments".into(), object)
            }
        },
        _ => return None,
    };
    serde_json::to_vec(&message).ok()
}

/// Gives each of a tool's arguments the type that its JSON schema asks for, where the meaning is
/// plain, as in `"3"` or `"true"`. A null is dropped.
pub fn coerce_arguments(schema: &Map<String, Value>, arguments: &mut Map<String, Value>) {
    arguments.retain(|name, value| {
        let property = schema.get("properties").map_or(&Value::Null, |all| &all[name]);
        let kind = match &property["type"] {
            Value::Array(kinds) => kinds.iter().filter_map(Value::as_str).find(|it| *it != "null"),
            kind => kind.as_str(),
        };
        if let Some(read) = kind.and_then(|kind| read_as(kind, value)) {
            *value = read;
        }
        !value.is_null() && (kind.is_none_or(|kind| kind == "string") || !means_absent(value))
    });
}

fn means_absent(value: &Value) -> bool {
    value.is_null() || value.as_str().is_some_and(|text| matches!(text.trim(), "" | "null"))
}

fn read_as(kind: &str, value: &Value) -> Option<Value> {
    let parsed = || serde_json::from_str::<Value>(value.as_str()?).ok();
    match (kind, value) {
        ("string", Value::Number(_) | Value::Bool(_)) => Some(value.to_string().into()),
        ("boolean", Value::String(text)) => text
            .trim()
            .to_lowercase()
            .parse()
            .ok()
            .map(Value::Bool)
            .or_else(|| read_as(kind, &parsed().filter(Value::is_number)?)),
        ("boolean", Value::Number(number)) => {
            number.as_f64().filter(|it| [0.0, 1.0].contains(it)).map(|it| (it == 1.0).into())
        }
        ("number", _) => parsed().filter(Value::is_number),
        ("integer", _) => {
            let number = value.as_f64().or_else(|| parsed()?.as_f64())?;
            // Above 2^53 a float no longer holds every whole number.
            (number.fract() == 0.0 && number.abs() < 2f64.powi(53)).then(|| (number as i64).into())
        }
        ("object", _) => parsed().filter(Value::is_object),
        ("array", _) => parsed().filter(Value::is_array),
        _ => None,
    }
}
