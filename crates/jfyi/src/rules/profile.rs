//! Which rules an agent is given, and in what form.

use std::collections::HashSet;

use rusqlite::Connection;

use super::{Rule, RuleScope, budget, category, list, project_id};
use crate::{caller::UserId, error::Result, project::Aliases};

pub(super) const OPENING: &str = "<jfyi:developer-profile readonly=\"true\">\n";
pub(super) const CLOSING: &str = "</jfyi:developer-profile>";
/// JFYI's own block, those that Frond puts around it, and the tags that agents write back to Frond.
const BLOCK_PREFIXES: [&str; 3] = ["jfyi:", "frond-", "fyllo-"];

/// A user's rules as agents get them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Profile {
    /// The `<jfyi:developer-profile>` block, or `None` when no rule applies.
    pub block: Option<String>,
    /// How many rules the block holds.
    pub rule_count: usize,
    /// The rules that the agent then has: those in the block, and those that it knew. Ascending.
    pub rule_ids: Vec<i64>,
    /// How many rules did not fit the budget.
    pub left_out: usize,
}

/// The rules in force in a project, or the global ones: project rules first, then by category,
/// then the most trusted.
pub(crate) fn served(db: &Connection, user: UserId, project: Option<&str>) -> Result<Vec<Rule>> {
    let rules = list(db, user)?;
    let aliases = match project {
        Some(project) => {
            project_id("project_context", project)?;
            let stored = rules.iter().filter_map(|rule| rule.project_id.as_deref());
            Aliases::read(db, user)?.matching(project, stored)
        }
        None => HashSet::new(),
    };
    let (mut served, mut global): (Vec<Rule>, Vec<Rule>) = rules
        .into_iter()
        .filter(|rule| rule.enabled)
        .filter(|rule| rule.project_id.as_ref().is_none_or(|id| aliases.contains(id)))
        .partition(|rule| rule.scope == RuleScope::Project);
    global.retain(|rule| !served.iter().any(|specific| specific.displaces(rule)));
    for rules in [&mut served, &mut global] {
        rules.sort_by(|a, b| {
            a.category.cmp(&b.category).then(b.confidence.total_cmp(&a.confidence))
        });
    }
    served.append(&mut global);
    Ok(served)
}

/// Keeps the rules of one category, or all of them.
pub(crate) fn in_category(mut rules: Vec<Rule>, name: Option<&str>) -> Result<Vec<Rule>> {
    if let Some(wanted) = name.map(category).transpose()? {
        rules.retain(|rule| rule.category == wanted);
    }
    Ok(rules)
}

impl Profile {
    pub(crate) fn within_budget(served: Vec<Rule>, is_known: impl Fn(&str) -> bool) -> Self {
        let (known, new): (Vec<_>, _) = served.into_iter().partition(|rule| is_known(&rule.text));
        let (sent, left_out) = budget::split(new);
        let mut rule_ids: Vec<i64> = sent.iter().chain(&known).map(|rule| rule.id).collect();
        rule_ids.sort_unstable();
        Self { block: render(&sent), rule_count: sent.len(), rule_ids, left_out: left_out.len() }
    }
}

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
    let reach = if rule.scope == RuleScope::Project { " (this project)" } else { "" };
    format!("[{}]{reach}\n", escape(&rule.category))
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
