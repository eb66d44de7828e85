//! The commits that were made in Frond. Each is a notice in its session.

use model::{CommitLink, Result, SessionId};
use rusqlite::Params;

use crate::{
    Db,
    sql::{Columns, Text},
};

impl Db<'_> {
    /// Oldest first.
    pub fn commits_of(&self, session: SessionId) -> Result<Vec<CommitLink>> {
        self.commits_where("session_id = ?1", [Text(session)])
    }

    pub fn commits_beginning(&self, hash: &str) -> Result<Vec<CommitLink>> {
        self.commits_where("instr(body ->> '$.commit.hash', lower(?1)) = 1", [hash])
    }

    fn commits_where(&self, condition: &str, params: impl Params) -> Result<Vec<CommitLink>> {
        let sql = format!(
            "SELECT id, session_id, position, body -> 'commit' AS made FROM items INDEXED BY items_commits
             WHERE kind = 'notice' AND body ->> 'commit' IS NOT NULL AND {condition} ORDER BY session_id, position"
        );
        self.rows(&sql, params, |row| {
            Ok(CommitLink {
                commit: row.json("made")?,
                session: row.text("session_id")?,
                item: row.text("id")?,
                position: row.get("position")?,
            })
        })
    }
}
