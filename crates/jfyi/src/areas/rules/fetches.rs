//! Counting the rules that agents ask for themselves, over MCP or REST.

use jiff::Timestamp;
use rusqlite::{Connection, OptionalExtension, params};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::json;

use super::deliveries;
use crate::areas::session_id;
use crate::base::{Caller, Error, Result, now, time};

/// The agent's name in a session that has not yet recorded an interaction, and so has not given
/// one.
const UNNAMED_AGENT: &str = "An agent";

#[derive(Serialize, JsonSchema)]
pub(super) struct Fetches {
    times: u32,
    #[schemars(with = "String", extend("format" = "date-time"))]
    last_at: Timestamp,
}

pub(crate) fn add(
    db: &Connection,
    caller: &Caller,
    session: Option<String>,
    rules: &[i64],
) -> Result<()> {
    // An id that is not valid names no session. It has never been a reason to refuse the call.
    let session = match session_id::resolve(db, caller, session.as_deref()) {
        Err(Error::Invalid(_)) => None,
        resolved => resolved?,
    };
    // The embedding program counts its own sessions, and has named their agents by now.
    let is_embedded = caller.binding.is_some();
    if let Some(session) = session {
        let agent = deliveries::agent_of(db, caller.user, &session)?;
        if let Some(agent) = agent.as_deref().or((!is_embedded).then_some(UNNAMED_AGENT)) {
            deliveries::add(db, caller.user, &session, agent, rules)?;
        }
    }
    if !is_embedded {
        db.prepare_cached(
            "INSERT INTO fetches (rule_id, times, last_at)
             SELECT id, 1, ? FROM rules WHERE id IN (SELECT value FROM json_each(?))
             ON CONFLICT DO UPDATE SET times = times + 1, last_at = excluded.last_at",
        )?
        .execute(params![now(), json!(rules).to_string()])?;
    }
    Ok(())
}

pub(super) fn of(db: &Connection, rule: i64) -> Result<Option<Fetches>> {
    let mut query = db.prepare_cached("SELECT times, last_at FROM fetches WHERE rule_id = ?")?;
    let fetches =
        query.query_row([rule], |row| Ok(Fetches { times: row.get(0)?, last_at: time(row, 1)? }));
    Ok(fetches.optional()?)
}
