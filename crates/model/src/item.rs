use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{AttachmentId, Card, Image, InvalidTag, ItemId, Question, SessionId, ToolCall, TurnId};

/// One entry of a transcript, as stored.
#[derive(Clone, Debug, PartialEq)]
pub struct Item {
    pub id: ItemId,
    /// Counts from 0 in each session, without gaps.
    pub position: u32,
    /// The latest turn when the item arrived.
    pub turn: Option<TurnId>,
    pub at: Timestamp,
    pub body: Body,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[expect(clippy::large_enum_variant, reason = "most items are calls, so a box would save little")]
pub enum Body {
    User(Prompt),
    Agent {
        text: String,
    },
    Thought {
        text: String,
    },
    /// A tag that is still being written. It becomes a card, an invalid tag or agent text.
    OpenTag {
        text: String,
    },
    Image(Image),
    Tool(ToolCall),
    Question(Question),
    Card(Card),
    InvalidTag(InvalidTag),
    Notice(Notice),
}

impl Body {
    pub fn card(&self) -> Option<&Card> {
        match self {
            Self::Card(card) => Some(card),
            _ => None,
        }
    }

    /// The text of the kinds that grow while they stream.
    pub fn streamed_text(&mut self) -> Option<&mut String> {
        match self {
            Self::Agent { text } | Self::Thought { text } | Self::OpenTag { text } => Some(text),
            _ => None,
        }
    }
}

/// A message to the agent.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Prompt {
    pub text: String,
    /// Set when Frond wrote the text for a confirmed card: the one line to show in its place.
    pub label: Option<String>,
    #[serde(default)]
    pub attachments: Vec<Attachment>,
    /// The mode that the agent is switched to first.
    pub mode: Option<String>,
    pub delivery: Delivery,
    /// The cards whose decisions this message reports to the agent.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[ts(skip)]
    pub cards: Vec<ItemId>,
    /// It was added to a turn that was running.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    #[ts(as = "Option<bool>", optional)]
    pub steering: bool,
}

impl Prompt {
    pub fn new(text: String) -> Self {
        Self {
            text,
            label: None,
            attachments: Vec::new(),
            mode: None,
            delivery: Delivery::Waiting,
            cards: Vec::new(),
            steering: false,
        }
    }

    /// One that Frond wrote.
    pub fn labelled(label: String, text: String) -> Self {
        Self { label: Some(label), ..Self::new(text) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Delivery {
    /// In the queue, or waiting for the agent to start.
    Waiting,
    /// Being written to the agent, which has not reacted yet.
    Sending,
    Delivered,
    /// The agent never got it. It can be sent again.
    NotSent,
    /// Frond or the agent ended while it was being sent. It can be sent again.
    Uncertain,
    /// The user sent it again, as a later message.
    Resent,
    /// It moved to the session in which another agent continued the work.
    HandedOver,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Notice {
    pub level: NoticeLevel,
    pub text: String,
    /// Raw output that explains it, such as the agent's last stderr.
    pub detail: Option<String>,
    /// What to offer while this is the session's last item.
    pub remedy: Option<Remedy>,
    /// The session in which the work went on, or from which it came.
    #[serde(rename = "continuedIn")]
    pub continued_in: Option<SessionId>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub commit: Option<Commit>,
}

impl Notice {
    pub fn new(level: NoticeLevel, text: impl Into<String>) -> Self {
        Self {
            level,
            text: text.into(),
            detail: None,
            remedy: None,
            continued_in: None,
            commit: None,
        }
    }
}

/// What the user can do about an error. The turn is retried after each of these.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Remedy {
    Retry,
    SignIn,
    Install,
    Relink,
    Trust,
    /// Give up the agent's own memory of the session, and go on from a recap.
    Recap,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum NoticeLevel {
    Info,
    Warning,
    Error,
}

/// A pasted or dropped file, which Frond keeps a copy of.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Attachment {
    pub id: AttachmentId,
    pub name: String,
    /// In bytes.
    pub size: u32,
    /// Its media type, if it is an image.
    pub image_type: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Commit {
    pub hash: String,
    pub subject: String,
}
