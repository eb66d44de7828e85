use axum::{
    Json, Router,
    body::Bytes,
    extract::{DefaultBodyLimit, State, rejection::BytesRejection},
    http::{StatusCode, header::CONTENT_TYPE},
    response::{IntoResponse, Response},
    routing::{get, post},
};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::extract::Filter;
use crate::{
    Jfyi,
    arguments::given,
    caller::{Caller, Scope},
    error::Result,
    http::Owner,
    rules::{self, fetches},
    transfer::{self, Archive},
};

/// An export holds a whole history, so the limit of other requests would refuse most.
const IMPORT_LIMIT_MIB: usize = 256;

pub(super) fn routes() -> Router<Jfyi> {
    Router::new()
        .route("/export/all", get(all))
        .route("/export/agents-md", get(agents_md))
        .route("/import", post(import).layer(DefaultBodyLimit::max(IMPORT_LIMIT_MIB << 20)))
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct Project {
    /// A git remote, path or folder name. Without it, only global rules are given
    pub project_context: Option<String>,
}

async fn all(State(jfyi): State<Jfyi>, Owner(user): Owner) -> Result<Json<Archive>> {
    jfyi.read(move |db| transfer::export(db, user)).await.map(Json)
}

async fn import(
    State(jfyi): State<Jfyi>,
    Owner(user): Owner,
    file: Result<Bytes, BytesRejection>,
) -> Response {
    match file {
        Ok(file) => transfer::import_export(&jfyi, user, file).await.map(Json).into_response(),
        Err(refusal) if refusal.status() == StatusCode::PAYLOAD_TOO_LARGE => {
            let detail = format!("The file is over {IMPORT_LIMIT_MIB} MiB. Use `jfyi import`.");
            (refusal.status(), Json(json!({ "detail": detail }))).into_response()
        }
        Err(refusal) => refusal.into_response(),
    }
}

async fn agents_md(
    State(jfyi): State<Jfyi>,
    caller: Caller,
    Filter(Project { project_context }): Filter<Project>,
) -> Result<impl IntoResponse> {
    let (user, bound) = (caller.user, caller.bound_project());
    let served = move |db: &_| rules::served(db, user, given(&project_context).or(given(&bound)));
    let rules = jfyi.read(served).await?;
    if caller.scope == Scope::Agent {
        fetches::record(&jfyi, &caller, None, &rules).await;
    }
    Ok(([(CONTENT_TYPE, "text/markdown; charset=utf-8")], transfer::agents_md(&rules)))
}
