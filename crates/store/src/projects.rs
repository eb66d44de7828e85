use model::{Error, Project, ProjectId, Result, SessionId, Topic};
use rusqlite::{Row, params};

use crate::{
    Db,
    sql::{Columns, Text},
};

/// The ids of every checkout of the project whose id is the query's first parameter.
pub(crate) const SAME_PROJECT: &str =
    "(SELECT id FROM projects WHERE key = (SELECT key FROM projects WHERE id = ?1))";

/// A main checkout of a project, with what tells it from other folders.
#[derive(Clone, PartialEq)]
pub struct Checkout {
    pub project: Project,
    /// The last remote that it had, in the form of a project key.
    pub remote: Option<String>,
    /// A commit that identifies it: the latest one, or the first one while it has no remote.
    pub head: Option<String>,
    pub folder_stamp: Option<String>,
    /// Another repository has taken its path.
    pub replaced: bool,
    /// An earlier version recorded it, and may have left its rules under a former key.
    pub may_have_stranded_rules: bool,
}

impl Db<'_> {
    /// Records the checkout at `root`.
    pub fn put_project(&self, root: &str, key: &str, name: &str) -> Result<Project> {
        let Text(id) = self.value(
            "INSERT INTO projects (id, root, key, name) VALUES (?1, ?2, ?3, ?4)
             ON CONFLICT (root) WHERE NOT replaced DO UPDATE SET key = ?3, name = ?4 RETURNING id",
            params![Text(ProjectId::generate()), root, key, name],
        )?;
        self.project(id)
    }

    pub fn checkouts(&self) -> Result<Vec<Checkout>> {
        self.rows("SELECT id AS project_id, * FROM projects ORDER BY id", [], |row| {
            Ok(Checkout {
                project: read_project(row)?,
                remote: row.get("remote")?,
                head: row.get("head")?,
                folder_stamp: row.get("folder_stamp")?,
                replaced: row.get("replaced")?,
                may_have_stranded_rules: row.get("may_have_stranded_rules")?,
            })
        })
    }

    pub fn update_checkout(&self, checkout: &Checkout) -> Result<()> {
        let Project { id, root, key, name } = &checkout.project;
        let has_changed = self.project(*id)? != checkout.project;
        self.execute(
            "UPDATE projects SET root = ?2, key = ?3, name = ?4, remote = ?5, head = ?6,
             folder_stamp = ?7, replaced = ?8, may_have_stranded_rules = ?9 WHERE id = ?1",
            params![
                Text(id),
                root,
                key,
                name,
                checkout.remote,
                checkout.head,
                checkout.folder_stamp,
                checkout.replaced,
                checkout.may_have_stranded_rules,
            ],
        )?;
        if !has_changed {
            return Ok(());
        }
        // Views get a session's project with the session.
        self.execute(
            "UPDATE sessions SET revision = (SELECT revision FROM clock) WHERE project_id = ?1",
            [Text(id)],
        )?;
        self.touch(Topic::Lineage)?;
        self.touch(Topic::Documents)
    }

    /// Lets a checkout keep what was decided on entries in the project's other checkouts.
    pub fn copy_entry_decisions_to(&self, id: ProjectId) -> Result<()> {
        let sql = format!(
            "INSERT OR REPLACE INTO entry_decisions SELECT ?1, name, hash, accepted
             FROM entry_decisions WHERE project_id IN {SAME_PROJECT} ORDER BY rowid"
        );
        self.execute(&sql, [Text(id)])
    }

    /// Every session of a checkout, drafts too, with its folder.
    pub fn session_folders(&self, id: ProjectId) -> Result<Vec<(SessionId, String)>> {
        self.rows("SELECT id, dir FROM sessions WHERE project_id = ?1", [Text(id)], |row| {
            Ok((row.text("id")?, row.get("dir")?))
        })
    }

    /// The projects with the most recent sessions come first.
    pub fn projects(&self) -> Result<Vec<Project>> {
        self.rows(
            "SELECT projects.id AS project_id, root, key, name FROM projects
             LEFT JOIN sessions ON sessions.project_id = projects.id WHERE NOT replaced
             GROUP BY projects.id ORDER BY max(updated_at) DESC, projects.id DESC",
            [],
            read_project,
        )
    }

    /// Moves everything that belongs to one checkout to another.
    pub fn merge_project(&self, old: ProjectId, new: ProjectId) -> Result<()> {
        let tables = [
            "tasks",
            "subjects",
            "sessions",
            "plans",
            "remembered_options",
            "entry_decisions",
            "agent_writes",
            "reviewed_plans",
        ];
        for table in tables {
            let sql =
                format!("UPDATE OR REPLACE {table} SET project_id = ?2 WHERE project_id = ?1");
            self.execute(&sql, [Text(old), Text(new)])?;
        }
        self.execute("DELETE FROM projects WHERE id = ?1", [Text(old)])?;
        self.touch(Topic::Lineage)?;
        self.touch(Topic::Documents)
    }

    pub fn project(&self, id: ProjectId) -> Result<Project> {
        self.row(
            "SELECT id AS project_id, * FROM projects WHERE id = ?1",
            [Text(id)],
            read_project,
        )?
        .ok_or_else(|| Error::new(format!("There is no project {id}.")))
    }
}

pub(crate) fn read_project(row: &Row) -> rusqlite::Result<Project> {
    Ok(Project {
        id: row.text("project_id")?,
        key: row.get("key")?,
        name: row.get("name")?,
        root: row.get("root")?,
    })
}
