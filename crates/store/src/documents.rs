//! Versions of plans and entries, and the user's decisions on them.

use std::collections::HashMap;

use model::{Error, ProjectId, Result, Topic};
use rusqlite::params;

use crate::{Db, projects::SAME_PROJECT, sql::Text};

pub struct EntryDecision {
    pub name: String,
    pub hash: String,
    pub accepted: bool,
}

impl Db<'_> {
    pub fn put_version(&self, hash: &str, bytes: &[u8]) -> Result<()> {
        self.execute(
            "INSERT OR IGNORE INTO versions (hash, bytes) VALUES (?1, ?2)",
            params![hash, bytes],
        )
    }

    pub fn version(&self, hash: &str) -> Result<Vec<u8>> {
        self.row("SELECT bytes FROM versions WHERE hash = ?1", [hash], |row| row.get(0))?
            .ok_or_else(|| Error::new(format!("Frond has not kept the version {hash}.")))
    }

    /// Records the latest decision on an entry, about a stored version.
    pub fn decide_entry(
        &self,
        project: ProjectId,
        name: &str,
        hash: &str,
        accepted: bool,
    ) -> Result<()> {
        self.execute(
            "INSERT OR REPLACE INTO entry_decisions VALUES (?1, ?2, ?3, ?4)",
            params![Text(project), name, hash, accepted],
        )?;
        self.forget_agent_write(project, name)
    }

    /// Oldest first.
    pub fn entry_decisions(&self, project: ProjectId) -> Result<Vec<EntryDecision>> {
        let sql = format!(
            "SELECT name, hash, accepted FROM entry_decisions WHERE project_id IN {SAME_PROJECT} ORDER BY rowid"
        );
        self.rows(&sql, [Text(project)], |row| {
            Ok(EntryDecision { name: row.get(0)?, hash: row.get(1)?, accepted: row.get(2)? })
        })
    }

    pub fn is_accepted(&self, project: ProjectId, name: &str, hash: &str) -> Result<bool> {
        let sql = format!(
            "SELECT accepted FROM entry_decisions WHERE project_id IN {SAME_PROJECT}
             AND name = ?2 AND hash = ?3 ORDER BY rowid DESC"
        );
        Ok(self.row(&sql, params![Text(project), name, hash], |row| row.get(0))?.unwrap_or(false))
    }

    /// Of several writes in a row, the version before the first is kept.
    pub fn note_agent_write(
        &self,
        project: ProjectId,
        name: &str,
        hash_before: Option<&str>,
    ) -> Result<()> {
        self.execute(
            "INSERT OR IGNORE INTO agent_writes VALUES (?1, ?2, ?3)",
            params![Text(project), name, hash_before],
        )?;
        self.touch(Topic::Documents)
    }

    pub fn forget_agent_write(&self, project: ProjectId, name: &str) -> Result<()> {
        self.execute(
            "DELETE FROM agent_writes WHERE project_id = ?1 AND name = ?2",
            params![Text(project), name],
        )?;
        self.touch(Topic::Documents)
    }

    /// Maps each entry's name to the hash that it had before an agent wrote it.
    pub fn agent_writes(&self, project: ProjectId) -> Result<HashMap<String, Option<String>>> {
        let sql = "SELECT name, hash_before FROM agent_writes WHERE project_id = ?1";
        Ok(self
            .rows(sql, [Text(project)], |row| Ok((row.get(0)?, row.get(1)?)))?
            .into_iter()
            .collect())
    }

    pub fn set_reviewed_plan(&self, project: ProjectId, slug: &str, hash: &str) -> Result<()> {
        self.execute(
            "INSERT OR REPLACE INTO reviewed_plans VALUES (?1, ?2, ?3)",
            params![Text(project), slug, hash],
        )?;
        self.touch(Topic::Documents)
    }

    /// The hash of the version that the user last approved or commented on.
    pub fn reviewed_plan(&self, project: ProjectId, slug: &str) -> Result<Option<String>> {
        let sql = "SELECT hash FROM reviewed_plans WHERE project_id = ?1 AND slug = ?2";
        self.row(sql, params![Text(project), slug], |row| row.get(0))
    }
}
