use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::tool::{Tool, ToolInfo};
use crate::areas::{memory::short_term, session_id};
use crate::base::{Caller, Error, Result, arguments, redact};
use crate::service::Jfyi;

const DEFAULT_TTL_S: u32 = 3600;
const MAX_TTL_S: u32 = 365 * 86_400;
const VALUE_LIMIT: usize = 100_000;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct RememberShortTerm {
    /// Required, unless your token belongs to a session
    session_id: Option<String>,
    key: String,
    value: String,
    /// Default: 3600
    #[schemars(range(min = 1))]
    ttl_seconds: Option<u32>,
}

impl Tool for RememberShortTerm {
    const INFO: ToolInfo = ToolInfo {
        name: "remember_short_term",
        description: include_str!("remember_short_term.md").trim_ascii_end(),
        cost: 25,
        always_on: false,
        example: r#"{"session_id": "s1", "key": "branch", "value": "fix-login"}"#,
    };

    async fn run(self, jfyi: &Jfyi, caller: &Caller) -> Result<Value> {
        let key = arguments::line("key", &self.key)?;
        let ttl = self.ttl_seconds.unwrap_or(DEFAULT_TTL_S);
        let ttl = arguments::count("ttl_seconds", ttl, MAX_TTL_S)?;
        // The value is not trimmed, so that the agent gets back what it gave.
        if self.value.chars().nth(VALUE_LIMIT).is_some() {
            let problem = format!("must be at most {VALUE_LIMIT} characters long");
            return Err(Error::invalid("value", problem));
        }
        let caller = caller.clone();
        jfyi.write(move |db| {
            let session = session_id::require(db, &caller, &self.session_id)?;
            let value = redact(&self.value);
            let expires_at = short_term::remember(db, caller.user, &session, (&key, &value), ttl)?;
            Ok(json!({ "session": session, "key": key, "expires_at": expires_at }))
        })
        .await
    }
}
