use std::fmt;

use schemars::JsonSchema;
use serde::Serialize;

/// What an import did with each kind of row
#[derive(Serialize, JsonSchema)]
pub(crate) struct Tally {
    pub(super) rules: Count,
    pub(super) notes: Count,
    pub(super) interactions: Count,
    pub(super) friction_events: Count,
    pub(super) summaries: Count,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Count {
    pub added: usize,
    /// Those that were already there
    pub known: usize,
}

impl fmt::Display for Tally {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let kinds = [
            ("rules", &self.rules),
            ("notes", &self.notes),
            ("interactions", &self.interactions),
            ("friction events", &self.friction_events),
            ("summaries", &self.summaries),
        ];
        let added = kinds.map(|(kind, count)| format!("{kind} {}", count.added));
        let known: usize = kinds.iter().map(|(_, count)| count.known).sum();
        write!(formatter, "added {}; {known} already there", added.join(", "))
    }
}
