//! Rules that Frond finds in what the user keeps saying. `frond rules suggest --json` prints them, so
//! their fields may be added to, but never changed.

use guards::Guard;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{ItemId, RuleSource, SessionId};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Suggestion {
    pub text: String,
    pub guards: Vec<Guard>,
    /// The project's key, or none if it was said in several projects.
    pub project: Option<String>,
    /// In how many sessions it was said.
    pub sessions: u32,
    /// The first few. The one that `text` comes from leads, and the others follow newest first.
    pub quotes: Vec<Quote>,
    /// One for each of its wordings. Once settled, no suggestion with any of them is made again.
    pub keys: Vec<String>,
}

/// What the user said or denied, and where.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Quote {
    pub text: String,
    /// The text is a command that the user denied, and not their words.
    pub denied: bool,
    pub session: SessionId,
    pub item: ItemId,
    pub position: u32,
    #[ts(type = "string")]
    pub at: Timestamp,
    pub source: RuleSource,
}
