use axum::{Json, Router, extract::State, routing::get};
use schemars::JsonSchema;
use serde::Deserialize;

use super::extract::Filter;
use crate::{
    Jfyi,
    analytics::{self, Agent, Day, FrictionEvent, LatencyBucket, Period, Summary},
    arguments::{self, given},
    caller::Caller,
    error::Result,
    http::Owner,
    sessions,
};

const DEFAULT_EVENTS: u32 = 100;
const DEFAULT_DAYS: u32 = 30;
const MOST_DAYS: u32 = 36_500;

pub(super) fn routes() -> Router<Jfyi> {
    Router::new()
        .route("/analytics/agents", get(agents))
        .route("/analytics/friction-events", get(friction_events))
        .route("/developer/summary", get(summary))
        .route("/developer/trend", get(trend))
        .route("/developer/latency-distribution", get(latency_distribution))
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct EventFilter {
    session_id: Option<String>,
    days: Option<u32>,
    limit: Option<u32>,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct Days {
    /// Only the last so many UTC days, with today
    days: Option<u32>,
}

pub(super) fn period(days: Option<u32>) -> Result<Period> {
    Ok(Period { days: days.map(|days| arguments::count("days", days, MOST_DAYS)).transpose()? })
}

async fn agents(
    State(jfyi): State<Jfyi>,
    Owner(user): Owner,
    Filter(Days { days }): Filter<Days>,
) -> Result<Json<Vec<Agent>>> {
    jfyi.read(move |db| analytics::agents(db, user, period(days)?)).await.map(Json)
}

async fn friction_events(
    State(jfyi): State<Jfyi>,
    Owner(user): Owner,
    caller: Caller,
    Filter(EventFilter { session_id, days, limit }): Filter<EventFilter>,
) -> Result<Json<Vec<FrictionEvent>>> {
    let limit = arguments::limit(limit.unwrap_or(DEFAULT_EVENTS))?;
    let events = jfyi.read(move |db| {
        let session = sessions::resolve(db, &caller, given(&session_id))?;
        analytics::friction_events(db, user, session.as_deref(), period(days)?, limit)
    });
    events.await.map(Json)
}

async fn summary(
    State(jfyi): State<Jfyi>,
    Owner(user): Owner,
    Filter(Days { days }): Filter<Days>,
) -> Result<Json<Summary>> {
    jfyi.read(move |db| analytics::summary(db, user, period(days)?)).await.map(Json)
}

async fn trend(
    State(jfyi): State<Jfyi>,
    Owner(user): Owner,
    Filter(Days { days }): Filter<Days>,
) -> Result<Json<Vec<Day>>> {
    let days = arguments::count("days", days.unwrap_or(DEFAULT_DAYS), MOST_DAYS)?;
    jfyi.read(move |db| analytics::trend(db, user, days)).await.map(Json)
}

async fn latency_distribution(
    State(jfyi): State<Jfyi>,
    Owner(user): Owner,
    Filter(Days { days }): Filter<Days>,
) -> Result<Json<Vec<LatencyBucket>>> {
    jfyi.read(move |db| analytics::latency_distribution(db, user, period(days)?)).await.map(Json)
}
