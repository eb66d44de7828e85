//! The `frond` MCP server. A session's token decides which session its tools act for.

mod knowledge;
mod plan;
mod rule;

use std::sync::{Arc, LazyLock};

use axum::{Router, http::request::Parts};

use model::{Context, Result, Session, SessionId};
use rmcp::{
    ErrorData, RoleServer, ServerHandler,
    model::{
        CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation,
        JsonObject, ListToolsResult, PaginatedRequestParams, ServerCapabilities, ServerConfig,
        Tool, ToolAnnotations,
    },
    service::RequestContext,
    transport::streamable_http_server::{
        StreamableHttpServerConfig, StreamableHttpService, session::never::NeverSessionManager,
    },
};
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::{context::AppContext, knowledge::Library, profile};

pub(crate) const ROUTE: &str = "/frond/mcp";

static TOOLS: LazyLock<[Definition; 4]> = LazyLock::new(|| {
    [
        // Plan modes refuse any tool without this mark. A plan is a draft that changes none of the
        // user's files, like the one that an agent's own plan mode writes.
        define("create-plan", include_str!("create-plan.md"), |server, session, plan| {
            plan::create(&server.cx.store, session, plan)
        })
        .read_only(),
        define("save-knowledge", include_str!("save-knowledge.md"), |server, session, entry| {
            knowledge::save(&server.cx.store, session, entry)
        }),
        define(
            "search-knowledge",
            include_str!("search-knowledge.md"),
            |server, session, query| knowledge::search(&server.library, session, query),
        )
        .read_only(),
        // It only makes a card, which is the user's to decide.
        define("propose-rule", include_str!("propose-rule.md"), |server, session, proposal| {
            rule::propose(&server.cx, session, proposal)
        })
        .read_only(),
    ]
});

pub(crate) fn names() -> impl Iterator<Item = &'static str> {
    TOOLS.iter().map(|definition| &*definition.tool.name)
}

pub(crate) fn router(cx: Arc<AppContext>, library: Arc<Library>) -> Router {
    let server = Server { cx, library };
    // Without MCP sessions there is nothing to expire while an agent sits idle.
    let config = StreamableHttpServerConfig::default()
        .with_legacy_session_mode(false)
        .with_json_response(true);
    let service = StreamableHttpService::new(
        move || Ok(server.clone()),
        Arc::new(NeverSessionManager::default()),
        config,
    );
    Router::new().route_service(ROUTE, service)
}

type Handler = Box<dyn Fn(&Server, &Session, JsonObject) -> Result<String> + Send + Sync>;

struct Definition {
    tool: Tool,
    handler: Handler,
}

fn define<Arguments: DeserializeOwned + JsonSchema + 'static>(
    name: &'static str,
    description: &'static str,
    handler: fn(&Server, &Session, Arguments) -> Result<String>,
) -> Definition {
    Definition {
        tool: Tool::new(name, description.trim_end(), JsonObject::new())
            .with_input_schema::<Arguments>(),
        handler: Box::new(move |server, session, arguments| {
            let arguments = serde_path_to_error::deserialize(Value::Object(arguments))
                .context("Invalid arguments")?;
            handler(server, session, arguments)
        }),
    }
}

#[derive(Clone)]
struct Server {
    cx: Arc<AppContext>,
    library: Arc<Library>,
}

impl Definition {
    fn read_only(mut self) -> Self {
        self.tool.annotations = Some(ToolAnnotations::new().read_only(true));
        self
    }

    fn call(
        &self,
        server: &Server,
        session: SessionId,
        mut arguments: JsonObject,
    ) -> Result<String> {
        profile::coerce_arguments(&self.tool.input_schema, &mut arguments);
        let session = server.cx.store.read(|db| db.session(session))?;
        (self.handler)(server, &session, arguments)
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("frond", env!("CARGO_PKG_VERSION")))
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(
            TOOLS.iter().map(|definition| definition.tool.clone()).collect(),
        ))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let session = context
            .extensions
            .get::<Parts>()
            .and_then(profile::session_of)
            .ok_or_else(|| ErrorData::invalid_request("This needs a session's token.", None))?;
        let definition = TOOLS.iter().find(|definition| definition.tool.name == request.name);
        let definition = definition.ok_or_else(|| {
            ErrorData::invalid_params(format!("There is no tool named {}.", request.name), None)
        })?;
        let (server, arguments) = (self.clone(), request.arguments.unwrap_or_default());
        let call = move || definition.call(&server, session, arguments);
        let reply = tokio::task::spawn_blocking(call).await;
        Ok(match reply.context("The tool failed").flatten() {
            Ok(text) => CallToolResult::success(vec![ContentBlock::text(text)]),
            Err(error) => CallToolResult::error(vec![ContentBlock::text(error.message)]),
        }
        .into())
    }
}
