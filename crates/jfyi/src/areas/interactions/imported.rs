//! Turns that the embedding program read from an agent's own files, long after they ran.
//!
//! Such files record only denials and interruptions, and no latency. So these turns count under an
//! agent's name of their own, and are never ranked with the turns that were observed.

use jiff::Timestamp;
use rusqlite::{Connection, params};

use super::store::{Origin, excerpt};
use super::turns::{UNCORRECTED, add, find, join, rescore};
use crate::areas::project::optional_project_id;
use crate::base::arguments::line;
use crate::base::{Result, UserId};

const MARK: &str = " (imported";

/// It has no prompt and no response, so it is never summarized, and no text of it leaves the machine.
#[derive(Clone, Debug, PartialEq)]
pub struct ImportedTurn {
    /// Unique across sessions.
    pub key: String,
    pub session_id: String,
    pub project_key: String,
    pub agent_name: String,
    /// Whether this agent's files would show that the user interrupted it.
    pub records_interruptions: bool,
    pub at: Timestamp,
    /// What happened each time, oldest first.
    pub corrections: Vec<String>,
}

pub(crate) fn is_imported(agent_name: &str) -> bool {
    agent_name.contains(MARK)
}

impl ImportedTurn {
    pub(crate) fn store(&self, db: &Connection, user: UserId) -> Result<()> {
        let id = match find(db, user, &self.key)? {
            Some(stored) => stored.id,
            None => self.insert(db, user)?,
        };
        if self.corrections.is_empty() {
            return Ok(());
        }
        let reason = join(self.corrections.iter().rev().map(|it| excerpt(it)));
        db.prepare_cached("UPDATE turns SET user_reason = ? WHERE interaction_id = ?")?
            .execute(params![reason, id])?;
        rescore(db, user, id, None)?;
        db.prepare_cached("UPDATE friction_events SET created_at = ? WHERE interaction_id = ?")?
            .execute(params![self.at.as_millisecond(), id])?;
        Ok(())
    }

    fn insert(&self, db: &Connection, user: UserId) -> Result<i64> {
        let basis = if self.records_interruptions { "" } else { ", denials only" };
        let origin = Origin {
            agent_name: line("agent_name", &format!("{}{MARK}{basis})", self.agent_name))?,
            model: None,
            session_id: line("session_id", &self.session_id)?,
            // A folder's name can be anything, and must not cost the turn.
            project_id: optional_project_id("project_key", &self.project_key).unwrap_or_default(),
            at: self.at.as_millisecond(),
        };
        let id = origin.insert(db, user, None, UNCORRECTED, false)?;
        db.prepare_cached("UPDATE interactions SET summarized = 1 WHERE id = ?")?.execute([id])?;
        add(db, user, id, &line("key", &self.key)?)?;
        // With a digest, the turn keeps its row if the user corrects it later.
        db.prepare_cached("UPDATE turns SET digest = '' WHERE interaction_id = ?")?
            .execute([id])?;
        Ok(id)
    }
}
