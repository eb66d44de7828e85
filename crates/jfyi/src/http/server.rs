use std::net::{Ipv4Addr, SocketAddr};

use axum::{
    Extension, Router,
    extract::DefaultBodyLimit,
    middleware::{from_fn, from_fn_with_state, map_request, map_response},
};
use tokio::net::TcpListener;
use tokio_util::sync::{CancellationToken, DropGuard};

use super::access::{self, AllowedHosts};
use super::dashboard::{self, Dashboard};
use super::rate_limit::{self, RateLimit};
use super::{compatibility, connections, sse, streamable};
use crate::base::{Error, Result, arguments::BODY_LIMIT};
use crate::rest::{self, ListenAddress, as_json_error};
use crate::service::{Jfyi, summarizer};

/// A listening server, which stops when this is dropped.
pub struct Server {
    url: String,
    _stop: DropGuard,
    _summarizer: DropGuard,
}

impl Jfyi {
    /// Serves on a free loopback port and runs the summarizer, on the current tokio runtime, until
    /// the [`Server`] is dropped.
    ///
    /// `extra` sits behind the same `Host` and `Origin` checks and needs a live session token. Its
    /// handlers find the [`SessionBinding`](crate::SessionBinding) in the request's extensions.
    /// `/mcp` and `/api` are taken.
    pub async fn embed(&self, extra: Router) -> Result<Server> {
        // `extra` comes first, so that unknown paths get the unguarded 404 of the routers after it.
        let extra = extra.layer(from_fn(access::require_session));
        Server::listen(self, &Ipv4Addr::LOCALHOST.to_string(), 0, |own, _| extra.merge(own)).await
    }
}

impl Server {
    /// `http://127.0.0.1:PORT`, with no slash at the end.
    pub fn url(&self) -> &str {
        &self.url
    }

    /// The server of `jfyi serve`.
    pub(crate) async fn standalone(
        jfyi: &Jfyi,
        host: &str,
        port: u16,
        dashboard: Dashboard,
    ) -> Result<Self> {
        Self::listen(jfyi, host, port, |own, address| {
            own.layer(Extension(ListenAddress(address))).merge(dashboard::routes(dashboard))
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
            .layer(from_fn(compatibility::normalize_mcp_request))
            .layer(DefaultBodyLimit::max(BODY_LIMIT))
            .layer(from_fn_with_state(limit, connections::limit_body_time))
            .layer(from_fn_with_state(
                RateLimit::new(jfyi.settings().requests_per_minute),
                rate_limit::limit,
            ))
            .layer(from_fn_with_state(jfyi.clone(), access::identify))
            .layer(from_fn_with_state(AllowedHosts::new(host, address.ip()), access::check_site))
            .layer(map_response(as_json_error));
        // A router's own layers run only once it has chosen the route.
        let app = Router::new()
            .fallback_service(app)
            .layer(map_request(compatibility::drop_trailing_slash));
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
    streamable::routes(jfyi, stop).merge(sse::routes(jfyi, stop)).merge(rest::routes(jfyi.clone()))
}
