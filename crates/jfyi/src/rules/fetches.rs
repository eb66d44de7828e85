//! Counting the rules that agents ask for themselves, over MCP or REST.

use std::time::Duration;

use jiff::Timestamp;
use rusqlite::{Connection, OptionalExtension, params};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::json;

use super::{Rule, deliveries};
use crate::{
    Jfyi,
    caller::Caller,
    database::{now, time},
    error::Result,
    sessions,
};

/// Another process may hold the database for longer. The count is then made after the reply.
const LONGEST_WAIT: Duration = Duration::from_millis(100);
/// For a session that has not yet recorded an interaction, and so has not said its agent's name.
const UNNAMED_AGENT: &str = "An agent";

#[derive(Serialize, JsonSchema)]
pub(super) struct Fetches {
    times: u32,
    #[schemars(with = "String", extend("format" = "date-time"))]
    last_at: Timestamp,
}

/// Notes that an agent has fetched these rules. It gets them even if that cannot be stored.
pub(crate) async fn record(jfyi: &Jfyi, caller: &Caller, session: Option<&str>, rules: &[Rule]) {
    if rules.is_empty() {
        return;
    }
    let ids: Vec<i64> = rules.iter().map(|rule| rule.id).collect();
    let (jfyi, caller, session) = (jfyi.clone(), caller.clone(), session.map(str::to_owned));
    let stored = tokio::spawn(async move {
        if let Err(error) = jfyi.write(move |db| store(db, &caller, session, &ids)).await {
            tracing::warn!(%error, "could not count the rules that an agent fetched");
        }
    });
    if tokio::time::timeout(LONGEST_WAIT, stored).await.is_err() {
        tracing::debug!("the database is busy, so the fetched rules are counted later");
    }
}

fn store(db: &Connection, caller: &Caller, session: Option<String>, rules: &[i64]) -> Result<()> {
    // An id that is not valid names no session. It has never been a reason to refuse the call.
    let session = match sessions::resolve(db, caller, session.as_deref()) {
        Err(crate::Error::Invalid(_)) => None,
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
