//! What an agent asks of the user. Whichever of the user, a Stop and the agent ends a request, it
//! is answered once.

use std::fmt;
use std::sync::Arc;

use agent_client_protocol::{RawJsonRpcId, Responder};
use model::{Answer, PermissionKind, PermissionOption};
use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::connection::note_unsent;
use crate::{AgentEvent, ToolUpdate, form};

#[derive(Debug)]
pub struct PermissionRequest {
    pub call: ToolUpdate,
    /// Never empty. Options of a kind that Frond does not know are left out.
    pub options: Vec<PermissionOption>,
    pub reply: PermissionReply,
}

/// Dropping it answers `cancelled`. After a cancel or a withdrawal it does nothing.
#[derive(Debug)]
pub struct PermissionReply(Reply);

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
pub struct QuestionReply(Reply);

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

struct Reply(Arc<Request>);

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

struct Request {
    id: RawJsonRpcId,
    subject: Subject,
    responder: Mutex<Option<Responder>>,
}

enum Subject {
    Permission { call_id: String },
    Question,
}

impl Request {
    fn is_open(&self) -> bool {
        self.responder.lock().is_some()
    }

    /// False if it had been answered before.
    fn answer(&self, result: Value) -> bool {
        let Some(responder) = self.responder.lock().take() else { return false };
        note_unsent(responder.respond(result));
        true
    }

    fn cancel(&self) -> bool {
        self.answer(match self.subject {
            Subject::Permission { .. } => json!({"outcome": {"outcome": "cancelled"}}),
            Subject::Question => json!({"action": "cancel"}),
        })
    }
}

#[derive(Default)]
pub(crate) struct Requests(Mutex<Vec<Arc<Request>>>);

impl Requests {
    pub(crate) fn permission(&self, mut params: Value, responder: Responder) -> AgentEvent {
        let call = params.get_mut("toolCall").map(Value::take).and_then(ToolUpdate::request);
        let options: Vec<_> =
            params["options"].as_array().into_iter().flatten().filter_map(option).collect();
        let call_id = call.as_ref().map(ToolUpdate::call_id).unwrap_or_default().to_owned();
        let reply = PermissionReply(self.open(Subject::Permission { call_id }, responder));
        let Some(call) = call.filter(|_| !options.is_empty()) else {
            let text = "The agent asked for permission in a form that Frond cannot show, so it was not given.";
            return AgentEvent::warning(text.into(), None);
        };
        AgentEvent::Permission(PermissionRequest { call, options, reply })
    }

    pub(crate) fn question(&self, params: &Value, responder: Responder) -> AgentEvent {
        let reply = QuestionReply(self.open(Subject::Question, responder));
        let Some(question) = form::question(params) else {
            let text =
                "The agent asked a question in a form that Frond cannot show, so it got no answer.";
            return AgentEvent::warning(text.into(), params["message"].as_str().map(Into::into));
        };
        AgentEvent::Question { question, reply }
    }

    /// Codex also withdraws requests that have just been answered, which makes no event.
    pub(crate) fn withdraw(&self, id: &Value) -> Option<AgentEvent> {
        let id = RawJsonRpcId::deserialize(id).ok()?;
        let request = self.0.lock().iter().find(|request| request.id == id)?.clone();
        request.cancel().then(|| match &request.subject {
            Subject::Permission { call_id } => {
                AgentEvent::PermissionWithdrawn { call_id: call_id.clone() }
            }
            Subject::Question => AgentEvent::QuestionWithdrawn,
        })
    }

    pub(crate) fn cancel_all(&self) {
        for request in self.0.lock().drain(..) {
            request.cancel();
        }
    }

    fn open(&self, subject: Subject, responder: Responder) -> Reply {
        let request = Arc::new(Request {
            id: responder.raw_id().clone(),
            subject,
            responder: Mutex::new(Some(responder)),
        });
        let mut open = self.0.lock();
        open.retain(|request| request.is_open());
        open.push(request.clone());
        Reply(request)
    }
}

fn option(option: &Value) -> Option<PermissionOption> {
    let kind = match option["kind"].as_str()? {
        "allow_once" => PermissionKind::AllowOnce,
        "allow_always" => PermissionKind::AllowAlways,
        "reject_once" => PermissionKind::RejectOnce,
        "reject_always" => PermissionKind::RejectAlways,
        _ => return None,
    };
    let id = option["optionId"].as_str()?;
    Some(PermissionOption {
        id: id.to_owned(),
        name: option["name"].as_str().unwrap_or(id).to_owned(),
        kind,
    })
}
