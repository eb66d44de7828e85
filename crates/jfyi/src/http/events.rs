//! Server-sent events, as both HTTP transports send them.

use std::convert::Infallible;

use axum::response::{
    IntoResponse, Response, Sse,
    sse::{Event, KeepAlive},
};
use futures::{Stream, StreamExt};
use rmcp::model::ServerJsonRpcMessage;
use serde_json::json;
use tokio_util::sync::CancellationToken;

pub(super) fn message(message: &ServerJsonRpcMessage) -> Event {
    Event::default().event("message").data(json!(message).to_string())
}

/// A comment every 15 seconds keeps an idle client from timing out.
pub(super) fn respond(
    events: impl Stream<Item = Event> + Send + 'static,
    stop: CancellationToken,
) -> Response {
    let events = events.take_until(stop.cancelled_owned()).map(Ok::<_, Infallible>);
    Sse::new(events).keep_alive(KeepAlive::default()).into_response()
}
