//! The `JFYI_*` and `HF_*` environment variables, read once at start.

use std::{path::PathBuf, time::Duration};

use embeddings::Hub;

use crate::base::{Error, Result};
use crate::{anthropic, scripts, similarity::Source};

pub(crate) struct Settings {
    pub jwt_secret: Option<String>,
    pub store_excerpts: bool,
    /// How many HTTP requests each caller may make.
    pub requests_per_minute: u32,
    /// How long a request's headers may take to arrive, and then its body.
    pub request_timeout: Duration,
    /// How much each user's artifacts may take.
    pub artifact_quota_mib: u32,
    pub discovery: DiscoveryLimits,
    pub summarize: bool,
    /// How often to look for what other processes left undone, and for what has expired.
    pub upkeep_interval: Duration,
    /// Without a key there is no client, and so no way for text to leave the machine.
    pub anthropic: Option<anthropic::Client>,
    pub scripts: scripts::Options,
    /// Where the embedding model comes from, if it is switched on.
    pub embeddings: Option<Source>,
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
        let positive = |name, default| match number(name, default)? {
            0 => Err(Error::invalid(name, "must be at least 1")),
            number => Ok(number),
        };
        let seconds =
            |name, default| positive(name, default).map(|it| Duration::from_secs(it.into()));
        let anthropic = text("JFYI_ANTHROPIC_API_KEY").map(|key| {
            anthropic::Client::new(
                &key,
                text("JFYI_ANTHROPIC_BASE_URL").as_deref(),
                text("JFYI_SUMMARIZER_MODEL"),
                seconds("JFYI_ANTHROPIC_TIMEOUT_S", 30)?,
                number("JFYI_SUMMARIZER_DAILY_TOKEN_CAP", 100_000)?,
            )
        });
        let path = |name| text(name).map(PathBuf::from);
        let hub = || {
            let caches =
                path("XDG_CACHE_HOME").or_else(|| Some(std::env::home_dir()?.join(".cache")));
            let home = path("HF_HOME").or_else(|| Some(caches?.join("huggingface")));
            let cache = path("HF_HUB_CACHE").or_else(|| Some(home?.join("hub")));
            Ok::<_, Error>(Hub {
                endpoint: text("HF_ENDPOINT").unwrap_or_else(|| "https://huggingface.co".into()),
                cache: cache
                    .ok_or_else(|| Error::invalid("HF_HOME", "is needed: no home folder"))?,
                token: text("HF_TOKEN"),
                offline: switch("HF_HUB_OFFLINE", false)?,
                timeout: seconds("HF_HUB_DOWNLOAD_TIMEOUT", 30)?,
            })
        };
        let embeddings = match (switch("JFYI_ITR_ENABLED", false)?, path("JFYI_ITR_MODEL_DIR")) {
            (false, _) => None,
            (true, Some(folder)) => Some(Source::Folder(folder)),
            (true, None) => Some(Source::Hub(hub()?)),
        };
        Ok(Self {
            jwt_secret: text("JFYI_JWT_SECRET"),
            store_excerpts: switch("JFYI_STORE_EXCERPTS", true)?,
            requests_per_minute: positive("JFYI_REQUESTS_PER_MINUTE", 60_000)?,
            request_timeout: seconds("JFYI_REQUEST_TIMEOUT_S", 20)?,
            artifact_quota_mib: number("JFYI_ARTIFACT_QUOTA_MIB", 1024)?,
            discovery: DiscoveryLimits {
                tools: number("JFYI_ITR_K_TOOLS", 3)?,
                tokens: number("JFYI_ITR_TOKEN_BUDGET", 2000)?,
            },
            summarize: switch("JFYI_SUMMARIZER_ENABLED", true)?,
            upkeep_interval: seconds("JFYI_SUMMARIZER_INTERVAL_S", 300)?,
            anthropic: anthropic.transpose()?,
            scripts: scripts::Options {
                python: path("JFYI_PYTHON").unwrap_or_else(|| "python3".into()),
                sandbox_program: path("JFYI_SANDBOX_PROGRAM"),
                allow_unsandboxed: switch("JFYI_ALLOW_UNSANDBOXED_SCRIPTS", false)?,
                time_limit: scripts::TIME_LIMIT,
            },
            embeddings,
        })
    }
}
