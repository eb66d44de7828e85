use aide::axum::ApiRouter;
use axum::{
    Json,
    extract::{Path, State},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{extract::JsonBody, openapi::routes};
use crate::base::{Caller, Result};
use crate::{service::Jfyi, tools};

pub(super) fn routes() -> ApiRouter<Jfyi> {
    routes! {
        post "/tools/{name}" => call_tool, "Call an MCP tool, with the body as its arguments";
    }
}

#[derive(Deserialize, JsonSchema)]
#[schemars(inline)]
struct ToolName {
    name: String,
}

#[derive(Serialize, JsonSchema)]
struct ToolReply {
    /// The reply as an MCP client gets it.
    text: String,
    result: Value,
}

async fn call_tool(
    State(jfyi): State<Jfyi>,
    caller: Caller,
    Path(ToolName { name }): Path<ToolName>,
    JsonBody(arguments): JsonBody<Map<String, Value>>,
) -> Result<Json<ToolReply>> {
    let result = tools::find(&name)?.call(&jfyi, &caller, arguments.into()).await?;
    Ok(Json(ToolReply { text: tools::render(&result), result }))
}
