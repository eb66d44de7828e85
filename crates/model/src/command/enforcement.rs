use guards::Guard;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{ItemId, TurnId};

/// The user's answers to what guards did in a session.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS, strum::VariantNames)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
#[strum(serialize_all = "camelCase")]
pub enum EnforcementCommand {
    /// Lets the stopped call through once, and tells the agent that it may try again.
    AllowOnce { item: ItemId },
    /// The guards that `alwaysAllow` would need to allow this request. None if no guard can.
    DraftAllowance { item: ItemId },
    /// Makes a rule of these guards, and allows every waiting request that they cover.
    AlwaysAllow { item: ItemId, guards: Vec<Guard> },
    /// Asks the agent to mend a breach, or without `breach` all that are open in the turn.
    SendBack { turn: TurnId, breach: Option<u32> },
    /// Lets a breach stand.
    KeepBreach { turn: TurnId, breach: u32 },
}
