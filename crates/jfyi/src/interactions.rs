//! The record of what agents answered and what became of it.

use rusqlite::{Connection, OptionalExtension, params};

use crate::{
    arguments,
    caller::{Caller, UserId},
    database::now,
    error::Result,
    friction::Outcome,
    redaction::redact,
};

const EXCERPT_LENGTH: usize = 500;

/// Stands for the caller's own session, or failing that the user's latest.
pub(crate) const CURRENT_SESSION: &str = "current";

/// An interaction whose text has been checked and redacted.
pub(crate) struct Interaction {
    pub agent_name: String,
    pub model: Option<String>,
    pub session_id: String,
    pub project_id: Option<String>,
    pub outcome: Outcome,
    pub correction_reason: Option<String>,
    pub excerpts: Option<[String; 2]>,
}

/// Redacts before it cuts, since half a secret would no longer be recognised.
pub(crate) fn excerpt(text: &str) -> String {
    arguments::shorten(&redact(text.trim()), EXCERPT_LENGTH)
}

pub(crate) fn record(db: &Connection, user: UserId, interaction: &Interaction) -> Result<()> {
    let Interaction { session_id, outcome, .. } = interaction;
    let now = now();
    let agent_id: i64 = db
        .prepare_cached(
            "INSERT INTO agents (user_id, name, model) VALUES (?, ?, ?)
             ON CONFLICT DO UPDATE SET model = ifnull(excluded.model, model) RETURNING id",
        )?
        .query_row(params![user, interaction.agent_name, interaction.model], |row| row.get(0))?;
    let id = db
        .prepare_cached(
            "INSERT INTO interactions (user_id, agent_id, session_id, project_id, was_corrected,
                                       correction_latency_s, num_edits, friction, created_at)
             VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
        )?
        .insert(params![
            user,
            agent_id,
            session_id,
            interaction.project_id,
            outcome.was_corrected,
            outcome.latency_s,
            outcome.edits,
            outcome.friction(),
            now,
        ])?;
    if let Some([prompt, response]) = &interaction.excerpts {
        db.prepare_cached(
            "INSERT INTO excerpts (interaction_id, user_id, prompt, response) VALUES (?, ?, ?, ?)",
        )?
        .execute(params![id, user, prompt, response])?;
    }
    if outcome.was_corrected {
        db.prepare_cached(
            "INSERT INTO friction_events (user_id, agent_id, interaction_id, session_id,
                                          event_type, description, created_at)
             VALUES (?, ?, ?, ?, 'correction', ?, ?)",
        )?
        .execute(params![
            user,
            agent_id,
            id,
            session_id,
            describe_correction(interaction),
            now
        ])?;
    }
    Ok(())
}

fn describe_correction(interaction: &Interaction) -> String {
    match (&interaction.correction_reason, interaction.outcome.latency_s) {
        (Some(reason), _) => reason.clone(),
        (None, Some(latency)) => format!("Output corrected after {latency:.1}s"),
        (None, None) => "Output corrected".into(),
    }
}

/// The session that a `session_id` argument means, if any.
pub(crate) fn resolve_session(
    db: &Connection,
    caller: &Caller,
    session_id: Option<&str>,
) -> Result<Option<String>> {
    match session_id {
        Some(CURRENT_SESSION) if caller.binding.is_none() => Ok(db
            .prepare_cached(
                "SELECT session_id FROM interactions WHERE user_id = ?
                 ORDER BY created_at DESC, id DESC LIMIT 1",
            )?
            .query_row([caller.user], |row| row.get(0))
            .optional()?),
        Some(CURRENT_SESSION) | None => Ok(caller.bound_session()),
        Some(id) => arguments::line("session_id", id).map(Some),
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
