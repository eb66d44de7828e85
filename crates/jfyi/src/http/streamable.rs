//! Streamable HTTP at `/mcp`. rmcp answers each POST on its own, and this adds the event stream.

use std::sync::Arc;

use axum::{
    Router,
    body::Bytes,
    extract::{Request, State},
    http::{HeaderMap, StatusCode, header::ALLOW, request::Parts},
    response::{IntoResponse, Response, sse::Event},
    routing::post,
};
use futures::{StreamExt, future::ready, stream};
use rmcp::{
    model::{
        ResourceUpdatedNotification, ResourceUpdatedNotificationParam, ServerJsonRpcMessage,
        ServerNotification,
    },
    transport::streamable_http_server::{
        StreamableHttpServerConfig, StreamableHttpService, session::never::NeverSessionManager,
    },
};
use serde::Deserialize;
use tokio_util::sync::CancellationToken;
use uuid::Uuid;

use super::events;
use crate::base::{Caller, arguments::BODY_LIMIT};
use crate::mcp::{McpServer, SESSION_HEADER, SessionKey, Sessions, TOO_MANY_SESSIONS};
use crate::service::Jfyi;

#[derive(Clone)]
struct Transport {
    jfyi: Jfyi,
    sessions: Sessions,
    service: StreamableHttpService<McpServer, NeverSessionManager>,
    stop: CancellationToken,
}

pub(super) fn routes(jfyi: &Jfyi, stop: &CancellationToken) -> Router {
    let config = StreamableHttpServerConfig::default()
        .with_legacy_session_mode(false)
        .with_json_response(true)
        .with_max_request_body_bytes(BODY_LIMIT)
        .with_cancellation_token(stop.clone())
        // `check_site` does this for every route.
        .disable_allowed_hosts();
    let sessions = Sessions::default();
    let server = McpServer::per_request(jfyi.clone(), sessions.clone());
    let service = StreamableHttpService::new(move || Ok(server.clone()), Arc::default(), config);
    let transport = Transport { jfyi: jfyi.clone(), sessions, service, stop: stop.clone() };
    Router::new().route("/mcp", post(answer).get(listen).delete(end)).with_state(transport)
}

async fn answer(
    State(transport): State<Transport>,
    _: Caller,
    parts: Parts,
    body: Bytes,
) -> Response {
    let starts_session = !parts.headers.contains_key(SESSION_HEADER) && is_initialize(&body);
    let request: Request = Request::from_parts(parts, body.into());
    let response = transport.service.handle(request).await;
    let id = starts_session && response.status().is_success();
    (id.then(|| [(SESSION_HEADER, Uuid::new_v4().to_string())]), response).into_response()
}

fn is_initialize(body: &[u8]) -> bool {
    #[derive(Deserialize)]
    struct Message {
        method: String,
    }
    serde_json::from_slice(body).is_ok_and(|message: Message| message.method == "initialize")
}

async fn listen(
    State(transport): State<Transport>,
    caller: Caller,
    headers: HeaderMap,
) -> Response {
    let Some(key) = SessionKey::in_headers(&caller, &headers) else { return no_session() };
    let Some(subscriptions) = transport.sessions.subscriptions(&transport.jfyi, &caller, &key)
    else {
        return (StatusCode::TOO_MANY_REQUESTS, TOO_MANY_SESSIONS).into_response();
    };
    let updates = subscriptions.updates().map(|uri| {
        let update = ResourceUpdatedNotification::new(ResourceUpdatedNotificationParam::new(uri));
        let update = ServerNotification::ResourceUpdatedNotification(update);
        events::message(&ServerJsonRpcMessage::notification(update))
    });
    let ended = transport.sessions.replace_stream(&key).cancelled_owned();
    // Some proxies hold back the headers until the body starts.
    let opening = stream::once(ready(Event::default().comment("")));
    events::respond(opening.chain(updates).take_until(ended), transport.stop)
}

async fn end(State(transport): State<Transport>, caller: Caller, headers: HeaderMap) -> Response {
    let Some(key) = SessionKey::in_headers(&caller, &headers) else { return no_session() };
    transport.sessions.end(&key);
    StatusCode::NO_CONTENT.into_response()
}

/// 405 is how the protocol says that there is no stream, and clients carry on without one.
fn no_session() -> Response {
    let detail = "Use POST, or send the Mcp-Session-Id that came with the reply to `initialize`.";
    (StatusCode::METHOD_NOT_ALLOWED, [(ALLOW, "POST")], detail).into_response()
}
