use std::time::Duration;

use crate::base::Error;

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
