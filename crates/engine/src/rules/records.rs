//! Stops, breaches and overrides, summed for each rule and agent.

use model::{AgentCounts, Guard, GuardCounts, Result, RuleRecord};
use store::{GuardOutcome, GuardTally};

use crate::{context::AppContext, profile::Rule};

/// One or two exceptions say little about a guard.
const MIN_OVERRIDES: u32 = 3;

/// One for each of these rules whose guards have done anything.
pub(crate) fn records(cx: &AppContext, rules: &[Rule]) -> Result<Vec<RuleRecord>> {
    let tallies = cx.store.read(|db| db.guard_tallies())?;
    let record = |tallies: &[GuardTally]| {
        let rule = rules.iter().find(|rule| rule.id == tallies[0].rule)?;
        let agents = tallies.chunk_by(|a, b| a.agent == b.agent);
        let is_often_overridden = |guard: &&Guard| {
            let GuardCounts { stops, breaches, overrides } =
                sum(tallies.iter().filter(|it| it.guard == **guard));
            overrides >= MIN_OVERRIDES && 3 * overrides >= stops + breaches
        };
        Some(RuleRecord {
            rule: rule.id,
            total: sum(tallies),
            agents: agents
                .map(|it| AgentCounts { agent: it[0].agent.clone(), counts: sum(it) })
                .collect(),
            often_overridden: rule.guards.iter().filter(is_often_overridden).cloned().collect(),
        })
    };
    Ok(tallies.chunk_by(|a, b| a.rule == b.rule).filter_map(record).collect())
}

fn sum<'a>(tallies: impl IntoIterator<Item = &'a GuardTally>) -> GuardCounts {
    let mut counts = GuardCounts::default();
    for tally in tallies {
        match tally.outcome {
            GuardOutcome::Stop => counts.stops += tally.count,
            GuardOutcome::Breach => counts.breaches += tally.count,
            GuardOutcome::Override => counts.overrides += tally.count,
        }
    }
    counts
}
