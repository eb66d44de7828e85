//! The summaries of a session.

use jiff::Timestamp;
use rusqlite::{Connection, Row, params};
use schemars::JsonSchema;
use serde::Serialize;

use crate::base::{Result, UserId, select, time};

const SELECT: &str = "
    SELECT event_type, summary, interactions, corrections, model, fallback_reason, created_at, id
    FROM episodes WHERE user_id = ? AND session_id = ?";

#[derive(Serialize, JsonSchema)]
pub(crate) struct Episode {
    pub event_type: String,
    pub summary: String,
    pub interactions: u32,
    pub corrections: u32,
    /// The model that wrote it, or none if it was made by quoting.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model: Option<String>,
    /// Why the model did not write it, if one was asked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fallback_reason: Option<String>,
    /// The time of the newest interaction that it covers.
    #[schemars(with = "String", extend("format" = "date-time"))]
    pub created_at: Timestamp,
}

pub(crate) fn newest(
    db: &Connection,
    user: UserId,
    session: &str,
    limit: u32,
) -> Result<Vec<Episode>> {
    let query = format!("{SELECT} ORDER BY created_at DESC, id DESC LIMIT ?");
    select(db, &query, params![user, session, limit], read)
}

/// The summaries of the sessions that worked in a project, newest first, each with its session.
pub(crate) fn newest_in_project(
    db: &Connection,
    user: UserId,
    project: &str,
    limit: u32,
) -> Result<Vec<(String, Episode)>> {
    let query = "
        SELECT event_type, summary, interactions, corrections, model, fallback_reason, created_at,
               session_id
        FROM episodes WHERE user_id = ?1 AND session_id IN (
            SELECT session_id FROM interactions WHERE user_id = ?1 AND project_id = ?2)
        ORDER BY created_at DESC, id DESC LIMIT ?3";
    select(db, query, params![user, project, limit], |row| Ok((row.get(7)?, read(row)?)))
}

/// Oldest first, each with its id.
pub(crate) fn oldest(
    db: &Connection,
    user: UserId,
    session: &str,
    limit: u32,
) -> Result<Vec<(i64, Episode)>> {
    let query = format!("{SELECT} ORDER BY created_at, id LIMIT ?");
    select(db, &query, params![user, session, limit], |row| Ok((row.get(7)?, read(row)?)))
}

/// `id` is that of an episode which this one replaces, and keeps its place among those of one time.
pub(crate) fn add(
    db: &Connection,
    user: UserId,
    session: &str,
    id: Option<i64>,
    episode: &Episode,
) -> Result<()> {
    db.prepare_cached(
        "INSERT INTO episodes (id, user_id, session_id, event_type, summary, interactions,
                               corrections, model, fallback_reason, created_at)
         VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
    )?
    .execute(params![
        id,
        user,
        session,
        episode.event_type,
        episode.summary,
        episode.interactions,
        episode.corrections,
        episode.model,
        episode.fallback_reason,
        episode.created_at.as_millisecond(),
    ])?;
    Ok(())
}

/// Deletes the summaries of one session, or all of them, and returns their number. A summary that
/// is being written loses its claim, and so is never stored.
pub(crate) fn delete(db: &Connection, user: UserId, session: Option<&str>) -> Result<usize> {
    let delete_from = |table: &str| match session {
        Some(session) => db.execute(
            &format!("DELETE FROM {table} WHERE user_id = ? AND session_id = ?"),
            params![user, session],
        ),
        None => db.execute(&format!("DELETE FROM {table} WHERE user_id = ?"), [user]),
    };
    delete_from("summary_claims")?;
    Ok(delete_from("episodes")?)
}

fn read(row: &Row) -> rusqlite::Result<Episode> {
    Ok(Episode {
        event_type: row.get(0)?,
        summary: row.get(1)?,
        interactions: row.get(2)?,
        corrections: row.get(3)?,
        model: row.get(4)?,
        fallback_reason: row.get(5)?,
        created_at: time(row, 6)?,
    })
}
