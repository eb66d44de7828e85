use std::collections::BTreeSet;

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
    caller::{Caller, Scope},
    error::Result,
    http::Owner,
    notes,
    rules::{
        self, Budget, Draft, Effect, NoteMoves, Rule, RuleChange, RuleOverview, Warning, fetches,
    },
};

pub(super) fn routes() -> Router<Jfyi> {
    Router::new()
        .route("/profile/rules", get(list).post(create))
        .route("/profile/rules/validate", post(validate))
        .route("/profile/rules/overview", get(overview))
        .route("/profile/rules/draft", post(draft))
        .route("/profile/rules/budget", get(budget))
        .route("/profile/rules/{id}", put(update).delete(delete))
        .route("/profile/rules/{id}/effect", get(effect))
        .route("/profile/rules/{id}/notes", post(move_notes))
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct RuleFilter {
    category: Option<String>,
    project_context: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Validation {
    warnings: Vec<Warning>,
    /// The project that the rule would be saved for
    project_id: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct PickedNotes {
    note_ids: BTreeSet<i64>,
}

async fn list(
    State(jfyi): State<Jfyi>,
    caller: Caller,
    Filter(RuleFilter { category, project_context }): Filter<RuleFilter>,
) -> Result<Json<Vec<Rule>>> {
    let user = caller.user;
    let rules = jfyi.read(move |db| match given(&project_context) {
        Some(project) => rules::served(db, user, Some(project)),
        None => rules::list(db, user),
    });
    let rules = rules::in_category(rules.await?, given(&category))?;
    if caller.scope == Scope::Agent {
        fetches::record(&jfyi, &caller, None, &rules).await;
    }
    Ok(Json(rules))
}

async fn overview(State(jfyi): State<Jfyi>, Owner(user): Owner) -> Result<Json<Vec<RuleOverview>>> {
    jfyi.read(move |db| rules::overview(db, user)).await.map(Json)
}

async fn draft(
    State(jfyi): State<Jfyi>,
    Owner(user): Owner,
    Fields(PickedNotes { note_ids }): Fields<PickedNotes>,
) -> Result<Json<Draft>> {
    jfyi.read(move |db| Ok(Draft::of(&notes::picked(db, user, &note_ids)?))).await.map(Json)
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
    let project_id = comparison.project_id().map(str::to_owned);
    let warnings = jfyi.compare(move |similarity| comparison.warnings(similarity)).await?;
    Ok(Json(Validation { warnings, project_id }))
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
    jfyi.write_synced(move |db| rules::edit(db, user, id, change)).await.map(Json)
}

async fn move_notes(
    State(jfyi): State<Jfyi>,
    Owner(user): Owner,
    Id(id): Id,
    Fields(moves): Fields<NoteMoves>,
) -> Result<Json<Rule>> {
    jfyi.write_synced(move |db| rules::move_notes(db, user, id, moves)).await.map(Json)
}

async fn delete(State(jfyi): State<Jfyi>, Owner(user): Owner, Id(id): Id) -> Result<StatusCode> {
    jfyi.write_synced(move |db| rules::delete(db, user, id)).await?;
    Ok(StatusCode::NO_CONTENT)
}
