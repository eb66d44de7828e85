/// JavaScript escapes half a character when it cuts a string inside one, and serde refuses that.
pub fn replace_lone_surrogates(json: &str) -> String {
    let code_unit = |text: &str| u16::from_str_radix(text.strip_prefix("\\u")?.get(..4)?, 16).ok();
    let mut repaired = String::with_capacity(json.len());
    let mut rest = json;
    while let Some(at) = rest.find('\\') {
        repaired.push_str(&rest[..at]);
        rest = &rest[at..];
        let (length, text) = match code_unit(rest) {
            Some(0xD800..=0xDBFF) if matches!(code_unit(&rest[6..]), Some(0xDC00..=0xDFFF)) => {
                (12, &rest[..12])
            }
            Some(0xD800..=0xDFFF) => (6, "\u{fffd}"),
            _ if rest.starts_with(r"\\") => (2, r"\\"),
            _ => (1, r"\"),
        };
        repaired.push_str(text);
        rest = &rest[length..];
    }
    repaired + rest
}
