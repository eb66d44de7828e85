//! The one way by which source text enters HTML.

use crate::byte_set::ByteSet;

static ESCAPED: ByteSet = ByteSet::of(b"&<>\"");

/// Appends `text` so that it is safe both between tags and in a double-quoted attribute.
pub(crate) fn escape(html: &mut String, mut text: &str) {
    while let Some(index) = ESCAPED.find(text.as_bytes()) {
        html.push_str(&text[..index]);
        html.push_str(match text.as_bytes()[index] {
            b'&' => "&amp;",
            b'<' => "&lt;",
            b'>' => "&gt;",
            _ => "&quot;",
        });
        text = &text[index + 1..];
    }
    html.push_str(text);
}

/// Appends ` name="value"`, unless the value is empty.
pub(crate) fn attribute(html: &mut String, name: &'static str, value: &str) {
    if !value.is_empty() {
        html.extend([" ", name, "=\""]);
        escape(html, value);
        html.push('"');
    }
}
