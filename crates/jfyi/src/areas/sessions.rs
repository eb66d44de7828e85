//! Listing sessions, and deleting one.

use jiff::Timestamp;
use rusqlite::{Connection, Row, params};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{analytics::Period, artifacts, interactions, memory::episodes};
use crate::base::{Error, Result, UserId, arguments, mean, select, time};

const DEFAULT_LIMIT: u32 = 50;

/// A session's totals, with the project of its latest interaction.
#[derive(Serialize, JsonSchema)]
pub(crate) struct Session {
    pub session_id: String,
    /// If there were several agents, their names with commas between them.
    pub agent_name: String,
    project_id: Option<String>,
    pub total_interactions: u32,
    total_corrections: u32,
    avg_friction_score: Option<f64>,
    #[schemars(with = "String", extend("format" = "date-time"))]
    last_interaction_at: Timestamp,
}

/// Which sessions to list.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct Page {
    limit: Option<u32>,
    /// How many of the latest to pass over
    offset: Option<u32>,
    /// Only those with an interaction in the last so many UTC days
    days: Option<u32>,
    /// Part of a session's id, project or agent's name
    search: Option<String>,
    // The caller may know a session by a name that JFYI does not.
    /// The ids of sessions that count as found by `search`, with commas between them
    also: Option<String>,
}

pub(crate) fn latest(db: &Connection, user: UserId, page: &Page) -> Result<Vec<Session>> {
    let start = Period { days: page.days }.start()?;
    let limit = arguments::limit(page.limit.unwrap_or(DEFAULT_LIMIT))?;
    let search = page.search.as_deref().unwrap_or_default().trim();
    let also: Value = page.also.iter().flat_map(|ids| ids.split(',')).collect();
    let condition = "last_at >= ?4 AND (
        ?5 = '' OR s.session_id IN (SELECT value FROM json_each(?6))
        OR instr(lower(concat_ws(' ', s.session_id, project_id, names)), lower(?5)))";
    let values = params![user, limit, page.offset.unwrap_or(0), start, search, also.to_string()];
    select(db, &listing(condition), values, read)
}

pub(crate) fn latest_uncorrected(
    db: &Connection,
    user: UserId,
    limit: u32,
) -> Result<Vec<Session>> {
    select(db, &listing("s.corrections = 0"), params![user, limit, 0], read)
}

/// A query whose parameters are the user, the limit, the offset, and then those of the condition.
fn listing(condition: &'static str) -> String {
    format!(
        "SELECT s.session_id, (
             SELECT group_concat(name, ', ' ORDER BY name) FROM agents WHERE user_id = s.user_id
             AND EXISTS (SELECT 1 FROM interactions WHERE agent_id = agents.id AND session_id = s.session_id)
         ) AS names, project_id, s.interactions, s.corrections, s.friction_sum, last_at
         FROM sessions AS s
         CROSS JOIN interactions AS latest ON latest.id = (
             SELECT id FROM interactions WHERE user_id = s.user_id AND session_id = s.session_id
             ORDER BY created_at DESC, id DESC LIMIT 1)
         WHERE s.user_id = ?1 AND {condition}
         ORDER BY last_at DESC, s.rowid DESC LIMIT ?2 OFFSET ?3"
    )
}

fn read(row: &Row) -> rusqlite::Result<Session> {
    Ok(Session {
        session_id: row.get(0)?,
        agent_name: row.get(1)?,
        project_id: row.get(2)?,
        total_interactions: row.get(3)?,
        total_corrections: row.get(4)?,
        avg_friction_score: mean(row.get(5)?, row.get(3)?, 3),
        last_interaction_at: time(row, 6)?,
    })
}

/// Deletes all that is kept of a session. Rules stay, with the confidence that they gained in it.
pub(crate) fn delete(db: &Connection, user: UserId, session: &str) -> Result<()> {
    let mut deleted = episodes::delete(db, user, Some(session))?;
    for table in ["remarks", "notes", "deliveries", "friction_events", "interactions", "short_term"]
    {
        let statement = format!("DELETE FROM {table} WHERE user_id = ? AND session_id = ?");
        deleted += db.execute(&statement, params![user, session])?;
    }
    interactions::delete_idle_agents(db, user)?;
    deleted += artifacts::delete(db, user, session)?;
    if deleted == 0 {
        return Err(Error::NotFound(format!("There is no session {session}.")));
    }
    Ok(())
}
