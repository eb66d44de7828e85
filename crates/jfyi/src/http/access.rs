//! Who may reach what.

use std::net::IpAddr;

use axum::{
    body::Body,
    extract::{Request, State},
    http::{
        Method,
        header::{AUTHORIZATION, CONTENT_TYPE, HOST, ORIGIN},
        uri::Authority,
    },
    middleware::Next,
    response::Response,
};
use futures::StreamExt;

use crate::base::{Caller, Error, Result};
use crate::{rest::NO_TOKEN, service::Jfyi};

/// The names under which the server answers. Any other may be a web page's own name, pointed at
/// this machine by DNS rebinding.
#[derive(Clone)]
pub(super) struct AllowedHosts {
    configured: String,
    loopback_only: bool,
}

impl AllowedHosts {
    pub(super) fn new(configured: &str, bound: IpAddr) -> Self {
        Self { configured: configured.to_owned(), loopback_only: bound.is_loopback() }
    }

    fn allow(&self, host: &str) -> bool {
        let Ok(authority) = host.parse::<Authority>() else { return false };
        let name = authority.host();
        match name.trim_matches(['[', ']']).parse::<IpAddr>() {
            Ok(address) => address.is_loopback() || !self.loopback_only,
            Err(_) => {
                ["localhost", &self.configured].iter().any(|own| own.eq_ignore_ascii_case(name))
            }
        }
    }
}

/// Keeps out web pages other than the server's own.
pub(super) async fn check_site(
    State(hosts): State<AllowedHosts>,
    request: Request,
    next: Next,
) -> Result<Response> {
    let headers = request.headers();
    let host = headers.get(HOST).and_then(|host| host.to_str().ok());
    let Some(host) = host.filter(|host| hosts.allow(host)) else {
        return Err(Error::Forbidden("The Host header does not name this server."));
    };
    if let Some(origin) = headers.get(ORIGIN) {
        let site = origin.to_str().ok().and_then(|origin| origin.split_once("://"));
        if !matches!(site, Some(("http" | "https", site)) if site.eq_ignore_ascii_case(host)) {
            return Err(Error::Forbidden("The Origin header names another site."));
        }
    }
    Ok(next.run(request).await)
}

/// Turns a bearer token into a [`Caller`]. A route demands one by taking `Caller` or [`Owner`].
pub(super) async fn identify(
    State(jfyi): State<Jfyi>,
    mut request: Request,
    next: Next,
) -> Result<Response> {
    let Some(header) = request.headers().get(AUTHORIZATION) else {
        return Ok(next.run(request).await);
    };
    let token = match header.to_str().ok().and_then(|header| header.split_once(' ')) {
        Some((scheme, token)) if scheme.eq_ignore_ascii_case("bearer") => token.trim().to_owned(),
        _ => return Err(Error::Unauthorized(NO_TOKEN)),
    };
    let caller = jfyi.authenticate(token.clone()).await?;
    request.extensions_mut().insert(caller);
    let posted_to = (request.method() == Method::POST).then(|| request.uri().path().to_owned());
    let response = next.run(request).await;
    if let Some(path) = posted_to.filter(|_| response.status().is_success()) {
        jfyi.session_tokens().record_reached(&token, path);
    }
    Ok(end_with_token(response, jfyi, token))
}

/// An event stream lasts for hours, so its token is checked again before each event.
fn end_with_token(response: Response, jfyi: Jfyi, token: String) -> Response {
    let content_type = response.headers().get(CONTENT_TYPE);
    if !content_type.is_some_and(|name| name.as_bytes().starts_with(b"text/event-stream")) {
        return response;
    }
    response.map(|events| {
        Body::from_stream(events.into_data_stream().take_while(move |_| {
            let (jfyi, token) = (jfyi.clone(), token.clone());
            async move { jfyi.authenticate(token).await.is_ok() }
        }))
    })
}

pub(super) async fn require_session(
    caller: Caller,
    mut request: Request,
    next: Next,
) -> Result<Response> {
    let binding = caller.binding.ok_or(Error::Forbidden("This route needs a session's token."))?;
    request.extensions_mut().insert(binding);
    Ok(next.run(request).await)
}
