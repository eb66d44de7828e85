use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{ItemId, SessionId};

/// Narrows a search down. What is left out does not.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
#[ts(optional_fields)]
pub struct SearchFilter {
    /// A project's key.
    pub project: Option<String>,
    pub agent: Option<String>,
    /// Only calls, or only messages.
    pub calls: Option<bool>,
    #[ts(as = "Option<String>", optional)]
    pub since: Option<Timestamp>,
    #[ts(as = "Option<String>", optional)]
    pub before: Option<Timestamp>,
}

/// A message, or a call's command and paths, that holds what was searched for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Hit {
    pub session: SessionId,
    pub item: ItemId,
    pub position: u32,
    pub by_user: bool,
    pub is_call: bool,
    #[ts(type = "string")]
    pub at: Timestamp,
    /// The first match with the text around it, on one line.
    pub before: String,
    pub matched: String,
    pub after: String,
}

/// A message that the user wrote.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct OwnPrompt {
    pub session: SessionId,
    pub item: ItemId,
    pub position: u32,
    pub text: String,
}
