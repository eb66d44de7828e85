//! Interactions that the embedding program observes. The agent may report one too, before or after,
//! and it still counts once.

use jiff::Timestamp;
use rusqlite::{Connection, OptionalExtension, params};
use sha2::{Digest, Sha256};

use super::store::{Origin, Scored, delete_idle_agents, excerpt};
use super::{amendment, exchange::Exchange};
use crate::areas::friction::{LATENCY_LIMIT_S, Outcome};
use crate::areas::remarks::{self, CheckedRemark, Remark};
use crate::areas::{project::optional_project_id, rules::boosts};
use crate::base::arguments::{self, line, optional_line};
use crate::base::{Result, UserId};

const DESCRIPTION_LENGTH: usize = 1500;
const SEPARATOR: &str = "; ";
/// How a turn starts out, until [`rescore`] applies its corrections.
pub(super) const UNCORRECTED: Outcome = Outcome { was_corrected: false, latency_s: None, edits: 0 };

/// A prompt, its response, and what became of it so far.
#[derive(Clone, Debug, PartialEq)]
pub struct Turn {
    /// Unique across sessions.
    pub key: String,
    pub session_id: String,
    pub project_key: String,
    pub agent_name: String,
    pub model: Option<String>,
    pub prompt: String,
    pub response: String,
    pub at: Timestamp,
    /// Oldest first.
    pub corrections: Vec<Correction>,
    /// The seconds until it was corrected.
    pub latency_s: Option<f64>,
    pub edits: u32,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Correction {
    /// What happened, as a hint for the agent.
    pub description: String,
    pub remark: Option<Remark>,
}

/// A turn that has been checked and redacted.
pub(crate) struct Observation {
    key: String,
    origin: Origin,
    exchange: Exchange,
    digest: String,
    outcome: Outcome,
    reason: Option<String>,
    remarks: Vec<CheckedRemark>,
}

pub(super) struct StoredTurn {
    pub id: i64,
    digest: Option<String>,
    agent_reason: Option<String>,
    agent_latency_s: Option<f64>,
}

impl Observation {
    pub(crate) fn new(turn: &Turn, exchange: Exchange) -> Result<Self> {
        let was_corrected = !turn.corrections.is_empty();
        // A clock that was set back, or a very old turn, must not cost the correction.
        let latency_s = turn.latency_s.map(|seconds| seconds.clamp(0.0, LATENCY_LIMIT_S));
        let descriptions = turn.corrections.iter().rev().map(|it| excerpt(&it.description));
        let remarks = turn.corrections.iter().filter_map(|it| it.remark.as_ref());
        let remarks = remarks.filter(|remark| !remark.text.trim().is_empty());
        Ok(Self {
            key: line("key", &turn.key)?,
            origin: Origin {
                agent_name: line("agent_name", &turn.agent_name)?,
                model: optional_line("model", &turn.model)?,
                session_id: line("session_id", &turn.session_id)?,
                project_id: optional_project_id("project_key", &turn.project_key)?,
                at: turn.at.as_millisecond(),
            },
            exchange,
            digest: digest(turn),
            outcome: Outcome::new(was_corrected, latency_s, turn.edits)?,
            reason: was_corrected.then(|| join(descriptions)),
            remarks: remarks.map(CheckedRemark::new).collect::<Result<_>>()?,
        })
    }

    pub(crate) fn store(&self, db: &Connection, user: UserId, store_excerpts: bool) -> Result<()> {
        let stored = find(db, user, &self.key)?;
        let id = match &stored {
            Some(StoredTurn { id, digest: Some(_), .. }) => *id,
            reported => self.insert(db, user, reported.as_ref())?,
        };
        // Text that has not changed is left alone: excerpts that the user deleted stay deleted, and
        // a rule that was made since gains nothing from it.
        if stored.and_then(|stored| stored.digest).as_ref() != Some(&self.digest) {
            self.replace_exchange(db, user, id, store_excerpts)?;
        }
        db.prepare_cached(
            "UPDATE turns SET digest = ?, user_reason = ?, user_latency_s = ?
             WHERE interaction_id = ?",
        )?
        .execute(params![self.digest, self.reason, self.outcome.latency_s, id])?;
        rescore(db, user, id, Some(self.outcome.edits))?;
        if self.outcome.was_corrected {
            drop_duplicate_report(db, user, id)?;
        }
        remarks::set(db, user, id, &self.remarks)
    }

    /// Replaces the row that the agent `reported`, whose agent name and time may be wrong. That row
    /// is deleted rather than updated, because the running totals cannot follow a change of either.
    fn insert(&self, db: &Connection, user: UserId, reported: Option<&StoredTurn>) -> Result<i64> {
        if let Some(reported) = reported {
            db.execute("DELETE FROM interactions WHERE id = ?", [reported.id])?;
        }
        let id = self.origin.insert(db, user, reported.map(|it| it.id), UNCORRECTED, false)?;
        add(db, user, id, &self.key)?;
        if let Some(StoredTurn { agent_reason, agent_latency_s, .. }) = reported {
            set_agents_correction(db, id, agent_reason.as_deref(), *agent_latency_s)?;
            delete_idle_agents(db, user)?;
        }
        Ok(id)
    }

