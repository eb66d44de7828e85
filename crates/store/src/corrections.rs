use jiff::{SignedDuration, Timestamp};
use model::{Correction, CorrectionId, Error, Result, SessionId, TurnId};
use rusqlite::{Params, params};

use crate::{
    Db,
    sql::{Columns, Json, Text},
};

pub struct StoredCorrection {
    pub correction: Correction,
    pub session: SessionId,
    pub turn: TurnId,
    /// The position of the item that the user reacted to.
    pub position: u32,
    pub edits: u32,
    pub latency: SignedDuration,
    pub at: Timestamp,
}

impl Db<'_> {
    /// Adds the correction, or replaces the one with the same id.
    pub fn put_correction(&self, stored: &StoredCorrection) -> Result<()> {
        self.write_correction(stored)?;
        self.mark_unrecorded(stored.turn)
    }

    pub(crate) fn write_correction(&self, stored: &StoredCorrection) -> Result<()> {
        let Correction { id, cause, deed, words } = &stored.correction;
        self.execute(
            "INSERT OR REPLACE INTO corrections VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10)",
            params![
                Text(id),
                Text(stored.turn),
                Text(stored.session),
                stored.position,
                Json(cause),
                deed,
                words,
                stored.edits,
                stored.latency.as_millis() as i64,
                stored.at.as_millisecond()
            ],
        )
    }

    pub fn remove_correction(&self, stored: &StoredCorrection) -> Result<()> {
        self.execute("DELETE FROM corrections WHERE id = ?1", [Text(stored.correction.id)])?;
        self.withdraw_offer(stored.session, stored.correction.id)?;
        self.mark_unrecorded(stored.turn)
    }

    pub fn correction(&self, id: CorrectionId) -> Result<StoredCorrection> {
        self.find_correction(id)?.ok_or_else(|| Error::new("That correction has been taken back."))
    }

    pub fn find_correction(&self, id: CorrectionId) -> Result<Option<StoredCorrection>> {
        Ok(self.corrections_where("id = ?1", [Text(id)])?.pop())
    }

    /// Oldest first.
    pub fn corrections(&self, turn: TurnId) -> Result<Vec<StoredCorrection>> {
        self.corrections_where("turn_id = ?1 ORDER BY at, id", [Text(turn)])
    }

    /// The latest corrections in all sessions of a project, newest first.
    pub fn latest_corrections(
        &self,
        project_key: &str,
        limit: u32,
    ) -> Result<Vec<StoredCorrection>> {
        self.corrections_where(
            "(SELECT key FROM sessions JOIN projects ON projects.id = project_id
              WHERE sessions.id = session_id) = ?1 ORDER BY at DESC LIMIT ?2",
            params![project_key, limit],
        )
    }

    /// The session's latest correction with exactly these words, up to that time.
    pub fn correction_worded(
        &self,
        session: SessionId,
        words: &str,
        until: Timestamp,
    ) -> Result<Option<StoredCorrection>> {
        let condition = "turn_id IN (SELECT id FROM turns WHERE session_id = ?1)
             AND words = ?2 AND at <= ?3 ORDER BY at";
        let params = params![Text(session), words, until.as_millisecond()];
        Ok(self.corrections_where(condition, params)?.pop())
    }

    /// The paths of a turn that are undone, each with whether all of its change is.
    pub fn undone_paths(&self, turn: TurnId) -> Result<Vec<(String, bool)>> {
        self.rows(
            "SELECT path, file ->> 'undone' = 'all' FROM changes WHERE turn_id = ?1
             AND file ->> 'undone' != 'nothing' AND file ->> 'doubt' IS NOT 'outside' ORDER BY path",
            [Text(turn)],
            |row| row.try_into(),
        )
    }

    pub(crate) fn corrections_where(
        &self,
        condition: &str,
        params: impl Params,
    ) -> Result<Vec<StoredCorrection>> {
        self.rows(&format!("SELECT * FROM corrections WHERE {condition}"), params, |row| {
            Ok(StoredCorrection {
                correction: Correction {
                    id: row.text("id")?,
                    cause: row.json("cause")?,
                    deed: row.get("deed")?,
                    words: row.get("words")?,
                },
                session: row.text("session_id")?,
                turn: row.text("turn_id")?,
                position: row.get("position")?,
                edits: row.get("edits")?,
                latency: SignedDuration::from_millis(row.get("latency_ms")?),
                at: row.time("at")?,
            })
        })
    }
}
