//! What has been imported of the agents' own sessions, and from where.

use std::collections::HashMap;

use jiff::Timestamp;
use model::{Result, SessionId, TurnId};
use rusqlite::params;

use crate::{
    Db, Revision, StoredCorrection,
    sql::{Columns, Text},
};

/// What Frond has of a session that an agent knows by some id.
#[derive(Clone, Copy, PartialEq)]
pub enum AgentSession {
    Unknown,
    Stored(SessionId),
    Deleted,
}

/// How far a file has been read.
pub struct SourceState {
    /// Its size and time, if all of it was read then.
    pub stamp: Option<String>,
    pub session: Option<SessionId>,
    /// `None` if the file is left out for good.
    pub bookmark: Option<String>,
}

/// A turn that JFYI has yet to hear of.
pub struct ImportedTurn {
    pub id: TurnId,
    pub session: SessionId,
    pub agent: String,
    pub project_key: String,
    pub at: Timestamp,
}

impl Db<'_> {
    pub fn agent_session(&self, agents_id: &str) -> Result<AgentSession> {
        let sql =
            "SELECT sessions.id FROM agent_sessions LEFT JOIN sessions ON sessions.id = session_id
                   WHERE agent_sessions.id = ?1";
        Ok(match self.row(sql, [agents_id], |row| row.get(0))? {
            None => AgentSession::Unknown,
            Some(None) => AgentSession::Deleted,
            Some(Some(Text(session))) => AgentSession::Stored(session),
        })
    }

    pub fn put_agent_session(&self, agents_id: &str, session: SessionId) -> Result<()> {
        let sql = "INSERT OR REPLACE INTO agent_sessions VALUES (?1, ?2)";
        self.execute(sql, params![agents_id, Text(session)])
    }

    pub fn mark_imported(&self, session: SessionId) -> Result<()> {
        self.set_column(session, "imported", true)
    }

    /// The stamps of all files that have been read to their end, by their names.
    pub fn source_stamps(&self) -> Result<HashMap<String, String>> {
        let sql = "SELECT name, stamp FROM sources WHERE stamp IS NOT NULL";
        Ok(self.rows(sql, [], |row| row.try_into())?.into_iter().collect())
    }

    pub fn source(&self, name: &str) -> Result<Option<SourceState>> {
        self.row("SELECT * FROM sources WHERE name = ?1", [name], |row| {
            Ok(SourceState {
                stamp: row.get("stamp")?,
                session: row.get::<_, Option<Text<_>>>("session_id")?.map(|Text(id)| id),
                bookmark: row.get("bookmark")?,
            })
        })
    }

    pub fn put_source(&self, name: &str, state: &SourceState) -> Result<()> {
        self.execute(
            "INSERT OR REPLACE INTO sources VALUES (?1, ?2, ?3, ?4)",
            params![name, state.stamp, state.session.map(Text), state.bookmark],
        )
    }

    /// The names of the files that a session has been read from.
    pub fn sources_of(&self, session: SessionId) -> Result<Vec<String>> {
        self.rows("SELECT name FROM sources WHERE session_id = ?1", [Text(session)], |row| {
            row.get(0)
        })
    }

    /// When Frond itself last ran a turn of the session.
    pub fn last_own_turn_end(&self, session: SessionId) -> Result<Option<Timestamp>> {
        let sql = "SELECT coalesce(ended_at, began_at) AS at FROM turns
                   WHERE session_id = ?1 AND NOT imported ORDER BY position DESC LIMIT 1";
        self.row(sql, [Text(session)], |row| row.time("at"))
    }

    /// Adds a turn that has ended. `position` is that of its first item.
    pub fn add_imported_turn(
        &self,
        session: SessionId,
        id: TurnId,
        position: u32,
        at: Timestamp,
        is_observed: bool,
    ) -> Result<()> {
        self.execute(
            "INSERT INTO turns (id, session_id, position, began_at, ended_at, imported, import_unrecorded, revision)
             SELECT ?1, ?2, ?3, ?4, ?4, 1, iif(?5, revision, NULL), revision FROM clock",
            params![Text(id), Text(session), position, at.as_millisecond(), is_observed],
        )
    }

    /// Adds the correction, or replaces the one with the same id.
    pub fn put_imported_correction(&self, stored: &StoredCorrection) -> Result<()> {
        self.write_correction(stored)?;
        self.mark_import_unrecorded(stored.turn)
    }

    pub fn mark_import_unrecorded(&self, turn: TurnId) -> Result<()> {
        self.set_turn_column(turn, "import_unrecorded", self.revision()?)
    }

    pub fn unrecorded_imports(&self, limit: u32) -> Result<Vec<ImportedTurn>> {
        let sql = "SELECT turns.id, session_id, agent, key, began_at FROM turns
                   CROSS JOIN sessions ON sessions.id = session_id CROSS JOIN projects ON projects.id = project_id
                   WHERE import_unrecorded IS NOT NULL LIMIT ?1";
        self.rows(sql, [limit], |row| {
            Ok(ImportedTurn {
                id: row.text("id")?,
                session: row.text("session_id")?,
                agent: row.get("agent")?,
                project_key: row.get("key")?,
                at: row.time("began_at")?,
            })
        })
    }

    /// Does nothing if an import has changed the turn since `revision`.
    pub fn mark_import_recorded(&self, id: TurnId, revision: Revision) -> Result<()> {
        let sql =
            "UPDATE turns SET import_unrecorded = NULL WHERE id = ?1 AND import_unrecorded <= ?2";
        self.execute(sql, params![Text(id), revision])
    }
}
