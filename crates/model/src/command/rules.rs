use guards::Guard;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::RuleSource;

/// What guards did or would have done, and suggested rules. Rules are edited and tried through
/// JFYI's routes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS, strum::VariantNames)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
#[strum(serialize_all = "camelCase")]
pub enum RuleCommand {
    /// One for each rule whose guards have done anything.
    RuleRecords,
    /// `project` is a project's key. Without it, all projects count. Fails with the cause if a
    /// pattern is bad.
    PastMatches {
        guards: Vec<Guard>,
        project: Option<String>,
    },
    /// Best first.
    SuggestRules,
    /// `source` is that of one of its quotes. Unless the rule holds `everywhere`, it is for that project.
    AcceptSuggestion {
        keys: Vec<String>,
        source: RuleSource,
        text: String,
        everywhere: bool,
        guards: Vec<Guard>,
    },
    DismissSuggestion {
        keys: Vec<String>,
    },
}
