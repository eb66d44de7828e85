//! How often a caller may ask, so that one agent in a loop cannot starve the others.

use std::{
    collections::HashMap,
    sync::Arc,
    time::{Duration, Instant},
};

use axum::{
    extract::{Request, State},
    http::{StatusCode, header::RETRY_AFTER},
    middleware::Next,
    response::{IntoResponse, Response},
};
use parking_lot::Mutex;

use crate::base::{Caller, Scope, UserId};

const PERIOD: Duration = Duration::from_secs(60);

/// Each session has a limit of its own, and a user's agents do not share theirs with the dashboard.
type Account = (UserId, Scope, Option<String>);

#[derive(Clone)]
pub(super) struct RateLimit {
    per_minute: u32,
    windows: Arc<Mutex<HashMap<Account, Window>>>,
}

struct Window {
    ends: Instant,
    requests: u32,
}

impl RateLimit {
    pub(super) fn new(per_minute: u32) -> Self {
        Self { per_minute, windows: Arc::default() }
    }

    /// Counts a request, and says how long to wait if it is one too many.
    fn count(&self, account: Account, now: Instant) -> Option<Duration> {
        let mut windows = self.windows.lock();
        windows.retain(|_, window| now < window.ends);
        let window = windows.entry(account).or_insert(Window { ends: now + PERIOD, requests: 0 });
        window.requests = window.requests.saturating_add(1);
        (window.requests > self.per_minute).then(|| window.ends - now)
    }
}

pub(super) async fn limit(State(rate): State<RateLimit>, request: Request, next: Next) -> Response {
    let caller = request.extensions().get::<Caller>();
    let account = caller.map(|caller| (caller.user, caller.scope, caller.bound_session()));
    let Some(wait) = account.and_then(|account| rate.count(account, Instant::now())) else {
        return next.run(request).await;
    };
    let seconds = wait.as_secs_f64().ceil().to_string();
    let detail = format!(
        "The limit is {} requests a minute (JFYI_REQUESTS_PER_MINUTE). Try again in {seconds} s.",
        rate.per_minute
    );
    (StatusCode::TOO_MANY_REQUESTS, [(RETRY_AFTER, seconds)], detail).into_response()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_caller_is_served_again_once_its_minute_is_over() {
        let (rate, began) = (RateLimit::new(2), Instant::now());
        let at = |second| {
            let now = began + Duration::from_secs(second);
            rate.count((UserId::LOCAL, Scope::Agent, None), now).map(|wait| wait.as_secs())
        };
        assert_eq!([0, 1, 2, 59, 60].map(at), [None, None, Some(58), Some(1), None]);
    }
}
