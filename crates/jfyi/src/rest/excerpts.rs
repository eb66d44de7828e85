use axum::{Json, Router, extract::State, routing::delete};
use serde::Deserialize;
use serde_json::{Value, json};

use super::extract::Filter;
use crate::{Jfyi, arguments, error::Result, http::Owner, interactions, memory::episodes};

pub(super) fn routes() -> Router<Jfyi> {
    Router::new().route("/excerpts", delete(delete_excerpts))
}

// Strict, because a misspelt or empty filter must not widen a deletion to everything.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ExcerptFilter {
    session_id: Option<String>,
}

async fn delete_excerpts(
    State(jfyi): State<Jfyi>,
    Owner(user): Owner,
    Filter(filter): Filter<ExcerptFilter>,
) -> Result<Json<Value>> {
    let session = filter.session_id.map(|id| arguments::line("session_id", &id)).transpose()?;
    let deleted = jfyi.write(move |db| {
        // Summaries quote the excerpts.
        episodes::delete(db, user, session.as_deref())?;
        interactions::delete_excerpts(db, user, session.as_deref())
    });
    Ok(Json(json!({ "deleted": deleted.await? })))
}
