//! Which rules fit into a prompt.

use std::collections::HashSet;

use schemars::JsonSchema;
use serde::Serialize;

use super::block::{CLOSING, OPENING, heading, item, render};
use super::rule::{Rule, RuleScope};

const LIMIT_BYTES: usize = 8000;

#[derive(Serialize, JsonSchema)]
pub(crate) struct Budget {
    limit_bytes: usize,
    used_bytes: usize,
    left_out_rule_ids: Vec<i64>,
}

impl Budget {
    pub(crate) fn of(in_force: Vec<Rule>) -> Self {
        let (fitting, left_out) = split(in_force);
        Self {
            limit_bytes: LIMIT_BYTES,
            used_bytes: render(&fitting).map_or(0, |block| block.len()),
            left_out_rule_ids: left_out.iter().map(|rule| rule.id).collect(),
        }
    }
}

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

impl Profile {
    pub(crate) fn within_budget(in_force: Vec<Rule>, is_known: impl Fn(&str) -> bool) -> Self {
        let (known, new): (Vec<_>, _) = in_force.into_iter().partition(|rule| is_known(&rule.text));
        let (sent, left_out) = split(new);
        let mut rule_ids: Vec<i64> = sent.iter().chain(&known).map(|rule| rule.id).collect();
        rule_ids.sort_unstable();
        Self { block: render(&sent), rule_count: sent.len(), rule_ids, left_out: left_out.len() }
    }
}

/// The rules that fit and those that do not, both in their order. Project rules are chosen first,
/// then the most trusted, then the oldest. One that is too long does not keep out shorter ones.
pub(super) fn split(in_force: Vec<Rule>) -> (Vec<Rule>, Vec<Rule>) {
    let mut ranked: Vec<&Rule> = in_force.iter().collect();
    ranked.sort_by(|a, b| {
        let is_global = |rule: &Rule| rule.scope == RuleScope::Global;
        let by_scope = is_global(a).cmp(&is_global(b));
        by_scope.then(b.confidence.total_cmp(&a.confidence)).then(a.id.cmp(&b.id))
    });
    let mut used = OPENING.len() + CLOSING.len();
    let (mut headings, mut chosen) = (HashSet::new(), HashSet::new());
    for rule in ranked {
        let heading = heading(rule);
        let size = item(rule).len() + if headings.contains(&heading) { 0 } else { heading.len() };
        if used + size <= LIMIT_BYTES {
            used += size;
            headings.insert(heading);
            chosen.insert(rule.id);
        }
    }
    in_force.into_iter().partition(|rule| chosen.contains(&rule.id))
}
