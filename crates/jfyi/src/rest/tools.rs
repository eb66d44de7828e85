use axum::{
    Json, Router,
    extract::{Path, State},
    routing::post,
};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

use super::extract::Fields;
use crate::{Jfyi, caller::Caller, error::Result, tools};

pub(super) fn routes() -> Router<Jfyi> {
    Router::new().route("/tools/{name}", post(call))
}

#[derive(Serialize, JsonSchema)]
pub(super) struct ToolReply {
    /// As an MCP client gets it.
    text: String,
    result: Value,
}

async fn call(
    State(jfyi): State<Jfyi>,
    caller: Caller,
    Path(name): Path<String>,
    Fields(arguments): Fields<Value>,
) -> Result<Json<ToolReply>> {
    let result = tools::find(&name)?.call(&jfyi, &caller, arguments).await?;
    Ok(Json(ToolReply { text: tools::render(&result), result }))
}
