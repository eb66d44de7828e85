use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{ProjectId, TaskId};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Task {
    pub id: TaskId,
    pub project: ProjectId,
    pub title: String,
    /// Markdown.
    pub description: String,
    pub closed: bool,
    #[ts(type = "string")]
    pub created_at: Timestamp,
}

/// The part of a task that the user writes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct TaskText {
    pub title: String,
    pub description: String,
}
