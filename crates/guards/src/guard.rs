use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// The seconds that a `run` guard may take if it names no limit.
pub const DEFAULT_TIMEOUT: u32 = 300;

/// The part of a rule that can be checked.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema, TS)]
pub struct Guard {
    #[serde(flatten)]
    pub check: Check,
    #[serde(default)]
    pub effect: Effect,
    /// It came by import and would allow or run something, so it is off until the user accepts it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    #[ts(as = "Option<bool>", optional)]
    pub pending: bool,
}

impl Guard {
    pub fn new(check: Check, effect: Effect) -> Self {
        Self { check, effect, pending: false }
    }

    /// Whether it lets something run, which an imported guard may do only once the user accepts it.
    pub fn needs_acceptance(&self) -> bool {
        self.effect == Effect::Allow || matches!(self.check, Check::Run { .. })
    }

    /// What it is about, in short: `npm install` for `npm install|i|ci`.
    pub fn name(&self) -> String {
        match &self.check {
            Check::Command { pattern } => {
                let words = pattern.split_whitespace().filter_map(|word| word.split('|').next());
                words.collect::<Vec<_>>().join(" ")
            }
            Check::Path { pattern } => pattern.split_whitespace().collect::<Vec<_>>().join(" "),
            Check::Code { pattern: text, .. } | Check::Run { command: text, .. } => text.clone(),
        }
    }
}

/// Why a guard cannot be used, in a sentence for the user.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Invalid(pub(crate) String);

/// Refuses a guard for `cause` if it is `faulty`.
pub(crate) fn refuse_if(faulty: bool, cause: &str) -> Result<(), Invalid> {
    if faulty { Err(Invalid(cause.to_owned())) } else { Ok(()) }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema, TS)]
#[serde(tag = "kind", rename_all = "lowercase", deny_unknown_fields)]
pub enum Check {
    /// Shell commands that match a program and its words, such as `npm install|i|ci`.
    Command { pattern: String },
    /// Writing, moving or deleting these paths, in gitignore syntax from the working tree's root.
    Path { pattern: String },
    /// A regular expression that no added line may match.
    Code {
        pattern: String,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[ts(optional)]
        files: Option<String>,
    },
    /// A command that must pass after a turn that changed such files.
    Run {
        command: String,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[ts(optional)]
        files: Option<String>,
        /// The time limit in seconds.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[ts(optional)]
        timeout: Option<u32>,
    },
}

/// From the mildest to the strictest. The strictest match wins.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    JsonSchema,
    TS,
)]
#[serde(rename_all = "lowercase")]
#[schemars(inline)]
pub enum Effect {
    Allow,
    Ask,
    #[default]
    Deny,
}
