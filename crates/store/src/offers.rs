//! The rule that a session offers, and the candidates from which that is drafted.

use model::{CorrectionId, Result, RuleOffer, SessionId};
use rusqlite::params;

use crate::{
    Db,
    sql::{Columns, Json, Text},
};

/// A correction or a message that has yet to be compared with the rules.
pub struct OfferCandidate {
    number: i64,
    pub session: SessionId,
    pub source: CorrectionId,
}

impl Db<'_> {
    pub fn offer(&self, session: SessionId) -> Result<Option<RuleOffer>> {
        Ok(self.column::<Option<Json<_>>>(session, "offer")?.map(|Json(offer)| offer))
    }

    /// Adds a candidate, or without `source` ends the session's offer and drops its candidates.
    pub fn set_offer(&self, session: SessionId, source: Option<CorrectionId>) -> Result<()> {
        let Some(source) = source else {
            self.execute("DELETE FROM offer_candidates WHERE session_id = ?1", [Text(session)])?;
            return self.set_column(session, "offer", None::<String>);
        };
        let sql = "INSERT INTO offer_candidates (session_id, source) VALUES (?1, ?2)";
        self.execute(sql, params![Text(session), Text(source)])
    }

    /// Oldest first.
    pub fn offer_candidates(&self) -> Result<Vec<OfferCandidate>> {
        self.rows("SELECT * FROM offer_candidates ORDER BY number", [], |row| {
            let (session, source) = (row.text("session_id")?, row.text("source")?);
            Ok(OfferCandidate { number: row.get("number")?, session, source })
        })
    }

    /// Replaces a candidate by what it deserves. Does nothing if it has been dropped since.
    pub fn settle_offer(
        &self,
        candidate: &OfferCandidate,
        offer: Option<&RuleOffer>,
    ) -> Result<()> {
        let sql = "DELETE FROM offer_candidates WHERE number = ?1";
        if self.count_changes(sql, [candidate.number])? == 0 {
            return Ok(());
        }
        match offer {
            Some(offer) => self.set_column(candidate.session, "offer", Json(offer)),
            None => self.end_offer(candidate.session, candidate.source),
        }
    }

    /// Ends the offer that was drafted from `source`, and keeps another from being drafted from it.
    pub fn withdraw_offer(&self, session: SessionId, source: CorrectionId) -> Result<()> {
        self.execute("DELETE FROM offer_candidates WHERE source = ?1", [Text(source)])?;
        self.end_offer(session, source)
    }

    fn end_offer(&self, session: SessionId, source: CorrectionId) -> Result<()> {
        match self.offer(session)? {
            Some(offer) if offer.correction == source => {
                self.set_column(session, "offer", None::<String>)
            }
            _ => Ok(()),
        }
    }
}
