use std::collections::BTreeSet;

use aide::axum::{
    ApiRouter,
    routing::{delete_with, get_with, post_with, put_with},
};
use axum::{Json, extract::State, response::NoContent};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::extract::{Id, JsonBody, Owner, QueryString};
use super::{export::Project, openapi::doc, responses::Created};
use crate::areas::notes;
use crate::areas::rules::{
    self, Budget, Draft, Effect, NoteMoves, Rule, RuleChange, RuleOverview, Warning,
};
use crate::base::{Caller, Result, Scope, non_blank};
use crate::service::Jfyi;

pub(super) fn routes() -> ApiRouter<Jfyi> {
    ApiRouter::new()
        .api_route(
            "/profile/rules",
            get_with(list, doc("list_rules", "All rules, or those in force in a project")),
        )
        .api_route(
            "/profile/rules",
            post_with(create, doc("create_rule", "Add a rule; `text` is required")),
        )
        .api_route(
            "/profile/rules/validate",
            post_with(validate, doc("validate_rule", "Check a draft without saving it")),
        )
        .api_route(
            "/profile/rules/overview",
            get_with(overview, doc("get_overview", "All rules, and where each is not sent")),
        )
        .api_route(
            "/profile/rules/draft",
            post_with(draft, doc("draft_rule", "Word a rule from notes, without saving it")),
        )
        .api_route(
            "/profile/rules/budget",
            get_with(budget, doc("get_budget", "Which rules in force fit into a prompt")),
        )
        .api_route(
            "/profile/rules/{id}",
            put_with(update, doc("update_rule", "Change the fields given")),
        )
        .api_route("/profile/rules/{id}", delete_with(delete, doc("delete_rule", "Delete a rule")))
        .api_route(
            "/profile/rules/{id}/effect",
            get_with(effect, doc("get_effect", "A rule's evidence, reach and repeats")),
        )
        .api_route(
            "/profile/rules/{id}/notes",
            post_with(move_notes, doc("move_notes", "Add or remove a rule's notes")),
        )
}

#[derive(Deserialize, JsonSchema)]
struct RuleFilter {
    category: Option<String>,
    project_context: Option<String>,
}

#[derive(Serialize, JsonSchema)]
struct Validation {
    warnings: Vec<Warning>,
    /// The project that the rule would be saved for
    project_id: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct PickedNotes {
    note_ids: BTreeSet<i64>,
}

async fn list(
    State(jfyi): State<Jfyi>,
    caller: Caller,
    QueryString(RuleFilter { category, project_context }): QueryString<RuleFilter>,
) -> Result<Json<Vec<Rule>>> {
    let user = caller.user;
    let rules = jfyi.read(move |db| match non_blank(&project_context) {
        Some(project) => rules::in_force(db, user, Some(project)),
        None => rules::list(db, user),
    });
    let rules = rules::in_category(rules.await?, non_blank(&category))?;
    if caller.scope == Scope::Agent {
        jfyi.record_fetch(&caller, None, &rules).await;
    }
    Ok(Json(rules))
}

async fn overview(State(jfyi): State<Jfyi>, Owner(user): Owner) -> Result<Json<Vec<RuleOverview>>> {
    jfyi.read(move |db| rules::overview(db, user)).await.map(Json)
}

async fn draft(
    State(jfyi): State<Jfyi>,
    Owner(user): Owner,
    JsonBody(PickedNotes { note_ids }): JsonBody<PickedNotes>,
) -> Result<Json<Draft>> {
    jfyi.read(move |db| Ok(Draft::of(&notes::with_ids(db, user, &note_ids)?))).await.map(Json)
}

async fn create(
    State(jfyi): State<Jfyi>,
    Owner(user): Owner,
    JsonBody(change): JsonBody<RuleChange>,
) -> Result<Created<Rule>> {
    jfyi.write_synced(move |db| rules::create(db, user, change)).await.map(Created)
}

async fn validate(
    State(jfyi): State<Jfyi>,
    Owner(user): Owner,
    JsonBody(change): JsonBody<RuleChange>,
) -> Result<Json<Validation>> {
    let comparison = jfyi.read(move |db| rules::Comparison::read(db, user, change)).await?;
    let project_id = comparison.project_id().map(str::to_owned);
    let warnings = jfyi.compare(move |similarity| comparison.warnings(similarity)).await?;
    Ok(Json(Validation { warnings, project_id }))
}

async fn budget(
    State(jfyi): State<Jfyi>,
    Owner(user): Owner,
    QueryString(Project { project_context }): QueryString<Project>,
) -> Result<Json<Budget>> {
    let in_force =
        jfyi.read(move |db| rules::in_force(db, user, non_blank(&project_context))).await?;
    Ok(Json(Budget::of(in_force)))
}

async fn effect(
    State(jfyi): State<Jfyi>,
    Owner(user): Owner,
    Id { id }: Id,
) -> Result<Json<Effect>> {
    let history = jfyi.read(move |db| rules::History::read(db, user, id)).await?;
    jfyi.compare(move |similarity| history.effect(similarity)).await.map(Json)
}

async fn update(
    State(jfyi): State<Jfyi>,
    Owner(user): Owner,
    Id { id }: Id,
    JsonBody(change): JsonBody<RuleChange>,
) -> Result<Json<Rule>> {
    jfyi.write_synced(move |db| rules::edit(db, user, id, change)).await.map(Json)
}

async fn move_notes(
    State(jfyi): State<Jfyi>,
    Owner(user): Owner,
    Id { id }: Id,
    JsonBody(moves): JsonBody<NoteMoves>,
) -> Result<Json<Rule>> {
    jfyi.write_synced(move |db| rules::move_notes(db, user, id, moves)).await.map(Json)
}

async fn delete(State(jfyi): State<Jfyi>, Owner(user): Owner, Id { id }: Id) -> Result<NoContent> {
    jfyi.write_synced(move |db| rules::delete(db, user, id)).await?;
    Ok(NoContent)
}
