use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use crate::{
    AgentChoice, Block, Comment, Document, DocumentKey, EntryStatus, EntryVersion, ItemId,
    Knowledge, NewEntry, Project, ProjectId, Removal, SessionId, Subject, TaskId, TaskText,
    Telling, Workspace,
};

/// What the window asks of the engine. A command that has an answer gets the [`Reply`] of its own name.
#[derive(Clone, Debug, PartialEq, Deserialize, TS)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Command {
    /// Lists the agents, reading `settings.json` afresh.
    ListAgents,
    /// Checks a folder and finds its project. Without `dir`, the folder of the latest session, if any.
    OpenWorkspace {
        dir: Option<String>,
    },
    /// Starts a session with its first message, in the lineage of `task` if there is one.
    StartSession {
        dir: String,
        agent: String,
        text: String,
        #[ts(optional)]
        task: Option<TaskId>,
    },
    /// Starts the scripted tour in a sample project of its own.
    StartTour,
    /// Sends a message, or queues it while a turn runs. It also resumes a paused queue.
    Send {
        session: SessionId,
        text: String,
    },
    /// Sends an earlier message again.
    Resend {
        item: ItemId,
    },
    /// Asks the agent to end its turn. While it is stopping, a second Stop ends its process.
    Stop {
        session: SessionId,
    },
    ResumeQueue {
        session: SessionId,
    },
    RemoveQueued {
        item: ItemId,
    },
    AnswerPermission {
        item: ItemId,
        option: String,
    },

    /// Shows a session through events: its end, or the items around a position. `None` shows none.
    View {
        session: Option<SessionId>,
        around: Option<u32>,
    },
    /// Moves the viewed range one page towards the start or the end.
    Page {
        direction: Direction,
    },
    /// Asks for a visible block's colours, which arrive as a `blocks` event.
    Highlight {
        item: ItemId,
        block: u32,
    },

    /// Confirms a task card, with the text as the user left it.
    ConfirmTask {
        card: ItemId,
        task: TaskText,
    },
    /// Confirms a flag card, and with it all pending flags of its session.
    CaptureFlags {
        card: ItemId,
    },
    /// Reads the file behind a plan or review card. If it is missing, an open card fails.
    OpenCard {
        card: ItemId,
    },
    /// `mode` is one to switch the agent to before it implements the plan.
    ApprovePlan {
        card: ItemId,
        hash: String,
        #[ts(optional)]
        mode: Option<String>,
    },
    RequestChanges {
        card: ItemId,
        hash: String,
        comments: Vec<Comment>,
    },
    AcceptEntry {
        card: ItemId,
        hash: String,
    },
    /// Cancels a review card and puts the file back as it was before the agent wrote it.
    DiscardCard {
        card: ItemId,
        hash: String,
    },
    CancelCard {
        card: ItemId,
    },

    /// The projects that have been opened, those of the latest sessions first.
    ListProjects,
    /// Every task of the project, and every chat that has a plan, newest first.
    Lineage {
        project: ProjectId,
    },
    CreateTask {
        project: ProjectId,
        text: TaskText,
    },
    EditTask {
        task: TaskId,
        text: TaskText,
    },
    CloseTask {
        task: TaskId,
        closed: bool,
    },
    /// All that the agent was told, oldest first.
    Told {
        session: SessionId,
    },

    /// The first `limit` entries that have the status and hold every word of `search`.
    ListKnowledge {
        project: ProjectId,
        search: String,
        status: Option<EntryStatus>,
        limit: u32,
    },
    /// Writes an entry of the user's own, which counts as accepted.
    CreateEntry {
        project: ProjectId,
        entry: NewEntry,
    },
    /// Accepts all of the versions or none, and confirms their review cards.
    AcceptEntries {
        project: ProjectId,
        versions: Vec<EntryVersion>,
    },
    /// Like `discardCard`. A version from outside is left on disk, unused, and there is no removal.
    DiscardEntry {
        project: ProjectId,
        version: EntryVersion,
    },
    DeleteEntry {
        project: ProjectId,
        version: EntryVersion,
    },
    /// Brings back what a discard or delete removed. A discarded card is pending again.
    UndoRemoval {
        project: ProjectId,
        removal: Removal,
    },
    /// "Still true": brings the anchors of an accepted entry up to date.
    RenewEntry {
        project: ProjectId,
        version: EntryVersion,
    },
    /// Starts a session in which the agent of the latest one checks the entry again.
    RecheckEntry {
        project: ProjectId,
        name: String,
    },
    ShareFolder {
        project: ProjectId,
        shared: bool,
    },

    ReadDocument {
        project: ProjectId,
        key: DocumentKey,
    },
    /// Fails with `conflict` unless the file is still the version `base`. An edit of an accepted entry is accepted too.
    SaveDocument {
        project: ProjectId,
        key: DocumentKey,
        text: String,
        base: Option<String>,
    },
    /// Renders Markdown with its code coloured, leaving out any front matter.
    Render {
        text: String,
    },

    /// Calls JFYI's REST API as the local user. `path` starts with `/api`.
    Jfyi {
        method: String,
        path: String,
        body: Option<Value>,
    },
    /// The window's own remembered state, such as whether the rail is collapsed.
    Preferences,
    SetPreference {
        key: String,
        value: Value,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Direction {
    Earlier,
    Later,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(tag = "type", content = "value", rename_all = "camelCase")]
pub enum Reply {
    Done,
    ListAgents(Agents),
    OpenWorkspace(Option<Workspace>),
    StartSession(SessionId),
    StartTour(SessionId),
    OpenCard(Document),
    ListProjects(Vec<Project>),
    Lineage(Vec<Subject>),
    CreateTask(TaskId),
    Told(Vec<Telling>),
    ListKnowledge(Knowledge),
    CreateEntry(Document),
    DiscardEntry(Option<Removal>),
    DeleteEntry(Removal),
    RecheckEntry(SessionId),
    ReadDocument(Document),
    SaveDocument(Document),
    Render(Vec<Block>),
    Jfyi(RestReply),
    Preferences(serde_json::Map<String, Value>),
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Agents {
    pub agents: Vec<AgentChoice>,
    pub settings_path: String,
    /// Why custom agents are missing from the list, if `settings.json` cannot be read.
    pub settings_problem: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct RestReply {
    pub status: u16,
    pub body: Value,
}

/// What the command line asked the window to open.
#[derive(Clone, Debug, Default, PartialEq, Serialize, TS)]
pub struct Launch {
    pub dir: Option<String>,
    pub agent: Option<String>,
}
