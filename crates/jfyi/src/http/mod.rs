//! The one port that serves MCP, REST, and the dashboard or the embedding program's routes.

mod access;
mod clients;
mod connections;
mod dashboard;
mod errors;
mod events;
mod rate;
mod sse;
mod streamable;

use std::net::SocketAddr;

use axum::{
    Extension, Router,
    extract::DefaultBodyLimit,
    middleware::{from_fn, from_fn_with_state, map_request, map_response},
};
use tokio::net::TcpListener;
use tokio_util::sync::{CancellationToken, DropGuard};

use self::{access::AllowedHosts, rate::Rate};
pub(crate) use self::{access::Owner, dashboard::Dashboard, errors::as_detail};
use crate::{
    Jfyi,
    error::{Error, Result},
    rest, summarizer,
};

pub(crate) const BODY_LIMIT: usize = 4 * 1024 * 1024;
pub(crate) const DEFAULT_HOST: &str = "127.0.0.1";
pub(crate) const DEFAULT_PORT: u16 = 8080;

/// Where `jfyi serve` listens, in the extensions of its requests. An embedded server gives none,
/// because its port changes with every start.
#[derive(Clone, Copy)]
pub(crate) struct LastingAddress(pub SocketAddr);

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

    /// The server inside another program.
    pub(crate) async fn start(jfyi: &Jfyi, host: &str, port: u16, extra: Router) -> Result<Self> {
        // `extra` comes first, so that unknown paths get the unguarded 404 of the routers after it.
        let extra = extra.layer(from_fn(access::require_session));
        Self::listen(jfyi, host, port, |own, _| extra.merge(own)).await
    }

    /// The server of `jfyi serve`.
    pub(crate) async fn standalone(
        jfyi: &Jfyi,
        host: &str,
        port: u16,
        dashboard: Dashboard,
    ) -> Result<Self> {
        Self::listen(jfyi, host, port, |own, address| {
            own.layer(Extension(LastingAddress(address))).merge(dashboard::routes(dashboard))
        })
        .await
    }

    async fn listen(
        jfyi: &Jfyi,
        host: &str,
        port: u16,
        extend: impl FnOnce(Router, SocketAddr) -> Router,
    ) -> Result<Self> {
        let failed = |cause| Error::failed(format_args!("listen on {host} port {port}"), cause);
        let listener = TcpListener::bind((host, port)).await.map_err(failed)?;
        let address = listener.local_addr().map_err(failed)?;

        let (stop, limit) = (CancellationToken::new(), jfyi.settings().request_timeout);
        let app = extend(routes(jfyi, &stop), address)
            .layer(from_fn(clients::tidy_mcp_request))
            .layer(DefaultBodyLimit::max(BODY_LIMIT))
            .layer(from_fn_with_state(limit, connections::limit_body_time))
            .layer(from_fn_with_state(Rate::new(jfyi.settings().requests_per_minute), rate::limit))
            .layer(from_fn_with_state(jfyi.clone(), access::identify))
            .layer(from_fn_with_state(AllowedHosts::new(host, address.ip()), access::check_site))
            .layer(map_response(as_detail));
        // A router's own layers run only once it has chosen the route.
        let app =
            Router::new().fallback_service(app).layer(map_request(clients::drop_trailing_slash));
        tokio::spawn(connections::serve(listener, app, limit, stop.clone()));
        Ok(Self {
            url: format!("http://{address}"),
            _stop: stop.drop_guard(),
            _summarizer: summarizer::start(jfyi),
        })
    }
}

/// MCP and REST. Their event streams end with `stop`.
pub(crate) fn routes(jfyi: &Jfyi, stop: &CancellationToken) -> Router {
    streamable::routes(jfyi, stop)
        .merge(sse::routes(jfyi, stop))
        .layer(DefaultBodyLimit::max(BODY_LIMIT))
        .merge(rest::routes(jfyi.clone()))
}
