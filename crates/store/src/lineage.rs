//! Tasks, and the subjects that tie them to sessions and plans.

use jiff::Timestamp;
use model::{ProjectId, Result, Session, SessionId, SubjectId, Task, TaskId, TaskText};
use rusqlite::{Row, params};

use crate::{
    Db,
    sql::{Columns, Text},
};

impl Db<'_> {
    pub fn create_task(
        &self,
        project: ProjectId,
        text: &TaskText,
        now: Timestamp,
    ) -> Result<TaskId> {
        let id = TaskId::generate();
        self.execute(
            "INSERT INTO tasks (id, project_id, title, description, created_at, revision)
             VALUES (?1, ?2, ?3, ?4, ?5, (SELECT revision FROM clock))",
            params![Text(id), Text(project), text.title, text.description, now.as_millisecond()],
        )?;
        Ok(id)
    }

    pub fn task_of(&self, session: SessionId) -> Result<Option<Task>> {
        self.row(
            "SELECT tasks.* FROM sessions JOIN subjects ON subjects.id = subject_id
             JOIN tasks ON tasks.id = task_id WHERE sessions.id = ?1",
            [Text(session)],
            read_task,
        )
    }

    /// Gives the session's subject the task that came out of it.
    pub fn link_task(&self, session: &Session, task: TaskId) -> Result<()> {
        let subject = self.chat_subject(session)?;
        self.execute(
            "UPDATE subjects SET task_id = ?2 WHERE id = ?1",
            params![Text(subject), Text(task)],
        )?;
        self.touch_session(session.id)
    }

    pub fn link_plan(
        &self,
        session: &Session,
        slug: &str,
        asked_as: &str,
        goal: &str,
    ) -> Result<()> {
        self.chat_subject(session)?;
        self.execute(
            "INSERT INTO plans (project_id, slug, session_id, goal, asked_as) VALUES (?1, ?2, ?3, ?4, ?5)
             ON CONFLICT DO UPDATE SET goal = ?4",
            params![Text(session.project.id), slug, Text(session.id), goal, asked_as],
        )?;
        self.touch_session(session.id)
    }

    /// The session's plan with the full `slug`, else its latest one that was asked for as `name`.
    pub fn plan_asked_as(
        &self,
        session: SessionId,
        slug: &str,
        name: &str,
    ) -> Result<Option<String>> {
        self.row(
            "SELECT slug FROM plans WHERE session_id = ?1 AND (slug = ?2 OR asked_as = ?3)
             ORDER BY slug = ?2 DESC, rowid DESC",
            params![Text(session), slug, name],
            |row| row.get(0),
        )
    }

    /// The session that created a plan.
    pub fn plan_author(&self, project: ProjectId, slug: &str) -> Result<Option<SessionId>> {
        let sql = "SELECT session_id FROM plans WHERE project_id = ?1 AND slug = ?2";
        self.row(sql, params![Text(project), slug], |row| row.text("session_id"))
    }

    /// The slugs of the session's plans, oldest first.
    pub fn plans_of(&self, session: SessionId) -> Result<Vec<String>> {
        let sql = "SELECT slug FROM plans WHERE session_id = ?1 ORDER BY rowid";
        self.rows(sql, [Text(session)], |row| row.get(0))
    }

    /// The session's subject. A chat gets one the first time it needs it.
    fn chat_subject(&self, session: &Session) -> Result<SubjectId> {
        if let Some(Text(subject)) = self.column(session.id, "subject_id")? {
            return Ok(subject);
        }
        let subject = SubjectId::generate();
        self.execute(
            "INSERT INTO subjects (id, project_id, origin) VALUES (?1, ?2, 'chat')",
            params![Text(subject), Text(session.project.id)],
        )?;
        self.set_column(session.id, "subject_id", Text(subject))?;
        Ok(subject)
    }
}

fn read_task(row: &Row) -> rusqlite::Result<Task> {
    Ok(Task {
        id: row.text("id")?,
        project: row.text("project_id")?,
        title: row.get("title")?,
        description: row.get("description")?,
        closed: row.get("closed")?,
        created_at: row.time("created_at")?,
    })
}
