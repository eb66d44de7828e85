use std::cmp::Reverse;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{About, Tool};
use crate::{
    Jfyi, analytics, arguments, caller::Caller, error::Result, memory::episodes, sessions,
};

const DEFAULT_LIMIT: u32 = 20;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct RecallEpisodic {
    /// Required, unless your token belongs to a session
    session_id: Option<String>,
    /// Default: 20
    #[schemars(range(min = 1))]
    limit: Option<u32>,
}

impl Tool for RecallEpisodic {
    const ABOUT: About = About {
        name: "recall_episodic",
        description: include_str!("recall_episodic.md").trim_ascii_end(),
        cost: 40,
        always_on: false,
        example: r#"{"session_id": "s1", "limit": 5}"#,
    };

    async fn run(self, jfyi: &Jfyi, caller: &Caller) -> Result<Value> {
        let limit = arguments::limit(self.limit.unwrap_or(DEFAULT_LIMIT))?;
        let caller = caller.clone();
        jfyi.read(move |db| {
            let session = sessions::require(db, &caller, &self.session_id)?;
            let summaries = episodes::newest(db, caller.user, &session, limit)?;
            let events = analytics::friction_events(
                db,
                caller.user,
                Some(&session),
                analytics::Period::default(),
                limit,
            )?;
            let summaries = summaries.iter().map(|episode| (episode.created_at, json!(episode)));
            let events = events.iter().map(|event| {
                let entry = json!({
                    "event_type": event.event_type,
                    "summary": event.description,
                    "agent_name": event.agent_name,
                    "created_at": event.created_at,
                });
                (event.created_at, entry)
            });
            let mut entries: Vec<_> = summaries.chain(events).collect();
            entries.sort_by_key(|(time, _)| Reverse(*time));
            let entries: Value =
                entries.into_iter().take(limit as usize).map(|(_, entry)| entry).collect();
            Ok(json!({ "session": session, "entries": entries }))
        })
        .await
    }
}
