use axum::{Json, Router, extract::State, routing::delete};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::extract::Filter;
use crate::{Jfyi, arguments, error::Result, http::Owner, interactions, memory::episodes};

pub(super) fn routes() -> Router<Jfyi> {
    Router::new().route("/excerpts", delete(delete_excerpts))
}

// Strict, because a misspelt or empty filter must not widen a deletion to everything.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct ExcerptFilter {
    session_id: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Deletion {
    deleted: usize,
}

async fn delete_excerpts(
    State(jfyi): State<Jfyi>,
    Owner(user): Owner,
    Filter(filter): Filter<ExcerptFilter>,
) -> Result<Json<Deletion>> {
    let session = filter.session_id.map(|id| arguments::line("session_id", &id)).transpose()?;
    let deleted = jfyi.erase(move |db| {
        // Summaries quote the excerpts.
        episodes::delete(db, user, session.as_deref())?;
        interactions::delete_excerpts(db, user, session.as_deref())
    });
    Ok(Json(Deletion { deleted: deleted.await? }))
}
