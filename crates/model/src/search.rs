use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{ItemId, SessionId};

/// A message that holds what was searched for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Hit {
    pub session: SessionId,
    pub item: ItemId,
    pub position: u32,
    pub by_user: bool,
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
