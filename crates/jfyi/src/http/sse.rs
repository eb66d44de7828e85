//! The transport that came before streamable HTTP. The client holds `/mcp/sse` open, posts to the
//! address in its first event, and gets every reply on the stream.

use std::sync::Arc;

use axum::{
    Json, Router,
    extract::{Query, State},
    http::StatusCode,
    response::{IntoResponse, Response, sse::Event},
    routing::{get, post},
};
use futures::{StreamExt, channel, future::ready, stream};
use parking_lot::{Mutex, MutexGuard};
use rmcp::model::{ClientJsonRpcMessage, ServerJsonRpcMessage};
use serde::Deserialize;
use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;
use uuid::Uuid;

use super::events;
use crate::base::{Caller, Error, Result};
use crate::mcp::{self, MAX_SESSIONS, SessionKey, TOO_MANY_SESSIONS};
use crate::service::Jfyi;

pub(super) const MESSAGES: &str = "/mcp/messages";
const QUEUE_LENGTH: usize = 16;

type Inboxes = Vec<(SessionKey, mpsc::Sender<ClientJsonRpcMessage>)>;

#[derive(Clone)]
struct Transport {
    jfyi: Jfyi,
    inboxes: Arc<Mutex<Inboxes>>,
    stop: CancellationToken,
}

impl Transport {
    /// The inboxes of the connections that are still open.
    fn inboxes(&self) -> MutexGuard<'_, Inboxes> {
        let mut inboxes = self.inboxes.lock();
        inboxes.retain(|(_, inbox)| !inbox.is_closed());
        inboxes
    }
}

pub(super) fn routes(jfyi: &Jfyi, stop: &CancellationToken) -> Router {
    let transport = Transport { jfyi: jfyi.clone(), inboxes: Arc::default(), stop: stop.clone() };
    Router::new()
        .route("/mcp/sse", get(connect))
        .route(MESSAGES, post(deliver))
        .with_state(transport)
}

async fn connect(State(transport): State<Transport>, caller: Caller) -> Response {
    let id = Uuid::new_v4().to_string();
    let (inbox, mut incoming) = mpsc::channel(QUEUE_LENGTH);
    {
        let mut inboxes = transport.inboxes();
        if inboxes.iter().filter(|(key, _)| key.user == caller.user).count() >= MAX_SESSIONS {
            return (StatusCode::TOO_MANY_REQUESTS, TOO_MANY_SESSIONS).into_response();
        }
        inboxes.push((SessionKey::new(&caller, &id), inbox));
    }
    let incoming = stream::poll_fn(move |context| incoming.poll_recv(context));
    let (outbox, outgoing) = channel::mpsc::channel::<ServerJsonRpcMessage>(QUEUE_LENGTH);

    // The stream drives the connection, which therefore ends when the client hangs up.
    let serving = stream::once(async move {
        if let Err(error) = mcp::serve(transport.jfyi, caller, (outbox, incoming)).await {
            tracing::warn!(%error, "an SSE connection failed");
        }
    });
    let replies = outgoing.map(|message| events::message(&message));
    let endpoint = Event::default().event("endpoint").data(format!("{MESSAGES}?session_id={id}"));
    let rest = stream::select(replies, serving.filter_map(|()| ready(None)));
    events::respond(stream::once(ready(endpoint)).chain(rest), transport.stop)
}

#[derive(Deserialize)]
struct Address {
    session_id: String,
}

async fn deliver(
    State(transport): State<Transport>,
    caller: Caller,
    Query(Address { session_id }): Query<Address>,
    Json(message): Json<ClientJsonRpcMessage>,
) -> Result<StatusCode> {
    let gone = || Error::NotFound("There is no such connection. Open /mcp/sse again.".into());
    let wanted = SessionKey::new(&caller, &session_id);
    let inbox = transport.inboxes().iter().find(|(key, _)| *key == wanted).cloned();
    inbox.ok_or_else(gone)?.1.send(message).await.map_err(|_| gone())?;
    Ok(StatusCode::ACCEPTED)
}
