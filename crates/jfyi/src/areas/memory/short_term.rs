//! A session's scratchpad, whose values expire.

use jiff::Timestamp;
use rusqlite::{Connection, params};
use schemars::JsonSchema;
use serde::Serialize;

use crate::base::{Result, UserId, now, select, time};

#[derive(Serialize, JsonSchema)]
pub(crate) struct Entry {
    key: String,
    value: String,
    #[schemars(with = "String", extend("format" = "date-time"))]
    expires_at: Timestamp,
}

/// Sets a key, and returns when it expires.
pub(crate) fn remember(
    db: &Connection,
    user: UserId,
    session: &str,
    (key, value): (&str, &str),
    ttl_seconds: u32,
) -> Result<Timestamp> {
    purge(db)?;
    let expires_at = now() + 1000 * i64::from(ttl_seconds);
    Ok(db
        .prepare_cached(
            "REPLACE INTO short_term (user_id, session_id, key, value, expires_at)
             VALUES (?, ?, ?, ?, ?) RETURNING expires_at",
        )?
        .query_row(params![user, session, key, value, expires_at], |row| time(row, 0))?)
}

/// One live key, or all of them.
pub(crate) fn recall(
    db: &Connection,
    user: UserId,
    session: &str,
    key: Option<&str>,
) -> Result<Vec<Entry>> {
    let with_key = if key.is_some() { "key = ?3" } else { "true" };
    let query = format!(
        "SELECT key, value, expires_at FROM short_term
         WHERE user_id = ?1 AND session_id = ?2 AND {with_key} AND expires_at > ?4 ORDER BY key"
    );
    select(db, &query, params![user, session, key, now()], |row| {
        Ok(Entry { key: row.get(0)?, value: row.get(1)?, expires_at: time(row, 2)? })
    })
}

/// Deletes every user's expired keys.
pub(crate) fn purge(db: &Connection) -> Result<()> {
    db.prepare_cached("DELETE FROM short_term WHERE expires_at <= ?")?.execute([now()])?;
    Ok(())
}
