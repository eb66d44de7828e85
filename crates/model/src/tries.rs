//! One message, given to several agents in worktrees of their own.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Cost, Session, TurnId};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Tries {
    pub message: String,
    pub tries: Vec<Try>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Try {
    pub session: Session,
    /// The turn of the message, once that has begun.
    pub first_turn: Option<TurnId>,
    /// `None` until the user has kept one.
    pub kept: Option<bool>,
    /// How long its turns have taken, with their waits for the user.
    pub seconds: u32,
    pub cost: Option<Cost>,
    /// How many calls guards stopped, and how many breaches they found afterwards.
    pub stops: u32,
    pub breaches: u32,
    /// Its latest turn failed, or was cut short.
    pub unfinished: bool,
    /// The agent's last message, or why there is none.
    pub last_word: String,
}

/// How an agent fared in the comparisons that the user has decided.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct TryRecord {
    pub agent: String,
    pub tries: u32,
    pub kept: u32,
}
