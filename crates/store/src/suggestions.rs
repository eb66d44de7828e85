//! What rules are suggested from, and which suggestions the user has decided on.

use std::collections::HashSet;

use jiff::Timestamp;
use model::{ItemId, Result, SessionId, Topic};
use rusqlite::params;

use crate::{Db, StoredCorrection, sql::Columns};

/// A message that the user wrote.
pub struct Said {
    pub text: String,
    pub session: SessionId,
    pub item: ItemId,
    pub position: u32,
    pub at: Timestamp,
}

impl Db<'_> {
    /// From all sessions, newest first. Those over `max_bytes` are left out.
    pub fn latest_said(&self, limit: u32, max_bytes: u32) -> Result<Vec<Said>> {
        let sql = "SELECT id, session_id, position, at, body ->> 'text' AS text FROM items INDEXED BY items_prompts
                   WHERE kind = 'user' AND body ->> 'label' IS NULL AND octet_length(body ->> 'text') <= ?2
                   ORDER BY number DESC LIMIT ?1";
        self.rows(sql, params![limit, max_bytes], |row| {
            Ok(Said {
                text: row.get("text")?,
                session: row.text("session_id")?,
                item: row.text("id")?,
                position: row.get("position")?,
                at: row.time("at")?,
            })
        })
    }

    /// From all sessions, newest first.
    pub fn all_latest_corrections(&self, limit: u32) -> Result<Vec<StoredCorrection>> {
        self.corrections_where("true ORDER BY at DESC LIMIT ?1", [limit])
    }

    pub fn settled_suggestions(&self) -> Result<HashSet<String>> {
        let keys = self.rows("SELECT key FROM settled_suggestions", [], |row| row.get(0))?;
        Ok(keys.into_iter().collect())
    }

    pub fn settle_suggestion(&self, keys: &[String]) -> Result<()> {
        let sql = "INSERT OR IGNORE INTO settled_suggestions VALUES (?1)";
        keys.iter().try_for_each(|key| self.execute(sql, [key]))?;
        self.touch_suggestions()
    }

    pub fn touch_suggestions(&self) -> Result<()> {
        self.touch(Topic::Suggestions)
    }
}
