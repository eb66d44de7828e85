//! The views' files are public. All else goes through one WebSocket, which needs a device's secrets.

use std::{
    collections::VecDeque,
    sync::{Arc, Once},
    time::{Duration, Instant},
};

use axum::{
    Json, Router,
    extract::{DefaultBodyLimit, Request, State, WebSocketUpgrade},
    http::{HeaderMap, HeaderName, HeaderValue, Method, StatusCode, Uri, header},
    middleware::{self, Next},
    response::{IntoResponse, Response},
    routing::{get, post},
};
use jiff::Timestamp;
use model::Result;
use parking_lot::Mutex;
use serde::Deserialize;
use tokio::sync::Semaphore;

use super::{
    address::Address,
    devices::{Devices, Secrets},
    websocket,
};
use crate::link::{Link, MAX_MESSAGE_MIB};

/// The built views: each file's path and content.
pub type Views = &'static [(&'static str, &'static [u8])];

pub(crate) type Serve = Arc<dyn Fn(Arc<dyn Link>) -> Result<()> + Send + Sync>;

/// That of the window, but for where it connects, and that no other site may frame the page.
const CONTENT_POLICY: &str = "default-src 'self'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; object-src 'none'; base-uri 'none'; form-action 'none'; frame-src 'none'; frame-ancestors 'none'";
const HEADERS: [(&str, &str); 5] = [
    ("content-security-policy", CONTENT_POLICY),
    ("cross-origin-opener-policy", "same-origin"),
    ("cross-origin-resource-policy", "same-origin"),
    ("referrer-policy", "same-origin"),
    ("x-content-type-options", "nosniff"),
];
/// The first parts of the views' addresses.
const PAGES: [&str; 11] = [
    "",
    "new",
    "sessions",
    "tries",
    "tasks",
    "lineage",
    "knowledge",
    "rules",
    "profile",
    "insights",
    "settings",
];
/// A browser can set no other header on a WebSocket, so the key is offered as a protocol after this one.
const PROTOCOL: &str = "frond";
const MAX_BODY_BYTES: usize = 4 << 10;
const MAX_NAME_LENGTH: usize = 60;
const MAX_FAILURES_A_MINUTE: usize = 20;
/// Browsers keep no cookie for longer.
const COOKIE_SECONDS: u32 = 400 * 24 * 3600;

static WARNED: Once = Once::new();
static SOCKETS: Semaphore = Semaphore::const_new(64);

pub(super) struct Site {
    pub address: Address,
    pub devices: Arc<Devices>,
    pub views: Views,
    pub serve: Serve,
    /// When secrets were lately refused.
    pub failures: Mutex<VecDeque<Instant>>,
}

type Shared = State<Arc<Site>>;

pub(super) fn router(site: Site) -> Router {
    let site = Arc::new(site);
    Router::new()
        .route("/sign-in", post(sign_in))
        .route("/signed-in", post(signed_in))
        .route("/socket", get(socket))
        .fallback(get(file))
        .layer(DefaultBodyLimit::max(MAX_BODY_BYTES))
        .layer(middleware::from_fn_with_state(site.clone(), check_caller))
        .with_state(site)
}

async fn check_caller(State(site): Shared, request: Request, next: Next) -> Response {
    let headers = request.headers();
    let host = text(headers, header::HOST).unwrap_or_default();
    // A browser names no origin when it only opens a page or loads one of its files.
    let only_reads = matches!(*request.method(), Method::GET | Method::HEAD)
        && request.uri().path() != "/socket";
    let is_own_page = headers.get(header::ORIGIN).map_or(only_reads, |origin| {
        origin.to_str().is_ok_and(|it| site.address.has_origin(host, it))
    });
    let mut response = if !site.address.has_host(host) {
        (StatusCode::FORBIDDEN, "Frond does not know this host name. Give it as --public-url.")
            .into_response()
    } else if !is_own_page {
        // The page stays blank if its own scripts are refused, so only the log can say why.
        WARNED.call_once(|| tracing::error!("refused a page of another origin. Behind a proxy, give its address as --public-url."));
        (
            StatusCode::FORBIDDEN,
            "Only Frond's own page may call. Behind a proxy, give its address as --public-url.",
        )
            .into_response()
    } else {
        next.run(request).await
    };
    response.headers_mut().extend(
        HEADERS
            .map(|(name, value)| (HeaderName::from_static(name), HeaderValue::from_static(value))),
    );
    response
}

