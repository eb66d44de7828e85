use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{CorrectionId, Guard, ItemId, TurnId};

/// Correcting an agent, and making rules of it. The preference `observing`, when false, keeps turns
/// and corrections from being recorded.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS, strum::VariantNames)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
#[strum(serialize_all = "camelCase")]
pub enum CorrectionCommand {
    /// Records what was wrong with a turn, and says it to the agent.
    Correct { turn: TurnId, text: String },
    /// Rejects a permission request, interrupts the turn and sends the reason.
    DenyWithReason { item: ItemId, reason: String },
    /// Deletes a correction and its note. A rule that was made from it stays.
    TakeBackCorrection { correction: CorrectionId },
    /// Hides the offer to make a rule. The correction stays in the notes inbox.
    DismissOffer { correction: CorrectionId },
    /// Makes a rule for the session's project, or with `everywhere` for all projects.
    MakeRule {
        source: RuleSource,
        text: String,
        everywhere: bool,
        #[ts(optional)]
        guards: Option<Vec<Guard>>,
    },
    /// Gives a rule the guards that it lacks, with the source as evidence.
    AddGuards {
        source: RuleSource,
        #[ts(type = "number")]
        rule: i64,
        guards: Vec<Guard>,
    },
    /// The rule that Frond would make of a correction or a message, without a model.
    DraftRule { source: RuleSource },
    /// Starts a session that asks an agent to propose guards for a rule, or for all that have none.
    DraftGuards {
        #[ts(type = "number | null")]
        rule: Option<i64>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum RuleSource {
    Correction(CorrectionId),
    /// A message that the user wrote, which has no label.
    Message(ItemId),
}
