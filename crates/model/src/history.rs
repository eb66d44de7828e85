//! Importing the sessions that agents keep on disk. `frond import --json` prints the summary, so its
//! fields may be added to, but never changed.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// How many sessions each agent has, by its name.
pub type SessionCounts = BTreeMap<String, u32>;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct ImportState {
    /// Set while an import that the user asked for runs.
    pub progress: Option<ImportProgress>,
    /// That of the latest such import.
    pub summary: Option<ImportSummary>,
    /// New and growing sessions are imported as they are written.
    pub following: bool,
}

/// Counts the files that have changed since they were last read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct ImportProgress {
    pub done: u32,
    pub total: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ImportSummary {
    /// New sessions.
    pub imported: u32,
    /// The same, by agent.
    pub agents: SessionCounts,
    /// Sessions that were there, and have grown.
    pub updated: u32,
    pub prompts: u32,
    pub tool_calls: u32,
    /// Denials and interruptions.
    pub corrections: u32,
    /// The files of subagents, and of sessions that began in Frond or were deleted there.
    pub left_out: u32,
    /// How many records of each unknown type were passed over.
    pub unknown_records: BTreeMap<String, u32>,
    /// The folders of new sessions that are not there any more.
    pub missing_folders: Vec<String>,
    /// The first hundred.
    pub problems: Vec<ImportProblem>,
    pub more_problems: u32,
    pub cancelled: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct ImportProblem {
    pub path: String,
    pub message: String,
}

/// A session as the agent's own program knows it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct TerminalSession {
    /// The shell command that continues it in a terminal.
    pub command: String,
    pub seems_running: bool,
}
