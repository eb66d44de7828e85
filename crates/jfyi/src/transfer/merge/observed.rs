//! The part of an archive that an embedding program observed: turns, remarks and deliveries.

use rusqlite::{OptionalExtension, params};

use super::{Merge, Stored, recall};
use crate::{
    arguments::{line, optional_line},
    error::Result,
    friction::Outcome,
    redaction::redact,
    transfer::archive::{ArchivedDelivery, ArchivedRemark, ArchivedTurn},
};

impl Merge<'_> {
    /// The interaction that has this turn's key. Its agent and time may have changed since the export.
    pub(super) fn known_turn(&self, turn: &ArchivedTurn) -> Result<Option<Stored>> {
        let query = "SELECT interaction_id FROM turns WHERE user_id = ? AND key = ?";
        let values = params![self.user, line("key", &turn.key)?];
        let id = self.db.prepare_cached(query)?.query_row(values, |row| row.get(0)).optional()?;
        Ok(id.map(|id| Stored { id, is_new: false }))
    }

    pub(super) fn turn(&self, interaction: i64, turn: &ArchivedTurn) -> Result<()> {
        let latency = |seconds| Outcome::new(true, seconds, 0).map(|outcome| outcome.latency_s);
        let insert = "INSERT INTO turns (interaction_id, user_id, key, digest, user_reason,
                                         user_latency_s, agent_reason, agent_latency_s)
                      VALUES (?, ?, ?, ?, ?, ?, ?, ?)";
        self.db.prepare_cached(insert)?.execute(params![
            interaction,
            self.user,
            line("key", &turn.key)?,
            optional_line("digest", &turn.digest)?,
            turn.user_reason.as_deref().map(redact),
            latency(turn.user_latency_s)?,
            turn.agent_reason.as_deref().map(redact),
            latency(turn.agent_latency_s)?,
        ])?;
        Ok(())
    }

    pub(super) fn remark(&mut self, remark: &ArchivedRemark) -> Result<bool> {
        let note = remark.note_id.map(|id| recall(&self.notes, "note_id", id)).transpose()?;
        let turn = remark.interaction_id.map(|id| recall(&self.interactions, "interaction_id", id));
        // A turn that was already there has the corrections that the user wants it to have.
        let turn = turn.transpose()?.filter(|turn| turn.is_new);
        let insert = "INSERT INTO remarks (user_id, key, session_id, note_id, interaction_id)
                      VALUES (?, ?, ?, ?, ?)
                      ON CONFLICT DO UPDATE SET note_id = excluded.note_id WHERE note_id IS NULL";
        let changed = self.db.prepare_cached(insert)?.execute(params![
            self.user,
            line("key", &remark.key)?,
            line("session_id", &remark.session_id)?,
            note.map(|note| note.id),
            turn.map(|turn| turn.id),
        ])?;
        Ok(changed > 0)
    }

    pub(super) fn delivery(&self, rule: i64, delivery: &ArchivedDelivery) -> Result<()> {
        let insert = "INSERT INTO deliveries (rule_id, user_id, session_id, agent_name, given_at)
                      VALUES (?, ?, ?, ?, ?) ON CONFLICT DO NOTHING";
        self.db.prepare_cached(insert)?.execute(params![
            rule,
            self.user,
            line("session_id", &delivery.session_id)?,
            line("agent_name", &delivery.agent_name)?,
            delivery.given_at,
        ])?;
        Ok(())
    }
}
