use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Attachment, ItemId, NewWorktree, SessionId, TaskId, UndoAnswer};

/// Going back in a conversation, and asking other agents.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS, strum::VariantNames)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
#[strum(serialize_all = "camelCase")]
pub enum ForkCommand {
    /// Sends a message again, with `text` if that is given, in a new session that has what came before
    /// it. The old session is archived. With `undo`, it first does and asks what `undoSince` would.
    Rewind {
        item: ItemId,
        text: Option<String>,
        undo: bool,
        #[ts(optional)]
        answer: Option<UndoAnswer>,
    },
    /// Starts a session in which `agent` reviews this one's changes.
    ReviewWith {
        session: SessionId,
        agent: String,
    },
    /// The findings in the latest reply of such a session.
    Findings {
        session: SessionId,
    },
    /// Answers with the first of the new sessions.
    TryWith {
        message: TryMessage,
        agents: Vec<String>,
        worktree: NewWorktree,
    },
    /// The tries that this session is one of.
    Tries {
        session: SessionId,
    },
    /// Archives the others. With `remove_others`, their worktrees go, and all work in them.
    KeepTry {
        session: SessionId,
        remove_others: bool,
    },
    TryRecords,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum TryMessage {
    /// An earlier message, from the files as they were before it.
    Sent { item: ItemId },
    /// A session's next message.
    Next { session: SessionId, text: String, attachments: Vec<Attachment> },
    /// The first message of new work.
    First { dir: String, task: Option<TaskId>, text: String, attachments: Vec<Attachment> },
}
