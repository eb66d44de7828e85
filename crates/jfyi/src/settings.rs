//! The `JFYI_*` environment variables, read once at start.

use crate::error::{Error, Result};

pub(crate) struct Settings {
    pub jwt_secret: Option<String>,
    pub store_excerpts: bool,
    pub discovery: DiscoveryLimits,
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
        let number = |name, default| match text(name) {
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
        Ok(Self {
            jwt_secret: text("JFYI_JWT_SECRET"),
            store_excerpts: switch("JFYI_STORE_EXCERPTS", true)?,
            discovery: DiscoveryLimits {
                tools: number("JFYI_ITR_K_TOOLS", 3)?,
                tokens: number("JFYI_ITR_TOKEN_BUDGET", 2000)?,
            },
        })
    }
}
