use jiff::{SignedDuration, Timestamp};
use model::{Correction, CorrectionId, Error, Result, RuleOffer, SessionId, TurnId};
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
        )?;
        self.mark_unrecorded(stored.turn)
    }

    pub fn remove_correction(&self, stored: &StoredCorrection) -> Result<()> {
        self.execute("DELETE FROM corrections WHERE id = ?1", [Text(stored.correction.id)])?;
        self.touch_session(stored.session)?;
        self.mark_unrecorded(stored.turn)
    }

    pub fn correction(&self, id: CorrectionId) -> Result<StoredCorrection> {
        let found = self.corrections_where("id = ?1", [Text(id)])?.pop();
        found.ok_or_else(|| Error::new("That correction has been taken back."))
    }

    /// Oldest first.
    pub fn corrections(&self, turn: TurnId) -> Result<Vec<StoredCorrection>> {
        self.corrections_where("turn_id = ?1 ORDER BY at, id", [Text(turn)])
    }

    pub fn offer(&self, session: SessionId) -> Result<Option<RuleOffer>> {
        self.row(
            "SELECT offer, words FROM sessions JOIN corrections ON corrections.id = offer
             WHERE sessions.id = ?1 AND words IS NOT NULL",
            [Text(session)],
            |row| Ok(RuleOffer { correction: row.text("offer")?, text: row.get("words")? }),
        )
    }

    pub fn set_offer(&self, session: SessionId, correction: Option<CorrectionId>) -> Result<()> {
        self.set_column(session, "offer", correction.map(Text))
    }

    fn corrections_where(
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
