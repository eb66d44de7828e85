use std::{ops::Range, path::MAIN_SEPARATOR_STR};

use jiff::Timestamp;
use model::{Error, Gaps, ItemId, ProjectId, Result, SessionId, Topic, TurnId};
use rusqlite::{Params, ToSql, params};

use crate::{
    Db, Revision,
    sql::{Columns, Json, Text},
};

pub struct Turn {
    pub id: TurnId,
    pub session: SessionId,
    /// The position of the message that began the turn.
    pub position: u32,
    /// `None` if it is imported and began otherwise, as with a slash command.
    pub message: Option<ItemId>,
    pub began_at: Timestamp,
    pub ended_at: Option<Timestamp>,
    /// Whether its message may have reached the agent.
    pub sent: bool,
    /// Whether the user cut it short.
    pub stopped: bool,
    /// The working tree that was snapshotted, and git's HEAD there when the turn began.
    pub root: Option<String>,
    pub head: Option<String>,
    pub gaps: Gaps,
    /// It ran outside Frond.
    pub imported: bool,
}

impl Db<'_> {
    /// The message that begins the turn must be the session's last item.
    pub fn begin_turn(&self, session: SessionId, id: TurnId, now: Timestamp) -> Result<()> {
        self.execute(
            "INSERT INTO turns (id, session_id, position, began_at, revision)
             SELECT ?1, ?2, ?3 - 1, ?4, revision FROM clock",
            params![Text(id), Text(session), self.item_count(session)?, now.as_millisecond()],
        )
    }

    pub fn end_turn(&self, id: TurnId, now: Timestamp) -> Result<()> {
        self.set_turn_column(id, "ended_at", now.as_millisecond())
    }

    pub fn mark_stopped(&self, id: TurnId) -> Result<()> {
        self.set_turn_column(id, "stopped", true)
    }

    pub fn set_working_tree(&self, id: TurnId, root: &str, head: Option<&str>) -> Result<()> {
        self.set_turn_column(id, "root", root)?;
        self.set_turn_column(id, "head", head)
    }

    /// The project's folder has moved, and with it the working trees of its turns.
    pub fn move_working_trees(&self, project: ProjectId, old: &str, new: &str) -> Result<()> {
        self.execute(
            "UPDATE turns SET root = ?3 || substr(root, length(?2) + 1)
             WHERE (root = ?2 OR instr(root, ?2 || ?4) = 1)
             AND session_id IN (SELECT id FROM sessions WHERE project_id = ?1)",
            params![Text(project), old, new, MAIN_SEPARATOR_STR],
        )
    }

    pub fn set_gaps(&self, id: TurnId, gaps: &Gaps) -> Result<()> {
        self.set_turn_column(id, "gaps", Json(gaps))?;
        self.touch(Topic::Changes)
    }

    pub fn turn(&self, id: TurnId) -> Result<Turn> {
        let turn = self.turns_where("turns.id = ?1", [Text(id)])?.pop();
        turn.ok_or_else(|| Error::new(format!("There is no turn {id}.")))
    }

    pub fn has_turn(&self, id: TurnId) -> Result<bool> {
        Ok(self.row("SELECT 1 FROM turns WHERE id = ?1", [Text(id)], |_| Ok(()))?.is_some())
    }

    pub fn latest_turn(&self, session: SessionId) -> Result<Option<Turn>> {
        let latest = "turns.session_id = ?1 ORDER BY turns.position DESC LIMIT 1";
        Ok(self.turns_where(latest, [Text(session)])?.pop())
    }

    /// The turns that have items at `positions` and changed after `since`, in order.
    pub fn turns(
        &self,
        session: SessionId,
        positions: Range<u32>,
        since: Revision,
    ) -> Result<Vec<Turn>> {
        self.turns_where(
            "?2 < ?3 AND turns.session_id = ?1 AND turns.revision > ?4 AND turns.position < ?3
             AND turns.position >= (SELECT coalesce(max(position), 0) FROM turns WHERE session_id = ?1 AND position <= ?2)
             ORDER BY turns.position",
            params![Text(session), positions.start, positions.end, since],
        )
    }

    /// Frond's own turns, in all sessions, that run now, or that ran at some time between the two.
    pub fn turns_during(&self, from: Timestamp, to: Timestamp) -> Result<Vec<Turn>> {
        let times = [from.as_millisecond(), to.as_millisecond()];
        self.turns_where(
            "ended_at IS NULL OR (ended_at > ?1 AND began_at < ?2 AND NOT imported)",
            times,
        )
    }

    /// The working trees in which only this session has had turns.
    pub fn own_working_trees(&self, session: SessionId) -> Result<Vec<String>> {
        self.rows(
            "SELECT root FROM turns WHERE session_id = ?1 AND root IS NOT NULL
             EXCEPT SELECT root FROM turns WHERE session_id != ?1",
            [Text(session)],
            |row| row.get(0),
        )
    }

    pub fn mark_unrecorded(&self, id: TurnId) -> Result<()> {
        self.set_turn_column(id, "unrecorded", self.revision()?)
    }

    /// The turns whose latest state has not been sent to JFYI, oldest first.
    pub fn unrecorded_turns(&self) -> Result<Vec<Turn>> {
        let mut turns = self.turns_where("unrecorded IS NOT NULL", [])?;
        turns.sort_by_key(|turn| turn.began_at);
        Ok(turns)
    }

    /// Does nothing if the turn has changed since `revision`.
    pub fn mark_recorded(&self, id: TurnId, revision: Revision) -> Result<()> {
        let sql = "UPDATE turns SET unrecorded = NULL WHERE id = ?1 AND unrecorded <= ?2";
        self.execute(sql, params![Text(id), revision])
    }

    pub(crate) fn touch_turn(&self, id: TurnId) -> Result<()> {
        self.set_turn_column(id, "revision", self.revision()?)
    }

    pub(crate) fn set_turn_column(
        &self,
        id: TurnId,
        column: &'static str,
        value: impl ToSql,
    ) -> Result<()> {
        let sql = format!(
            "UPDATE turns SET {column} = ?2, revision = (SELECT revision FROM clock) WHERE id = ?1"
        );
        self.execute(&sql, params![Text(id), value])
    }

    fn turns_where(&self, condition: &str, params: impl Params) -> Result<Vec<Turn>> {
        let sql = format!(
            "SELECT turns.*, iif(kind = 'user', items.id, NULL) AS message,
                imported OR coalesce(body ->> 'delivery', '') IN ('sending', 'delivered', 'uncertain') AS sent
             FROM turns CROSS JOIN items USING (session_id, position) WHERE {condition}"
        );
        self.rows(&sql, params, |row| {
            Ok(Turn {
                id: row.text("id")?,
                session: row.text("session_id")?,
                position: row.get("position")?,
                message: row.get::<_, Option<Text<_>>>("message")?.map(|Text(id)| id),
                began_at: row.time("began_at")?,
                ended_at: row.optional_time("ended_at")?,
                sent: row.get("sent")?,
                stopped: row.get("stopped")?,
                root: row.get("root")?,
                head: row.get("head")?,
                gaps: row.json("gaps")?,
                imported: row.get("imported")?,
            })
        })
    }
}
