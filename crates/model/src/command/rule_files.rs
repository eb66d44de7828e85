use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Diff, ProjectId};

/// Moves rules between the profile and an instruction file at the root of a project's main checkout.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS, strum::VariantNames)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
#[strum(serialize_all = "camelCase")]
pub enum RuleFileCommand {
    PreviewImport {
        project: ProjectId,
        file: RuleFile,
    },
    /// Makes rules for the project, or with `everywhere` for all projects. A text that is a rule already is skipped.
    ImportRules {
        project: ProjectId,
        texts: Vec<String>,
        everywhere: bool,
    },
    /// The project's own rules, and with `global` also those for every project.
    PreviewExport {
        project: ProjectId,
        file: RuleFile,
        global: bool,
    },
    /// Fails with `Conflict` unless it would make just the change that the preview `version` showed.
    ExportRules {
        project: ProjectId,
        file: RuleFile,
        global: bool,
        version: String,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, TS)]
pub enum RuleFile {
    #[serde(rename = "AGENTS.md")]
    Agents,
    #[serde(rename = "CLAUDE.md")]
    Claude,
}

impl RuleFile {
    pub fn name(self) -> &'static str {
        match self {
            Self::Agents => "AGENTS.md",
            Self::Claude => "CLAUDE.md",
        }
    }
}

/// A list item of an instruction file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct RuleCandidate {
    pub text: String,
    /// The heading that it stands under.
    pub heading: Option<String>,
    pub is_rule: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct ExportPreview {
    /// Of the file that would change, which for a link is its target.
    pub diff: Diff,
    /// The preset agents that read that file.
    pub readers: Vec<String>,
    pub version: String,
}
