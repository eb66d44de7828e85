//! An agent's events, with the pieces of text that have arrived together made one. The driver's
//! step for an event costs more than a piece of 20 characters does.

use acp::AgentEvent::{self, Message};
use tokio::sync::mpsc::Receiver;

const MAX_JOINED_BYTES: usize = 4096;

pub(super) struct AgentEvents {
    events: Receiver<AgentEvent>,
    /// The event that ended the last run of text.
    taken_early: Option<AgentEvent>,
}

impl AgentEvents {
    pub(super) fn new(events: Receiver<AgentEvent>) -> Self {
        Self { events, taken_early: None }
    }

    /// This is cancel-safe.
    pub(super) async fn next(&mut self) -> Option<AgentEvent> {
        let mut event = match self.taken_early.take() {
            Some(event) => event,
            None => self.events.recv().await?,
        };
        while let Message { id, text } = &mut event
            && text.len() < MAX_JOINED_BYTES
            && self.taken_early.is_none()
        {
            match self.events.try_recv() {
                Ok(Message { id: next, text: more }) if next == *id => text.push_str(&more),
                Ok(other) => self.taken_early = Some(other),
                Err(_) => break,
            }
        }
        Some(event)
    }
}
