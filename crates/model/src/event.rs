use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{
    Card, Diff, InvalidTag, ItemId, Notice, Prompt, Question, Session, SessionDetails, SessionId,
    ToolCall, TurnId, TurnView,
};

/// What the engine tells a client, in batches of at most one a frame.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
#[expect(clippy::large_enum_variant, reason = "a batch holds few events, and not for long")]
pub enum Event {
    /// New or changed rows of the session list. The first batch holds all of them.
    Sessions {
        sessions: Vec<Session>,
    },
    /// Sessions that were deleted.
    SessionsGone {
        sessions: Vec<SessionId>,
    },
    /// A session that the user is not looking at needs an answer or has finished. The shell shows it on the desktop.
    /// It comes right after a `Sessions` event with that session alone, because programs rely on its having just these fields.
    Attention {
        title: String,
        text: String,
    },
    Details {
        session: SessionId,
        details: SessionDetails,
    },
    /// The view now holds the positions `from..to` of `total`. Items outside are dropped, and the
    /// ones that are new to it follow in the same batch.
    Range {
        session: SessionId,
        from: u32,
        to: u32,
        total: u32,
    },
    /// A new item, or one that replaces the item of the same id.
    Item {
        session: SessionId,
        item: ItemView,
    },
    /// A turn that has items in the range: new to the view, or changed.
    Turn {
        session: SessionId,
        turn: TurnView,
    },
    /// Changes the blocks of an agent message or a thought.
    Blocks {
        session: SessionId,
        item: ItemId,
        splice: Splice,
    },
    /// Pages and editors that show the topic should ask again.
    Changed {
        topic: Topic,
    },
    /// Something went wrong that no command is waiting to hear about.
    Trouble {
        message: String,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Topic {
    /// Tasks, and their links to sessions and plans.
    Lineage,
    /// Plans, entries, the anchors of entries, and the user's decisions on them.
    Documents,
    /// What turns changed on disk, and what was undone.
    Changes,
    /// Rules, notes and all else that JFYI stores.
    Profile,
    /// The progress and the outcome of an import.
    Import,
    /// Which suggested rules there are, after an import or a decision on one.
    Suggestions,
    /// A repository's commits and branches, after a step that Frond took.
    Git,
    /// Web access, and the devices that have signed in.
    Web,
    /// A draft that another client has changed.
    Drafts,
}

/// A transcript item, ready to draw.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct ItemView {
    pub id: ItemId,
    pub position: u32,
    pub turn: Option<TurnId>,
    #[ts(type = "string")]
    pub at: Timestamp,
    pub body: BodyView,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum BodyView {
    User(Prompt),
    Agent {
        blocks: Vec<Block>,
    },
    Thought {
        blocks: Vec<Block>,
    },
    OpenTag,
    /// What is large is taken out of `call` and given here. Only the text of a `switch_mode` call stays in it.
    Tool {
        call: Box<ToolCall>,
        diffs: Vec<Diff>,
        output: Option<Output>,
        images: u32,
    },
    /// Ask `images` for it.
    Image,
    Question(Question),
    Card(Card),
    InvalidTag(InvalidTag),
    Notice(Notice),
}

/// A top-level piece of rendered Markdown: the unit that the transcript windows and patches.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Block {
    /// Safe to insert: all of the source is escaped.
    pub html: String,
    /// Holds code that is not coloured yet. Ask for `highlight` once it is on screen.
    pub needs_highlight: bool,
}

/// Replaces `remove` blocks, starting at `from`, with `insert`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Splice {
    pub from: u32,
    pub remove: u32,
    pub insert: Vec<Block>,
}

/// What a tool printed or returned.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Output {
    /// Safe to insert in a `<pre>`. Its spans have the classes `bold`, `dim`, `italic`, `underline` and `ansi-0` to `ansi-15`.
    /// In the output of a failure, a `<mark>` holds the line that first shows it.
    pub html: String,
    /// Its middle is left out. Ask `wholeOutput` for all of it.
    pub cut: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Preview {
    pub path: String,
    /// One code block, in runs.
    pub blocks: Vec<Block>,
}
