//! What a client and the engine say to each other over a connection.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Command, Error, Event, Reply};

/// The first message of a connection.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum Hello {
    /// Becomes a client. Requests follow, and events flow back.
    Connect,
    /// As `Connect`, for a client that comes back after a lost connection. It is welcomed first, a
    /// request that it sends again is carried out once, and it must acknowledge its batches of events.
    Resume {
        /// Random, and the same for each of its connections.
        client: String,
        /// Whether it takes the arguments of each later `frond`.
        window: bool,
    },
    /// Asks the window to come forward. It gets one reply with the id 0, which fails as `missing` if there is no window.
    Launch(Launch),
    /// Ends `frond serve`.
    Stop,
}

/// Requests run side by side, so a client that needs an order waits for each reply. Only those that
/// move its view keep their order.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Request {
    /// Chosen by the client, to tell the replies apart.
    pub id: u32,
    pub command: Command,
    /// The requests whose answers have arrived, and that will not be sent again.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub answered: Vec<u32>,
}

/// What a client sends besides requests.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum ClientSignal {
    /// It has handled so many more batches of events.
    Acknowledge {
        batches: u32,
    },
    Ping,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum ServerMessage {
    Reply {
        id: u32,
        reply: Box<Reply>,
    },
    /// It has no id if the message that it answers could not be read.
    Failure {
        id: Option<u32>,
        error: Error,
    },
    Events {
        events: Vec<Event>,
    },
    Welcome {
        /// Names the commands and events that the engine knows.
        contract: String,
        /// The name of the engine's machine.
        machine: String,
        /// Whether it remembers which of this client's requests it has carried out.
        resumed: bool,
    },
    Launch(Launch),
    Pong,
}

/// What the command line asked the window to open.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct Launch {
    pub dir: Option<String>,
    pub agent: Option<String>,
}
