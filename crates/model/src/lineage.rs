use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{CommitLink, Session, SubjectId, Task};

/// A page of a project's tasks.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Tasks {
    /// The subjects of the tasks on this page.
    pub subjects: Vec<Subject>,
    /// How many open and closed tasks match the search.
    pub open: u32,
    pub closed: u32,
}

/// A task, or a chat that made a plan, with the sessions that worked on it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Subject {
    pub id: SubjectId,
    pub origin: SubjectOrigin,
    pub task: Option<Task>,
    /// Oldest first.
    pub sessions: Vec<SubjectSession>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum SubjectOrigin {
    Task,
    Chat,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct SubjectSession {
    pub session: Session,
    pub plans: Vec<PlanLink>,
    /// The first few of the `changed_count` files that its turns changed, less what was undone.
    pub changed_files: Vec<String>,
    pub changed_count: u32,
    #[serde(default)]
    pub commits: Vec<CommitLink>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct PlanLink {
    pub slug: String,
    pub goal: String,
    /// Nothing if its file is missing or cannot be read.
    pub approved: Option<bool>,
}
