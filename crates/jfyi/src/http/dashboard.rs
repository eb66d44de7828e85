//! The dashboard's static files. They hold no data, and so need no token.

use axum::{
    Router,
    http::header::{
        CACHE_CONTROL, CONTENT_SECURITY_POLICY, CONTENT_TYPE, REFERRER_POLICY,
        X_CONTENT_TYPE_OPTIONS,
    },
    routing::get,
};

/// Each file's path within the dashboard, such as `index.html`, and its content.
pub(crate) type Dashboard = &'static [(&'static str, &'static [u8])];

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; font-src 'self'; \
    img-src 'self' data:; connect-src 'self'; base-uri 'none'; form-action 'none'; \
    frame-ancestors 'none'";

pub(super) fn routes(dashboard: Dashboard) -> Router {
    dashboard.iter().fold(Router::new(), |router, &(name, content)| {
        let (path, caching) = match name {
            "index.html" => ("/".to_owned(), "no-cache"),
            // The names of the other files change with their content.
            _ => (format!("/{name}"), "max-age=31536000, immutable"),
        };
        let headers = [
            (CONTENT_TYPE, media_type(name)),
            (CACHE_CONTROL, caching),
            (CONTENT_SECURITY_POLICY, POLICY),
            (REFERRER_POLICY, "no-referrer"),
            (X_CONTENT_TYPE_OPTIONS, "nosniff"),
        ];
        router.route(&path, get((headers, content)))
    })
}

fn media_type(name: &str) -> &'static str {
    match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        Some("png") => "image/png",
        Some("woff2") => "font/woff2",
        _ => "application/octet-stream",
    }
}
