//! The HTTP clients with which JFYI calls other servers.

use std::net::IpAddr;

use reqwest::{Client, ClientBuilder, Url};

/// A client that trusts the system's certificates, and uses the user's proxy unless `url` is on
/// this machine. This and building the client read those certificates, which blocks.
pub fn client_for(url: &str) -> ClientBuilder {
    let builder = client().user_agent(concat!("jfyi/", env!("CARGO_PKG_VERSION")));
    let Ok(url) = Url::parse(url) else { return builder };
    let builder = if is_loopback(&url) { builder.no_proxy() } else { builder };
    // reqwest builds no client on a system without certificates. Plain HTTP can do without them,
    // but keeps any that there are, for a proxy or a redirect that uses TLS.
    let is_without_tls = url.scheme() == "http" && client().build().is_err();
    if is_without_tls { builder.tls_certs_only([]) } else { builder }
}

/// A client for plain HTTP on this machine. A proxy could not reach such a server, and must not see
/// its token. No certificates are read.
pub(crate) fn local_client() -> reqwest::Result<Client> {
    client().no_proxy().tls_certs_only([]).build()
}

fn client() -> ClientBuilder {
    #[expect(deprecated, reason = "ring has no post-quantum key exchange, but builds quickly")]
    let ring = rustls::crypto::ring::default_provider();
    // This fails only if the process already has a provider, which is then used.
    ring.install_default().ok();
    Client::builder()
}

fn is_loopback(url: &Url) -> bool {
    let host = url.host_str().unwrap_or_default().trim_matches(['[', ']']);
    host == "localhost" || host.parse().is_ok_and(|address: IpAddr| address.is_loopback())
}
