use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{LineComment, SessionId, TurnId, UndoAnswer};

/// Reviewing and undoing what turns did to the files.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS, strum::VariantNames)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
#[strum(serialize_all = "camelCase")]
pub enum ChangeCommand {
    /// Without `turn`, the combined changes of all turns, without those that were undone, or else
    /// the changes `against` a baseline. A running turn's changes so far are included.
    Review {
        session: SessionId,
        turn: Option<TurnId>,
        #[ts(optional)]
        against: Option<Baseline>,
    },
    FileDiff {
        session: SessionId,
        turn: Option<TurnId>,
        path: String,
        #[ts(optional)]
        against: Option<Baseline>,
    },
    /// The tokens of each of `lines`, which follow `before` in the file at `path`.
    Colour {
        path: String,
        before: Vec<String>,
        lines: Vec<String>,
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
    /// Undoes `turn` and all later ones, or without it the whole session. It asks first as `undo` does.
    UndoSince {
        session: SessionId,
        turn: Option<TurnId>,
        #[ts(optional)]
        answer: Option<UndoAnswer>,
    },
    UndoSinceQuestion {
        session: SessionId,
        turn: Option<TurnId>,
    },
    /// Takes back the latest undo of each of the session's turns.
    RedoSession {
        session: SessionId,
        force: bool,
    },
    /// Sends the comments to the agent as one message.
    CommentOnChanges {
        session: SessionId,
        comments: Vec<LineComment>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Baseline {
    /// Where the branch left its base. All changes count, whoever made them.
    Base,
    /// The start of this turn.
    Turn(TurnId),
}
