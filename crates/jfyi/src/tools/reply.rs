//! A tool's reply as text: `key: value` lines nested by two spaces, which take fewer tokens than JSON.

use serde_json::Value;

pub(crate) fn render(reply: &Value) -> String {
    let lines: Vec<String> = match reply {
        Value::String(text) => return text.clone(),
        Value::Object(members) if !members.is_empty() => {
            members.iter().map(|(key, value)| member(key, value)).collect()
        }
        Value::Array(items) if !items.is_empty() => {
            items.iter().map(|item| format!("- {}", indented(item))).collect()
        }
        other => return other.to_string(),
    };
    lines.join("\n")
}

fn member(key: &str, value: &Value) -> String {
    let is_nested = match value {
        Value::Object(members) => !members.is_empty(),
        Value::Array(items) => !items.is_empty(),
        _ => false,
    };
    format!("{key}:{}{}", if is_nested { "\n  " } else { " " }, indented(value))
}

fn indented(value: &Value) -> String {
    render(value).replace('\n', "\n  ")
}
