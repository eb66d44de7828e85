//! Accepts requests as real clients send them, for JFYI's MCP server and the embedding program's.

use axum::{
    body::{Body, Bytes, to_bytes},
    extract::{FromRequest, Request},
    http::{
        HeaderValue, Method, StatusCode,
        header::{ACCEPT, AUTHORIZATION, CONTENT_LENGTH, CONTENT_TYPE},
    },
    middleware::Next,
    response::{IntoResponse, Response},
};

use super::sse;
use crate::base::coercion;

const JSON: &str = "application/json";
const EVENTS: &str = "text/event-stream";

/// Rewrites the path in place, because many clients drop the token or the body on a redirect.
pub(super) async fn drop_trailing_slash(mut request: Request) -> Request {
    let path = request.uri().path().trim_end_matches('/');
    if !path.is_empty() && path != request.uri().path() {
        let query = request.uri().query().map(|query| format!("?{query}")).unwrap_or_default();
        if let Ok(uri) = format!("{path}{query}").parse() {
            *request.uri_mut() = uri;
        }
    }
    request
}

/// Gives an MCP request the headers and the form that rmcp requires.
pub(super) async fn normalize_mcp_request(request: Request, next: Next) -> Response {
    let path = request.uri().path();
    let is_mcp = path.ends_with("/mcp") || path == sse::MESSAGES;
    // A request without a token is about to be refused, and is not worth reading.
    if !is_mcp || request.method() != Method::POST || !request.headers().contains_key(AUTHORIZATION)
    {
        return next.run(request).await;
    }
    let (mut parts, body) = request.into_parts();
    let body = match Bytes::from_request(Request::from_parts(parts.clone(), body), &()).await {
        Ok(body) => coercion::normalized(&body).map_or(body, Bytes::from),
        Err(rejection) => return rejection.into_response(),
    };
    let accepts = |kind: &str| {
        let mut accepted = parts.headers.get_all(ACCEPT).iter().filter_map(|it| it.to_str().ok());
        accepted.any(|kinds| kinds.to_lowercase().contains(kind))
    };
    let wants_only_events = accepts(EVENTS) && !accepts(JSON) && !accepts("/*");
    parts.headers.insert(ACCEPT, HeaderValue::from_static("application/json, text/event-stream"));
    parts.headers.insert(CONTENT_TYPE, HeaderValue::from_static(JSON));
    parts.headers.remove(CONTENT_LENGTH);

    let response = next.run(Request::from_parts(parts, body.into())).await;
    let is_json = response.headers().get(CONTENT_TYPE).is_some_and(|kind| kind == JSON);
    if wants_only_events && is_json && response.status() == StatusCode::OK {
        return as_event(response).await;
    }
    response
}

async fn as_event(response: Response) -> Response {
    let (mut parts, body) = response.into_parts();
    let message = match to_bytes(body, usize::MAX).await {
        Ok(message) => message,
        Err(cause) => {
            return (StatusCode::INTERNAL_SERVER_ERROR, cause.to_string()).into_response();
        }
    };
    parts.headers.insert(CONTENT_TYPE, HeaderValue::from_static(EVENTS));
    parts.headers.remove(CONTENT_LENGTH);
    let event = [b"event: message\ndata: ", &*message, b"\n\n"].concat();
    Response::from_parts(parts, Body::from(event))
}
