use axum::{
    Json, Router,
    extract::{Path, State},
    http::StatusCode,
    routing::{delete, get},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{analytics::period, extract::Filter};
use crate::{
    Jfyi, arguments,
    caller::Caller,
    error::Result,
    http::Owner,
    memory::{
        episodes::{self, Episode},
        short_term,
    },
    sessions::{self, Selection, Session},
    telemetry::{self, Telemetry},
};

const DEFAULT_SESSIONS: u32 = 50;
/// Compaction keeps a session far below this.
const MOST_EPISODES: u32 = 1000;

pub(super) fn routes() -> Router<Jfyi> {
    Router::new()
        .route("/sessions", get(list))
        .route("/sessions/{id}", delete(forget))
        .route("/sessions/{id}/memory", get(memory))
        .route("/sessions/{id}/telemetry", get(read_telemetry))
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct Page {
    limit: Option<u32>,
    /// How many of the latest to pass over
    offset: Option<u32>,
    /// Only those with an interaction in the last so many UTC days
    days: Option<u32>,
    /// Part of a session's id, project or agent's name
    search: Option<String>,
    /// The ids of sessions that count as found by `search`, with commas between them
    also: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Memory {
    session_id: String,
    short_term: Vec<short_term::Entry>,
    episodic: Vec<Episode>,
}

async fn list(
    State(jfyi): State<Jfyi>,
    Owner(user): Owner,
    Filter(page): Filter<Page>,
) -> Result<Json<Vec<Session>>> {
    let wanted = Selection {
        period: period(page.days)?,
        search: page.search.unwrap_or_default().trim().to_owned(),
        also_found: page.also.iter().flat_map(|ids| ids.split(',')).map(str::to_owned).collect(),
        limit: arguments::limit(page.limit.unwrap_or(DEFAULT_SESSIONS))?,
        offset: page.offset.unwrap_or(0),
    };
    jfyi.read(move |db| sessions::latest(db, user, &wanted)).await.map(Json)
}

async fn memory(
    State(jfyi): State<Jfyi>,
    Owner(user): Owner,
    caller: Caller,
    Path(id): Path<String>,
) -> Result<Json<Memory>> {
    let memory = jfyi.read(move |db| {
        let session_id = sessions::resolve(db, &caller, Some(&id))?.unwrap_or(id);
        Ok(Memory {
            short_term: short_term::recall(db, user, &session_id, None)?,
            episodic: episodes::newest(db, user, &session_id, MOST_EPISODES)?,
            session_id,
        })
    });
    memory.await.map(Json)
}

async fn read_telemetry(
    State(jfyi): State<Jfyi>,
    caller: Caller,
    Path(id): Path<String>,
) -> Result<Json<Telemetry>> {
    jfyi.read(move |db| telemetry::read(db, &caller, &id)).await.map(Json)
}

// `current` is not resolved: a repeated request would delete one session after another.
async fn forget(
    State(jfyi): State<Jfyi>,
    Owner(user): Owner,
    Path(id): Path<String>,
) -> Result<StatusCode> {
    let session = arguments::line("session_id", &id)?;
    jfyi.erase(move |db| sessions::delete(db, user, &session)).await?;
    Ok(StatusCode::NO_CONTENT)
}
