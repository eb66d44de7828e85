use std::cmp::Reverse;

use jiff::Timestamp;
use rusqlite::{Connection, params};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::tool::{Tool, ToolInfo};
use crate::areas::{analytics, memory::episodes, project, session_id};
use crate::base::{Caller, Result, UserId, arguments, non_blank};
use crate::service::Jfyi;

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
    const INFO: ToolInfo = ToolInfo {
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
            let (user, own) = (caller.user, session_id::require(db, &caller, &self.session_id)?);
            let asked = non_blank(&self.session_id).map(str::trim);
            let wants_own = asked.is_some_and(|id| id == own || id == session_id::CURRENT);
            let binding = caller.binding.as_ref().filter(|_| !wants_own);
            let project =
                binding.map(|it| project::current_key(db, user, &it.project_key)).transpose()?;
            let (session, mut entries) = match (project, asked) {
                (Some(project), Some(other)) if worked_in(db, user, other, &project)? => {
                    (other, summaries(db, user, other, limit)?)
                }
                // Agents make ids up, so the id of any other session is ignored.
                (project, _) => {
                    let mut entries = summaries(db, user, &own, limit)?;
                    entries.extend(corrections(db, user, &own, limit)?);
                    if let Some(project) = project {
                        entries.extend(summaries_of_others(db, user, &own, &project, limit)?);
                    }
                    (&*own, entries)
                }
            };
            entries.sort_by_key(|(time, _)| Reverse(*time));
            let entries: Value =
                entries.into_iter().take(limit as usize).map(|(_, entry)| entry).collect();
            Ok(json!({ "session": session, "entries": entries }))
        })
        .await
    }
}

type Entries = Vec<(Timestamp, Value)>;

fn summaries(db: &Connection, user: UserId, session: &str, limit: u32) -> Result<Entries> {
    let episodes = episodes::newest(db, user, session, limit)?;
    Ok(episodes.iter().map(|episode| (episode.created_at, json!(episode))).collect())
}

fn summaries_of_others(
    db: &Connection,
    user: UserId,
    own: &str,
    project: &str,
    limit: u32,
) -> Result<Entries> {
    let episodes = episodes::newest_in_project(db, user, project, limit)?;
    let others = episodes.into_iter().filter(|(session, _)| session != own);
    let entries = others.map(|(session, episode)| {
        let mut entry = json!(episode);
        entry["session_id"] = session.into();
        (episode.created_at, entry)
    });
    Ok(entries.collect())
}

fn corrections(db: &Connection, user: UserId, session: &str, limit: u32) -> Result<Entries> {
    let always = analytics::Period::default();
    let events = analytics::friction_events(db, user, Some(session), always, limit)?;
    let entries = events.iter().map(|event| {
        let entry = json!({
            "event_type": event.event_type,
            "summary": event.description,
            "agent_name": event.agent_name,
            "created_at": event.created_at,
        });
        (event.created_at, entry)
    });
    Ok(entries.collect())
}

fn worked_in(db: &Connection, user: UserId, session: &str, project: &str) -> Result<bool> {
    let query =
        "SELECT 1 FROM interactions WHERE user_id = ? AND project_id = ? AND session_id = ?";
    Ok(db.prepare_cached(query)?.exists(params![user, project, session])?)
}
