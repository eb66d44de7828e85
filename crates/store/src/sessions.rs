use jiff::Timestamp;
use model::{Activity, AgendaEntry, Error, Modes, ProjectId, Result, Session, SessionId};
use rusqlite::{Params, Row, ToSql, params, types::FromSql};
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
    pub title: &'a str,
}

impl Db<'_> {
    pub fn create_session(&self, new: &NewSession, now: Timestamp) -> Result<SessionId> {
        let id = SessionId::generate();
        self.execute(
            "INSERT INTO sessions (id, project_id, dir, agent, title, created_at, updated_at, revision)
             VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?6, (SELECT revision FROM clock))",
            params![Text(id), Text(new.project), new.dir, new.agent, new.title, now.as_millisecond()],
        )?;
        Ok(id)
    }

    pub fn session(&self, id: SessionId) -> Result<Session> {
        self.sessions_where("sessions.id = ?1", [Text(id)])?.pop().ok_or_else(|| unknown(id))
    }

    /// The sessions that changed after `since`, newest first.
    pub fn sessions(&self, since: Revision) -> Result<Vec<Session>> {
        self.sessions_where("revision > ?1", [since])
    }

    /// The sessions whose title or messages hold `text`, whatever the case of its ASCII letters.
    pub fn search_sessions(&self, text: &str) -> Result<Vec<Session>> {
        self.sessions_where(
            "instr(lower(title), lower(?1)) OR EXISTS (
                SELECT 1 FROM items WHERE session_id = sessions.id AND kind IN ('user', 'agent')
                AND instr(lower(body ->> 'text'), lower(?1)))",
            [text],
        )
    }

    /// The sessions that are in a state which only a process that drives them can end.
    pub fn busy_sessions(&self) -> Result<Vec<SessionId>> {
        self.rows(
            "SELECT id FROM sessions WHERE activity != ?1
             UNION SELECT session_id FROM items WHERE unsettled
             UNION SELECT session_id FROM queue JOIN sessions ON sessions.id = session_id
                WHERE NOT queue_paused",
            [Json(Activity::Idle)],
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

    pub fn set_title(&self, id: SessionId, title: &str) -> Result<()> {
        self.set_column(id, "title", title)
    }

    pub fn set_activity(&self, id: SessionId, activity: Activity) -> Result<()> {
        self.set_column(id, "activity", Json(activity))
    }

    pub fn set_updated_at(&self, id: SessionId, now: Timestamp) -> Result<()> {
        self.set_column(id, "updated_at", now.as_millisecond())
    }

    pub fn agenda(&self, id: SessionId) -> Result<Vec<AgendaEntry>> {
        self.column(id, "agenda").map(|Json(agenda)| agenda)
    }

    pub fn set_agenda(&self, id: SessionId, agenda: &[AgendaEntry]) -> Result<()> {
        self.set_column(id, "agenda", Json(agenda))
    }

    /// The modes as the agent last reported them.
    pub fn modes(&self, id: SessionId) -> Result<Option<Modes>> {
        Ok(self.column::<Option<Json<Modes>>>(id, "modes")?.map(|Json(modes)| modes))
    }

    pub fn set_modes(&self, id: SessionId, modes: Option<&Modes>) -> Result<()> {
        self.set_column(id, "modes", modes.map(Json))
    }

    /// What the engine needs to take the session up again with a new agent process.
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
        self.row(&sql, [Text(id)], |row| row.get(0))?.ok_or_else(|| unknown(id))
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
        match self.execute(&sql, params![Text(id), value])? {
            0 => Err(unknown(id)),
            _ => Ok(()),
        }
    }
}

fn unknown(id: SessionId) -> Error {
    Error::new(format!("There is no session {id}. `frond sessions` lists them."))
}

fn read_session(row: &Row) -> rusqlite::Result<Session> {
    Ok(Session {
        id: row.text("id")?,
        title: row.get("title")?,
        agent: row.get("agent")?,
        project: read_project(row)?,
        dir: row.get("dir")?,
        activity: row.json("activity")?,
        updated_at: row.time("updated_at")?,
        pending_cards: row.get("pending_cards")?,
        pending_plans: row.get("pending_plans")?,
    })
}
