//! Asks the model for a text, within the daily cap and with retries.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use parking_lot::Mutex;
use serde_json::{Value, json};

use super::budget;
use super::endpoint::{Endpoint, Failure, Message};
use crate::base::{Database, Error, redact, shorten};

const DEFAULT_MODEL: &str = "claude-haiku-4-5-20251001";
const DEFAULT_BASE_URL: &str = "https://api.anthropic.com";
const MAX_TOKENS: u32 = 600;
const REPLY_LENGTH: usize = 4000;
/// The wait before each retry, when the API names none.
const BACKOFF: [Duration; 2] = [Duration::from_millis(500), Duration::from_secs(2)];

pub(crate) struct Client {
    endpoint: Endpoint,
    pub model: String,
    /// How long a request may take, with all its retries.
    pub timeout: Duration,
    daily_token_cap: u32,
    /// A `retry-after` holds back every request, not only the one that it answered.
    not_before: Mutex<Instant>,
}

impl Client {
    pub(crate) fn new(
        key: &str,
        base_url: Option<&str>,
        model: Option<String>,
        timeout: Duration,
        daily_token_cap: u32,
    ) -> Result<Self, Error> {
        let endpoint = Endpoint::new(base_url.unwrap_or(DEFAULT_BASE_URL), key)?;
        let model = model.unwrap_or_else(|| DEFAULT_MODEL.into());
        Ok(Self { endpoint, model, timeout, daily_token_cap, not_before: Instant::now().into() })
    }

    /// What the model writes about `material`, which must come from the database: text is redacted
    /// on its way in there. The reply is redacted too.
    pub(crate) async fn generate(
        &self,
        database: &Arc<Database>,
        instructions: &str,
        material: &Value,
    ) -> Result<String, Failure> {
        let request = json!({
            "model": self.model,
            "max_tokens": MAX_TOKENS,
            "system": instructions,
            "messages": [{ "role": "user", "content": material.to_string() }],
        });
        let text =
            self.send_within_cap(database, request.to_string()).await.and_then(Message::text);
        text.map(|text| shorten(&redact(&text), REPLY_LENGTH))
            .inspect_err(|failure| tracing::warn!(%failure, "going on without the model"))
    }

    async fn send_within_cap(
        &self,
        database: &Arc<Database>,
        request: String,
    ) -> Result<Message, Failure> {
        // No token is shorter than a byte, so a request cannot cost more than this.
        let max_cost = request.len() as i64 + i64::from(MAX_TOKENS);
        let cap = self.daily_token_cap;
        let reservation =
            database.clone().write_async(move |db| budget::reserve(db, max_cost, cap)).await?;
        let reservation = reservation.ok_or(Failure::Cap(cap))?;
        let reply = self.send(request).await;
        let spent = match &reply {
            Ok(message) => message.tokens(),
            // The request may have been served, and billed.
            Err(Failure::TimedOut | Failure::Unusable(_)) => max_cost,
            Err(_) => 0,
        };
        database.clone().write_async(move |db| reservation.adjust_to(db, spent)).await?;
        reply
    }

    async fn send(&self, request: String) -> Result<Message, Failure> {
        let deadline = Instant::now() + self.timeout;
        let left = || deadline.saturating_duration_since(Instant::now());
        let mut wait = self.pause_for(Duration::ZERO);
        if wait >= left() {
            return Err(Failure::Paused(wait.as_secs()));
        }
        let mut backoff = BACKOFF.into_iter();
        loop {
            tokio::time::sleep(wait).await;
            let reply = self.endpoint.post(request.clone(), left()).await;
            let retry_after = match reply {
                Err(Failure::Refused { is_retryable: true, retry_after, .. }) => retry_after,
                Err(Failure::Unreachable(_)) => None,
                _ => return reply,
            };
            let asked = retry_after.map(|pause| self.pause_for(pause));
            match backoff.next().map(|default| asked.unwrap_or(default)) {
                Some(next) if next < left() => wait = next,
                _ => return reply,
            }
        }
    }

    /// Holds requests back for at least `pause`, and returns how long they are now held.
    fn pause_for(&self, pause: Duration) -> Duration {
        let now = Instant::now();
        let mut not_before = self.not_before.lock();
        *not_before = (now + pause).max(*not_before);
        *not_before - now
    }
}
