use model::{
    AgendaEntry, AgentOption, Image, ItemId, Notice, NoticeLevel, Question, SlashCommand, Usage,
};
use tokio::sync::mpsc::Receiver;

use crate::{PermissionRequest, QuestionReply, ToolUpdate};

/// What an agent did, in the order it did it. All but `TurnEnded` can also arrive between turns.
#[derive(Debug)]
pub enum AgentEvent {
    /// A piece of a reply, never empty. Content other than text and images becomes a short
    /// placeholder.
    Message {
        id: Option<String>,
        text: String,
    },
    /// Like `Message`, and it may share its id with one.
    Thought {
        id: Option<String>,
        text: String,
    },
    Image(Image),
    Tool(ToolUpdate),
    Permission(PermissionRequest),
    /// The agent no longer wants an answer. Its request has been answered `cancelled`.
    PermissionWithdrawn {
        call_id: String,
    },
    Question {
        question: Question,
        reply: QuestionReply,
    },
    /// The agent has withdrawn a question. [`QuestionReply::is_withdrawn`] tells which one.
    QuestionWithdrawn,
    /// Replaces the whole agenda.
    Agenda(Vec<AgendaEntry>),
    Title(String),
    /// The full list of options, sent whenever one changes.
    Options(Vec<AgentOption>),
    Commands(Vec<SlashCommand>),
    Usage(Usage),
    Notice(Notice),
    /// The model's reply since the last tool call broke off, and will come again.
    Retrying,
    /// The agent has replaced its history with a summary.
    Compacted,
    /// The answer to [`Agent::steer`](crate::Agent::steer). It may come after the turn's end.
    Steered {
        message: ItemId,
        is_taken: bool,
    },
    TurnEnded(model::Result<StopReason>),
    /// The last event.
    Exited {
        /// Completes a sentence about the agent: "exited with code 3", "was killed by signal 9".
        status: String,
        /// The last lines of stdout that were not protocol messages, then those of stderr.
        stderr: String,
    },
}

impl AgentEvent {
    pub(crate) fn warning(text: String, detail: Option<String>) -> Self {
        Self::Notice(Notice { detail, ..Notice::new(NoticeLevel::Warning, text) })
    }
}

/// Skips all events before `Exited`, and returns its status and output.
pub(crate) async fn exit(mut events: Receiver<AgentEvent>) -> Option<(String, String)> {
    loop {
        if let AgentEvent::Exited { status, stderr } = events.recv().await? {
            return Some((status, stderr));
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum StopReason {
    EndTurn,
    Cancelled,
    MaxTokens,
    MaxTurnRequests,
    Refusal,
    Other(String),
}

impl StopReason {
    pub(crate) fn named(name: &str) -> Self {
        match name {
            "end_turn" => Self::EndTurn,
            "cancelled" => Self::Cancelled,
            "max_tokens" => Self::MaxTokens,
            "max_turn_requests" => Self::MaxTurnRequests,
            "refusal" => Self::Refusal,
            other => Self::Other(other.to_owned()),
        }
    }
}
