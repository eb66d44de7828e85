//! The permission requests and questions that wait for the user's answer.

use std::sync::Arc;

use agent_client_protocol::{RawJsonRpcId, Responder};
use model::{PermissionKind, PermissionOption};
use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::Value;

use crate::reply::{PermissionReply, PermissionRequest, QuestionReply, Reply, Request, Subject};
use crate::{AgentEvent, Source, ToolUpdate, form};

#[derive(Default)]
pub(crate) struct Requests(Mutex<Vec<Arc<Request>>>);

impl Requests {
    pub(crate) fn permission(&self, mut params: Value, responder: Responder) -> AgentEvent {
        let call =
            params.get_mut("toolCall").and_then(|it| ToolUpdate::read(Source::Request, it.take()));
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
