//! Rules as the block of text that agents get.

use super::rule::{Rule, RuleScope};

pub(super) const OPENING: &str = "<jfyi:developer-profile readonly=\"true\">\n";
pub(super) const CLOSING: &str = "</jfyi:developer-profile>";
/// JFYI's own block, those that Frond puts around it, and the tags that agents write back to Frond.
const BLOCK_PREFIXES: [&str; 3] = ["jfyi:", "frond-", "fyllo-"];

/// The block, if there are any rules.
pub(crate) fn render(rules: &[Rule]) -> Option<String> {
    let mut block = String::from(OPENING);
    for group in rules.chunk_by(|a, b| (a.scope, &a.category) == (b.scope, &b.category)) {
        block += &heading(&group[0]);
        block.extend(group.iter().map(item));
    }
    (!rules.is_empty()).then(|| block + CLOSING)
}

pub(super) fn heading(rule: &Rule) -> String {
    let scope_note = if rule.scope == RuleScope::Project { " (this project)" } else { "" };
    format!("[{}]{scope_note}\n", escape(&rule.category))
}

pub(super) fn item(rule: &Rule) -> String {
    format!("- {}\n", escape(&rule.text))
}

/// No text can close or forge a block, or start a line of its own and pose as a heading. All else
/// stays as it was typed, since agents copy commands from rules.
fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for (index, letter) in text.char_indices() {
        let rest = &text[index + letter.len_utf8()..];
        match letter {
            '<' if names_a_block(rest) => escaped += "&lt;",
            '\r' if rest.starts_with('\n') => {}
            '\n'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}' => escaped += "\n  ",
            other => escaped.push(other),
        }
    }
    escaped
}

fn names_a_block(tag: &str) -> bool {
    let name = tag.trim_start_matches(|letter: char| letter == '/' || letter.is_whitespace());
    BLOCK_PREFIXES.iter().any(|prefix| {
        name.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix))
    })
}
