//! Frond's section of an instruction file.

use std::{collections::BTreeSet, ops::Range};

use model::{Error, Result};

use super::outline::{BEGIN, END, Outline, key};

/// Gives `text` a section that lists `rules`, except those that appear outside it or are `imported`.
/// With nothing to list there is no section.
pub(super) fn write(
    text: &str,
    rules: &[String],
    mut imported: BTreeSet<String>,
) -> Result<String> {
    let outline = Outline::of(text);
    let old = locate(&outline)?;
    let is_inside = |at: &usize| old.as_ref().is_some_and(|section| section.contains(at));
    let outside = outline.items.iter().filter(|item| !is_inside(&item.range.start));
    imported.extend(outside.map(|item| key(&item.text)));
    let items: String =
        rules.iter().filter(|rule| imported.insert(key(rule))).map(|rule| item(rule)).collect();
    if items.is_empty() {
        return Ok(old.map_or_else(|| text.into(), |old| splice(text, old, "")));
    }
    let section = format!(include_str!("section.md"), begin = BEGIN, items = items, end = END);
    let written = match old {
        Some(old) => splice(text, old, &section),
        None if text.is_empty() || text.ends_with("\n\n") => format!("{text}{section}"),
        None if text.ends_with('\n') => format!("{text}\n{section}"),
        None => format!("{text}\n\n{section}"),
    };
    match locate(&Outline::of(&written)) {
        Ok(Some(_)) => Ok(written),
        _ => Err(Error::new("it ends inside a code block or comment. Close that, then try again.")),
    }
}

fn locate(outline: &Outline) -> Result<Option<Range<usize>>> {
    match (outline.begins.as_slice(), outline.ends.as_slice()) {
        ([], []) => Ok(None),
        ([begin], [end]) if begin.start < end.start => Ok(Some(begin.start..end.end)),
        _ => Err(Error::new(format!(
            "Frond's section needs one `{BEGIN}` line and, after it, one `{END}` line. Mend or delete those lines."
        ))),
    }
}

/// Indented, a rule's later lines stay within its item, and cannot pose as the section's end.
fn item(rule: &str) -> String {
    let rule = rule.replace("\r\n", "\n").replace('\r', "\n");
    let line = |(index, line): (usize, &str)| match (index, line) {
        (0, _) => format!("- {line}\n"),
        (_, "") => "\n".into(),
        _ => format!("  {line}\n"),
    };
    rule.lines().enumerate().map(line).collect()
}

fn splice(text: &str, range: Range<usize>, new: &str) -> String {
    [&text[..range.start], new, &text[range.end..]].concat()
}
