use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{ItemId, SearchFilter, SessionId};

/// Reading and searching transcripts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS, strum::VariantNames)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
#[strum(serialize_all = "camelCase")]
pub enum ReadingCommand {
    /// Shows a session through events: its end, or the items around a position. `None` shows none.
    View {
        session: Option<SessionId>,
        around: Option<u32>,
    },
    /// Moves the viewed range one page towards the start or the end.
    Page {
        direction: Direction,
    },
    /// The item at a position of a session's transcript.
    ItemAt {
        session: SessionId,
        position: u32,
    },
    /// Asks for a visible block's colours, which arrive as a `blocks` event.
    Highlight {
        item: ItemId,
        block: u32,
    },
    /// The images of an item, as `data:` addresses.
    Images {
        item: ItemId,
    },
    /// All of a tool's output as HTML, in runs of lines.
    WholeOutput {
        item: ItemId,
    },
    /// The Markdown source of all that the agent said in the item's turn.
    ReplyText {
        item: ItemId,
    },
    /// The messages and calls of all sessions that hold every word of `text`, newest first.
    Search {
        text: String,
        limit: u32,
        #[ts(optional)]
        filter: Option<SearchFilter>,
    },
    /// The messages and calls of one session that hold `text`, in order.
    Find {
        session: SessionId,
        text: String,
        #[ts(optional)]
        filter: Option<SearchFilter>,
    },
    /// Newest first, from one session or from all.
    OwnPrompts {
        session: Option<SessionId>,
        limit: u32,
    },
    /// Renders Markdown with its code coloured, leaving out any front matter.
    Render {
        text: String,
    },
    Compare {
        old: String,
        new: String,
    },
    /// The session as `frond export` prints it.
    SessionMarkdown {
        session: SessionId,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Direction {
    Earlier,
    Later,
    /// As `Earlier`, but only as far as nothing later has to be dropped.
    Fill,
}
