//! The `JFYI_*` environment variables, read once at start.

use std::time::Duration;

use crate::{
    anthropic,
    error::{Error, Result},
};

pub(crate) struct Settings {
    pub jwt_secret: Option<String>,
    pub store_excerpts: bool,
    pub discovery: DiscoveryLimits,
    pub summarize: bool,
    /// How often to look for what other processes left undone, and for what has expired.
    pub upkeep_interval: Duration,
    /// There is none without a key, and so no way for text to leave the machine.
    pub anthropic: Option<anthropic::Client>,
}

/// How much a `discover_tools` query may add to the always-on tools.
#[derive(Clone, Copy)]
pub(crate) struct DiscoveryLimits {
    pub tools: u32,
    pub tokens: u32,
}

impl Settings {
    pub(crate) fn read(lookup: impl Fn(&str) -> Option<String>) -> Result<Self> {
        let text = |name: &str| lookup(name).filter(|value| !value.is_empty());
        let number = |name, default: u32| match text(name) {
            Some(value) => {
                value.parse().map_err(|_| Error::invalid(name, "must be a whole number"))
            }
            None => Ok(default),
        };
        let switch = |name, default| match text(name).map(|value| value.to_lowercase()).as_deref() {
            Some("true" | "1" | "yes" | "on") => Ok(true),
            Some("false" | "0" | "no" | "off") => Ok(false),
            Some(_) => Err(Error::invalid(name, "must be true or false")),
            None => Ok(default),
        };
        let seconds = |name, default| match number(name, default)? {
            0 => Err(Error::invalid(name, "must be at least 1")),
            seconds => Ok(Duration::from_secs(u64::from(seconds))),
        };
        let anthropic = text("JFYI_ANTHROPIC_API_KEY").map(|key| {
            anthropic::Client::new(anthropic::Options {
                key,
                base_url: text("JFYI_ANTHROPIC_BASE_URL"),
                model: text("JFYI_SUMMARIZER_MODEL"),
                timeout: seconds("JFYI_ANTHROPIC_TIMEOUT_S", 30)?,
                daily_token_cap: number("JFYI_SUMMARIZER_DAILY_TOKEN_CAP", 100_000)?,
            })
        });
        Ok(Self {
            jwt_secret: text("JFYI_JWT_SECRET"),
            store_excerpts: switch("JFYI_STORE_EXCERPTS", true)?,
            discovery: DiscoveryLimits {
                tools: number("JFYI_ITR_K_TOOLS", 3)?,
                tokens: number("JFYI_ITR_TOKEN_BUDGET", 2000)?,
            },
            summarize: switch("JFYI_SUMMARIZER_ENABLED", true)?,
            upkeep_interval: seconds("JFYI_SUMMARIZER_INTERVAL_S", 300)?,
            anthropic: anthropic.transpose()?,
        })
    }
}
