//! The REST API. To add an area, write a file with a `routes` function and merge it in below. The
//! OpenAPI document and the views' types in `ui/bridge/jfyi.ts` follow from its handlers.
//!
//! A handler states who may call it by taking a `Caller` (any token) or an `Owner`.

mod analytics;
mod connect;
mod errors;
mod export;
mod extract;
mod guard_trial;
mod interactions;
mod notes;
mod openapi;
mod responses;
mod rules;
mod sessions;
mod settings;
mod tokens;
mod tools;

use std::sync::LazyLock;

use aide::{axum::ApiRouter, openapi::OpenApi};
use axum::{
    Json, Router,
    body::{Body, to_bytes},
    extract::{DefaultBodyLimit, Request},
    response::{IntoResponse, Response},
};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Value, json};
use tower::{ServiceExt, service_fn};

pub(crate) use self::connect::{DEFAULT_HOST, DEFAULT_PORT, ListenAddress};
use self::openapi::routes;
pub(crate) use self::{errors::as_json_error, extract::NO_TOKEN};
use crate::base::{Caller, Error, Scope, arguments::BODY_LIMIT};
use crate::service::Jfyi;

const PREFIX: &str = "/api";

pub(crate) fn routes(jfyi: Jfyi) -> Router {
    // aide describes each route as it is added, which takes longer than the rest of a start. So the
    // router is built once, and only when somebody calls it.
    static ROUTER: LazyLock<Router<Jfyi>> = LazyLock::new(|| {
        described_routes()
            .finish_api(&mut OpenApi::default())
            .layer(DefaultBodyLimit::max(BODY_LIMIT))
    });
    let answer =
        move |request: Request| ROUTER.clone().with_state::<()>(jfyi.clone()).oneshot(request);
    Router::new().nest_service(PREFIX, service_fn(answer))
}

/// A router tells its paths only in its debug output.
#[cfg(test)]
pub(crate) fn debug_output() -> String {
    format!("{:?}", Router::new().nest(PREFIX, described_routes().into()))
}

fn described_routes() -> ApiRouter<Jfyi> {
    let own = routes! {
        get "/health" => get_health, "Whether the server is up";
        get "/openapi.json" => get_openapi, "This document";
    };
    own.merge(analytics::routes())
        .merge(connect::routes())
        .merge(export::routes())
        .merge(guard_trial::routes())
        .merge(interactions::routes())
        .merge(notes::routes())
        .merge(rules::routes())
        .merge(sessions::routes())
        .merge(settings::routes())
        .merge(tokens::routes())
        .merge(tools::routes())
}

#[derive(Serialize, JsonSchema)]
struct Health {
    status: &'static str,
    version: &'static str,
}

async fn get_health() -> Json<Health> {
    Json(Health { status: "ok", version: env!("CARGO_PKG_VERSION") })
}

/// Returns a `Value`, or else the document would also hold the schema of OpenAPI itself.
async fn get_openapi(_: Caller) -> Json<Value> {
    Json(json!(openapi::document(|| ApiRouter::new().nest(PREFIX, described_routes()))))
}

impl Jfyi {
    /// Calls a REST route in this process as the local owner, and returns the status and the body
    /// (`null` if there is none). The path starts with `/api`.
    pub async fn request(
        &self,
        method: &str,
        path_and_query: &str,
        body: Option<Value>,
    ) -> (u16, Value) {
        let caller = Caller::local(Scope::Owner);
        let body = body.map_or_else(Body::empty, |body| body.to_string().into());
        let request = Request::builder().method(method).uri(path_and_query).extension(caller);
        let response = match request.body(body) {
            Ok(request) => routes(self.clone()).oneshot(request).await.into_response(),
            Err(cause) => {
                Error::Invalid(format!("The request is not valid: {cause}")).into_response()
            }
        };
        decode(as_json_error(response).await).await
    }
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
