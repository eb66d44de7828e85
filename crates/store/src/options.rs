//! The options that the user last chose for each agent in each project.

use model::{OptionValue, Result, Session};
use rusqlite::params;

use crate::{
    Db,
    projects::SAME_PROJECT,
    sql::{Columns, Json, Text},
};

impl Db<'_> {
    pub fn remember_option(
        &self,
        session: &Session,
        option: &str,
        value: &OptionValue,
    ) -> Result<()> {
        self.execute(
            "INSERT OR REPLACE INTO remembered_options VALUES (?1, ?2, ?3, ?4)",
            params![Text(session.project.id), session.agent, option, Json(value)],
        )
    }

    /// Oldest first.
    pub fn remembered_options(&self, session: &Session) -> Result<Vec<(String, OptionValue)>> {
        let sql = format!(
            "SELECT * FROM remembered_options WHERE project_id IN {SAME_PROJECT} AND agent = ?2 ORDER BY rowid"
        );
        self.rows(&sql, params![Text(session.project.id), session.agent], |row| {
            Ok((row.get("option")?, row.json("value")?))
        })
    }
}
