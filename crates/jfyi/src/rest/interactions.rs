use axum::{
    Json, Router,
    extract::State,
    http::StatusCode,
    routing::{post, put},
};

use super::extract::{Fields, Id};
use crate::{
    Jfyi,
    caller::Caller,
    error::Result,
    http::Owner,
    interactions::{Amendment, Report, Scored},
};

pub(super) fn routes() -> Router<Jfyi> {
    Router::new().route("/interactions", post(record)).route("/interactions/{id}", put(amend))
}

async fn record(
    State(jfyi): State<Jfyi>,
    caller: Caller,
    Fields(report): Fields<Report>,
) -> Result<(StatusCode, Json<Scored>)> {
    Ok((StatusCode::CREATED, Json(report.record(&jfyi, &caller).await?)))
}

// For owners only, or an agent could strike the corrections from its own record.
async fn amend(
    State(jfyi): State<Jfyi>,
    Owner(user): Owner,
    Id(id): Id,
    Fields(amendment): Fields<Amendment>,
) -> Result<Json<Scored>> {
    jfyi.write_synced(move |db| amendment.apply(db, user, id)).await.map(Json)
}
