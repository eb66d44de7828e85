//! Which versions of knowledge entries the user accepted.

use model::{ProjectId, Result};
use rusqlite::params;

use crate::{Db, projects::SAME_PROJECT, sql::Text};

impl Db<'_> {
    pub fn put_version(&self, hash: &str, bytes: &[u8]) -> Result<()> {
        self.execute(
            "INSERT OR IGNORE INTO versions (hash, bytes) VALUES (?1, ?2)",
            params![hash, bytes],
        )?;
        Ok(())
    }

    pub fn version(&self, hash: &str) -> Result<Vec<u8>> {
        self.value("SELECT bytes FROM versions WHERE hash = ?1", [hash])
    }

    /// Makes a stored version the latest accepted one.
    pub fn accept_entry(&self, project: ProjectId, name: &str, hash: &str) -> Result<()> {
        self.execute(
            "INSERT OR REPLACE INTO accepted_entries (project_id, name, hash) VALUES (?1, ?2, ?3)",
            params![Text(project), name, hash],
        )?;
        Ok(())
    }

    /// Names and hashes, in the order they were accepted.
    pub fn accepted_entries(&self, project: ProjectId) -> Result<Vec<(String, String)>> {
        let sql = format!(
            "SELECT name, hash FROM accepted_entries WHERE project_id IN {SAME_PROJECT} ORDER BY rowid"
        );
        self.rows(&sql, [Text(project)], |row| Ok((row.get(0)?, row.get(1)?)))
    }
}
