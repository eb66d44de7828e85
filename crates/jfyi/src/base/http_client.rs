//! The HTTP clients with which JFYI calls other servers.

use std::net::IpAddr;

use reqwest::{Client, ClientBuilder, Url};

/// A client that trusts the system's certificates, and uses the user's proxy unless `url` is on
/// this machine. Building it reads those certificates, which blocks.
pub(crate) fn client_for(url: &str) -> ClientBuilder {
    let client = client().user_agent(concat!("jfyi/", env!("CARGO_PKG_VERSION")));
    if Url::parse(url).is_ok_and(|url| is_loopback(&url)) { client.no_proxy() } else { client }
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
