//! The REST API. To add an area, write a file with a `routes` function, merge it in below, and
//! describe its routes in `openapi::operations`.
//!
//! A handler states who may call it by taking a `Caller` (any token) or an `Owner`.

mod analytics;
mod connect;
mod excerpts;
mod export;
mod extract;
mod interactions;
mod notes;
mod openapi;
mod rules;
mod sessions;
mod settings;
mod tokens;
mod tools;

use axum::{
    Json, Router,
    body::{Body, to_bytes},
    extract::{DefaultBodyLimit, Request},
    response::{IntoResponse, Response},
    routing::get,
};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Value, json};
use tower::ServiceExt;

use crate::{
    Jfyi,
    caller::Caller,
    error::Error,
    http::{BODY_LIMIT, as_detail},
};

pub(crate) fn routes(jfyi: Jfyi) -> Router {
    let api = Router::new()
        .route("/health", get(health))
        .merge(analytics::routes())
        .merge(connect::routes())
        .merge(excerpts::routes())
        .merge(export::routes())
        .merge(interactions::routes())
        .merge(notes::routes())
        .merge(openapi::routes())
        .merge(rules::routes())
        .merge(sessions::routes())
        .merge(settings::routes())
        .merge(tokens::routes())
        .merge(tools::routes());
    Router::new().nest("/api", api).layer(DefaultBodyLimit::max(BODY_LIMIT)).with_state(jfyi)
}

#[derive(Serialize, JsonSchema)]
struct Health {
    status: &'static str,
    version: &'static str,
}

async fn health() -> Json<Health> {
    Json(Health { status: "ok", version: env!("CARGO_PKG_VERSION") })
}

/// Calls a route without a socket.
pub(crate) async fn call(
    jfyi: &Jfyi,
    caller: Caller,
    method: &str,
    path_and_query: &str,
    body: Option<Value>,
) -> (u16, Value) {
    let body = body.map_or_else(Body::empty, |body| body.to_string().into());
    let request = Request::builder().method(method).uri(path_and_query).extension(caller);
    let response = match request.body(body) {
        Ok(request) => routes(jfyi.clone()).oneshot(request).await.into_response(),
        Err(cause) => Error::Invalid(format!("The request is not valid: {cause}")).into_response(),
    };
    decode(as_detail(response).await).await
}

async fn decode(response: Response) -> (u16, Value) {
    let status = response.status().as_u16();
    let body = match to_bytes(response.into_body(), usize::MAX).await {
        Ok(body) if body.is_empty() => Value::Null,
        Ok(body) => {
            serde_json::from_slice(&body).unwrap_or_else(|_| String::from_utf8_lossy(&body).into())
        }
        Err(cause) => return (500, json!({ "detail": format!("The reply broke off: {cause}") })),
    };
    (status, body)
}
