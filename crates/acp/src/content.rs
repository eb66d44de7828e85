//! Content blocks as text and images.

use model::{Choice, Image};
use serde_json::Value;

/// A block's text, or a placeholder if it is not text. The result is never empty.
pub(crate) fn text(block: &Value) -> Option<String> {
    let text = match block["type"].as_str()? {
        "text" => block["text"].as_str()?.to_owned(),
        kind @ ("image" | "audio") => placeholder(kind, &block["mimeType"]),
        "resource_link" => placeholder("link", &block["uri"]),
        "resource" => placeholder("resource", &block["resource"]["uri"]),
        _ => placeholder("unsupported content", &block["type"]),
    };
    (!text.is_empty()).then_some(text)
}

pub(crate) fn placeholder(what: &str, which: &Value) -> String {
    match which.as_str() {
        // A `data:` address can hold a whole file.
        Some(which) => format!("[{what}: {}]", shorten(which, 200)),
        None => format!("[{what}]"),
    }
}

pub(crate) fn shorten(text: &str, bytes: usize) -> String {
    let kept = &text[..text.floor_char_boundary(bytes)];
    if kept.len() < text.len() { format!("{kept}…") } else { text.to_owned() }
}

/// The inside of a text that is one fenced Markdown block, which is how Claude wraps tool output.
pub(crate) fn unfenced(text: &str) -> Option<&str> {
    let (opening, rest) = text.split_once('\n')?;
    let fence = &opening[..opening.len() - opening.trim_start_matches('`').len()];
    let inside = rest.trim_end().strip_suffix(fence).filter(|_| fence.len() >= 3)?;
    let inside = if inside.is_empty() { inside } else { inside.strip_suffix('\n')? };
    (!inside.lines().any(|line| line.starts_with(fence))).then_some(inside)
}

/// Only the formats that every webview shows and that cannot hold a script.
pub(crate) fn image(block: &Value) -> Option<Image> {
    let media_type = string(&block["mimeType"])?;
    let is_shown =
        matches!(media_type.as_str(), "image/png" | "image/jpeg" | "image/gif" | "image/webp");
    (block["type"] == "image" && is_shown)
        .then_some(Image { media_type, data: string(&block["data"])? })
}

/// A choice that has no name goes by its id.
pub(crate) fn choice(entry: &Value, id: String, name_field: &str) -> Choice {
    let name = string(&entry[name_field]).unwrap_or_else(|| id.clone());
    Choice { id, name, description: string(&entry["description"]) }
}

pub(crate) fn string(value: &Value) -> Option<String> {
    value.as_str().map(str::to_owned)
}
