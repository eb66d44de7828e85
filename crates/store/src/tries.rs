//! Groups of sessions that were given the same message.

use model::{Result, SessionId, TryRecord};
use rusqlite::params;

use crate::{
    Db,
    sql::{Columns, Text},
};

pub struct StoredTry {
    pub session: SessionId,
    /// That of the message which was tried.
    pub position: u32,
    pub kept: Option<bool>,
}

const SAME_GROUP: &str = "group_id = (SELECT group_id FROM tries WHERE session_id = ?1)";

impl Db<'_> {
    /// A group is named after its `first` session. The message is to be the session's next item.
    pub fn add_try(&self, first: SessionId, session: SessionId, agent: &str) -> Result<()> {
        self.execute(
            "INSERT INTO tries VALUES (?1, ?2, ?3, ?4, NULL)",
            params![Text(first), Text(session), agent, self.item_count(session)?],
        )
    }

    /// The session's group, with the session itself.
    pub fn tries(&self, session: SessionId) -> Result<Vec<StoredTry>> {
        let sql = format!(
            "SELECT * FROM tries WHERE session_id IS NOT NULL AND {SAME_GROUP} ORDER BY rowid"
        );
        self.rows(&sql, [Text(session)], |row| {
            Ok(StoredTry {
                session: row.text("session_id")?,
                position: row.get("position")?,
                kept: row.get("kept")?,
            })
        })
    }

    pub fn keep_try(&self, session: SessionId) -> Result<()> {
        self.execute(
            &format!("UPDATE tries SET kept = session_id IS ?1 WHERE {SAME_GROUP}"),
            [Text(session)],
        )?;
        self.tries(session)?.iter().try_for_each(|it| self.touch_session(it.session))
    }

    /// A try that is rewound goes on in the new session, from its next item at the latest.
    pub fn move_try(&self, from: SessionId, to: SessionId) -> Result<()> {
        self.execute(
            "UPDATE tries SET session_id = ?2, position = min(position, ?3) WHERE session_id = ?1",
            params![Text(from), Text(to), self.item_count(to)?],
        )?;
        self.touch_session(from)
    }

    pub fn try_records(&self) -> Result<Vec<TryRecord>> {
        let sql = "SELECT agent, count(*), sum(kept) FROM tries
                   WHERE kept IS NOT NULL AND group_id IN (SELECT group_id FROM tries GROUP BY group_id HAVING count(*) > 1)
                   GROUP BY agent ORDER BY avg(kept) DESC, agent";
        self.rows(sql, [], |row| {
            Ok(TryRecord { agent: row.get(0)?, tries: row.get(1)?, kept: row.get(2)? })
        })
    }
}
