use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{LineComment, SessionId, TurnId, UndoAnswer};

/// Reviewing and undoing what turns did to the files.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS, strum::VariantNames)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
#[strum(serialize_all = "camelCase")]
pub enum ChangeCommand {
    /// Without `turn`, the combined changes of all turns, without those that were undone.
    Review {
        session: SessionId,
        turn: Option<TurnId>,
    },
    FileDiff {
        session: SessionId,
        turn: Option<TurnId>,
        path: String,
    },
    /// Undoes a turn, one of its files, or one hunk of that, by its index. Unless `force` is set, it
    /// fails with `risky` where the user should be asked first, and gives one reason a line.
    Undo {
        turn: TurnId,
        path: Option<String>,
        hunk: Option<u32>,
        force: bool,
        /// Replaces `force`. It is refused if the question has changed since.
        #[ts(optional)]
        answer: Option<UndoAnswer>,
    },
    /// What `undo` would ask, with every file named.
    UndoQuestion {
        turn: TurnId,
        path: Option<String>,
        hunk: Option<u32>,
    },
    /// Takes back the turn's latest undo. It asks first as `undo` does.
    Redo {
        turn: TurnId,
        force: bool,
    },
    /// Sends the comments to the agent as one message.
    CommentOnChanges {
        session: SessionId,
        comments: Vec<LineComment>,
    },
}
