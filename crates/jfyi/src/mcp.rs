//! The MCP server, the same on every transport.

use axum::http::request::Parts;
use percent_encoding::percent_decode_str;
use rmcp::{
    ErrorData, RoleServer, ServerHandler,
    model::{
        CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation,
        ListResourceTemplatesResult, ListResourcesResult, ListToolsResult, PaginatedRequestParams,
        ReadResourceRequestParams, ReadResourceResponse, ReadResourceResult, Resource,
        ResourceContents, ResourceTemplate, ServerCapabilities, ServerConfig, Tool,
    },
    service::RequestContext,
};
use serde_json::json;

use crate::{
    Jfyi,
    caller::{Caller, Scope},
    error::Error,
    telemetry, tools,
};

const INSTRUCTIONS: &str = include_str!("instructions.md").trim_ascii_end();
const TELEMETRY_DESCRIPTION: &str = include_str!("telemetry.md").trim_ascii_end();
const TELEMETRY_TEMPLATE: &str = "jfyi://sessions/{session_id}/telemetry";
const CURRENT_TELEMETRY: &str = "jfyi://sessions/current/telemetry";
const JSON: &str = "application/json";

#[derive(Clone)]
pub(crate) struct McpServer {
    jfyi: Jfyi,
    /// Over HTTP there is none, and each request brings its own.
    fixed_caller: Option<Caller>,
}

impl McpServer {
    pub(crate) fn for_stdio(jfyi: Jfyi) -> Self {
        Self { jfyi, fixed_caller: Some(Caller::local(Scope::Agent)) }
    }

    pub(crate) fn for_http(jfyi: Jfyi) -> Self {
        Self { jfyi, fixed_caller: None }
    }

    fn caller(&self, context: &RequestContext<RoleServer>) -> Result<Caller, ErrorData> {
        let from_request = || context.extensions.get::<Parts>()?.extensions.get::<Caller>();
        let caller = self.fixed_caller.as_ref().or_else(from_request).cloned();
        caller.ok_or_else(|| ErrorData::invalid_request("The request has no bearer token.", None))
    }
}

impl ServerHandler for McpServer {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().enable_resources().build())
            .with_server_info(Implementation::new("jfyi", env!("CARGO_PKG_VERSION")))
            .with_instructions(INSTRUCTIONS)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let tools = tools::CATALOGUE
            .iter()
            .filter(|tool| tool.about.always_on)
            .map(|tool| Tool::new(tool.about.name, tool.about.description, (tool.schema)()));
        Ok(ListToolsResult::with_all_items(tools.collect()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let caller = self.caller(&context)?;
        let arguments = request.arguments.unwrap_or_default().into();
        let reply =
            async { tools::find(&request.name)?.call(&self.jfyi, &caller, arguments).await };
        // A result, not a protocol error, so that the model reads it and can try again.
        let result = match reply.await {
            Ok(reply) => CallToolResult::success(vec![ContentBlock::text(tools::render(&reply))]),
            Err(error) => CallToolResult::error(vec![ContentBlock::text(error.to_string())]),
        };
        Ok(result.into())
    }

    async fn list_resources(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListResourcesResult, ErrorData> {
        let current = Resource::new(CURRENT_TELEMETRY, "current-telemetry")
            .with_description(TELEMETRY_DESCRIPTION)
            .with_mime_type(JSON);
        Ok(ListResourcesResult::with_all_items(vec![current]))
    }

    async fn list_resource_templates(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListResourceTemplatesResult, ErrorData> {
        let template = ResourceTemplate::new(TELEMETRY_TEMPLATE, "telemetry")
            .with_description(TELEMETRY_DESCRIPTION)
            .with_mime_type(JSON);
        Ok(ListResourceTemplatesResult::with_all_items(vec![template]))
    }

    async fn read_resource(
        &self,
        request: ReadResourceRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<ReadResourceResponse, ErrorData> {
        let caller = self.caller(&context)?;
        let session = session_in(&request.uri).ok_or_else(|| {
            let message = format!("There is no such resource. Use {TELEMETRY_TEMPLATE}.");
            ErrorData::resource_not_found(message, None)
        })?;
        let telemetry = self.jfyi.read(move |db| telemetry::read(db, &caller, &session)).await;
        let telemetry = telemetry.map_err(|error| match error {
            Error::Invalid(message) => ErrorData::invalid_params(message, None),
            other => ErrorData::internal_error(other.to_string(), None),
        })?;
        let contents = ResourceContents::text(json!(telemetry).to_string(), request.uri);
        Ok(ReadResourceResult::new(vec![contents.with_mime_type(JSON)]).into())
    }
}

fn session_in(uri: &str) -> Option<String> {
    let id = uri.strip_prefix("jfyi://sessions/")?.strip_suffix("/telemetry")?;
    Some(percent_decode_str(id).decode_utf8().ok()?.into_owned())
}
