use std::collections::BTreeSet;

use aide::axum::ApiRouter;
use axum::{Json, extract::State, response::NoContent};
use schemars::JsonSchema;
use serde::Deserialize;

use super::extract::{Id, JsonBody, Owner, QueryString};
use super::{export::Project, openapi::routes, responses::Created};
use crate::areas::notes;
use crate::areas::rules::{
    self, Budget, Draft, Effect, NoteMoves, Rule, RuleChange, RuleOverview, Validation,
};
use crate::base::{Caller, Result, Scope, non_blank};
use crate::service::Jfyi;

pub(super) fn routes() -> ApiRouter<Jfyi> {
    routes! {
        get "/profile/rules" => list_rules, "All rules, or those in force in a project";
        post "/profile/rules" => create_rule, "Add a rule; `text` is required";
        post "/profile/rules/validate" => validate_rule, "Check a draft without saving it";
        get "/profile/rules/overview" => get_overview, "All rules, and where each is not sent";
        post "/profile/rules/draft" => draft_rule, "Word a rule from notes, without saving it";
        get "/profile/rules/budget" => get_budget, "Which rules in force fit into a prompt";
        put "/profile/rules/{id}" => update_rule, "Change the fields given";
        delete "/profile/rules/{id}" => delete_rule, "Delete a rule";
        get "/profile/rules/{id}/effect" => get_effect, "A rule's evidence, reach and repeats";
        post "/profile/rules/{id}/notes" => move_notes, "Add or remove a rule's notes";
    }
}

#[derive(Deserialize, JsonSchema)]
struct RuleFilter {
    category: Option<String>,
    project_context: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct PickedNotes {
    note_ids: BTreeSet<i64>,
}

async fn list_rules(
    State(jfyi): State<Jfyi>,
    caller: Caller,
    QueryString(RuleFilter { category, project_context }): QueryString<RuleFilter>,
) -> Result<Json<Vec<Rule>>> {
    let user = caller.user;
    let rules = jfyi.read(move |db| match non_blank(&project_context) {
        Some(project) => rules::applying(db, user, Some(project)),
        None => rules::list(db, user),
    });
    let rules = rules::in_category(rules.await?, non_blank(&category))?;
    if caller.scope == Scope::Agent {
        jfyi.record_fetch(&caller, None, &rules).await;
    }
    Ok(Json(rules))
}

async fn get_overview(
    State(jfyi): State<Jfyi>,
    Owner(user): Owner,
) -> Result<Json<Vec<RuleOverview>>> {
    jfyi.read(move |db| rules::overview(db, user)).await.map(Json)
}

async fn draft_rule(
    State(jfyi): State<Jfyi>,
    Owner(user): Owner,
    JsonBody(PickedNotes { note_ids }): JsonBody<PickedNotes>,
) -> Result<Json<Draft>> {
    jfyi.read(move |db| Ok(Draft::of(&notes::with_ids(db, user, &note_ids)?))).await.map(Json)
}

async fn create_rule(
    State(jfyi): State<Jfyi>,
    Owner(user): Owner,
    JsonBody(change): JsonBody<RuleChange>,
) -> Result<Created<Rule>> {
    jfyi.write_synced(move |db| rules::create(db, user, change)).await.map(Created)
}

async fn validate_rule(
    State(jfyi): State<Jfyi>,
    Owner(user): Owner,
    JsonBody(change): JsonBody<RuleChange>,
) -> Result<Json<Validation>> {
    let comparison = jfyi.read(move |db| rules::Comparison::read(db, user, change)).await?;
    jfyi.compare(move |similarity| comparison.validate(similarity)).await.map(Json)
}

async fn get_budget(
    State(jfyi): State<Jfyi>,
    Owner(user): Owner,
    QueryString(Project { project_context }): QueryString<Project>,
) -> Result<Json<Budget>> {
    let in_force =
        jfyi.read(move |db| rules::in_force(db, user, non_blank(&project_context))).await?;
    Ok(Json(Budget::of(in_force)))
}

async fn get_effect(
    State(jfyi): State<Jfyi>,
    Owner(user): Owner,
    Id { id }: Id,
) -> Result<Json<Effect>> {
    let history = jfyi.read(move |db| rules::History::read(db, user, id)).await?;
    jfyi.compare(move |similarity| history.effect(similarity)).await.map(Json)
}

async fn update_rule(
    State(jfyi): State<Jfyi>,
    Owner(user): Owner,
    Id { id }: Id,
    JsonBody(change): JsonBody<RuleChange>,
) -> Result<Json<Rule>> {
    jfyi.write_synced(move |db| rules::update(db, user, id, change)).await.map(Json)
}

async fn move_notes(
    State(jfyi): State<Jfyi>,
    Owner(user): Owner,
    Id { id }: Id,
    JsonBody(moves): JsonBody<NoteMoves>,
) -> Result<Json<Rule>> {
    jfyi.write_synced(move |db| rules::move_notes(db, user, id, moves)).await.map(Json)
}

async fn delete_rule(
    State(jfyi): State<Jfyi>,
    Owner(user): Owner,
    Id { id }: Id,
) -> Result<NoContent> {
    jfyi.write_synced(move |db| rules::delete(db, user, id)).await?;
    Ok(NoContent)
}
