use aide::axum::ApiRouter;
use axum::{Json, extract::State};
use schemars::JsonSchema;
use serde::Deserialize;

use super::extract::{Owner, QueryString};
use super::openapi::routes;
use crate::areas::analytics::{self, Agent, Day, FrictionEvent, LatencyBucket, Period, Summary};
use crate::areas::session_id;
use crate::base::{Caller, Result, arguments, non_blank};
use crate::service::Jfyi;

const DEFAULT_EVENTS: u32 = 100;

pub(super) fn routes() -> ApiRouter<Jfyi> {
    routes! {
        get "/analytics/agents" => list_agents, "Agents, best first";
        get "/analytics/friction-events" => list_friction_events, "Events, newest first";
        get "/developer/summary" => get_summary, "Totals";
        get "/developer/trend" => get_trend, "Corrections by UTC day, oldest first";
        get "/developer/latency-distribution" => get_latencies, "How soon corrections come";
    }
}

#[derive(Deserialize, JsonSchema)]
struct EventFilter {
    session_id: Option<String>,
    days: Option<u32>,
    limit: Option<u32>,
}

async fn list_agents(
    State(jfyi): State<Jfyi>,
    Owner(user): Owner,
    QueryString(period): QueryString<Period>,
) -> Result<Json<Vec<Agent>>> {
    jfyi.read(move |db| analytics::agents(db, user, period)).await.map(Json)
}

async fn list_friction_events(
    State(jfyi): State<Jfyi>,
    Owner(user): Owner,
    caller: Caller,
    QueryString(EventFilter { session_id, days, limit }): QueryString<EventFilter>,
) -> Result<Json<Vec<FrictionEvent>>> {
    let limit = arguments::limit(limit.unwrap_or(DEFAULT_EVENTS))?;
    let events = jfyi.read(move |db| {
        let session = session_id::resolve(db, &caller, non_blank(&session_id))?;
        analytics::friction_events(db, user, session.as_deref(), Period { days }, limit)
    });
    events.await.map(Json)
}

async fn get_summary(
    State(jfyi): State<Jfyi>,
    Owner(user): Owner,
    QueryString(period): QueryString<Period>,
) -> Result<Json<Summary>> {
    jfyi.read(move |db| analytics::summary(db, user, period)).await.map(Json)
}

async fn get_trend(
    State(jfyi): State<Jfyi>,
    Owner(user): Owner,
    QueryString(period): QueryString<Period>,
) -> Result<Json<Vec<Day>>> {
    jfyi.read(move |db| analytics::trend(db, user, period)).await.map(Json)
}

async fn get_latencies(
    State(jfyi): State<Jfyi>,
    Owner(user): Owner,
    QueryString(period): QueryString<Period>,
) -> Result<Json<Vec<LatencyBucket>>> {
    jfyi.read(move |db| analytics::latency_distribution(db, user, period)).await.map(Json)
}
