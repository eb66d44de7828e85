//! The user's own words, kept as notes.

use jiff::Timestamp;
use rusqlite::{Connection, OptionalExtension, params};

use super::category::GENERAL;
use super::project::{current_key, optional_project_id};
use crate::base::arguments::{self, line};
use crate::base::{Result, UserId, select};

/// The user's own words, and where they were said.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Remark {
    /// Unique across sessions.
    pub key: String,
    pub text: String,
    pub session_id: String,
    pub place: String,
    pub project_key: String,
    pub agent_name: String,
    pub at: Timestamp,
}

/// A remark that has been checked and redacted.
pub(crate) struct CheckedRemark {
    key: String,
    text: String,
    session_id: String,
    place: String,
    project_id: Option<String>,
    agent_name: String,
    at: i64,
}

impl CheckedRemark {
    pub(crate) fn new(remark: &Remark) -> Result<Self> {
        Ok(Self {
            key: line("key", &remark.key)?,
            text: arguments::cut_user_text("text", &remark.text)?,
            session_id: line("session_id", &remark.session_id)?,
            place: line("place", &remark.place)?,
            project_id: optional_project_id("project_key", &remark.project_key)?,
            agent_name: line("agent_name", &remark.agent_name)?,
            at: remark.at.as_millisecond(),
        })
    }

    /// The id of the remark's note, which is created if there is none.
    pub(crate) fn note(&self, db: &Connection, user: UserId) -> Result<i64> {
        let stored: Option<Option<i64>> = db
            .prepare_cached("SELECT note_id FROM remarks WHERE user_id = ? AND key = ?")?
            .query_row(params![user, self.key], |row| row.get(0))
            .optional()?;
        if let Some(note) = stored.flatten() {
            return Ok(note);
        }
        let note = db
            .prepare_cached(
                "INSERT INTO notes (user_id, text, category, agent_name, session_id, place,
                                    project_id, created_at, updated_at, confidence, source)
                 VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?8, 1, 'correction')",
            )?
            .insert(params![
                user,
                self.text,
                GENERAL,
                self.agent_name,
                self.session_id,
                self.place,
                self.project_id.as_ref().map(|key| current_key(db, user, key)).transpose()?,
                self.at,
            ])?;
        db.prepare_cached(
            "INSERT INTO remarks (user_id, key, session_id, note_id) VALUES (?, ?, ?, ?)
             ON CONFLICT DO UPDATE SET note_id = excluded.note_id",
        )?
        .execute(params![user, self.key, self.session_id, note])?;
        Ok(note)
    }

    /// Links the remark to the turn that it corrects. Returns false if it has never been stored.
    fn link_to_turn(&self, db: &Connection, user: UserId, interaction: i64) -> Result<bool> {
        let update = "UPDATE remarks SET interaction_id = ? WHERE user_id = ? AND key = ?";
        Ok(db.prepare_cached(update)?.execute(params![interaction, user, self.key])? > 0)
    }
}

/// Makes `remarks` the ones that correct a turn. The others that did are removed with their notes.
pub(crate) fn set(
    db: &Connection,
    user: UserId,
    interaction: i64,
    remarks: &[CheckedRemark],
) -> Result<()> {
    let query = "SELECT key, note_id FROM remarks WHERE interaction_id = ? AND note_id IS NOT NULL";
    let stored: Vec<(String, i64)> = select(db, query, [interaction], |row| row.try_into())?;
    for (key, note) in stored {
        if remarks.iter().all(|remark| remark.key != key) {
            db.execute("DELETE FROM remarks WHERE note_id = ?", [note])?;
            db.execute("DELETE FROM notes WHERE id = ?", [note])?;
        }
    }
    for remark in remarks {
        if !remark.link_to_turn(db, user, interaction)? {
            remark.note(db, user)?;
            remark.link_to_turn(db, user, interaction)?;
        }
    }
    Ok(())
}
