//! How well the user's guards work. JFYI keeps the rules themselves.

use guards::Guard;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{ItemId, SessionId};

/// What the guards of one rule have done, in Frond and in terminals.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct RuleRecord {
    #[ts(type = "number")]
    pub rule: i64,
    #[serde(flatten)]
    pub total: GuardCounts,
    pub agents: Vec<AgentCounts>,
    /// The guards that were overridden at least three times, and in a third of the cases or more.
    pub often_overridden: Vec<Guard>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct AgentCounts {
    pub agent: String,
    #[serde(flatten)]
    pub counts: GuardCounts,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct GuardCounts {
    pub stops: u32,
    pub breaches: u32,
    pub overrides: u32,
}

/// What some guards would have stopped in the user's past sessions.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct PastMatches {
    /// How many of the latest calls were looked at.
    pub searched: u32,
    pub count: u32,
    /// The newest few.
    pub examples: Vec<PastMatch>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct PastMatch {
    pub session: SessionId,
    pub item: ItemId,
    pub position: u32,
    pub agent: String,
    #[ts(type = "string")]
    pub at: Timestamp,
    pub subject: String,
}
