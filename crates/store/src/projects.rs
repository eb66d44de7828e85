use model::{Error, Project, ProjectId, Result, Topic};
use rusqlite::{Row, params};

use crate::{
    Db,
    sql::{Columns, Text},
};

/// The ids of every checkout of the project whose id is the query's first parameter.
pub(crate) const SAME_PROJECT: &str =
    "(SELECT id FROM projects WHERE key = (SELECT key FROM projects WHERE id = ?1))";

impl Db<'_> {
    /// Records the checkout at `root`. It keeps its id when its remote changes.
    pub fn put_project(&self, root: &str, key: &str, name: &str) -> Result<Project> {
        let Text(id) = self.value(
            "INSERT INTO projects (id, root, key, name) VALUES (?1, ?2, ?3, ?4)
             ON CONFLICT (root) DO UPDATE SET key = ?3, name = ?4 RETURNING id",
            params![Text(ProjectId::generate()), root, key, name],
        )?;
        self.project(id)
    }

    /// Those of the latest sessions first.
    pub fn projects(&self) -> Result<Vec<Project>> {
        self.rows(
            "SELECT projects.id AS project_id, root, key, name FROM projects
             LEFT JOIN sessions ON sessions.project_id = projects.id
             GROUP BY projects.id ORDER BY max(updated_at) DESC, projects.id DESC",
            [],
            read_project,
        )
    }

    /// Hands all that belongs to a checkout over to another.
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
