//! Which rules an agent is given, and in what form.

use rusqlite::Connection;

use super::{Rule, RuleScope, category, list, project_id};
use crate::{caller::UserId, error::Result, project};

/// A user's rules as agents get them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Profile {
    /// The `<jfyi:developer-profile>` block, or `None` when no rule applies.
    pub block: Option<String>,
    pub rule_count: usize,
}

/// The rules in force in a project, or the global ones: project rules first, then by category,
/// then the most trusted.
pub(crate) fn served(db: &Connection, user: UserId, project: Option<&str>) -> Result<Vec<Rule>> {
    let rules = list(db, user)?;
    let aliases: Vec<String> = match project {
        Some(project) => {
            let known = rules.iter().filter_map(|rule| rule.project_id.as_deref());
            let key = project_id("project_context", project)?;
            project::aliases(&key, known).into_iter().map(str::to_owned).collect()
        }
        None => Vec::new(),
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
    pub(crate) fn of(rules: &[Rule]) -> Self {
        Self { block: (!rules.is_empty()).then(|| render(rules)), rule_count: rules.len() }
    }
}

fn render(rules: &[Rule]) -> String {
    let mut block = String::from("<jfyi:developer-profile readonly=\"true\">\n");
    for group in rules.chunk_by(|a, b| (a.scope, &a.category) == (b.scope, &b.category)) {
        let reach = if group[0].scope == RuleScope::Project { " (this project)" } else { "" };
        block += &format!("[{}]{reach}\n", escape(&group[0].category));
        for rule in group {
            block += &format!("- {}\n", escape(&rule.text));
        }
    }
    block + "</jfyi:developer-profile>"
}

/// No text can close the block, or start a line of its own and pose as a heading.
fn escape(text: &str) -> String {
    let text = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    text.replace("\r\n", "\n").replace(['\n', '\r', '\u{2028}', '\u{2029}'], "\n  ")
}
