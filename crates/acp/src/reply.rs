//! The handles that answer an agent's request. It is answered exactly once, whether the user, a
//! Stop or the agent ends it.

use std::fmt;
use std::sync::Arc;

use agent_client_protocol::{RawJsonRpcId, Responder};
use model::{Answer, PermissionOption};
use parking_lot::Mutex;
use serde_json::{Value, json};

use crate::ToolUpdate;
use crate::errors::log_if_unsent;

#[derive(Debug)]
pub struct PermissionRequest {
    pub call: ToolUpdate,
    /// Never empty. Options of a kind that Frond does not know are left out.
    pub options: Vec<PermissionOption>,
    pub reply: PermissionReply,
}

/// Dropping it answers `cancelled`. After a cancel or a withdrawal it does nothing.
#[derive(Debug)]
pub struct PermissionReply(pub(crate) Reply);

impl PermissionReply {
    pub fn choose(self, option_id: &str) {
        self.0.0.answer(json!({"outcome": {"outcome": "selected", "optionId": option_id}}));
    }

    pub fn is_withdrawn(&self) -> bool {
        !self.0.0.is_open()
    }
}

/// Like [`PermissionReply`], for a question.
#[derive(Debug)]
pub struct QuestionReply(pub(crate) Reply);

impl QuestionReply {
    pub fn give(self, answer: &Answer) {
        match answer {
            Answer::Accepted { values } => {
                self.0.0.answer(json!({"action": "accept", "content": values}))
            }
            Answer::Declined => self.0.0.answer(json!({"action": "decline"})),
            Answer::Cancelled => self.0.0.cancel(),
        };
    }

    pub fn is_withdrawn(&self) -> bool {
        !self.0.0.is_open()
    }
}

pub(crate) struct Reply(pub Arc<Request>);

impl Drop for Reply {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

impl fmt::Debug for Reply {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.id.fmt(formatter)
    }
}

pub(crate) struct Request {
    pub id: RawJsonRpcId,
    pub subject: Subject,
    pub responder: Mutex<Option<Responder>>,
}

pub(crate) enum Subject {
    Permission { call_id: String },
    Question,
}

impl Request {
    pub(crate) fn is_open(&self) -> bool {
        self.responder.lock().is_some()
    }

    /// False if it had been answered before.
    fn answer(&self, result: Value) -> bool {
        let Some(responder) = self.responder.lock().take() else { return false };
        log_if_unsent(responder.respond(result));
        true
    }

    pub(crate) fn cancel(&self) -> bool {
        self.answer(match self.subject {
            Subject::Permission { .. } => json!({"outcome": {"outcome": "cancelled"}}),
            Subject::Question => json!({"action": "cancel"}),
        })
    }
}
