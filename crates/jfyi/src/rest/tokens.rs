use aide::axum::ApiRouter;
use axum::{
    Json,
    extract::{Path, State},
    response::NoContent,
};
use schemars::JsonSchema;
use serde::Deserialize;

use super::extract::{Id, JsonBody, Owner};
use super::{openapi::routes, responses::Created};
use crate::areas::tokens::{self, IssuedToken, NewToken};
use crate::base::{Caller, Result, Scope, arguments};
use crate::service::Jfyi;

pub(super) fn routes() -> ApiRouter<Jfyi> {
    routes! {
        get "/tokens" => list_tokens, "Tokens not yet revoked";
        post "/tokens" => create_token, "Make a token, which is shown only this once";
        delete "/tokens/{id}" => revoke_token, "Revoke a token";
    }
}

async fn list_tokens(
    State(jfyi): State<Jfyi>,
    _: Owner,
    caller: Caller,
) -> Result<Json<Vec<IssuedToken>>> {
    let secret = jfyi.jwt_secret().to_owned();
    jfyi.read(move |db| tokens::list(db, &secret, &caller)).await.map(Json)
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct TokenRequest {
    scope: Scope,
    name: Option<String>,
}

async fn create_token(
    State(jfyi): State<Jfyi>,
    Owner(user): Owner,
    JsonBody(TokenRequest { scope, name }): JsonBody<TokenRequest>,
) -> Result<Created<NewToken>> {
    let name =
        arguments::non_blank(&name).map(|name| arguments::user_line("name", name)).transpose()?;
    let secret = jfyi.jwt_secret().to_owned();
    jfyi.write_synced(move |db| tokens::issue(db, &secret, user, scope, name)).await.map(Created)
}

async fn revoke_token(
    State(jfyi): State<Jfyi>,
    Owner(user): Owner,
    Path(Id { id }): Path<Id<String>>,
) -> Result<NoContent> {
    jfyi.write_synced(move |db| tokens::revoke(db, user, &id)).await?;
    Ok(NoContent)
}
