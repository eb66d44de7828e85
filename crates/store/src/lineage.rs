//! Tasks, and the subjects that tie them to sessions and plans. Every task has a subject.

use jiff::Timestamp;
use model::{
    Error, ItemId, PlanLink, ProjectId, Result, Session, SessionId, Subject, SubjectId,
    SubjectOrigin, SubjectSession, Task, TaskId, TaskText, Topic,
};
use rusqlite::{Params, Row, params};

use crate::{
    Db,
    projects::SAME_PROJECT,
    sql::{Columns, Text},
};

const MAX_LISTED_FILES: usize = 5;

impl Db<'_> {
    /// A task that starts a subject of its own.
    pub fn create_task(
        &self,
        project: ProjectId,
        text: &TaskText,
        now: Timestamp,
    ) -> Result<TaskId> {
        self.add_task(self.create_subject(project, "task")?, text, now)
    }

    /// A task that came out of a chat, and joins its subject.
    pub fn create_task_in(
        &self,
        session: &Session,
        text: &TaskText,
        now: Timestamp,
    ) -> Result<TaskId> {
        self.add_task(self.subject_of(session)?, text, now)
    }

    pub fn task(&self, id: TaskId) -> Result<Task> {
        self.row("SELECT * FROM tasks WHERE id = ?1", [Text(id)], read_task)?
            .ok_or_else(|| Error::new(format!("There is no task {id}.")))
    }

    pub fn update_task(&self, task: &Task) -> Result<()> {
        self.execute(
            "UPDATE tasks SET title = ?2, description = ?3, closed = ?4 WHERE id = ?1",
            params![Text(task.id), task.title, task.description, task.closed],
        )?;
        self.touch_task(task.id)
    }

    pub fn task_of(&self, session: SessionId) -> Result<Option<Task>> {
        self.row(
            "SELECT tasks.* FROM sessions JOIN subjects ON subjects.id = subject_id
             JOIN tasks ON tasks.id = task_id WHERE sessions.id = ?1",
            [Text(session)],
            read_task,
        )
    }

    /// Puts a new session into the task's subject.
    pub fn join_task(&self, session: SessionId, task: TaskId) -> Result<()> {
        let sql = "SELECT id FROM subjects WHERE task_id = ?1";
        let subject: Text<SubjectId> = self.value(sql, [Text(self.task(task)?.id)])?;
        self.set_column(session, "subject_id", subject)?;
        self.touch(Topic::Lineage)
    }

    /// Puts a new session into the subject of the one whose work it continues.
    pub fn join_subject_of(&self, session: SessionId, other: &Session) -> Result<()> {
        self.set_column(session, "subject_id", Text(self.subject_of(other)?))?;
        self.touch(Topic::Lineage)
    }

    /// As [`Self::join_subject_of`], unless the other is not in the lineage.
    pub fn share_subject(&self, session: SessionId, other: &Session) -> Result<()> {
        let subject: Option<String> = self.column(other.id, "subject_id")?;
        if subject.is_some() { self.join_subject_of(session, other) } else { Ok(()) }
    }

    /// Lists the session in the lineage, also if it has neither a task nor a plan.
    pub fn add_to_lineage(&self, session: &Session) -> Result<()> {
        self.subject_of(session)?;
        self.touch(Topic::Lineage)
    }

    /// The session in which the work was continued, if this notice names one.
    pub fn continuation(&self, notice: ItemId) -> Result<Option<SessionId>> {
        let sql = "SELECT body ->> 'continuedIn' AS next FROM items WHERE id = ?1 AND next NOTNULL";
        self.row(sql, [Text(notice)], |row| row.text("next"))
    }

    /// The slugs of the plans of all sessions in its subject, newest first.
    pub fn plans_in_subject_of(&self, session: SessionId) -> Result<Vec<String>> {
        self.rows(
            "SELECT slug FROM plans JOIN sessions ON sessions.id = session_id
             WHERE subject_id = (SELECT subject_id FROM sessions WHERE id = ?1)
             ORDER BY plans.rowid DESC",
            [Text(session)],
            |row| row.get(0),
        )
    }

    pub fn link_plan(
        &self,
        session: &Session,
        slug: &str,
        asked_as: &str,
        goal: &str,
    ) -> Result<()> {
        self.subject_of(session)?;
        self.execute(
            "INSERT INTO plans (project_id, slug, session_id, goal, asked_as) VALUES (?1, ?2, ?3, ?4, ?5)
             ON CONFLICT DO UPDATE SET goal = ?4",
            params![Text(session.project.id), slug, Text(session.id), goal, asked_as],
        )?;
        self.touch(Topic::Lineage)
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

    pub fn is_plan_linked(&self, project: ProjectId, slug: &str) -> Result<bool> {
        self.value(
            "SELECT count(*) FROM plans WHERE project_id = ?1 AND slug = ?2",
            params![Text(project), slug],
        )
    }

    /// Oldest first. `approved` is left unset, because only the plan's file says that.
    pub fn plans_of(&self, session: SessionId) -> Result<Vec<PlanLink>> {
        self.rows(
            "SELECT slug, goal FROM plans WHERE session_id = ?1 ORDER BY rowid",
            [Text(session)],
            |row| Ok(PlanLink { slug: row.get(0)?, goal: row.get(1)?, approved: None }),
        )
    }

    /// Newest first.
    pub fn tasks(&self, project: ProjectId) -> Result<Vec<Task>> {
        let sql = format!(
            "SELECT tasks.* FROM subjects JOIN tasks ON tasks.id = task_id
             WHERE subjects.project_id IN {SAME_PROJECT} ORDER BY subjects.rowid DESC"
        );
        self.rows(&sql, [Text(project)], read_task)
    }

    /// Newest first.
    pub fn subjects(&self, project: ProjectId) -> Result<Vec<Subject>> {
        self.newest_subjects(project, u32::MAX)
    }

    pub fn newest_subjects(&self, project: ProjectId, limit: u32) -> Result<Vec<Subject>> {
        let condition = format!("project_id IN {SAME_PROJECT} ORDER BY rowid DESC LIMIT ?2");
        self.subjects_where(&condition, params![Text(project), limit])
    }

    pub fn subject_of_task(&self, task: TaskId) -> Result<Subject> {
        let found = self.subjects_where("task_id = ?1", [Text(task)])?.pop();
        found.ok_or_else(|| Error::new(format!("There is no task {task}.")))
    }

    fn subjects_where(&self, condition: &str, params: impl Params) -> Result<Vec<Subject>> {
        let rows =
            self.rows(&format!("SELECT * FROM subjects WHERE {condition}"), params, |row| {
                let task: Option<Text<TaskId>> = row.get("task_id")?;
                Ok((row.text("id")?, row.get::<_, String>("origin")?, task))
            })?;
        let subject = |(id, origin, task): (SubjectId, String, Option<Text<TaskId>>)| {
            let mut sessions = self.sessions_where("subject_id = ?1", [Text(id)])?;
            sessions.sort_by_key(|session| session.id);
            let with_plans = |session: Session| {
                let mut changed_files = self.changed_paths(session.id)?;
                let changed_count = changed_files.len() as u32;
                changed_files.truncate(MAX_LISTED_FILES);
                Ok(SubjectSession {
                    plans: self.plans_of(session.id)?,
                    commits: self.commits_of(session.id)?,
                    session,
                    changed_files,
                    changed_count,
                })
            };
            Ok(Subject {
                id,
                origin: if origin == "task" { SubjectOrigin::Task } else { SubjectOrigin::Chat },
                task: task.map(|Text(task)| self.task(task)).transpose()?,
                sessions: sessions.into_iter().map(with_plans).collect::<Result<_>>()?,
            })
        };
        rows.into_iter().map(subject).collect()
    }

    fn add_task(&self, subject: SubjectId, text: &TaskText, now: Timestamp) -> Result<TaskId> {
        let id = TaskId::generate();
        self.execute(
            "INSERT INTO tasks (id, project_id, title, description, created_at)
             SELECT ?1, project_id, ?3, ?4, ?5 FROM subjects WHERE id = ?2",
            params![Text(id), Text(subject), text.title, text.description, now.as_millisecond()],
        )?;
        self.execute(
            "UPDATE subjects SET task_id = ?2 WHERE id = ?1",
            params![Text(subject), Text(id)],
        )?;
        self.touch_task(id)?;
        Ok(id)
    }

    /// Sessions show their task, so they change with it.
    fn touch_task(&self, task: TaskId) -> Result<()> {
        self.execute(
            "UPDATE sessions SET revision = (SELECT revision FROM clock)
             WHERE subject_id = (SELECT id FROM subjects WHERE task_id = ?1)",
            [Text(task)],
        )?;
        self.touch(Topic::Lineage)
    }

    /// A chat gets its subject the first time it needs one.
    fn subject_of(&self, session: &Session) -> Result<SubjectId> {
        if let Some(Text(subject)) = self.column(session.id, "subject_id")? {
            return Ok(subject);
        }
        let subject = self.create_subject(session.project.id, "chat")?;
        self.set_column(session.id, "subject_id", Text(subject))?;
        Ok(subject)
    }

    fn create_subject(&self, project: ProjectId, origin: &str) -> Result<SubjectId> {
        let id = SubjectId::generate();
        self.execute(
            "INSERT INTO subjects (id, project_id, origin) VALUES (?1, ?2, ?3)",
            params![Text(id), Text(project), origin],
        )?;
        Ok(id)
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
