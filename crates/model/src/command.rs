use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use crate::{
    AgentChoice, Block, Document, DocumentKey, ItemId, ProjectId, SessionId, TaskText, Workspace,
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
    /// Starts a session with its first message.
    StartSession {
        dir: String,
        agent: String,
        text: String,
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
    ApprovePlan {
        card: ItemId,
        hash: String,
    },
    AcceptEntry {
        card: ItemId,
        hash: String,
    },
    CancelCard {
        card: ItemId,
    },

    ReadDocument {
        project: ProjectId,
        key: DocumentKey,
    },
    /// Fails with `conflict` unless the file is still the version `base`.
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
