//! Sessions: which one a caller means, which there are, and forgetting one.

use jiff::Timestamp;
use rusqlite::{Connection, OptionalExtension, Row, params};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::json;

use crate::{
    analytics::Period,
    arguments::{self, given},
    artifacts,
    caller::{Caller, UserId},
    database::{select, time},
    error::{Error, Result},
    friction::mean,
    interactions,
    memory::episodes,
};

/// Stands for the caller's own session, or failing that the user's latest.
pub(crate) const CURRENT: &str = "current";

/// The project is that of the latest interaction.
#[derive(Serialize, JsonSchema)]
pub(crate) struct Session {
    pub session_id: String,
    /// Of several agents, all the names with commas between them.
    pub agent_name: String,
    project_id: Option<String>,
    pub total_interactions: u32,
    total_corrections: u32,
    avg_friction_score: Option<f64>,
    #[schemars(with = "String", extend("format" = "date-time"))]
    last_interaction_at: Timestamp,
}

/// The session that a `session_id` argument means, if any.
///
/// With a session's token every id means that session. Refusing the others would break agents, which
/// make ids up.
pub(crate) fn resolve(
    db: &Connection,
    caller: &Caller,
    session_id: Option<&str>,
) -> Result<Option<String>> {
    match session_id {
        Some(CURRENT) if caller.binding.is_none() => Ok(db
            .prepare_cached(
                "SELECT session_id FROM interactions WHERE user_id = ?
                 ORDER BY created_at DESC, id DESC LIMIT 1",
            )?
            .query_row([caller.user], |row| row.get(0))
            .optional()?),
        Some(CURRENT) | None => Ok(caller.bound_session()),
        Some(id) => Ok(caller.bound_session().or(Some(arguments::line("session_id", id)?))),
    }
}

/// As [`resolve`], where there has to be one.
pub(crate) fn require(db: &Connection, caller: &Caller, id: &Option<String>) -> Result<String> {
    resolve(db, caller, given(id))?.ok_or_else(|| match given(id) {
        Some(_) => Error::invalid("session_id", "there is no current session yet"),
        None => Error::invalid("session_id", "is required"),
    })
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

/// Takes the user, the limit and the offset, and then what the condition takes.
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
