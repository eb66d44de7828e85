use model::{Error, ItemId, Prompt, Queued, Result, SessionId};
use rusqlite::params;

use crate::{
    Db,
    sql::{Columns, Json, Text},
};

#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    First,
    Last,
}

impl Db<'_> {
    pub fn enqueue(&self, session: SessionId, prompt: &Prompt, place: Place) -> Result<()> {
        self.execute(
            "INSERT INTO queue (id, session_id, place, prompt)
             SELECT ?1, ?2, coalesce(iif(?3, min(place) - 1, max(place) + 1), 0), ?4
             FROM queue WHERE session_id = ?2",
            params![Text(ItemId::generate()), Text(session), place == Place::First, Json(prompt)],
        )?;
        self.touch_session(session)
    }

    pub fn queue(&self, session: SessionId) -> Result<Vec<Queued>> {
        self.rows(
            "SELECT * FROM queue WHERE session_id = ?1 ORDER BY place",
            [Text(session)],
            |row| Ok(Queued { id: row.text("id")?, prompt: row.json("prompt")? }),
        )
    }

    /// A message that still waits, with its session.
    pub fn queued(&self, id: ItemId) -> Result<(SessionId, Prompt)> {
        self.row("SELECT * FROM queue WHERE id = ?1", [Text(id)], |row| {
            Ok((row.text("session_id")?, row.json("prompt")?))
        })?
        .ok_or_else(|| Error::new("That message has already left the queue."))
    }

    pub fn update_queued(&self, id: ItemId, prompt: &Prompt) -> Result<()> {
        self.touch_session(self.queued(id)?.0)?;
        self.execute("UPDATE queue SET prompt = ?2 WHERE id = ?1", params![Text(id), Json(prompt)])
    }

    pub fn dequeue(&self, id: ItemId) -> Result<()> {
        let (session, _) = self.queued(id)?;
        self.execute("DELETE FROM queue WHERE id = ?1", [Text(id)])?;
        self.set_queue_paused(session, self.queue_paused(session)?)
    }

    pub fn queue_paused(&self, session: SessionId) -> Result<bool> {
        self.column(session, "queue_paused")
    }

    /// An empty queue is never paused, so that a later message is not held up by an old Stop.
    pub fn set_queue_paused(&self, session: SessionId, paused: bool) -> Result<()> {
        self.set_column(session, "queue_paused", paused && !self.queue(session)?.is_empty())
    }
}
