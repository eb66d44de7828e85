//! Permission requests. Whichever of the user, a Stop and the agent ends one, it is answered once.

use std::fmt;
use std::sync::Arc;

use agent_client_protocol::v1::schema::{
    RequestPermissionOutcome as Outcome, RequestPermissionResponse, SelectedPermissionOutcome,
};
use agent_client_protocol::{RawJsonRpcId, Responder};
use model::{PermissionKind, PermissionOption};
use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::Value;

use crate::connection::note_unsent;
use crate::{AgentEvent, ToolUpdate};

#[derive(Debug)]
pub struct PermissionRequest {
    pub call: ToolUpdate,
    /// Never empty. Options of a kind that Frond does not know are left out.
    pub options: Vec<PermissionOption>,
    pub reply: PermissionReply,
}

/// Dropping it answers `cancelled`. After a cancel or a withdrawal it does nothing.
pub struct PermissionReply(Arc<Question>);

impl PermissionReply {
    pub fn choose(self, option_id: &str) {
        self.0.answer(Outcome::Selected(SelectedPermissionOutcome::new(option_id.to_owned())));
    }
}

impl Drop for PermissionReply {
    fn drop(&mut self) {
        self.0.answer(Outcome::Cancelled);
    }
}

impl fmt::Debug for PermissionReply {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("PermissionReply").field(&self.0.id).finish()
    }
}

struct Question {
    id: RawJsonRpcId,
    call_id: String,
    responder: Mutex<Option<Responder<RequestPermissionResponse>>>,
}

impl Question {
    /// False if it had been answered before.
    fn answer(&self, outcome: Outcome) -> bool {
        let Some(responder) = self.responder.lock().take() else { return false };
        note_unsent(responder.respond(RequestPermissionResponse::new(outcome)));
        true
    }
}

#[derive(Default)]
pub(crate) struct Permissions(Mutex<Vec<Arc<Question>>>);

impl Permissions {
    pub(crate) fn ask(&self, mut params: Value, responder: Responder) -> AgentEvent {
        let call = params.get_mut("toolCall").map(Value::take).and_then(ToolUpdate::request);
        let options: Vec<_> =
            params["options"].as_array().into_iter().flatten().filter_map(option).collect();
        let reply = PermissionReply(Arc::new(Question {
            id: responder.raw_id().clone(),
            call_id: call.as_ref().map(ToolUpdate::call_id).unwrap_or_default().to_owned(),
            responder: Mutex::new(Some(responder.cast())),
        }));
        let Some(call) = call.filter(|_| !options.is_empty()) else {
            let text = "The agent asked for permission in a form that Frond cannot show, so it was not given.";
            return AgentEvent::warning(text.into(), None);
        };
        let mut open = self.0.lock();
        open.retain(|question| question.responder.lock().is_some());
        open.push(reply.0.clone());
        AgentEvent::Permission(PermissionRequest { call, options, reply })
    }

    /// Codex also withdraws requests that have just been answered, which makes no event.
    pub(crate) fn withdraw(&self, id: &Value) -> Option<AgentEvent> {
        let id = RawJsonRpcId::deserialize(id).ok()?;
        let question = self.0.lock().iter().find(|question| question.id == id)?.clone();
        let call_id = question.call_id.clone();
        question.answer(Outcome::Cancelled).then_some(AgentEvent::PermissionWithdrawn { call_id })
    }

    pub(crate) fn cancel_all(&self) {
        for question in self.0.lock().drain(..) {
            question.answer(Outcome::Cancelled);
        }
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
