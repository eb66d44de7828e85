use guards::Guard;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// Trying guards, and reading what they did. Rules are edited through JFYI's routes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS, strum::VariantNames)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
#[strum(serialize_all = "camelCase")]
pub enum RuleCommand {
    /// One for each rule whose guards have done anything.
    RuleRecords,
    /// Fails with the cause if a pattern is bad.
    TryGuards { guards: Vec<Guard>, command: String },
    /// `project` is a project's key. Without it, all projects count.
    PastMatches { guards: Vec<Guard>, project: Option<String> },
}
