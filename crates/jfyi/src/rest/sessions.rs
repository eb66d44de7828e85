use aide::axum::ApiRouter;
use axum::{
    Json,
    extract::{Path, State},
    response::NoContent,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::extract::{Id, Owner, QueryString};
use super::openapi::routes;
use crate::areas::memory::episodes::{self, Episode};
use crate::areas::memory::short_term;
use crate::areas::sessions::{self, Page, Session};
use crate::areas::telemetry::{self, Telemetry};
use crate::areas::{interactions, session_id};
use crate::base::{Caller, Result, arguments};
use crate::service::Jfyi;

/// Compaction keeps a session far below this.
const MAX_EPISODES: u32 = 1000;

pub(super) fn routes() -> ApiRouter<Jfyi> {
    routes! {
        get "/sessions" => list_sessions, "Sessions, latest first";
        delete "/sessions/{id}" => delete_session, "Delete all that is kept of a session";
        get "/sessions/{id}/memory" => get_memory, "A session's values and summaries";
        get "/sessions/{id}/telemetry" => get_telemetry, "How well a session is going";
        delete "/excerpts" => delete_excerpts, "Delete excerpts and summaries";
    }
}

#[derive(Serialize, JsonSchema)]
struct Memory {
    session_id: String,
    short_term: Vec<short_term::Entry>,
    episodic: Vec<Episode>,
}

async fn list_sessions(
    State(jfyi): State<Jfyi>,
    Owner(user): Owner,
    QueryString(page): QueryString<Page>,
) -> Result<Json<Vec<Session>>> {
    jfyi.read(move |db| sessions::latest(db, user, &page)).await.map(Json)
}

async fn get_memory(
    State(jfyi): State<Jfyi>,
    Owner(user): Owner,
    caller: Caller,
    Path(Id { id }): Path<Id<String>>,
) -> Result<Json<Memory>> {
    let memory = jfyi.read(move |db| {
        let session_id = session_id::resolve(db, &caller, Some(&id))?.unwrap_or(id);
        Ok(Memory {
            short_term: short_term::recall(db, user, &session_id, None)?,
            episodic: episodes::newest(db, user, &session_id, MAX_EPISODES)?,
            session_id,
        })
    });
    memory.await.map(Json)
}

async fn get_telemetry(
    State(jfyi): State<Jfyi>,
    caller: Caller,
    Path(Id { id }): Path<Id<String>>,
) -> Result<Json<Telemetry>> {
    jfyi.read(move |db| telemetry::read(db, &caller, &id)).await.map(Json)
}

// `current` is not resolved: a repeated request would delete one session after another.
async fn delete_session(
    State(jfyi): State<Jfyi>,
    Owner(user): Owner,
    Path(Id { id }): Path<Id<String>>,
) -> Result<NoContent> {
    let session = arguments::line("session_id", &id)?;
    jfyi.erase(move |db| sessions::delete(db, user, &session)).await?;
    Ok(NoContent)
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
