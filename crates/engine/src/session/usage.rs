//! What an agent's reports of its usage mean for the session.

use model::{AgentReport, Cost, Usage};

/// Notices when an agent shortens its history without saying so, as Gemini does.
#[derive(Default)]
pub(super) struct CompactionDetector {
    /// It is on only for an agent without a system prompt, whose briefing a summary can drop.
    is_on: bool,
    used: u64,
}

impl CompactionDetector {
    pub(super) fn new(is_on: bool, before: Option<&Usage>) -> Self {
        Self { is_on, used: before.map_or(0, |usage| usage.used) }
    }

    /// The agent has announced a compaction, so the next drop must not count as another.
    pub(super) fn expect_drop(&mut self) {
        self.used = 0;
    }

    /// Whether the context has shrunk by over a quarter. Zero means that the model gave no count.
    pub(super) fn has_dropped(&mut self, usage: &Usage) -> bool {
        usage.used > 0
            && usage.used < std::mem::replace(&mut self.used, usage.used) / 4 * 3
            && self.is_on
    }
}

/// The agent counts its cost again, beginning at `from`.
pub(super) fn restart_cost(report: &mut AgentReport, from: f64) {
    report.earlier_cost = total(report).map(|total| (total - from).max(0.0));
}

/// Stores the usage, with the cost of the session's earlier agent processes added.
pub(super) fn record(report: &mut AgentReport, usage: Usage) {
    let with_earlier =
        |report: &AgentReport, cost: &Cost| report.earlier_cost.unwrap_or(0.0) + cost.amount;
    // Claude names the quota only when that changes.
    let quota = usage.quota.or_else(|| report.usage.as_ref()?.quota.clone());
    let cost = match usage.cost {
        Some(cost) => {
            if total(report).is_some_and(|total| with_earlier(report, &cost) < total - 1e-9) {
                restart_cost(report, 0.0);
            }
            Some(Cost { amount: with_earlier(report, &cost), ..cost })
        }
        // Claude names the cost only at the end of a turn.
        None => report.usage.take().and_then(|before| before.cost),
    };
    report.usage = Some(Usage { cost, quota, ..usage });
}

fn total(report: &AgentReport) -> Option<f64> {
    Some(report.usage.as_ref()?.cost.as_ref()?.amount)
}
