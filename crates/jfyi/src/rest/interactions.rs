use aide::axum::ApiRouter;
use axum::{Json, extract::State};

use super::extract::{Id, JsonBody, Owner};
use super::{openapi::routes, responses::Created};
use crate::areas::interactions::{Amendment, Report, Scored};
use crate::base::{Caller, Result};
use crate::service::Jfyi;

pub(super) fn routes() -> ApiRouter<Jfyi> {
    routes! {
        post "/interactions" => record_interaction, "Record and score an interaction";
        put "/interactions/{id}" => amend_interaction, "Change what became of a response";
    }
}

async fn record_interaction(
    State(jfyi): State<Jfyi>,
    caller: Caller,
    JsonBody(report): JsonBody<Report>,
) -> Result<Created<Scored>> {
    Ok(Created(jfyi.record_interaction(&caller, report).await?))
}

// Only owners may amend, or an agent could remove the corrections from its own record.
async fn amend_interaction(
    State(jfyi): State<Jfyi>,
    Owner(user): Owner,
    Id { id }: Id,
    JsonBody(amendment): JsonBody<Amendment>,
) -> Result<Json<Scored>> {
    jfyi.write_synced(move |db| amendment.apply(db, user, id)).await.map(Json)
}
