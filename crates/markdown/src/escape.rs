//! The one way by which source text enters HTML.

/// Appends `text` so that it is safe both between tags and in a double-quoted attribute.
pub(crate) fn escape(html: &mut String, text: &str) {
    let mut copied = 0;
    for (index, byte) in text.bytes().enumerate() {
        let entity = match byte {
            b'&' => "&amp;",
            b'<' => "&lt;",
            b'>' => "&gt;",
            b'"' => "&quot;",
            _ => continue,
        };
        html.extend([&text[copied..index], entity]);
        copied = index + 1;
    }
    html.push_str(&text[copied..]);
}

/// Appends ` name="value"`, unless the value is empty.
pub(crate) fn attribute(html: &mut String, name: &'static str, value: &str) {
    if !value.is_empty() {
        html.extend([" ", name, "=\""]);
        escape(html, value);
        html.push('"');
    }
}
