//! How a single value is spelled.

pub(super) fn is_null(text: &str) -> bool {
    matches!(text, "~" | "null" | "Null" | "NULL")
}

/// Whether every YAML reader takes `text`, unquoted, for this text and not for a number or syntax.
pub(super) fn is_safe_without_quotes(text: &str) -> bool {
    const KEYWORDS: [&str; 9] = ["null", "true", "false", "yes", "no", "on", "off", "y", "n"];
    text.starts_with(char::is_alphanumeric)
        && text.contains(char::is_alphabetic)
        && !text.ends_with(|it: char| it == ':' || it.is_whitespace())
        && !text.contains(|it| it == '#' || needs_escape(it))
        && !text.split(':').skip(1).any(|after| after.starts_with(char::is_whitespace))
        && !KEYWORDS.iter().any(|keyword| text.eq_ignore_ascii_case(keyword))
        && !["0x", "0o", "0b"].iter().any(|radix| text.starts_with(radix))
        && text.parse::<f64>().is_err()
}

pub(super) fn scalar(text: &str, plain: bool) -> String {
    if plain && !text.contains(needs_escape) {
        return text.to_owned();
    }
    let escape = |character| match character {
        '"' | '\\' => format!("\\{character}"),
        '\n' => "\\n".to_owned(),
        _ if needs_escape(character) => format!("\\u{:04x}", u32::from(character)),
        _ => character.to_string(),
    };
    format!("\"{}\"", text.chars().map(escape).collect::<String>())
}

fn needs_escape(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}
