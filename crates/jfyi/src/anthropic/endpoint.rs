//! One `POST /v1/messages`.

use std::time::Duration;

use jiff::{Timestamp, fmt::rfc2822::DateTimeParser};
use reqwest::{
    Client, Response, StatusCode, Url,
    header::{CONTENT_TYPE, HeaderMap, HeaderValue},
    redirect,
};
use serde::Deserialize;
use serde_json::Value;
use tokio::sync::OnceCell;

use crate::base::{Error, Result, http_client, redact, shorten, unblock, with_causes};

const API_VERSION: &str = "2023-06-01";
const MAX_PAUSE: Duration = Duration::from_secs(24 * 3600);
const BODY_LIMIT: usize = 10 << 20;

/// Why the model wrote nothing. The messages hold no secrets, so they can be stored and shown.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Failure {
    #[error("The daily cap of {0} tokens (JFYI_SUMMARIZER_DAILY_TOKEN_CAP) leaves no room today.")]
    Cap(u32),
    #[error("The Anthropic API answered {status}: {detail}")]
    Refused { status: u16, detail: String, is_retryable: bool, retry_after: Option<Duration> },
    #[error("The Anthropic API asked for a pause, which has {0} s to go.")]
    Paused(u64),
    #[error("The Anthropic API did not answer in time (JFYI_ANTHROPIC_TIMEOUT_S).")]
    TimedOut,
    #[error("The Anthropic API could not be reached: {0}")]
    Unreachable(String),
    #[error("The Anthropic API's reply was of no use: {0}")]
    Unusable(String),
    #[error(transparent)]
    Local(#[from] Error),
}

pub(super) struct Endpoint {
    /// Built at the first request, so that starting never waits for the certificates to be read.
    client: OnceCell<Client>,
    url: Url,
    key: String,
}

#[derive(Deserialize)]
pub(super) struct Message {
    content: Vec<Block>,
    stop_reason: Option<String>,
    usage: Usage,
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Block {
    Text {
        text: String,
    },
    #[serde(other)]
    Other,
}

#[derive(Deserialize)]
struct Usage {
    input_tokens: u32,
    output_tokens: u32,
}

impl Endpoint {
    pub(super) fn new(base_url: &str, key: &str) -> Result<Self> {
        let url = format!("{}/v1/messages", base_url.trim().trim_end_matches('/')).parse().ok();
        let url =
            url.filter(|url: &Url| matches!(url.scheme(), "http" | "https")).ok_or_else(|| {
                Error::invalid("JFYI_ANTHROPIC_BASE_URL", "must be an http or https URL")
            })?;
        let key = key.trim().to_owned();
        if key.is_empty() || HeaderValue::from_str(&key).is_err() {
            return Err(Error::invalid("JFYI_ANTHROPIC_API_KEY", "must be one line of text"));
        }
        Ok(Self { client: OnceCell::new(), url, key })
    }

    async fn client(&self) -> Result<&Client> {
        let url = self.url.clone();
        let build = move || {
            // A redirect would carry the key to wherever it points.
            let client = http_client::client_for(url.as_str()).redirect(redirect::Policy::none());
            client.build().map_err(|cause| Error::failed("start an HTTP client", cause))
        };
        self.client.get_or_try_init(|| unblock(build)).await
    }

    pub(super) async fn post(&self, body: String, timeout: Duration) -> Result<Message, Failure> {
        let request = self.client().await?.post(self.url.clone()).timeout(timeout);
        let mut response = request
            .header("x-api-key", &self.key)
            .header("anthropic-version", API_VERSION)
            .header(CONTENT_TYPE, "application/json")
            .body(body)
            .send()
            .await
            .map_err(|error| self.failure(error, Failure::Unreachable))?;
        let body = self.read_body(&mut response).await?;
        if response.status().is_success() {
            return serde_json::from_slice(&body)
                .map_err(|cause| Failure::Unusable(self.sanitize(&cause.to_string())));
        }
        // A gateway's error page is not in the API's form, and says no more than its status.
        let reply: Value = serde_json::from_slice(&body).unwrap_or_default();
        let mut detail = match (reply["error"]["type"].as_str(), reply["error"]["message"].as_str())
        {
            (Some(kind), Some(message)) => self.sanitize(&format!("{message} ({kind})")),
            _ => response.status().canonical_reason().unwrap_or("no reason given").into(),
        };
        let (status, headers) = (response.status(), response.headers());
        // Anthropic's support asks for this id.
        if let Some(id) = headers.get("request-id").and_then(|id| id.to_str().ok()) {
            detail += &format!(", request {}", self.sanitize(id));
        }
        Err(Failure::Refused {
            status: status.as_u16(),
            detail,
            is_retryable: is_retryable(status, headers),
            retry_after: headers.get("retry-after").and_then(pause),
        })
    }

    async fn read_body(&self, response: &mut Response) -> Result<Vec<u8>, Failure> {
        let mut body = Vec::new();
        while let Some(chunk) =
            response.chunk().await.map_err(|error| self.failure(error, Failure::Unusable))?
        {
            body.extend_from_slice(&chunk);
            if body.len() > BODY_LIMIT {
                return Err(Failure::Unusable("it is too long".into()));
            }
        }
        Ok(body)
    }

    fn failure(&self, error: reqwest::Error, otherwise: fn(String) -> Failure) -> Failure {
        if error.is_timeout() {
            return Failure::TimedOut;
        }
        otherwise(self.sanitize(&with_causes(&error.without_url())))
    }

    /// An error may repeat the request, key included.
    fn sanitize(&self, text: &str) -> String {
        shorten(&redact(&text.replace(&self.key, "[REDACTED:anthropic_key]")), 300)
    }
}

impl Message {
    pub(super) fn tokens(&self) -> i64 {
        i64::from(self.usage.input_tokens) + i64::from(self.usage.output_tokens)
    }

    pub(super) fn text(self) -> Result<String, Failure> {
        if self.stop_reason.as_deref() == Some("refusal") {
            return Err(Failure::Unusable("the model declined".into()));
        }
        let is_cut = matches!(
            self.stop_reason.as_deref(),
            Some("max_tokens" | "model_context_window_exceeded")
        );
        let texts = self.content.into_iter().filter_map(|block| match block {
            Block::Text { text } => Some(text),
            Block::Other => None,
        });
        match texts.collect::<String>().trim() {
            "" => Err(Failure::Unusable("it has no text".into())),
            text if is_cut => Ok(format!("{text}…")),
            text => Ok(text.into()),
        }
    }
}

/// Whether the same request may succeed later. The API's `x-should-retry` header counts more than
/// the status, because a 429 can also mean that the monthly budget is spent.
fn is_retryable(status: StatusCode, headers: &HeaderMap) -> bool {
    let advice = headers.get("x-should-retry").and_then(|word| word.to_str().ok()?.parse().ok());
    advice.unwrap_or(matches!(status.as_u16(), 408 | 409 | 429 | 500..))
}

/// A `retry-after`, which is a number of seconds or a date.
fn pause(header: &HeaderValue) -> Option<Duration> {
    let text = header.to_str().ok()?.trim();
    let seconds = text.parse().ok().or_else(|| {
        let until = DateTimeParser::new().parse_timestamp(text).ok()?;
        Some(until.duration_since(Timestamp::now()).as_secs_f64())
    })?;
    Duration::try_from_secs_f64(f64::clamp(seconds, 0.0, MAX_PAUSE.as_secs_f64())).ok()
}
