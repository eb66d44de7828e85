use aide::axum::{ApiRouter, routing::delete_with};
use axum::{Json, extract::State};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::extract::{Owner, QueryString};
use super::openapi::doc;
use crate::areas::{interactions, memory::episodes};
use crate::base::{Result, arguments};
use crate::service::Jfyi;

pub(super) fn routes() -> ApiRouter<Jfyi> {
    ApiRouter::new().api_route(
        "/excerpts",
        delete_with(delete_excerpts, doc("delete_excerpts", "Delete excerpts and summaries")),
    )
}

// Unknown fields are refused, because a misspelt or empty filter must not widen a deletion to
// everything.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct ExcerptFilter {
    session_id: Option<String>,
}

#[derive(Serialize, JsonSchema)]
struct Deletion {
    deleted: usize,
}

async fn delete_excerpts(
    State(jfyi): State<Jfyi>,
    Owner(user): Owner,
    QueryString(filter): QueryString<ExcerptFilter>,
) -> Result<Json<Deletion>> {
    let session = filter.session_id.map(|id| arguments::line("session_id", &id)).transpose()?;
    let deleted = jfyi.erase(move |db| {
        // Summaries quote the excerpts, so they go too.
        episodes::delete(db, user, session.as_deref())?;
        interactions::delete_excerpts(db, user, session.as_deref())
    });
    Ok(Json(Deletion { deleted: deleted.await? }))
}
