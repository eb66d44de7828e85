use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Comment, ItemId, TaskText};

/// Deciding on cards.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS, strum::VariantNames)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
#[strum(serialize_all = "camelCase")]
pub enum CardCommand {
    /// Confirms a task card, with the text as the user left it.
    ConfirmTask {
        card: ItemId,
        task: TaskText,
    },
    /// Confirms a rule card, which saves the rule or adds its guards.
    ConfirmRule {
        card: ItemId,
    },
    /// Confirms a flag card, and with it all pending flags of its session.
    CaptureFlags {
        card: ItemId,
    },
    /// Reads the file behind a plan or review card. If it is missing, an open card fails.
    OpenCard {
        card: ItemId,
    },
    /// `mode` is one to switch the agent to before it implements the plan.
    ApprovePlan {
        card: ItemId,
        hash: String,
        #[ts(optional)]
        mode: Option<String>,
    },
    RequestChanges {
        card: ItemId,
        hash: String,
        comments: Vec<Comment>,
    },
    AcceptEntry {
        card: ItemId,
        hash: String,
    },
    /// Cancels a review card and puts the file back as it was before the agent wrote it.
    DiscardCard {
        card: ItemId,
        hash: String,
    },
    CancelCard {
        card: ItemId,
    },
}
