use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::tool::{Tool, ToolInfo};
use crate::areas::{memory::short_term, session_id};
use crate::base::{Caller, Result, arguments};
use crate::service::Jfyi;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct RecallShortTerm {
    /// Required, unless your token belongs to a session
    session_id: Option<String>,
    /// Default: every key
    key: Option<String>,
}

impl Tool for RecallShortTerm {
    const INFO: ToolInfo = ToolInfo {
        name: "recall_short_term",
        description: include_str!("recall_short_term.md").trim_ascii_end(),
        cost: 25,
        always_on: false,
        example: r#"{"session_id": "s1", "key": "branch"}"#,
    };

    async fn run(self, jfyi: &Jfyi, caller: &Caller) -> Result<Value> {
        let key = arguments::optional_line("key", &self.key)?;
        let caller = caller.clone();
        jfyi.read(move |db| {
            let session = session_id::require(db, &caller, &self.session_id)?;
            let entries = short_term::recall(db, caller.user, &session, key.as_deref())?;
            Ok(json!({ "session": session, "entries": entries }))
        })
        .await
    }
}
