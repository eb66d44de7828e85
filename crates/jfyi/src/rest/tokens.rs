use axum::{
    Json, Router,
    extract::{Path, State},
    http::StatusCode,
    routing::{delete, get},
};
use schemars::JsonSchema;
use serde::Deserialize;

use super::extract::Fields;
use crate::{
    Jfyi, arguments,
    caller::{Caller, Scope},
    error::Result,
    http::Owner,
    tokens::{self, IssuedToken, NewToken},
};

pub(super) fn routes() -> Router<Jfyi> {
    Router::new().route("/tokens", get(list).post(issue)).route("/tokens/{id}", delete(revoke))
}

async fn list(
    State(jfyi): State<Jfyi>,
    _: Owner,
    caller: Caller,
) -> Result<Json<Vec<IssuedToken>>> {
    let secret = jfyi.jwt_secret().to_owned();
    jfyi.read(move |db| tokens::list(db, &secret, &caller)).await.map(Json)
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct TokenRequest {
    scope: Scope,
    name: Option<String>,
}

async fn issue(
    State(jfyi): State<Jfyi>,
    Owner(user): Owner,
    Fields(TokenRequest { scope, name }): Fields<TokenRequest>,
) -> Result<(StatusCode, Json<NewToken>)> {
    let name =
        arguments::given(&name).map(|name| arguments::user_line("name", name)).transpose()?;
    let secret = jfyi.jwt_secret().to_owned();
    let token = jfyi.write_synced(move |db| tokens::issue(db, &secret, user, scope, name)).await?;
    Ok((StatusCode::CREATED, Json(token)))
}

async fn revoke(
    State(jfyi): State<Jfyi>,
    Owner(user): Owner,
    Path(id): Path<String>,
) -> Result<StatusCode> {
    jfyi.write_synced(move |db| tokens::revoke(db, user, &id)).await?;
    Ok(StatusCode::NO_CONTENT)
}
