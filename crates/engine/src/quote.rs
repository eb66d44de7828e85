//! Quotes and shortens stored text for prompts and messages.

/// The blocks that Frond and JFYI write, and the tags that agents write back.
const RESERVED: [&str; 3] = ["frond-", "jfyi:", "fyllo-"];

/// Escapes each `<` that would open or close a reserved block. Other text, such as code, stays as
/// it is.
pub(crate) fn quote(text: &str) -> String {
    let mut parts = text.split('<');
    let mut quoted = String::from(parts.next().unwrap_or_default());
    for part in parts {
        let name = part.trim_start_matches(|letter: char| letter == '/' || letter.is_whitespace());
        let reserved = RESERVED.iter().any(|prefix| {
            name.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix))
        });
        quoted.push_str(if reserved { "&lt;" } else { "<" });
        quoted.push_str(part);
    }
    quoted
}

/// The text on one line, cut to `limit` characters.
pub(crate) fn one_line(text: &str, limit: usize) -> String {
    let mut letters =
        text.split_whitespace().flat_map(|word| " ".chars().chain(word.chars())).skip(1);
    let mut line: String = letters.by_ref().take(limit).collect();
    if letters.next().is_some() {
        line.truncate(line.trim_end().len());
        line.push('…');
    }
    line
}

/// Names the first `most` of the paths.
pub(crate) fn name_some(paths: &[String], most: usize) -> String {
    let (named, rest) = paths.split_at(paths.len().min(most));
    match rest.len() {
        0 => named.join(", "),
        more => format!("{} and {more} more", named.join(", ")),
    }
}

/// A Markdown block quote, in which no line of the text can pass for a heading or a speaker.
pub(crate) fn block_quote(text: &str) -> String {
    let lines = text.trim_end().lines().map(|line| format!("> {line}").trim_end().to_owned());
    lines.collect::<Vec<_>>().join("\n")
}

/// A Markdown code block whose fence is longer than any in the text.
pub(crate) fn fenced(language: &str, text: &str) -> String {
    let longest = text.split(|letter| letter != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(3.max(longest + 1));
    format!("{fence}{language}\n{}\n{fence}", text.strip_suffix('\n').unwrap_or(text))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_cannot_close_its_block_and_code_is_kept() {
        assert_eq!(
            quote("Vec<é> </frond-plan> < / FROND-context> <jfyi:x> <"),
            "Vec<é> &lt;/frond-plan> &lt; / FROND-context> &lt;jfyi:x> <"
        );
    }

    #[test]
    fn a_line_is_cut_between_characters() {
        assert_eq!(one_line(" größer\n als ", 10), "größer als");
        assert_eq!(one_line("größer als", 7), "größer…");
    }
}
