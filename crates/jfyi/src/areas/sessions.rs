//! Listing sessions, and deleting one.

use jiff::Timestamp;
use rusqlite::{Connection, Row, params};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::json;

use super::{analytics::Period, artifacts, interactions, memory::episodes};
use crate::base::{Error, Result, UserId, mean, select, time};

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
pub(crate) struct Selection {
    pub period: Period,
    /// Part of a session's id, project or agent's name. Empty for all sessions.
    pub search: String,
    /// Sessions that count as found, because the caller knows them by a name that JFYI does not.
    pub also_found: Vec<String>,
    pub limit: u32,
    pub offset: u32,
}

pub(crate) fn latest(db: &Connection, user: UserId, wanted: &Selection) -> Result<Vec<Session>> {
    let Selection { period, search, also_found, limit, offset } = wanted;
    let condition = "last_at >= ?4 AND (
        ?5 = '' OR s.session_id IN (SELECT value FROM json_each(?6))
        OR instr(lower(concat_ws(' ', s.session_id, project_id, names)), lower(?5)))";
    let also_found = json!(also_found).to_string();
    let values = params![user, limit, offset, period.start(), search, also_found];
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
