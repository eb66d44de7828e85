use axum::{
    Json, Router,
    extract::State,
    http::StatusCode,
    routing::{get, post, put},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    export::Project,
    extract::{Fields, Filter, Id},
};
use crate::{
    Jfyi,
    arguments::given,
    caller::Caller,
    error::Result,
    http::Owner,
    rules::{self, Budget, Effect, Rule, RuleChange, Warning},
};

pub(super) fn routes() -> Router<Jfyi> {
    Router::new()
        .route("/profile/rules", get(list).post(create))
        .route("/profile/rules/validate", post(validate))
        .route("/profile/rules/budget", get(budget))
        .route("/profile/rules/{id}", put(update).delete(delete))
        .route("/profile/rules/{id}/effect", get(effect))
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct RuleFilter {
    category: Option<String>,
    project_context: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Validation {
    warnings: Vec<Warning>,
}

async fn list(
    State(jfyi): State<Jfyi>,
    caller: Caller,
    Filter(RuleFilter { category, project_context }): Filter<RuleFilter>,
) -> Result<Json<Vec<Rule>>> {
    let rules = jfyi.read(move |db| match given(&project_context) {
        Some(project) => rules::served(db, caller.user, Some(project)),
        None => rules::list(db, caller.user),
    });
    rules::in_category(rules.await?, given(&category)).map(Json)
}

async fn create(
    State(jfyi): State<Jfyi>,
    Owner(user): Owner,
    Fields(change): Fields<RuleChange>,
) -> Result<(StatusCode, Json<Rule>)> {
    let rule = jfyi.write_synced(move |db| rules::create(db, user, change)).await?;
    Ok((StatusCode::CREATED, Json(rule)))
}

async fn validate(
    State(jfyi): State<Jfyi>,
    Owner(user): Owner,
    Fields(change): Fields<RuleChange>,
) -> Result<Json<Validation>> {
    let comparison = jfyi.read(move |db| rules::Comparison::read(db, user, change)).await?;
    let warnings = jfyi.compare(move |similarity| comparison.warnings(similarity)).await?;
    Ok(Json(Validation { warnings }))
}

async fn budget(
    State(jfyi): State<Jfyi>,
    Owner(user): Owner,
    Filter(Project { project_context }): Filter<Project>,
) -> Result<Json<Budget>> {
    let served = jfyi.read(move |db| rules::served(db, user, given(&project_context))).await?;
    Ok(Json(Budget::of(served)))
}

async fn effect(State(jfyi): State<Jfyi>, Owner(user): Owner, Id(id): Id) -> Result<Json<Effect>> {
    let history = jfyi.read(move |db| rules::History::read(db, user, id)).await?;
    jfyi.compare(move |similarity| history.effect(similarity)).await.map(Json)
}

async fn update(
    State(jfyi): State<Jfyi>,
    Owner(user): Owner,
    Id(id): Id,
    Fields(change): Fields<RuleChange>,
) -> Result<Json<Rule>> {
    jfyi.write_synced(move |db| rules::update(db, user, id, change)).await.map(Json)
}

async fn delete(State(jfyi): State<Jfyi>, Owner(user): Owner, Id(id): Id) -> Result<StatusCode> {
    jfyi.write_synced(move |db| rules::delete(db, user, id)).await?;
    Ok(StatusCode::NO_CONTENT)
}
