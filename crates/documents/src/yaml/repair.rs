//! Turns front matter as people type it into the YAML that they meant, line for line, so that line
//! numbers still point into the file. What has two readings is left for the parser to reject.

use std::sync::LazyLock;

use regex::Regex;

use super::{scalar::is_null, tree::same_key};

/// Keys whose values are sentences, in which YAML's punctuation is only punctuation.
const PROSE_KEYS: [&str; 2] = ["description", "goal"];

static FIELD: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^ *([A-Za-z][-A-Za-z0-9_ ]*?)\s*[:：]\s*(.*)$").expect("valid"));
static BLOCK_HEADER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^[|>][-+0-9]{0,2}\s*(#.*)?$").expect("valid"));

pub(super) fn repair(source: &str) -> Vec<String> {
    let mut lines: Vec<String> = source.lines().map(indent_with_spaces).collect();
    let first = lines.iter().find(|line| !is_blank(line) && !is_comment(line));
    let Some(margin) =
        first.filter(|line| !line.trim_start().starts_with('{')).map(|it| indent(it))
    else {
        return lines;
    };
    for index in 0..lines.len() {
        let line = lines[index].clone();
        let Some(field) = FIELD.captures(&line).filter(|_| indent(&line) == margin) else {
            continue;
        };
        let (_, [key, value]) = field.extract();
        let continued = continuation(&lines[index + 1..], margin);
        let quote = continued.is_some() && needs_quotes(key, value);
        let head = format!("{:margin$}{key}: ", "");
        lines[index] = value.to_owned();
        if quote {
            add_quotes(&mut lines[index..=index + continued.unwrap_or(0)]);
        }
        lines[index].insert_str(0, &head);
    }
    lines
}

/// How many of the lines `below` continue a value. `None` if one of them may be a wrongly indented
/// field.
fn continuation(below: &[String], margin: usize) -> Option<usize> {
    let continues_value =
        |line: &&String| is_blank(line) || (indent(line) > margin && !is_comment(line));
    let lines = &below[..below.iter().take_while(continues_value).count()];
    let is_field =
        |line: &String| line.split_whitespace().next().is_some_and(|it| it.ends_with(':'));
    let count = lines.iter().rposition(|line| !is_blank(line)).map_or(0, |last| last + 1);
    (!lines.iter().any(is_field)).then_some(count)
}

fn is_prose(key: &str) -> bool {
    PROSE_KEYS.iter().any(|prose| same_key(prose, key))
}

/// Whether `comment` would be read as part of an unquoted value of `key`, as `#12` is.
pub(super) fn swallows(key: &str, comment: &str) -> bool {
    is_prose(key) && !split_comment(comment).0.is_empty()
}

fn needs_quotes(key: &str, value: &str) -> bool {
    let (value, _) = split_comment(value);
    if !is_prose(key) {
        let has_colon = value.contains(": ") || value.ends_with(':');
        return value.starts_with(char::is_alphanumeric) && has_colon && !value.contains(" #");
    }
    // `[WIP] Retry` and `"Fast" mode` are sentences; `[a, b]` and `"unclosed` are not.
    let has_text_after = |closer: char| value[1..].contains(closer) && !value.ends_with(closer);
    let is_escaped = |quote: &str| value[1..].contains(quote);
    let is_commented = |quote: char| {
        let is_comment = |rest: &str| rest.starts_with([' ', '\t']) && is_comment(rest);
        value[1..].split(quote).skip(1).any(is_comment)
    };
    match value.chars().next() {
        None => false,
        Some('[') => has_text_after(']'),
        Some('{') => has_text_after('}'),
        Some('"') => has_text_after('"') && !is_escaped("\\\"") && !is_commented('"'),
        Some('\'') => has_text_after('\'') && !is_escaped("''") && !is_commented('\''),
        Some(_) => !is_null(value) && !value.starts_with("!!") && !BLOCK_HEADER.is_match(value),
    }
}

/// Single quotes fold lines exactly as no quotes do.
fn add_quotes(lines: &mut [String]) {
    let last = lines.len() - 1;
    for (index, line) in lines.iter_mut().enumerate() {
        let (text, comment) = if index == last { split_comment(line) } else { (&**line, "") };
        let open = if index == 0 { "'" } else { "" };
        let close = if index == last { "'" } else { "" };
        *line = format!("{open}{}{close}{comment}", text.replace('\'', "''"));
    }
}

/// A comment in a sentence starts at a `#` that stands alone: `issue #12` has none.
fn split_comment(text: &str) -> (&str, &str) {
    let stands_alone = |&at: &usize| {
        text[..at].chars().next_back().is_none_or(char::is_whitespace)
            && text[at + 1..].chars().next().is_none_or(char::is_whitespace)
    };
    let hash = text.match_indices('#').map(|(at, _)| at).find(stands_alone);
    text.split_at(text[..hash.unwrap_or(text.len())].trim_end().len())
}

/// A tab becomes two spaces, which lines fields up under a list's `- `.
fn indent_with_spaces(line: &str) -> String {
    if line.starts_with(' ') {
        return line.to_owned();
    }
    let (margin, rest) = line.split_at(line.len() - line.trim_start().len());
    margin.chars().map(|it| if it == '\t' { "  " } else { " " }).chain([rest]).collect()
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_start_matches(' ').len()
}

fn is_blank(line: &str) -> bool {
    line.trim().is_empty()
}

fn is_comment(line: &str) -> bool {
    line.trim_start().starts_with('#')
}
