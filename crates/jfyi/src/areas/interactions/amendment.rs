//! Changing what became of a response, when that is learnt after it was recorded.

use rusqlite::{Connection, OptionalExtension, params};
use schemars::JsonSchema;
use serde::Deserialize;

use super::store::{Scored, excerpt, plain_description, record_correction, scored};
use crate::areas::{friction::Outcome, rules::boosts};
use crate::base::{Error, Result, UserId, non_blank};

/// The fields to set. The rest keep their value.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Amendment {
    was_corrected: Option<bool>,
    correction_latency_s: Option<f64>,
    num_edits: Option<u32>,
    correction_reason: Option<String>,
}

impl Amendment {
    pub(crate) fn apply(self, db: &Connection, user: UserId, id: i64) -> Result<Scored> {
        let (before, reason) = stored(db, user, id)?;
        let after = Outcome::new(
            self.was_corrected.unwrap_or(before.was_corrected),
            self.correction_latency_s.or(before.latency_s),
            self.num_edits.unwrap_or(before.edits),
        )?;
        change(db, id, before, after, non_blank(&self.correction_reason).map(excerpt).or(reason))
    }
}

/// Stores a new outcome, and makes the boosts and the friction event agree with it.
pub(super) fn change(
    db: &Connection,
    id: i64,
    before: Outcome,
    after: Outcome,
    reason: Option<String>,
) -> Result<Scored> {
    db.prepare_cached(
        "UPDATE interactions
         SET was_corrected = ?, correction_latency_s = ?, num_edits = ?, friction = ?
         WHERE id = ?",
    )?
    .execute(params![
        after.was_corrected,
        after.latency_s,
        after.edits,
        after.friction(),
        id
    ])?;
    if after.was_corrected {
        boosts::revoke(db, id)?;
        record_correction(db, id, reason, after)?;
    } else if before.was_corrected {
        boosts::grant(db, id)?;
        db.execute("DELETE FROM friction_events WHERE interaction_id = ?", [id])?;
    }
    scored(db, id, after)
}

/// An interaction's outcome, and the reason for its correction if one was given.
pub(super) fn stored(db: &Connection, user: UserId, id: i64) -> Result<(Outcome, Option<String>)> {
    let (was_corrected, latency_s, edits, description): (_, _, _, Option<String>) = db
        .prepare_cached(
            "SELECT was_corrected, correction_latency_s, num_edits, description
             FROM interactions LEFT JOIN friction_events ON interaction_id = interactions.id
             WHERE interactions.id = ? AND interactions.user_id = ?",
        )?
        .query_row(params![id, user], |row| row.try_into())
        .optional()?
        .ok_or_else(|| Error::NotFound(format!("There is no interaction {id}.")))?;
    let outcome = Outcome { was_corrected, latency_s, edits };
    Ok((outcome, description.filter(|text| *text != plain_description(outcome))))
}
