//! Which sessions were given a rule.

use jiff::Timestamp;
use rusqlite::{Connection, params};
use schemars::JsonSchema;
use serde::Serialize;

use crate::areas::tour;
use crate::base::{Result, UserId, now, select, time};

#[derive(Serialize, JsonSchema)]
pub(super) struct Delivery {
    session_id: String,
    agent_name: String,
    #[schemars(with = "String", extend("format" = "date-time"))]
    given_at: Timestamp,
}

/// Skips a rule that has been deleted since it was sent. The tour counts only for the rules of its
/// own sample project, whose history it shows.
pub(crate) fn add(
    db: &Connection,
    user: UserId,
    session: &str,
    agent: &str,
    rules: &[i64],
) -> Result<()> {
    let mut insert = db.prepare_cached(
        "INSERT INTO deliveries (rule_id, user_id, session_id, agent_name, given_at)
         SELECT id, user_id, ?, ?, ? FROM rules WHERE id = ? AND user_id = ?
         AND (? OR project_id IS NOT NULL)
         ON CONFLICT DO NOTHING",
    )?;
    for rule in rules {
        insert.execute(params![session, agent, now(), rule, user, agent != tour::AGENT])?;
    }
    Ok(())
}

/// The name that a session's agent last went by, if it is known.
pub(super) fn agent_of(db: &Connection, user: UserId, session: &str) -> Result<Option<String>> {
    let mut statement = db.prepare_cached(
        "SELECT coalesce(
             (SELECT name FROM interactions AS i CROSS JOIN agents ON agents.id = agent_id
              WHERE i.user_id = ?1 AND session_id = ?2 ORDER BY created_at DESC LIMIT 1),
             (SELECT agent_name FROM deliveries WHERE user_id = ?1 AND session_id = ?2 LIMIT 1))",
    )?;
    Ok(statement.query_row(params![user, session], |row| row.get(0))?)
}

pub(super) fn newest(db: &Connection, rule: i64, limit: u32) -> Result<Vec<Delivery>> {
    let query = "SELECT session_id, agent_name, given_at FROM deliveries WHERE rule_id = ?
                 ORDER BY given_at DESC, rowid DESC LIMIT ?";
    select(db, query, params![rule, limit], |row| {
        Ok(Delivery { session_id: row.get(0)?, agent_name: row.get(1)?, given_at: time(row, 2)? })
    })
}

pub(super) fn count(db: &Connection, rule: i64) -> Result<u32> {
    let mut statement = db.prepare_cached("SELECT count(*) FROM deliveries WHERE rule_id = ?")?;
    Ok(statement.query_row([rule], |row| row.get(0))?)
}
