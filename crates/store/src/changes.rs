//! The files that turns changed, and the undos of those changes. File versions are opaque here.

use model::{ChangedFile, Redo, Result, SessionId, Topic, TurnId};
use rusqlite::{Params, params};
use serde::{Serialize, de::DeserializeOwned};

use crate::{
    Db, Revision,
    sql::{Columns, Json, Text},
};

pub struct Undo<S> {
    pub number: i64,
    pub turn: TurnId,
    pub steps: S,
}

impl Db<'_> {
    /// Replaces the turn's changes, except those that the user has undone or redone.
    pub fn put_changes<V: Serialize>(
        &self,
        turn: TurnId,
        changes: &[(ChangedFile, V)],
    ) -> Result<()> {
        self.execute(
            "DELETE FROM changes WHERE turn_id = ?1 AND undone_revision = 0",
            [Text(turn)],
        )?;
        for (file, versions) in changes {
            self.execute(
                "INSERT OR IGNORE INTO changes (turn_id, path, file, versions) VALUES (?1, ?2, ?3, ?4)",
                params![Text(turn), file.path, Json(file), Json(versions)],
            )?;
        }
        self.touch_changes(turn)
    }

    /// Updates a change after an undo or a redo.
    pub fn set_undone(
        &self,
        turn: TurnId,
        file: &ChangedFile,
        versions: &impl Serialize,
    ) -> Result<()> {
        self.execute(
            "UPDATE changes SET file = ?3, versions = ?4, undone_revision = (SELECT revision FROM clock)
             WHERE turn_id = ?1 AND path = ?2",
            params![Text(turn), file.path, Json(file), Json(versions)],
        )?;
        self.touch_changes(turn)
    }

    pub fn changed_files(&self, turn: TurnId) -> Result<Vec<ChangedFile>> {
        let sql = "SELECT file FROM changes WHERE turn_id = ?1 ORDER BY path";
        self.rows(sql, [Text(turn)], |row| row.json("file"))
    }

    /// The changes that have not been pruned, oldest first. `turn` and `path` narrow them down.
    pub fn changes<V: DeserializeOwned>(
        &self,
        session: SessionId,
        turn: Option<TurnId>,
        path: Option<&str>,
    ) -> Result<Vec<(ChangedFile, V)>> {
        self.rows(
            "SELECT file, versions FROM turns CROSS JOIN changes ON turn_id = id
             WHERE session_id = ?1 AND id = coalesce(?2, id) AND path = coalesce(?3, path)
             AND versions IS NOT NULL ORDER BY position, path",
            params![Text(session), turn.map(Text), path],
            |row| Ok((row.json("file")?, row.json("versions")?)),
        )
    }

    /// With those that have been pruned.
    pub fn changes_of_turn<V: DeserializeOwned>(
        &self,
        turn: TurnId,
    ) -> Result<Vec<(ChangedFile, Option<V>)>> {
        let sql = "SELECT file, coalesce(versions, 'null') AS versions FROM changes WHERE turn_id = ?1 ORDER BY path";
        self.rows(sql, [Text(turn)], |row| Ok((row.json("file")?, row.json("versions")?)))
    }

    /// As [`Self::changes`], for the turns from `position` on.
    pub fn changes_since<V: DeserializeOwned>(
        &self,
        session: SessionId,
        position: u32,
        path: Option<&str>,
    ) -> Result<Vec<(ChangedFile, V)>> {
        self.rows(
            "SELECT file, versions FROM turns CROSS JOIN changes ON turn_id = id
             WHERE session_id = ?1 AND position >= ?2 AND path = coalesce(?3, path)
             AND versions IS NOT NULL ORDER BY position, path",
            params![Text(session), position, path],
            |row| Ok((row.json("file")?, row.json("versions")?)),
        )
    }

    /// The paths that the session's turns changed, except those that were fully undone or changed
    /// from outside.
    pub fn changed_paths(&self, session: SessionId) -> Result<Vec<String>> {
        self.rows(
            "SELECT DISTINCT path FROM turns CROSS JOIN changes ON turn_id = id
             WHERE session_id = ?1 AND file ->> 'undone' != 'all' AND file ->> 'doubt' IS NOT 'outside'
             ORDER BY path",
            [Text(session)],
            |row| row.get(0),
        )
    }

    /// The files that the user undid or redid after `since`, with the positions of their turns.
    pub fn undone_since(
        &self,
        session: SessionId,
        since: Revision,
    ) -> Result<Vec<(u32, ChangedFile)>> {
        self.rows(
            "SELECT position, file FROM changes CROSS JOIN turns ON turn_id = id
             WHERE undone_revision > 0 AND undone_revision > ?2 AND session_id = ?1 ORDER BY position, path",
            params![Text(session), since],
            |row| Ok((row.get("position")?, row.json("file")?)),
        )
    }

    /// The turns of all sessions that can still be undone, newest first.
    pub fn undoable_turns(&self) -> Result<Vec<TurnId>> {
        let sql =
            "SELECT DISTINCT turn_id FROM changes WHERE versions IS NOT NULL ORDER BY turn_id DESC";
        self.rows(sql, [], |row| row.text("turn_id"))
    }

    /// Keeps only the names of the files that the turn changed.
    pub fn drop_versions(&self, turn: TurnId) -> Result<()> {
        self.execute("UPDATE changes SET versions = NULL WHERE turn_id = ?1", [Text(turn)])?;
        self.execute("DELETE FROM undos WHERE turn_id = ?1", [Text(turn)])
    }

    /// Stores an undo that has not been applied to the files yet. `redo` says what reversing it
    /// would do.
    pub fn push_undo(&self, turn: TurnId, redo: Redo, steps: &impl Serialize) -> Result<i64> {
        let sql = "INSERT INTO undos (turn_id, redo, steps) VALUES (?1, ?2, ?3) RETURNING number";
        self.value(sql, params![Text(turn), Json(redo), Json(steps)])
    }

    pub fn mark_applied(&self, undo: i64) -> Result<()> {
        self.execute("UPDATE undos SET applied = 1 WHERE number = ?1", [undo])
    }

    pub fn remove_undo(&self, undo: i64) -> Result<()> {
        self.execute("DELETE FROM undos WHERE number = ?1", [undo])
    }

    /// Oldest first.
    pub fn undos<S: DeserializeOwned>(&self, turn: TurnId) -> Result<Vec<Undo<S>>> {
        self.undos_where("turn_id = ?1", [Text(turn)])
    }

    pub fn unapplied_undos<S: DeserializeOwned>(&self) -> Result<Vec<Undo<S>>> {
        self.undos_where("NOT applied", [])
    }

    pub fn redo(&self, turn: TurnId) -> Result<Option<Redo>> {
        let sql = "SELECT redo FROM undos WHERE turn_id = ?1 AND applied ORDER BY number DESC";
        self.row(sql, [Text(turn)], |row| row.json("redo"))
    }

    fn undos_where<S: DeserializeOwned>(
        &self,
        condition: &str,
        params: impl Params,
    ) -> Result<Vec<Undo<S>>> {
        self.rows(
            &format!("SELECT * FROM undos WHERE {condition} ORDER BY number"),
            params,
            |row| {
                Ok(Undo {
                    number: row.get("number")?,
                    turn: row.text("turn_id")?,
                    steps: row.json("steps")?,
                })
            },
        )
    }

    fn touch_changes(&self, turn: TurnId) -> Result<()> {
        self.touch_turn(turn)?;
        self.touch(Topic::Changes)?;
        self.touch(Topic::Lineage)
    }
}
