//! The daily token cap. Tokens are reserved before a request, so that requests made at the same
//! time, by any process, cannot together pass it.

use rusqlite::Connection;

use crate::base::{Result, today};

pub(super) struct Reservation {
    day: i64,
    tokens: i64,
}

pub(super) fn reserve(db: &Connection, tokens: i64, cap: u32) -> Result<Option<Reservation>> {
    let day = today();
    db.execute(
        "INSERT INTO model_usage (day, tokens) VALUES (?, 0) ON CONFLICT DO NOTHING",
        [day],
    )?;
    let reserved = db.execute(
        "UPDATE model_usage SET tokens = tokens + ?1 WHERE day = ?2 AND tokens + ?1 <= ?3",
        [tokens, day, cap.into()],
    )?;
    Ok((reserved > 0).then_some(Reservation { day, tokens }))
}

impl Reservation {
    pub(super) fn adjust_to(self, db: &Connection, spent: i64) -> Result<()> {
        let change = spent - self.tokens;
        db.execute("UPDATE model_usage SET tokens = tokens + ? WHERE day = ?", [change, self.day])?;
        Ok(())
    }
}
