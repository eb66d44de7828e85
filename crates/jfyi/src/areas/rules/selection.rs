//! Which rules apply in a project.

use std::collections::HashSet;

use rusqlite::Connection;

use super::rule::{Rule, RuleScope};
use super::store::list;
use crate::areas::category::category;
use crate::areas::project::{Aliases, project_id};
use crate::base::{Result, UserId};

/// The rules that agents are told in a project: those that [apply](applying), without allowances.
pub(crate) fn in_force(db: &Connection, user: UserId, project: Option<&str>) -> Result<Vec<Rule>> {
    let mut rules = applying(db, user, project)?;
    rules.retain(|rule| !rule.is_allowance());
    Ok(rules)
}

/// The rules that apply in a project, or the global ones: project rules first, then by category,
/// then the most trusted.
pub(crate) fn applying(db: &Connection, user: UserId, project: Option<&str>) -> Result<Vec<Rule>> {
    let rules = list(db, user)?;
    let aliases = match project {
        Some(project) => {
            project_id("project_context", project)?;
            let stored = rules.iter().filter_map(|rule| rule.project_id.as_deref());
            Aliases::read(db, user)?.matching(project, stored)
        }
        None => HashSet::new(),
    };
    let (mut applicable, mut global): (Vec<Rule>, Vec<Rule>) = rules
        .into_iter()
        .filter(|rule| rule.enabled)
        .filter(|rule| rule.project_id.as_ref().is_none_or(|id| aliases.contains(id)))
        .partition(|rule| rule.scope == RuleScope::Project);
    global.retain(|rule| !applicable.iter().any(|specific| specific.displaces(rule)));
    for rules in [&mut applicable, &mut global] {
        rules.sort_by(|a, b| {
            a.category.cmp(&b.category).then(b.confidence.total_cmp(&a.confidence))
        });
    }
    applicable.append(&mut global);
    Ok(applicable)
}

/// Keeps the rules of one category, or all of them.
pub(crate) fn in_category(mut rules: Vec<Rule>, name: Option<&str>) -> Result<Vec<Rule>> {
    if let Some(wanted) = name.map(category).transpose()? {
        rules.retain(|rule| rule.category == wanted);
    }
    Ok(rules)
}
