//! How guards reach each agent, inside Frond and in a terminal.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::Diff;

/// How guards hold for one agent's sessions in Frond.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct AgentEnforcement {
    pub agent: String,
    /// Whether calls are stopped before they run, in every mode. Otherwise only those that the agent
    /// asks about are, and the rest is caught after the turn.
    pub stops_before: bool,
    /// Why not, or what the user can do about it.
    pub remark: Option<String>,
}

/// Frond's hook in one agent's own settings.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct TerminalHook {
    pub agent: String,
    /// The settings file.
    pub path: String,
    pub installed: bool,
    /// What installing would change in the file. Beside `installed`, it means that the hook is
    /// that of another Frond or data folder.
    pub preview: Option<Diff>,
    /// Why the file cannot be changed.
    pub problem: Option<String>,
    /// What else the agent needs before it runs the hook.
    pub remark: Option<String>,
}
