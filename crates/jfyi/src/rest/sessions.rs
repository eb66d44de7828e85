use aide::axum::{
    ApiRouter,
    routing::{delete_with, get_with},
};
use axum::{
    Json,
    extract::{Path, State},
    response::NoContent,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::extract::{Id, Owner, QueryString};
use super::{analytics::period, openapi::doc};
use crate::areas::memory::episodes::{self, Episode};
use crate::areas::memory::short_term;
use crate::areas::session_id;
use crate::areas::sessions::{self, Selection, Session};
use crate::areas::telemetry::{self, Telemetry};
use crate::base::{Caller, Result, arguments};
use crate::service::Jfyi;

const DEFAULT_SESSIONS: u32 = 50;
/// Compaction keeps a session far below this.
const MAX_EPISODES: u32 = 1000;

pub(super) fn routes() -> ApiRouter<Jfyi> {
    ApiRouter::new()
        .api_route("/sessions", get_with(list, doc("list_sessions", "Sessions, latest first")))
        .api_route(
            "/sessions/{id}",
            delete_with(delete, doc("delete_session", "Delete all that is kept of a session")),
        )
        .api_route(
            "/sessions/{id}/memory",
            get_with(memory, doc("get_memory", "A session's values and summaries")),
        )
        .api_route(
            "/sessions/{id}/telemetry",
            get_with(read_telemetry, doc("get_telemetry", "How well a session is going")),
        )
}

#[derive(Deserialize, JsonSchema)]
struct Page {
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
struct Memory {
    session_id: String,
    short_term: Vec<short_term::Entry>,
    episodic: Vec<Episode>,
}

async fn list(
    State(jfyi): State<Jfyi>,
    Owner(user): Owner,
    QueryString(page): QueryString<Page>,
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

async fn read_telemetry(
    State(jfyi): State<Jfyi>,
    caller: Caller,
    Path(Id { id }): Path<Id<String>>,
) -> Result<Json<Telemetry>> {
    jfyi.read(move |db| telemetry::read(db, &caller, &id)).await.map(Json)
}

// `current` is not resolved: a repeated request would delete one session after another.
async fn delete(
    State(jfyi): State<Jfyi>,
    Owner(user): Owner,
    Path(Id { id }): Path<Id<String>>,
) -> Result<NoContent> {
    let session = arguments::line("session_id", &id)?;
    jfyi.erase(move |db| sessions::delete(db, user, &session)).await?;
    Ok(NoContent)
}
