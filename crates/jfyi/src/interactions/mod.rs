//! The record of what agents answered and what became of it.

mod amendment;
mod report;

use rusqlite::{Connection, params};
use schemars::JsonSchema;
use serde::Serialize;

pub(crate) use self::{amendment::Amendment, report::Report};
use crate::{
    arguments,
    caller::UserId,
    database::now,
    error::Result,
    friction::{Factors, Outcome, round},
    redaction::redact,
};

const EXCERPT_LENGTH: usize = 500;

/// An interaction as it now stands.
#[derive(Serialize, JsonSchema)]
pub(crate) struct Scored {
    id: i64,
    pub agent_name: String,
    pub session_id: String,
    pub friction_score: f64,
    pub factors: Factors,
    vibe_match: bool,
}

fn scored(db: &Connection, id: i64, outcome: Outcome) -> Result<Scored> {
    let mut statement = db.prepare_cached(
        "SELECT name, session_id, vibe_match FROM interactions JOIN agents ON agents.id = agent_id
         WHERE interactions.id = ?",
    )?;
    let (agent_name, session_id, vibe_match) = statement.query_row([id], |row| row.try_into())?;
    let (friction_score, factors) = (round(outcome.friction(), 3), outcome.factors());
    Ok(Scored { id, agent_name, session_id, friction_score, factors, vibe_match })
}

/// Redacts before it cuts, since half a secret would no longer be recognised.
fn excerpt(text: &str) -> String {
    arguments::shorten(&redact(text.trim()), EXCERPT_LENGTH)
}

/// Gives a corrected interaction its one friction event, or describes that event anew.
fn note_correction(
    db: &Connection,
    id: i64,
    reason: Option<String>,
    outcome: Outcome,
) -> Result<()> {
    let description = reason.unwrap_or_else(|| plain_description(outcome));
    let described = db
        .prepare_cached("UPDATE friction_events SET description = ? WHERE interaction_id = ?")?
        .execute(params![description, id])?;
    if described == 0 {
        db.prepare_cached(
            "INSERT INTO friction_events (user_id, agent_id, interaction_id, session_id,
                                          event_type, description, created_at)
             SELECT user_id, agent_id, id, session_id, 'correction', ?, ?
             FROM interactions WHERE id = ?",
        )?
        .execute(params![description, now(), id])?;
    }
    Ok(())
}

/// What a friction event says when no reason was given.
fn plain_description(outcome: Outcome) -> String {
    match outcome.latency_s {
        Some(latency) => format!("Output corrected after {latency:.1}s"),
        None => "Output corrected".into(),
    }
}

/// Deletes the excerpts of one session, or all of them, and returns their number. Scores stay.
pub(crate) fn delete_excerpts(
    db: &Connection,
    user: UserId,
    session: Option<&str>,
) -> Result<usize> {
    Ok(match session {
        Some(session) => db.execute(
            "DELETE FROM excerpts WHERE interaction_id IN
                 (SELECT id FROM interactions WHERE user_id = ? AND session_id = ?)",
            params![user, session],
        )?,
        None => db.execute("DELETE FROM excerpts WHERE user_id = ?", [user])?,
    })
}
