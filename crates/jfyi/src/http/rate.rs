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

use crate::caller::{Caller, Scope, UserId};

const PERIOD: Duration = Duration::from_secs(60);

/// Each session counts alone, and a user's agents apart from their dashboard.
type Account = (UserId, Scope, Option<String>);

#[derive(Clone)]
pub(super) struct Rate {
    per_minute: u32,
    tallies: Arc<Mutex<HashMap<Account, Tally>>>,
}

struct Tally {
    ends: Instant,
    requests: u32,
}

impl Rate {
    pub(super) fn new(per_minute: u32) -> Self {
        Self { per_minute, tallies: Arc::default() }
    }

    /// Counts a request, and says how long to wait if it is one too many.
    fn count(&self, account: Account, now: Instant) -> Option<Duration> {
        let mut tallies = self.tallies.lock();
        tallies.retain(|_, tally| now < tally.ends);
        let tally = tallies.entry(account).or_insert(Tally { ends: now + PERIOD, requests: 0 });
        tally.requests = tally.requests.saturating_add(1);
        (tally.requests > self.per_minute).then(|| tally.ends - now)
    }
}

pub(super) async fn limit(State(rate): State<Rate>, request: Request, next: Next) -> Response {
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
        let (rate, began) = (Rate::new(2), Instant::now());
        let at = |second| {
            let now = began + Duration::from_secs(second);
            rate.count((UserId::LOCAL, Scope::Agent, None), now).map(|wait| wait.as_secs())
        };
        assert_eq!([0, 1, 2, 59, 60].map(at), [None, None, Some(58), Some(1), None]);
    }
}
