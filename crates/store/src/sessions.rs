use jiff::Timestamp;
use model::{
    Activity, AgendaEntry, AgentReport, Error, ProjectId, Result, Session, SessionId,
    SnapshotProgress, Topic,
};
use rusqlite::{
    Params, Row, ToSql, params,
    types::{FromSql, Null},
};
use serde::{Serialize, de::DeserializeOwned};

use crate::{
    Db, Revision,
    projects::read_project,
    sql::{Columns, Json, Text},
};

pub struct NewSession<'a> {
    pub project: ProjectId,
    pub dir: &'a str,
    pub agent: &'a str,
    pub worktree: Option<&'a str>,
    pub setup: Option<&'a str>,
}

#[derive(Clone, Copy)]
pub enum Flag {
    Pinned,
    Archived,
    Unseen,
}

impl Db<'_> {
    /// The session is a draft until it gets a title.
    pub fn create_session(&self, new: &NewSession, now: Timestamp) -> Result<SessionId> {
        let id = SessionId::generate();
        self.execute(
            "INSERT INTO sessions (id, project_id, dir, agent, worktree, setup, created_at, updated_at, revision)
             VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?7, (SELECT revision FROM clock))",
            params![Text(id), Text(new.project), new.dir, new.agent, new.worktree, new.setup, now.as_millisecond()],
        )?;
        Ok(id)
    }

    /// The session's task is kept, and so is the subject of that task.
    pub fn delete_session(&self, id: SessionId) -> Result<()> {
        self.delete_preferences_of(id)?;
        self.execute("DELETE FROM sessions WHERE id = ?1", [Text(id)])?;
        self.execute(
            "DELETE FROM subjects WHERE task_id IS NULL AND NOT EXISTS (SELECT 1 FROM sessions WHERE subject_id = subjects.id)",
            [],
        )?;
        self.execute(
            "INSERT OR REPLACE INTO deleted_sessions SELECT ?1, revision FROM clock",
            [Text(id)],
        )?;
        self.touch(Topic::Lineage)
    }

    pub fn deleted_sessions(&self, since: Revision) -> Result<Vec<SessionId>> {
        self.rows("SELECT id FROM deleted_sessions WHERE revision > ?1", [since], |row| {
            row.text("id")
        })
    }

    pub fn drafts(&self, created_before: Timestamp) -> Result<Vec<SessionId>> {
        let sql = "SELECT id FROM sessions WHERE title IS NULL AND created_at < ?1";
        self.rows(sql, [created_before.as_millisecond()], |row| row.text("id"))
    }

    pub fn session(&self, id: SessionId) -> Result<Session> {
        self.sessions_where("sessions.id = ?1", [Text(id)])?
            .pop()
            .ok_or_else(|| no_such_session(id))
    }

    /// The sessions that changed after `since`, newest first.
    pub fn sessions(&self, since: Revision) -> Result<Vec<Session>> {
        self.sessions_where("revision > ?1 AND title IS NOT NULL", [since])
    }

    /// The sessions that are active, or have unfinished items or queued messages to send.
    pub fn busy_sessions(&self) -> Result<Vec<SessionId>> {
        self.rows(
            r#"SELECT id FROM sessions WHERE activity != '"idle"'
             UNION SELECT session_id FROM items WHERE unsettled
             UNION SELECT session_id FROM queue CROSS JOIN sessions ON sessions.id = session_id
                WHERE NOT queue_paused"#,
            [],
            |row| row.text("id"),
        )
    }

    pub(crate) fn sessions_where(
        &self,
        condition: &str,
        params: impl Params,
    ) -> Result<Vec<Session>> {
        let open_cards = "SELECT count(*) FROM items WHERE session_id = sessions.id
            AND kind IN ('card', 'invalid_tag') AND body ->> 'state' IN ('pending', 'failed')";
        let sql = format!(
            "SELECT sessions.*, key, name, root, ({open_cards}) AS pending_cards,
                ({open_cards} AND body ->> '$.action.type' = 'plan.create') AS pending_plans
             FROM sessions JOIN projects ON projects.id = project_id
             WHERE {condition} ORDER BY updated_at DESC, sessions.id DESC"
        );
        self.rows(&sql, params, read_session)
    }

    /// Does nothing once the user has named the session.
    pub fn set_title(&self, id: SessionId, title: &str) -> Result<()> {
        if self.column(id, "renamed")? { Ok(()) } else { self.set_column(id, "title", title) }
    }

    pub fn rename_session(&self, id: SessionId, title: &str) -> Result<()> {
        self.set_column(id, "renamed", true)?;
        self.set_column(id, "title", title)?;
        self.touch(Topic::Lineage)
    }

    pub fn set_flag(&self, id: SessionId, flag: Flag, on: bool) -> Result<()> {
        let column = match flag {
            Flag::Pinned => "pinned",
            Flag::Archived => "archived",
            Flag::Unseen => "unseen",
        };
        self.set_column(id, column, on)
    }

    pub fn is_unseen(&self, id: SessionId) -> Result<bool> {
        self.column(id, "unseen")
    }

    pub fn move_session(&self, id: SessionId, project: ProjectId, dir: &str) -> Result<()> {
        self.set_column(id, "project_id", Text(project))?;
        self.set_column(id, "dir", dir)
    }

    pub fn forget_worktree(&self, id: SessionId) -> Result<()> {
        self.set_column(id, "worktree", Null)
    }

    /// The set-up command, if it has yet to run.
    pub fn setup(&self, id: SessionId) -> Result<Option<String>> {
        self.column(id, "setup")
    }

    pub fn forget_setup(&self, id: SessionId) -> Result<()> {
        self.set_column(id, "setup", Null)
    }

    pub fn set_silent_since(&self, id: SessionId, since: Option<Timestamp>) -> Result<()> {
        self.set_column(id, "silent_since", since.map(Timestamp::as_millisecond))
    }

    pub fn set_activity(&self, id: SessionId, activity: Activity) -> Result<()> {
        self.set_column(id, "activity", Json(activity))
    }

    pub fn set_updated_at(&self, id: SessionId, now: Timestamp) -> Result<()> {
        self.set_column(id, "updated_at", now.as_millisecond())
    }

    pub fn snapshot_progress(&self, id: SessionId) -> Result<Option<SnapshotProgress>> {
        self.column(id, "snapshot_progress").map(|Json(progress)| progress)
    }

    pub fn set_snapshot_progress(
        &self,
        id: SessionId,
        progress: Option<SnapshotProgress>,
    ) -> Result<()> {
        self.set_column(id, "snapshot_progress", Json(progress))
    }

    pub fn agenda(&self, id: SessionId) -> Result<Vec<AgendaEntry>> {
        self.column(id, "agenda").map(|Json(agenda)| agenda)
    }

    pub fn set_agenda(&self, id: SessionId, agenda: &[AgendaEntry]) -> Result<()> {
        self.set_column(id, "agenda", Json(agenda))
    }

    pub fn report(&self, id: SessionId) -> Result<AgentReport> {
        self.column(id, "report").map(|Json(report)| report)
    }

    pub fn update_report(
        &self,
        id: SessionId,
        change: impl FnOnce(&mut AgentReport),
    ) -> Result<()> {
        let mut report = self.report(id)?;
        change(&mut report);
        self.set_column(id, "report", Json(report))
    }

    /// What the engine needs to resume the session with a new agent process.
    pub fn agent_state<T: DeserializeOwned>(&self, id: SessionId) -> Result<Option<T>> {
        Ok(self.column::<Option<Json<T>>>(id, "agent_state")?.map(|Json(state)| state))
    }

    pub fn set_agent_state(&self, id: SessionId, state: &impl Serialize) -> Result<()> {
        self.set_column(id, "agent_state", Json(state))
    }

    /// When anything but the streamed items of the session last changed.
    pub fn session_revision(&self, id: SessionId) -> Result<Revision> {
        self.column(id, "revision")
    }

    pub(crate) fn touch_session(&self, id: SessionId) -> Result<()> {
        self.set_column(id, "revision", self.revision()?)
    }

    pub(crate) fn column<T: FromSql>(&self, id: SessionId, column: &'static str) -> Result<T> {
        let sql = format!("SELECT {column} FROM sessions WHERE id = ?1");
        self.row(&sql, [Text(id)], |row| row.get(0))?.ok_or_else(|| no_such_session(id))
    }

    pub(crate) fn set_column(
        &self,
        id: SessionId,
        column: &'static str,
        value: impl ToSql,
    ) -> Result<()> {
        let sql = format!(
            "UPDATE sessions SET {column} = ?2, revision = (SELECT revision FROM clock) WHERE id = ?1"
        );
        match self.count_changes(&sql, params![Text(id), value])? {
            0 => Err(no_such_session(id)),
            _ => Ok(()),
        }
    }
}

fn no_such_session(id: SessionId) -> Error {
    Error::new(format!("There is no session {id}. `frond sessions` lists them."))
}

fn read_session(row: &Row) -> rusqlite::Result<Session> {
    Ok(Session {
        id: row.text("id")?,
        title: row.get::<_, Option<_>>("title")?.unwrap_or_default(),
        agent: row.get("agent")?,
        project: read_project(row)?,
        dir: row.get("dir")?,
        worktree: row.get("worktree")?,
        activity: row.json("activity")?,
        silent_since: row.optional_time("silent_since")?,
        queue_paused: row.get("queue_paused")?,
        pinned: row.get("pinned")?,
        archived: row.get("archived")?,
        unseen: row.get("unseen")?,
        updated_at: row.time("updated_at")?,
        pending_cards: row.get("pending_cards")?,
        pending_plans: row.get("pending_plans")?,
        imported: row.get("imported")?,
    })
}
