//! Rules that Frond drafts for the user to confirm.

use guards::Guard;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::CorrectionId;

/// A rule that the user may make of what they last said or did in a session.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct RuleOffer {
    /// The source to give `makeRule` and `dismissOffer`. For a plain message it is the message's id.
    pub correction: CorrectionId,
    pub text: String,
    #[serde(default)]
    pub guards: Vec<Guard>,
    /// Set if `text` is a rule already, which lacks the guards.
    #[ts(type = "number | null")]
    pub rule: Option<i64>,
    /// It is offered because the user has made the same correction before.
    #[serde(default)]
    pub repeated: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct RuleDraft {
    pub text: String,
    pub guards: Vec<Guard>,
}
