use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Answer, Attachment, Comment, ItemId, OptionValue, SessionId};

/// Sending messages to a session's agent, and answering its requests.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS, strum::VariantNames)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
#[strum(serialize_all = "camelCase")]
pub enum TurnCommand {
    /// Sends a message, or queues it while a turn runs. It also resumes a paused queue.
    Send {
        session: SessionId,
        text: String,
        #[ts(optional)]
        attachments: Option<Vec<Attachment>>,
        /// Interrupts a running turn in place of waiting for it.
        #[ts(optional)]
        now: Option<bool>,
    },
    /// Adds a message to the running turn. If the agent does not take it, it is the next to be sent.
    Steer {
        session: SessionId,
        text: String,
        attachments: Vec<Attachment>,
    },
    SteerQueued {
        item: ItemId,
    },
    /// Rejects the request that holds an agent's own plan, and sends the comments.
    CommentOnPlan {
        item: ItemId,
        comments: Vec<Comment>,
    },
    /// Sends an earlier message again.
    Resend {
        item: ItemId,
    },
    /// Takes up the last turn again: resends a message that did not arrive, else asks the agent to go on.
    /// An agent that is still busy is restarted first.
    Retry {
        session: SessionId,
    },
    /// Asks the agent to end its turn. While it is stopping, a second Stop ends its process.
    Stop {
        session: SessionId,
    },
    ResumeQueue {
        session: SessionId,
    },
    EditQueued {
        item: ItemId,
        text: String,
    },
    /// Interrupts the running turn, and sends this message next.
    SendQueuedNow {
        item: ItemId,
    },
    RemoveQueued {
        item: ItemId,
    },
    AnswerPermission {
        item: ItemId,
        option: String,
    },
    AnswerQuestion {
        item: ItemId,
        answer: Answer,
    },
    /// Sets a mode, model or other option. It is also remembered for the agent's next session in the project.
    SetOption {
        session: SessionId,
        option: String,
        value: OptionValue,
    },
    Diagnostics {
        session: SessionId,
    },
    /// The briefings that the agent was sent, oldest first.
    Told {
        session: SessionId,
    },
}