    fn replace_exchange(
        &self,
        db: &Connection,
        user: UserId,
        id: i64,
        store_excerpts: bool,
    ) -> Result<()> {
        boosts::unlink(db, id)?;
        db.prepare_cached("DELETE FROM excerpts WHERE interaction_id = ?")?.execute([id])?;
        self.exchange.attach(db, user, id, store_excerpts)?;
        let is_match: bool = db
            .prepare_cached(
                "UPDATE interactions SET long_response = ? WHERE id = ? RETURNING vibe_match",
            )?
            .query_row(params![self.exchange.long_response, id], |row| row.get(0))?;
        if is_match { boosts::grant(db, id) } else { Ok(()) }
    }
}

/// Stores an agent's report on the turn that it is in. Its prompt and response are not stored,
/// because they may quote text that the embedding program added. The observed ones are stored later.
pub(super) fn report(
    db: &Connection,
    user: UserId,
    key: &str,
    origin: &Origin,
    outcome: Outcome,
    reason: Option<String>,
    exchange: &Exchange,
) -> Result<Scored> {
    let (id, is_observed) = match find(db, user, key)? {
        Some(stored) => (stored.id, stored.digest.is_some()),
        None => {
            let id = origin.insert(db, user, None, UNCORRECTED, exchange.long_response)?;
            // It has no text yet, so the summarizer waits for the row that replaces it.
            db.execute("UPDATE interactions SET summarized = 1 WHERE id = ?", [id])?;
            add(db, user, id, key)?;
            (id, false)
        }
    };
    if outcome.was_corrected && !follows_a_correction(db, id)? {
        set_agents_correction(db, id, Some(&reason.unwrap_or_default()), outcome.latency_s)?;
    }
    rescore(db, user, id, (!is_observed).then_some(outcome.edits))
}

pub(super) fn find(db: &Connection, user: UserId, key: &str) -> Result<Option<StoredTurn>> {
    let mut statement = db.prepare_cached(
        "SELECT interaction_id, digest, agent_reason, agent_latency_s FROM turns
         WHERE user_id = ? AND key = ?",
    )?;
    let stored = statement.query_row(params![user, key], |row| {
        let (id, digest, agent_reason, agent_latency_s) = row.try_into()?;
        Ok(StoredTurn { id, digest, agent_reason, agent_latency_s })
    });
    Ok(stored.optional()?)
}

pub(super) fn add(db: &Connection, user: UserId, id: i64, key: &str) -> Result<()> {
    db.prepare_cached("INSERT INTO turns (interaction_id, user_id, key) VALUES (?, ?, ?)")?
        .execute(params![id, user, key])?;
    Ok(())
}

fn set_agents_correction(
    db: &Connection,
    id: i64,
    reason: Option<&str>,
    latency_s: Option<f64>,
) -> Result<()> {
    db.prepare_cached(
        "UPDATE turns SET agent_reason = ?, agent_latency_s = ? WHERE interaction_id = ?",
    )?
    .execute(params![reason, latency_s, id])?;
    Ok(())
}

/// Scores a turn from its corrections. Without `edits` it keeps its count.
pub(super) fn rescore(
    db: &Connection,
    user: UserId,
    id: i64,
    edits: Option<u32>,
) -> Result<Scored> {
    let (users, agents, latency_s): (Option<String>, Option<String>, _) = db
        .prepare_cached(
            "SELECT user_reason, agent_reason,
                    iif(user_reason IS NULL, agent_latency_s, user_latency_s)
             FROM turns WHERE interaction_id = ?",
        )?
        .query_row([id], |row| row.try_into())?;
    let (before, _) = amendment::stored(db, user, id)?;
    let was_corrected = users.is_some() || agents.is_some();
    let after = Outcome::new(was_corrected, latency_s, edits.unwrap_or(before.edits))?;
    let reason = Some(join(users.into_iter().chain(agents))).filter(|text| !text.is_empty());
    amendment::change(db, id, before, after, reason)
}

/// Whether the user corrected the session's turn before this one. An agent that reports a correction
/// usually means that one.
fn follows_a_correction(db: &Connection, id: i64) -> Result<bool> {
    let mut statement = db.prepare_cached(
        "SELECT user_reason IS NOT NULL FROM interactions AS this
         JOIN interactions AS other USING (user_id, session_id)
         JOIN turns ON interaction_id = other.id
         WHERE this.id = ? AND (other.created_at, other.id) < (this.created_at, this.id)
         ORDER BY other.created_at DESC, other.id DESC LIMIT 1",
    )?;
    Ok(statement.query_row([id], |row| row.get(0)).optional()?.unwrap_or(false))
}

/// The user has corrected this turn, so a correction that the agent reported in the next turn is
/// the same one, and must not count twice.
fn drop_duplicate_report(db: &Connection, user: UserId, id: i64) -> Result<()> {
    let mut statement = db.prepare_cached(
        "SELECT other.id, agent_reason IS NOT NULL FROM interactions AS this
         JOIN interactions AS other USING (user_id, session_id)
         JOIN turns ON interaction_id = other.id
         WHERE this.id = ? AND (other.created_at, other.id) > (this.created_at, this.id)
         ORDER BY other.created_at, other.id LIMIT 1",
    )?;
    if let Some((next, true)) = statement.query_row([id], |row| row.try_into()).optional()? {
        set_agents_correction(db, next, None, None)?;
        rescore(db, user, next, None)?;
    }
    Ok(())
}

/// Joins the descriptions, without repeats.
pub(super) fn join(descriptions: impl Iterator<Item = String>) -> String {
    let mut distinct = Vec::new();
    for description in descriptions {
        if !description.is_empty() && !distinct.contains(&description) {
            distinct.push(description);
        }
    }
    arguments::shorten(&distinct.join(SEPARATOR), DESCRIPTION_LENGTH)
}

/// A hash that tells whether the turn's text has changed, even when no excerpts are kept.
fn digest(turn: &Turn) -> String {
    let hash = Sha256::new().chain_update(&turn.prompt).chain_update([0xff]);
    let hash = hash.chain_update(&turn.response).finalize();
    hex::encode(&hash[..8])
}
