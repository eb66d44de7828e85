//! What a client and the engine say to each other over a connection.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Command, Error, Event, Reply};

/// The first message of a connection.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum Hello {
    /// Becomes a client. Requests follow, and events flow back.
    Connect,
    /// Asks the window to come forward. It gets one reply, with the id 0.
    Launch(Launch),
}

/// Requests run side by side, so a client that needs an order waits for each reply.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Request {
    /// Chosen by the client, to tell the replies apart.
    pub id: u32,
    pub command: Command,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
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
}

/// What the command line asked the window to open.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct Launch {
    pub dir: Option<String>,
    pub agent: Option<String>,
}
