//! What guards did in a session: before a call, and after a turn.

use guards::Guard;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// A guard and its rule, as they were when the guard applied. The rule may have changed since.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct RuleGuard {
    #[ts(type = "number")]
    pub rule: i64,
    pub text: String,
    pub guard: Guard,
}

/// What a guard did about a tool call.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct GuardNote {
    #[serde(flatten)]
    pub by: RuleGuard,
    /// The command or path that matched.
    pub subject: String,
    pub state: GuardState,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum GuardState {
    Stopped,
    /// It was stopped, and the user then let the agent try it once more.
    AllowedOnce,
    /// The guard had the user asked. The call's `permission` holds the answer.
    Asked,
    Allowed,
    /// The call is Frond's own: the command of a `run` guard.
    Check,
}

/// A broken rule that was found after its turn.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Breach {
    /// Unique within the turn.
    pub id: u32,
    #[serde(flatten)]
    pub by: RuleGuard,
    /// The command, the path or the added line.
    pub subject: String,
    /// From the top of the working tree, as in the review.
    pub path: Option<String>,
    /// In the file as the agent left it, from 1.
    pub line: Option<u32>,
    pub state: BreachState,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum BreachState {
    Open,
    SentBack,
    Undone,
    /// The user let it stand, which counts as an override.
    Kept,
}
