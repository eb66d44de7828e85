use axum::{
    Json, Router,
    extract::{Path, State},
    http::StatusCode,
    routing::{delete, get},
};

use crate::{
    Jfyi,
    error::Result,
    http::Owner,
    tokens::{self, IssuedToken},
};

pub(super) fn routes() -> Router<Jfyi> {
    Router::new().route("/tokens", get(list)).route("/tokens/{id}", delete(revoke))
}

async fn list(State(jfyi): State<Jfyi>, Owner(user): Owner) -> Result<Json<Vec<IssuedToken>>> {
    jfyi.read(move |db| tokens::list(db, user)).await.map(Json)
}

async fn revoke(
    State(jfyi): State<Jfyi>,
    Owner(user): Owner,
    Path(id): Path<String>,
) -> Result<StatusCode> {
    jfyi.write(move |db| tokens::revoke(db, user, &id)).await?;
    Ok(StatusCode::NO_CONTENT)
}