async fn file(State(site): Shared, uri: Uri) -> Response {
    let path = uri.path().trim_start_matches('/');
    let is_page = PAGES.contains(&path.split('/').next().unwrap_or_default());
    let path = if is_page { "index.html" } else { path };
    let Some((_, content)) = site.views.iter().find(|(name, _)| *name == path) else {
        return (StatusCode::NOT_FOUND, "Frond has no such page.").into_response();
    };
    let kind = match path.rsplit('.').next().unwrap_or_default() {
        "html" => "text/html; charset=utf-8",
        "js" => "text/javascript",
        "css" => "text/css",
        "png" => "image/png",
        "svg" => "image/svg+xml",
        "webmanifest" => "application/manifest+json",
        _ => "application/octet-stream",
    };
    // An asset's name holds the hash of its content.
    let caching =
        if path.starts_with("assets/") { "max-age=31536000, immutable" } else { "no-cache" };
    ([(header::CONTENT_TYPE, kind), (header::CACHE_CONTROL, caching)], *content).into_response()
}

#[derive(Deserialize)]
struct SignIn {
    link: String,
    /// What the browser calls itself.
    name: String,
}

/// Answers with the key.
async fn sign_in(
    State(site): Shared,
    headers: HeaderMap,
    Json(SignIn { link, name }): Json<SignIn>,
) -> Response {
    let name = name.chars().filter(|it| !it.is_control()).take(MAX_NAME_LENGTH).collect();
    match site.devices.sign_in(&link, name, Timestamp::now()) {
        Ok(Some(Secrets { cookie, key })) => {
            let is_secure =
                text(&headers, header::ORIGIN).is_some_and(|it| it.starts_with("https:"));
            let (name, secure) =
                (site.devices.cookie_name(), if is_secure { "; Secure" } else { "" });
            let cookie = format!(
                "{name}={cookie}; Path=/; Max-Age={COOKIE_SECONDS}; HttpOnly; SameSite=Strict{secure}"
            );
            ([(header::SET_COOKIE, cookie), (header::CACHE_CONTROL, "no-store".into())], key)
                .into_response()
        }
        Ok(None) => site.refuse("This link has been used, or has expired."),
        Err(error) => (StatusCode::INTERNAL_SERVER_ERROR, error.message).into_response(),
    }
}

/// A page cannot see why its WebSocket was refused, so it asks here, with its key as the body.
async fn signed_in(State(site): Shared, headers: HeaderMap, key: String) -> Response {
    match site.devices.admit(&site.secrets(&headers, &key), Timestamp::now()) {
        Some(_) => StatusCode::NO_CONTENT.into_response(),
        None => site.refuse("This browser is not signed in."),
    }
}

async fn socket(State(site): Shared, headers: HeaderMap, upgrade: WebSocketUpgrade) -> Response {
    let key = text(&headers, header::SEC_WEBSOCKET_PROTOCOL).and_then(|it| it.split(',').nth(1));
    let secrets = site.secrets(&headers, key.unwrap_or_default().trim());
    let Some(revoked) = site.devices.admit(&secrets, Timestamp::now()) else {
        return site.refuse("This browser is not signed in.");
    };
    let Ok(place) = SOCKETS.try_acquire() else {
        return (StatusCode::SERVICE_UNAVAILABLE, "Too many browsers are connected.")
            .into_response();
    };
    let limit = MAX_MESSAGE_MIB << 20;
    upgrade
        .protocols([PROTOCOL])
        .read_buffer_size(16 << 10)
        .max_message_size(limit)
        .max_frame_size(limit)
        .on_upgrade(async move |socket| {
            let _place = place;
            site.devices.seen(&secrets, Timestamp::now());
            websocket::relay(socket, revoked, &*site.serve).await;
            site.devices.seen(&secrets, Timestamp::now());
        })
}

impl Site {
    fn secrets(&self, headers: &HeaderMap, key: &str) -> Secrets {
        let prefix = format!("{}=", self.devices.cookie_name());
        let cookies = headers.get_all(header::COOKIE).into_iter().filter_map(|it| it.to_str().ok());
        let cookie =
            cookies.flat_map(|it| it.split(';')).find_map(|it| it.trim().strip_prefix(&prefix));
        Secrets { cookie: cookie.unwrap_or_default().into(), key: key.into() }
    }

    /// Right secrets pass however many wrong ones were tried, so that guessing locks nobody out.
    fn refuse(&self, why: &'static str) -> Response {
        let mut failures = self.failures.lock();
        failures.retain(|at| at.elapsed() < Duration::from_mins(1));
        if failures.len() == MAX_FAILURES_A_MINUTE {
            return (StatusCode::TOO_MANY_REQUESTS, [(header::RETRY_AFTER, "60")], why)
                .into_response();
        }
        failures.push_back(Instant::now());
        tracing::info!("refused a browser: {why}");
        (StatusCode::UNAUTHORIZED, why).into_response()
    }
}

fn text(headers: &HeaderMap, name: HeaderName) -> Option<&str> {
    headers.get(name)?.to_str().ok()
}
