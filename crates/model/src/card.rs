use guards::Guard;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{DocumentKey, Removal, TaskId};

/// What a valid `fyllo-action` tag proposes, or the `propose-rule` tool.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "type", content = "payload", rename_all_fields = "camelCase")]
pub enum Action {
    #[serde(rename = "task.create")]
    CreateTask {
        title: String,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        description: Option<String>,
    },
    #[serde(rename = "plan.create")]
    ReviewPlan { slug: String, goal: String },
    #[serde(rename = "knowledge.flag")]
    FlagKnowledge {
        summary: String,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        context_paths: Option<Vec<String>>,
    },
    #[serde(rename = "knowledge.review")]
    ReviewKnowledge {
        name: String,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        summary: Option<String>,
    },
    /// No tag can make this, because the agent must hear at once what is wrong with a pattern.
    #[serde(rename = "rule.propose")]
    ProposeRule {
        text: String,
        guards: Vec<Guard>,
        /// Set if `text` is a rule already, which is to gain the guards.
        #[ts(type = "number | null")]
        rule: Option<i64>,
        everywhere: bool,
    },
}

impl Action {
    /// The tag's `type` attribute.
    pub fn type_name(&self) -> &'static str {
        match self {
            Self::CreateTask { .. } => "task.create",
            Self::ReviewPlan { .. } => "plan.create",
            Self::FlagKnowledge { .. } => "knowledge.flag",
            Self::ReviewKnowledge { .. } => "knowledge.review",
            Self::ProposeRule { .. } => "rule.propose",
        }
    }

    /// The field that tells it from other actions of its type.
    pub fn subject(&self) -> &str {
        match self {
            Self::CreateTask { title: subject, .. }
            | Self::ReviewPlan { slug: subject, .. }
            | Self::FlagKnowledge { summary: subject, .. }
            | Self::ReviewKnowledge { name: subject, .. }
            | Self::ProposeRule { text: subject, .. } => subject,
        }
    }

    pub fn is_knowledge(&self) -> bool {
        matches!(self, Self::FlagKnowledge { .. } | Self::ReviewKnowledge { .. })
    }

    /// Whether the rail lists its card while that is open.
    pub fn is_in_rail(&self) -> bool {
        self.is_knowledge() || matches!(self, Self::ProposeRule { .. })
    }

    /// The file that its card opens.
    pub fn document(&self) -> Option<DocumentKey> {
        match self {
            Self::ReviewPlan { slug, .. } => Some(DocumentKey::plan(slug)),
            Self::ReviewKnowledge { name, .. } => Some(DocumentKey::entry(name)),
            Self::CreateTask { .. } | Self::FlagKnowledge { .. } | Self::ProposeRule { .. } => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Card {
    pub action: Action,
    pub state: CardState,
    /// Why the card failed, was refused, or was cancelled by something other than its Cancel button.
    pub reason: Option<String>,
    /// The task that confirming the card created.
    pub task: Option<TaskId>,
    /// What discarding the card's entry removed.
    pub removal: Option<Removal>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum CardState {
    Pending,
    Confirmed,
    Cancelled,
    /// Confirming went wrong. The card can be retried or cancelled.
    Failed,
    /// The card broke a limit and can never be confirmed.
    Refused,
}

impl CardState {
    /// Whether the card still waits for the user.
    pub fn is_open(self) -> bool {
        matches!(self, Self::Pending | Self::Failed)
    }
}

/// A complete tag that proposes nothing valid.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct InvalidTag {
    /// The `type` attribute as written, if there was one.
    pub type_name: Option<String>,
    pub error: TagError,
    /// What is wrong, in words for both the user and the agent.
    pub reason: String,
    /// The whole tag as the agent wrote it.
    pub source: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum TagError {
    UnexpectedAttribute,
    MissingType,
    InvalidTypeName,
    UnknownType,
    InvalidJson,
    InvalidPayload,
}
