//! The context that Frond has sent to each session's agent.

use model::{BriefingCounts, Result, SentBriefing, SessionId};
use rusqlite::params;

use crate::{
    Db,
    sql::{Columns, Json, Text},
};

impl Db<'_> {
    pub fn add_briefing(
        &self,
        session: SessionId,
        briefing: &SentBriefing,
        counts: BriefingCounts,
    ) -> Result<()> {
        self.execute(
            "INSERT INTO tellings VALUES (?1, ?2, ?3, ?4, ?5)",
            params![
                Text(session),
                briefing.at.as_millisecond(),
                briefing.as_system_prompt,
                Json(counts),
                briefing.text
            ],
        )?;
        self.touch_session(session)
    }

    /// Oldest first.
    pub fn briefings(&self, session: SessionId) -> Result<Vec<SentBriefing>> {
        self.rows(
            "SELECT * FROM tellings WHERE session_id = ?1 ORDER BY rowid",
            [Text(session)],
            |row| {
                Ok(SentBriefing {
                    at: row.time("at")?,
                    as_system_prompt: row.get("as_system_prompt")?,
                    text: row.get("text")?,
                })
            },
        )
    }

    pub fn briefing_counts(&self, session: SessionId) -> Result<Option<BriefingCounts>> {
        let sql = "SELECT counts FROM tellings WHERE session_id = ?1 ORDER BY rowid DESC LIMIT 1";
        self.row(sql, [Text(session)], |row| row.json("counts"))
    }
}
