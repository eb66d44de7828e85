use aide::axum::{ApiRouter, routing::get_with};
use axum::{Json, extract::State};
use schemars::JsonSchema;
use serde::Deserialize;

use super::extract::{Owner, QueryString};
use super::openapi::doc;
use crate::areas::analytics::{self, Agent, Day, FrictionEvent, LatencyBucket, Period, Summary};
use crate::areas::session_id;
use crate::base::{Caller, Result, arguments, non_blank};
use crate::service::Jfyi;

const DEFAULT_EVENTS: u32 = 100;
const DEFAULT_DAYS: u32 = 30;
const MAX_DAYS: u32 = 36_500;

pub(super) fn routes() -> ApiRouter<Jfyi> {
    ApiRouter::new()
        .api_route("/analytics/agents", get_with(agents, doc("list_agents", "Agents, best first")))
        .api_route(
            "/analytics/friction-events",
            get_with(friction_events, doc("list_friction_events", "Events, newest first")),
        )
        .api_route("/developer/summary", get_with(summary, doc("get_summary", "Totals")))
        .api_route(
            "/developer/trend",
            get_with(trend, doc("get_trend", "Corrections by UTC day, oldest first")),
        )
        .api_route(
            "/developer/latency-distribution",
            get_with(latency_distribution, doc("get_latencies", "How soon corrections come")),
        )
}

#[derive(Deserialize, JsonSchema)]
struct EventFilter {
    session_id: Option<String>,
    days: Option<u32>,
    limit: Option<u32>,
}

#[derive(Deserialize, JsonSchema)]
struct Days {
    /// Only the last so many UTC days, with today
    days: Option<u32>,
}

pub(super) fn period(days: Option<u32>) -> Result<Period> {
    Ok(Period { days: days.map(|days| arguments::count("days", days, MAX_DAYS)).transpose()? })
}

async fn agents(
    State(jfyi): State<Jfyi>,
    Owner(user): Owner,
    QueryString(Days { days }): QueryString<Days>,
) -> Result<Json<Vec<Agent>>> {
    jfyi.read(move |db| analytics::agents(db, user, period(days)?)).await.map(Json)
}

async fn friction_events(
    State(jfyi): State<Jfyi>,
    Owner(user): Owner,
    caller: Caller,
    QueryString(EventFilter { session_id, days, limit }): QueryString<EventFilter>,
) -> Result<Json<Vec<FrictionEvent>>> {
    let limit = arguments::limit(limit.unwrap_or(DEFAULT_EVENTS))?;
    let events = jfyi.read(move |db| {
        let session = session_id::resolve(db, &caller, non_blank(&session_id))?;
        analytics::friction_events(db, user, session.as_deref(), period(days)?, limit)
    });
    events.await.map(Json)
}

async fn summary(
    State(jfyi): State<Jfyi>,
    Owner(user): Owner,
    QueryString(Days { days }): QueryString<Days>,
) -> Result<Json<Summary>> {
    jfyi.read(move |db| analytics::summary(db, user, period(days)?)).await.map(Json)
}

async fn trend(
    State(jfyi): State<Jfyi>,
    Owner(user): Owner,
    QueryString(Days { days }): QueryString<Days>,
) -> Result<Json<Vec<Day>>> {
    let days = arguments::count("days", days.unwrap_or(DEFAULT_DAYS), MAX_DAYS)?;
    jfyi.read(move |db| analytics::trend(db, user, days)).await.map(Json)
}

async fn latency_distribution(
    State(jfyi): State<Jfyi>,
    Owner(user): Owner,
    QueryString(Days { days }): QueryString<Days>,
) -> Result<Json<Vec<LatencyBucket>>> {
    jfyi.read(move |db| analytics::latency_distribution(db, user, period(days)?)).await.map(Json)
}
