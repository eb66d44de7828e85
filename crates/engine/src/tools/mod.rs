//! The `frond` MCP server. A session's token decides which session its tools act for.

mod knowledge;
mod plan;

use std::sync::{Arc, LazyLock};

use axum::{Router, http::request::Parts};
use jfyi::SessionBinding;
use model::{Context, Result, Session};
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

use crate::services::Services;

pub(crate) const ROUTE: &str = "/frond/mcp";

static OFFERS: LazyLock<[Offer; 3]> = LazyLock::new(|| {
    [
        // Plan modes refuse any tool without this mark. A plan is a draft that changes none of the
        // user's files, like the one that an agent's own plan mode writes.
        offer("create-plan", include_str!("create-plan.md"), plan::create).read_only(),
        offer("save-knowledge", include_str!("save-knowledge.md"), knowledge::save),
        offer("search-knowledge", include_str!("search-knowledge.md"), knowledge::search)
            .read_only(),
    ]
});

pub(crate) fn names() -> impl Iterator<Item = &'static str> {
    OFFERS.iter().map(|offer| &*offer.tool.name)
}

pub(crate) fn router(services: Arc<Services>) -> Router {
    let server = Server { services };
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

type Handler = Box<dyn Fn(&Services, &Session, JsonObject) -> Result<String> + Send + Sync>;

struct Offer {
    tool: Tool,
    handler: Handler,
}

fn offer<Arguments: DeserializeOwned + JsonSchema + 'static>(
    name: &'static str,
    description: &'static str,
    handler: fn(&Services, &Session, Arguments) -> Result<String>,
) -> Offer {
    Offer {
        tool: Tool::new(name, description.trim_end(), JsonObject::new())
            .with_input_schema::<Arguments>(),
        handler: Box::new(move |services, session, arguments| {
            let arguments = serde_path_to_error::deserialize(Value::Object(arguments))
                .context("Invalid arguments")?;
            handler(services, session, arguments)
        }),
    }
}

#[derive(Clone)]
struct Server {
    services: Arc<Services>,
}

impl Offer {
    fn read_only(mut self) -> Self {
        self.tool.annotations = Some(ToolAnnotations::new().read_only(true));
        self
    }

    fn call(
        &self,
        services: &Services,
        binding: &SessionBinding,
        mut arguments: JsonObject,
    ) -> Result<String> {
        jfyi::coerce_arguments(&self.tool.input_schema, &mut arguments);
        let id = binding.session_id.parse().context("The token names no session")?;
        let session = services.store.read(|db| db.session(id))?;
        (self.handler)(services, &session, arguments)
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
        Ok(ListToolsResult::with_all_items(OFFERS.iter().map(|offer| offer.tool.clone()).collect()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let binding = context
            .extensions
            .get::<Parts>()
            .and_then(|parts| parts.extensions.get::<SessionBinding>());
        let binding = binding
            .cloned()
            .ok_or_else(|| ErrorData::invalid_request("This needs a session's token.", None))?;
        let offer = OFFERS.iter().find(|offer| offer.tool.name == request.name);
        let offer = offer.ok_or_else(|| {
            ErrorData::invalid_params(format!("There is no tool named {}.", request.name), None)
        })?;
        let (services, arguments) = (self.services.clone(), request.arguments.unwrap_or_default());
        let call = move || offer.call(&services, &binding, arguments);
        let reply = tokio::task::spawn_blocking(call).await;
        Ok(match reply.context("The tool failed").flatten() {
            Ok(text) => CallToolResult::success(vec![ContentBlock::text(text)]),
            Err(error) => CallToolResult::error(vec![ContentBlock::text(error.message)]),
        }
        .into())
    }
}
