use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{GuardNote, GuardState};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase", default)]
pub struct ToolCall {
    /// The agent's id for the call.
    pub call_id: String,
    /// The id of the call that started the subagent which made this one.
    pub parent: Option<String>,
    pub title: String,
    pub tool_kind: ToolKind,
    pub status: ToolStatus,
    /// The command line, if the call runs one.
    pub command: Option<String>,
    /// The arguments as indented JSON, if there are any.
    pub input: Option<String>,
    pub content: Vec<ToolContent>,
    /// What the command printed, for agents that stream it beside the content.
    pub terminal_output: String,
    pub exit_code: Option<i32>,
    pub locations: Vec<Location>,
    /// Set only from structured fields, never from the title.
    pub mcp: Option<McpCall>,
    pub permission: Option<Permission>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub guard: Option<GuardNote>,
    /// The user has denied the same call before, in this project.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[ts(as = "Option<bool>", optional)]
    pub denied_before: bool,
}

impl ToolCall {
    /// Whether a guard stopped it, or it asked for permission and did not get it.
    pub fn was_refused(&self) -> bool {
        self.was_stopped()
            || self.permission.as_ref().is_some_and(|permission| match &permission.answer {
                PermissionAnswer::Chosen { option } => permission.rejects(option),
                PermissionAnswer::Waiting | PermissionAnswer::Cancelled => true,
            })
    }

    /// Whether a guard stopped it. What the user then allows once is the agent's next try.
    pub fn was_stopped(&self) -> bool {
        let state = self.guard.as_ref().map(|note| note.state);
        matches!(state, Some(GuardState::Stopped | GuardState::AllowedOnce))
    }

    /// The text that grows when the call prints more.
    pub fn growing_output(&mut self) -> &mut String {
        let last_text = self.content.iter_mut().rev().find_map(|content| match content {
            ToolContent::Text { text } => Some(text),
            ToolContent::Image(_) | ToolContent::Diff { .. } => None,
        });
        match last_text {
            Some(text) if self.terminal_output.is_empty() => text,
            _ => &mut self.terminal_output,
        }
    }

    /// All the text that it printed or returned.
    pub fn output(&self) -> String {
        let texts = self.content.iter().filter_map(|content| match content {
            ToolContent::Text { text } => Some(text.as_str()),
            ToolContent::Image(_) | ToolContent::Diff { .. } => None,
        });
        let parts = texts.chain([self.terminal_output.as_str()]).filter(|text| !text.is_empty());
        parts.collect::<Vec<_>>().join("\n")
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ToolKind {
    Read,
    Edit,
    Delete,
    Move,
    Search,
    Execute,
    Think,
    Fetch,
    SwitchMode,
    #[default]
    Other,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ToolStatus {
    #[default]
    Running,
    Completed,
    Failed,
    /// The turn ended before the agent reported an outcome.
    Cancelled,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum ToolContent {
    Image(Image),
    Text {
        text: String,
    },
    /// `old` and `new` may be the whole file or only the replaced part.
    Diff {
        path: String,
        old: Option<String>,
        new: String,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Location {
    pub path: String,
    pub line: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct McpCall {
    pub server: String,
    pub tool: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Permission {
    pub options: Vec<PermissionOption>,
    pub answer: PermissionAnswer,
}

impl Permission {
    pub fn rejects(&self, option: &str) -> bool {
        use PermissionKind::{RejectAlways, RejectOnce};
        self.options
            .iter()
            .any(|it| it.id == option && matches!(it.kind, RejectOnce | RejectAlways))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct PermissionOption {
    pub id: String,
    pub name: String,
    pub kind: PermissionKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum PermissionKind {
    AllowOnce,
    AllowAlways,
    RejectOnce,
    RejectAlways,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "state", rename_all = "snake_case")]
pub enum PermissionAnswer {
    Waiting,
    Chosen { option: String },
    Cancelled,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Image {
    pub media_type: String,
    /// Base64.
    pub data: String,
}
