use axum::{
    Json, Router, extract::State, http::header::CONTENT_TYPE, response::IntoResponse, routing::get,
};
use schemars::JsonSchema;
use serde::Deserialize;

use super::extract::Filter;
use crate::{
    Jfyi,
    arguments::given,
    caller::Caller,
    error::Result,
    http::Owner,
    rules,
    transfer::{self, Archive},
};

pub(super) fn routes() -> Router<Jfyi> {
    Router::new().route("/export/all", get(all)).route("/export/agents-md", get(agents_md))
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct Project {
    /// A git remote, path or folder name. Without it, only global rules are given
    pub project_context: Option<String>,
}

async fn all(State(jfyi): State<Jfyi>, Owner(user): Owner) -> Result<Json<Archive>> {
    jfyi.read(move |db| transfer::export(db, user)).await.map(Json)
}

async fn agents_md(
    State(jfyi): State<Jfyi>,
    caller: Caller,
    Filter(Project { project_context }): Filter<Project>,
) -> Result<impl IntoResponse> {
    let rules = jfyi.read(move |db| {
        let bound = caller.bound_project();
        rules::served(db, caller.user, given(&project_context).or(given(&bound)))
    });
    Ok(([(CONTENT_TYPE, "text/markdown; charset=utf-8")], transfer::agents_md(&rules.await?)))
}
