use std::{pin::pin, sync::Arc};

use axum::http::request::Parts;
use futures::{StreamExt, stream};
use rmcp::{
    ErrorData, RoleServer, ServerHandler, ServiceExt,
    model::{
        CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation,
        ListResourceTemplatesResult, ListResourcesResult, ListToolsResult, PaginatedRequestParams,
        ReadResourceRequestParams, ReadResourceResponse, ReadResourceResult, Resource,
        ResourceContents, ResourceTemplate, ResourceUpdatedNotificationParam, ServerCapabilities,
        ServerConfig, SubscribeRequestParams, SubscriptionFilter, Tool, UnsubscribeRequestParams,
    },
    service::{RequestContext, ServerInitializeError, SubscriptionContext},
    transport::IntoTransport,
};
use serde_json::json;

use super::resources::{
    CURRENT_TELEMETRY, TELEMETRY_DESCRIPTION, TELEMETRY_TEMPLATE, protocol_error, session_in,
};
use super::sessions::{SessionKey, Sessions, TOO_MANY_SESSIONS};
use super::subscriptions::{MAX_SUBSCRIPTIONS, Subscriptions};
use crate::base::{Caller, Error};
use crate::{areas::telemetry, service::Jfyi, tools};

const INSTRUCTIONS: &str = include_str!("instructions.md").trim_ascii_end();
const JSON: &str = "application/json";

/// Serves one caller on a connection of its own, such as stdio, until that closes.
pub(crate) async fn serve<E, A>(
    jfyi: Jfyi,
    caller: Caller,
    transport: impl IntoTransport<RoleServer, E, A>,
) -> Result<(), Error>
where
    E: std::error::Error + Send + Sync + 'static,
{
    let subscriptions = Subscriptions::new(jfyi.clone(), caller.clone());
    let client = Client::Connected { caller, subscriptions: subscriptions.clone() };
    let service = match (McpServer { jfyi, client }).serve(transport).await {
        Ok(service) => service,
        Err(ServerInitializeError::ConnectionClosed(_)) => return Ok(()),
        Err(cause) => return Err(Error::failed("start the MCP session", cause)),
    };
    let peer = service.peer().clone();
    let notify = async |uri| {
        let update = ResourceUpdatedNotificationParam::new(uri);
        if let Err(error) = peer.notify_resource_updated(update).await {
            tracing::warn!(%error, "could not notify a subscriber");
        }
    };
    let mut updates = pin!(subscriptions.updates());
    let mut closed = pin!(service.waiting());
    loop {
        tokio::select! {
            Some(uri) = updates.next() => notify(uri).await,
            closed = &mut closed => {
                return closed.map(drop).map_err(|cause| Error::failed("serve MCP", cause));
            }
        }
    }
}

#[derive(Clone)]
pub(crate) struct McpServer {
    jfyi: Jfyi,
    client: Client,
}

#[derive(Clone)]
enum Client {
    Connected {
        caller: Caller,
        subscriptions: Arc<Subscriptions>,
    },
    /// Streamable HTTP, where each request says whose it is.
    PerRequest(Sessions),
}

impl McpServer {
    pub(crate) fn per_request(jfyi: Jfyi, sessions: Sessions) -> Self {
        Self { jfyi, client: Client::PerRequest(sessions) }
    }

    fn caller(&self, context: &RequestContext<RoleServer>) -> Result<Caller, ErrorData> {
        let caller = match &self.client {
            Client::Connected { caller, .. } => Some(caller),
            Client::PerRequest(_) => {
                context.extensions.get::<Parts>().and_then(|it| it.extensions.get())
            }
        };
        caller.cloned().ok_or_else(|| refusal("The request has no bearer token."))
    }

