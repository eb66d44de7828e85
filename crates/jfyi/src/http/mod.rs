//! The one port that serves MCP, REST and the embedding program's routes.

mod access;
mod errors;

use std::sync::Arc;

use axum::{
    Router,
    middleware::{from_extractor, from_fn, from_fn_with_state, map_response},
    serve::ListenerExt,
};
use rmcp::transport::streamable_http_server::{
    StreamableHttpServerConfig, StreamableHttpService, session::never::NeverSessionManager,
};
use tokio::net::TcpListener;
use tokio_util::sync::{CancellationToken, DropGuard};

use self::access::AllowedHosts;
pub(crate) use self::{access::Owner, errors::as_detail};
use crate::{
    Jfyi,
    caller::Caller,
    error::{Error, Result},
    mcp::McpServer,
    rest, summarizer,
};

pub(crate) const BODY_LIMIT: usize = 4 * 1024 * 1024;

/// A listening server, which stops when this is dropped.
pub struct Server {
    url: String,
    _stop: DropGuard,
    _summarizer: DropGuard,
}

impl Server {
    /// `http://127.0.0.1:PORT`, with no slash at the end.
    pub fn url(&self) -> &str {
        &self.url
    }

    pub(crate) async fn start(jfyi: &Jfyi, host: &str, port: u16, extra: Router) -> Result<Self> {
        let failed = |cause| Error::system(format_args!("listen on {host} port {port}"), cause);
        let listener = TcpListener::bind((host, port)).await.map_err(failed)?;
        let address = listener.local_addr().map_err(failed)?;
        let listener = listener.tap_io(|stream| {
            if let Err(error) = stream.set_nodelay(true) {
                tracing::debug!(%error, "could not set TCP_NODELAY");
            }
        });

        let stop = CancellationToken::new();
        // `extra` comes first, so that unknown paths get the unguarded 404 of the routers after it.
        let app = extra
            .layer(from_fn(access::require_session))
            .merge(mcp_routes(jfyi.clone(), stop.clone()))
            .merge(rest::routes(jfyi.clone()))
            .layer(from_fn_with_state(jfyi.clone(), access::identify))
            .layer(from_fn_with_state(AllowedHosts::new(host, address.ip()), access::check_site))
            .layer(map_response(as_detail));
        let stopped = stop.clone().cancelled_owned();
        tokio::spawn(async move {
            if let Err(error) = axum::serve(listener, app).with_graceful_shutdown(stopped).await {
                tracing::error!(%error, "the JFYI server stopped");
            }
        });
        Ok(Self {
            url: format!("http://{address}"),
            _stop: stop.drop_guard(),
            _summarizer: summarizer::start(jfyi),
        })
    }
}

/// Without MCP sessions: each request stands alone, so there is nothing to expire while an agent
/// is idle, and nothing to lose when the server restarts.
fn mcp_routes(jfyi: Jfyi, stop: CancellationToken) -> Router {
    let config = StreamableHttpServerConfig::default()
        .with_legacy_session_mode(false)
        .with_json_response(true)
        .with_max_request_body_bytes(BODY_LIMIT)
        .with_cancellation_token(stop)
        // `check_site` does this for every route.
        .disable_allowed_hosts();
    let service = StreamableHttpService::new(
        move || Ok(McpServer::for_http(jfyi.clone())),
        Arc::new(NeverSessionManager::default()),
        config,
    );
    Router::new().route_service("/mcp", service).route_layer(from_extractor::<Caller>())
}
