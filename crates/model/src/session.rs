use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{
    AgentReport, Card, Choice, ItemId, ProjectId, Prompt, RuleOffer, SessionId, SnapshotProgress,
    Task,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Project {
    pub id: ProjectId,
    /// The normalised git remote, else the canonical path. JFYI knows the project by it.
    pub key: String,
    pub name: String,
    /// The main checkout, which holds `.frond`.
    pub root: String,
}

/// A folder to work in.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Workspace {
    pub dir: String,
    pub project: Project,
    pub branch: Option<String>,
}

/// An agent that a session can be started with.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct AgentChoice {
    pub name: String,
    /// False for a preset that has to be installed before it can start.
    pub installed: bool,
    /// What to know before picking it, such as a download on first use.
    pub note: Option<String>,
}

/// A row of the session list.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Session {
    pub id: SessionId,
    pub title: String,
    pub agent: String,
    pub project: Project,
    pub dir: String,
    /// The git worktree that Frond made for it, until that is removed.
    pub worktree: Option<String>,
    pub activity: Activity,
    /// Set once a busy agent has sent nothing for a while: when it was last heard.
    #[ts(type = "string | null")]
    pub silent_since: Option<Timestamp>,
    /// Messages wait for the user to resume the queue.
    pub queue_paused: bool,
    pub pinned: bool,
    pub archived: bool,
    /// A turn has ended since the user last looked.
    pub unseen: bool,
    /// When a turn last began or ended.
    #[ts(type = "string")]
    pub updated_at: Timestamp,
    /// All cards that wait for the user.
    pub pending_cards: u32,
    /// The pending cards that ask for a plan's approval.
    pub pending_plans: u32,
    /// It began outside Frond.
    #[serde(default)]
    pub imported: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Activity {
    Idle,
    /// The agent's process is starting.
    Starting,
    Working,
    /// The agent waits for the answer to a permission request or a question.
    Asking,
    /// The user pressed Stop and the agent has not ended its turn yet.
    Stopping,
}

/// What surrounds the transcript of the open session.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct SessionDetails {
    pub task: Option<Task>,
    /// The pending knowledge and rule cards, oldest first.
    pub rail: Vec<RailCard>,
    pub agenda: Vec<AgendaEntry>,
    pub queue: Vec<Queued>,
    /// After a Stop or a failure the queue waits for the user.
    pub queue_paused: bool,
    /// Set while the agent is in a read-only mode: the modes that it can implement a plan in.
    pub read_only: Option<Vec<Choice>>,
    pub told: Option<BriefingCounts>,
    pub report: AgentReport,
    pub offer: Option<RuleOffer>,
    /// Set while the folder's first snapshot is taken, which the first message waits for.
    pub snapshot: Option<SnapshotProgress>,
    /// The session whose changes this one reviews.
    #[serde(default)]
    pub reviews: Option<SessionId>,
    /// It is one of several tries, none of which has been kept yet.
    #[serde(default)]
    pub is_try: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase", default)]
pub struct BriefingCounts {
    pub rules: u32,
    /// The rules that did not fit the budget.
    pub rules_left_out: u32,
    pub entries: u32,
}

/// Text that Frond sent the agent besides the user's words, exactly as it was sent.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct SentBriefing {
    #[ts(type = "string")]
    pub at: Timestamp,
    /// False if it was put in front of one of the user's messages.
    pub as_system_prompt: bool,
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct RailCard {
    pub id: ItemId,
    pub position: u32,
    pub card: Card,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct AgendaEntry {
    pub text: String,
    pub status: AgendaStatus,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum AgendaStatus {
    Pending,
    InProgress,
    Completed,
}

/// A message that waits for its turn. It keeps its id when it enters the transcript.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Queued {
    pub id: ItemId,
    pub prompt: Prompt,
}
