use super::{block::render, budget, rule::Rule};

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
        let (sent, left_out) = budget::split(new);
        let mut rule_ids: Vec<i64> = sent.iter().chain(&known).map(|rule| rule.id).collect();
        rule_ids.sort_unstable();
        Self { block: render(&sent), rule_count: sent.len(), rule_ids, left_out: left_out.len() }
    }
}