    fn subscriptions(
        &self,
        context: &RequestContext<RoleServer>,
    ) -> Result<Arc<Subscriptions>, ErrorData> {
        let sessions = match &self.client {
            Client::Connected { subscriptions, .. } => return Ok(subscriptions.clone()),
            Client::PerRequest(sessions) => sessions,
        };
        let caller = self.caller(context)?;
        let request = context.extensions.get::<Parts>();
        let key = request.and_then(|request| SessionKey::in_headers(&caller, &request.headers));
        let key = key.ok_or_else(|| {
            refusal("Send the Mcp-Session-Id that came with the reply to `initialize`.")
        })?;
        sessions.subscriptions(&self.jfyi, &caller, &key).ok_or_else(|| refusal(TOO_MANY_SESSIONS))
    }
}

impl ServerHandler for McpServer {
    fn get_info(&self) -> ServerConfig {
        let capabilities = ServerCapabilities::builder().enable_tools().enable_resources();
        ServerConfig::new(capabilities.enable_resources_subscribe().build())
            .with_server_info(Implementation::new("jfyi", env!("CARGO_PKG_VERSION")))
            .with_instructions(INSTRUCTIONS)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let tools = tools::CATALOGUE.iter().filter(|tool| tool.info.always_on).map(|tool| {
            let mut listed =
                Tool::new(tool.info.name, tool.info.description, tool.schema().clone());
            // An agent's plan mode refuses any tool without this mark.
            listed.annotations = (tool.info.name == "get_developer_profile")
                .then(|| rmcp::model::ToolAnnotations::new().read_only(true));
            listed
        });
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
        // rmcp only signals that the client has cancelled or hung up, and lets the handler run on.
        let reply = context.ct.run_until_cancelled(reply).await;
        // A failure is a result rather than a protocol error, so that the model reads it and can
        // try again.
        let result = match reply.ok_or_else(|| refusal("The call was cancelled."))? {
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
        let session = session_in(&request.uri)?;
        let telemetry = self.jfyi.read(move |db| telemetry::read(db, &caller, &session)).await;
        let telemetry = json!(telemetry.map_err(protocol_error)?);
        let contents = ResourceContents::text(telemetry.to_string(), request.uri);
        Ok(ReadResourceResult::new(vec![contents.with_mime_type(JSON)]).into())
    }

    async fn subscribe(
        &self,
        request: SubscribeRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<(), ErrorData> {
        self.subscriptions(&context)?.add(request.uri).await
    }

    async fn unsubscribe(
        &self,
        request: UnsubscribeRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<(), ErrorData> {
        self.subscriptions(&context)?.remove(&request.uri);
        Ok(())
    }

    fn accepted_subscription_filter(
        &self,
        wanted: &SubscriptionFilter,
    ) -> Option<SubscriptionFilter> {
        let uris = wanted.resource_subscriptions.iter().flatten();
        let uris = uris.filter(|uri| session_in(uri).is_ok()).take(MAX_SUBSCRIPTIONS);
        let mut accepted = SubscriptionFilter::new();
        accepted.resource_subscriptions = Some(uris.cloned().collect());
        Some(accepted)
    }

    /// From protocol 2026-07-28 on, a subscription is a request that stays open.
    async fn listen(&self, context: SubscriptionContext) -> Result<(), ErrorData> {
        let subscriptions =
            Subscriptions::new(self.jfyi.clone(), self.caller(context.request_context())?);
        let uris = context.accepted().resource_subscriptions.clone().unwrap_or_default();
        for uri in &uris {
            subscriptions.add(uri.clone()).await?;
        }
        // rmcp acknowledged the request before the lines above ran. One update at the start covers
        // whatever changed in between.
        let updates = stream::iter(uris).chain(subscriptions.updates());
        let mut updates = pin!(updates.take_until(context.cancelled()));
        while let Some(uri) = updates.next().await {
            let sent = context.sink().notify_resource_updated(uri).await;
            sent.map_err(|cause| ErrorData::internal_error(cause.to_string(), None))?;
        }
        Ok(())
    }
}

fn refusal(message: &'static str) -> ErrorData {
    ErrorData::invalid_request(message, None)
}
