//! Turns an agent's messages into events, one at a time.

use std::sync::Arc;

use agent_client_protocol::{self as rpc, Responder, UntypedMessage};
use parking_lot::{Mutex, MutexGuard};
use serde_json::Value;
use tokio::sync::mpsc::{self, Receiver, Sender};

use crate::AgentEvent;
use crate::errors::log_if_unsent;
use crate::requests::Requests;
use crate::session::Session;
use crate::text_chunk;

const CAPACITY: usize = 128;

pub(crate) struct Inbox {
    session: Mutex<Session>,
    pub requests: Requests,
    /// Dropped after `Exited`, which closes the channel.
    events: Mutex<Option<Sender<AgentEvent>>>,
}

impl Inbox {
    pub(crate) fn new() -> (Arc<Self>, Receiver<AgentEvent>) {
        let (events, receiver) = mpsc::channel(CAPACITY);
        let events = Mutex::new(Some(events));
        let inbox = Self { session: Mutex::default(), requests: Requests::default(), events };
        (Arc::new(inbox), receiver)
    }

    pub(crate) fn session(&self) -> MutexGuard<'_, Session> {
        self.session.lock()
    }

    pub(crate) fn events_of(
        &self,
        method: &str,
        params: Value,
    ) -> impl Iterator<Item = AgentEvent> + use<> {
        // Gemini marks the thought that announces a retry, and the first text after it.
        let marks = &params["update"]["_meta"];
        let is_retry = marks["retry"] == true || marks["reset"] == true;
        let event = self.event_of(method, params);
        let is_text =
            matches!(event, Some(AgentEvent::Message { .. } | AgentEvent::Thought { .. }));
        (is_retry && is_text).then_some(AgentEvent::Retrying).into_iter().chain(event)
    }

    /// Adds the line to `batch` if it is a plain piece of the reply, and returns whether it was.
    pub(crate) fn add_text(&self, line: &str, batch: &mut Vec<AgentEvent>) -> bool {
        let mut session = self.session();
        let Some(chunk) = text_chunk::parse(line).filter(|it| session.is_live(it.session)) else {
            return false;
        };
        batch.extend(session.text(chunk.message.map(Into::into), chunk.text.into()));
        true
    }

    fn event_of(&self, method: &str, mut params: Value) -> Option<AgentEvent> {
        match method {
            "$/cancel_request" => self.requests.withdraw(&params["requestId"]),
            _ if !self.session().has_id(&params["sessionId"]) => None,
            "session/update" => {
                let update = params.get_mut("update")?.take();
                self.session().update(params["sessionId"].take(), update)
            }
            "qwen/notify/session/mode-update" => self.session().mode_changed(&params),
            _ => None,
        }
    }

    pub(crate) async fn handle_request(&self, request: UntypedMessage, responder: Responder) {
        let event = match request.method.as_str() {
            "session/request_permission" => self.requests.permission(request.params, responder),
            "elicitation/create" => self.requests.question(&request.params, responder),
            _ => {
                return log_if_unsent(
                    responder
                        .respond_with_error(rpc::Error::method_not_found().data(request.method)),
                );
            }
        };
        // Nobody can answer before the session is open. Dropping the request cancels it.
        if self.session().is_open() {
            self.emit([event]).await;
        }
    }

    pub(crate) async fn exited(&self, status: String, stderr: String) {
        self.emit([AgentEvent::Exited { status, stderr }]).await;
        self.events.lock().take();
    }

    /// Waits while the channel is full, which in the end stops the reading of the agent's pipe.
    pub(crate) async fn emit(&self, events: impl IntoIterator<Item = AgentEvent>) {
        let Some(sender) = self.events.lock().clone() else { return };
        for event in events {
            if sender.send(event).await.is_err() {
                return;
            }
        }
    }
}
