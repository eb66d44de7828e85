//! Adding, scoring and deleting the rows of interactions.

use rusqlite::{Connection, params};
use schemars::JsonSchema;
use serde::Serialize;

use crate::areas::friction::{Factors, Outcome};
use crate::areas::project::current_key;
use crate::base::{Result, UserId, arguments, now, redact, round};

const EXCERPT_LENGTH: usize = 500;

/// An interaction with its current score.
#[derive(Serialize, JsonSchema)]
pub(crate) struct Scored {
    id: i64,
    pub agent_name: String,
    pub session_id: String,
    pub friction_score: f64,
    pub factors: Factors,
    vibe_match: bool,
}

/// Who answered, where and when. None of it changes once it is stored.
pub(super) struct Origin {
    pub agent_name: String,
    pub model: Option<String>,
    pub session_id: String,
    pub project_id: Option<String>,
    pub at: i64,
}

impl Origin {
    /// Adds an interaction, with `id` if it replaces one.
    pub(super) fn insert(
        &self,
        db: &Connection,
        user: UserId,
        id: Option<i64>,
        outcome: Outcome,
        long_response: bool,
    ) -> Result<i64> {
        let agent_id: i64 = db
            .prepare_cached(
                "INSERT INTO agents (user_id, name, model) VALUES (?, ?, ?)
                 ON CONFLICT DO UPDATE SET model = ifnull(excluded.model, model) RETURNING id",
            )?
            .query_row(params![user, self.agent_name, self.model], |row| row.get(0))?;
        let mut insert = db.prepare_cached(
            "INSERT INTO interactions (id, user_id, agent_id, session_id, project_id, was_corrected,
                 correction_latency_s, num_edits, friction, long_response, created_at)
             VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        )?;
        Ok(insert.insert(params![
            id,
            user,
            agent_id,
            self.session_id,
            self.project_id.as_ref().map(|key| current_key(db, user, key)).transpose()?,
            outcome.was_corrected,
            outcome.latency_s,
            outcome.edits,
            outcome.friction(),
            long_response,
            self.at,
        ])?)
    }
}

pub(super) fn scored(db: &Connection, id: i64, outcome: Outcome) -> Result<Scored> {
    let mut statement = db.prepare_cached(
        "SELECT name, session_id, vibe_match FROM interactions JOIN agents ON agents.id = agent_id
         WHERE interactions.id = ?",
    )?;
    let (agent_name, session_id, vibe_match) = statement.query_row([id], |row| row.try_into())?;
    let (friction_score, factors) = (round(outcome.friction(), 3), outcome.factors());
    Ok(Scored { id, agent_name, session_id, friction_score, factors, vibe_match })
}

/// Redacts before it cuts, since half a secret would no longer be recognised.
pub(super) fn excerpt(text: &str) -> String {
    arguments::shorten(&redact(text.trim()), EXCERPT_LENGTH)
}

/// Gives a corrected interaction its one friction event, or updates that event's description.
pub(super) fn record_correction(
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
pub(super) fn plain_description(outcome: Outcome) -> String {
    match outcome.latency_s {
        Some(latency) => format!("Output corrected after {latency:.1}s"),
        None => "Output corrected".into(),
    }
}

/// Deletes the agents of which nothing is recorded any more.
pub(crate) fn delete_idle_agents(db: &Connection, user: UserId) -> Result<()> {
    db.execute(
        "DELETE FROM agents WHERE user_id = ? AND interactions = 0
         AND NOT EXISTS (SELECT 1 FROM friction_events WHERE agent_id = agents.id)",
        [user],
    )?;
    Ok(())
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
