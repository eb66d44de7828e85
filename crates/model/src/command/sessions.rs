use serde::{Deserialize, Serialize};

use ts_rs::TS;

use crate::{Attachment, ItemId, Prompt, SessionId, TaskId};

/// Starting, organising and deleting sessions.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS, strum::VariantNames)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
#[strum(serialize_all = "camelCase")]
pub enum SessionCommand {
    /// Checks a folder and finds its project. Without `dir`, the folder of the latest session, if any.
    OpenWorkspace {
        dir: Option<String>,
    },
    /// Starts the agent while the user types. The answer is a hidden session that can be viewed and
    /// given options; `startSession` with the same folder and agent takes it over. Each client has one.
    PrepareSession {
        dir: String,
        agent: String,
    },
    /// Starts a session with its first message, in the lineage of `task` if there is one.
    StartSession {
        dir: String,
        agent: String,
        text: String,
        #[ts(optional)]
        attachments: Option<Vec<Attachment>>,
        #[ts(optional)]
        task: Option<TaskId>,
        #[ts(optional)]
        worktree: Option<NewWorktree>,
    },
    /// Starts the scripted tour in a sample project of its own.
    StartTour,
    /// What `handOver` would pass on. It changes nothing.
    PreviewHandover {
        session: SessionId,
    },
    /// Stops the session's turn, and moves what waits to a new session that opens with `recap`.
    /// Asked again with the same `key`, it answers with the same session.
    HandOver {
        session: SessionId,
        key: ItemId,
        agent: String,
        recap: String,
    },
    /// From then on, the titles that the agent suggests are ignored.
    RenameSession {
        session: SessionId,
        title: String,
    },
    PinSession {
        session: SessionId,
        pinned: bool,
    },
    /// Archiving ends its agent. A new message brings it back.
    ArchiveSession {
        session: SessionId,
        archived: bool,
    },
    /// Deletes the transcript for good. Its tasks, plan files and worktree stay.
    DeleteSession {
        session: SessionId,
    },
    /// The work that removing the session's worktree would lose or leave behind, one line for each kind.
    WorktreeLosses {
        session: SessionId,
    },
    /// Fails with `unmerged`, and says what would be lost, unless `force` is set. Unmerged commits keep their branch.
    RemoveWorktree {
        session: SessionId,
        force: bool,
    },
    /// The agent's next start opens a new session of its own, and is given a recap.
    ForgetAgentSession {
        session: SessionId,
    },
    /// Points the session, and the others whose folders moved with it, at the folder's new place.
    Relink {
        session: SessionId,
        dir: String,
    },
}

/// What another agent would be given to continue a session's work.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Handover {
    pub key: ItemId,
    pub recap: String,
    /// The messages that follow the recap: those that never reached the agent, then the queue.
    pub waiting: Vec<Prompt>,
}

/// A new git worktree, on a branch of its own, for a session to work in.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct NewWorktree {
    /// By default it is named after the first message.
    #[ts(optional)]
    pub branch: Option<String>,
    /// The local branch to start from. By default, what the folder has checked out.
    #[ts(optional)]
    pub base: Option<String>,
    /// The ignored files to copy into it.
    #[ts(optional)]
    pub copy: Option<Vec<String>>,
    /// A shell command that runs in it before the agent starts.
    pub setup: Option<String>,
}
