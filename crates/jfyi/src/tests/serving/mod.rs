//! Transports, OpenAPI, the dashboard, export and import.

mod connect;
mod export;
mod openapi;
mod original;
mod streams;
mod typescript;

use std::path::Path;

use super::*;
use crate::areas::transfer::Import;

impl Service {
    /// The lines that `jfyi import` would print, or its error.
    pub(super) fn import(&self, file: &Path) -> Result<Vec<String>, String> {
        let lines = Import::read(file).and_then(|import| self.jfyi.import(&import, "local"));
        lines.map_err(|error| error.to_string())
    }
}

const DASHBOARD: &[(&str, &[u8])] = &[("index.html", b"<p>"), ("assets/a.js", b"1")];

#[tokio::test]
async fn only_the_dashboards_files_are_served_without_a_token() {
    let mut service = Service::start().await;
    assert_eq!(send(service.http(Method::GET, "/")).await.0, 404);
    service.server = Server::standalone(&service.jfyi, "127.0.0.1", 0, DASHBOARD).await.unwrap();

    for (path, media_type, body) in
        [("/", "text/html", "<p>"), ("/assets/a.js", "text/javascript", "1")]
    {
        let response = service.http(Method::GET, path).send().await.unwrap();
        let header = |name| response.headers()[name].to_str().unwrap();
        assert!(header("content-type").starts_with(media_type));
        let policy = header("content-security-policy");
        assert!(policy.starts_with("default-src 'none'") && !policy.contains("unsafe"));
        assert_eq!(response.text().await.unwrap(), body);
    }
    assert_eq!(send(service.http(Method::GET, "/").header("host", "other.test")).await.0, 403);
    for (path, status) in [("/assets/b.js", 404), ("/api/openapi.json", 401), ("/mcp", 401)] {
        assert_eq!(send(service.http(Method::GET, path)).await.0, status, "{path}");
    }
}
