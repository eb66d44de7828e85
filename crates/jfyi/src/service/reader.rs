//! The local user's rules, for a program that lives for milliseconds, such as an agent's hook.

use std::path::Path;

use rusqlite::Connection;

use super::rules::named;
use crate::areas::project;
use crate::areas::rules::{self, Profile, Rule};
use crate::base::{Result, UserId, database};

/// One read-only connection. It migrates nothing, starts no thread and waits for no writer. Its
/// methods answer as those of [`Jfyi`](super::Jfyi) do.
pub struct Reader(Option<Connection>);

impl Reader {
    /// A folder without a database has no rules. A database of another version is refused.
    pub fn open(data_dir: &Path) -> Result<Self> {
        database::open_read_only(data_dir).map(Self)
    }

    /// Whether this folder or key has been recorded as a name of a project.
    pub fn knows(&self, name: &str) -> Result<bool> {
        self.read(|db| project::is_known(db, UserId::LOCAL, name))
    }

    pub fn rules_applying(&self, project: &str) -> Result<Vec<Rule>> {
        self.read(|db| rules::applying(db, UserId::LOCAL, named(project)))
    }

    pub fn rules_in_force(&self, project: &str) -> Result<Vec<Rule>> {
        self.read(|db| rules::in_force(db, UserId::LOCAL, named(project)))
    }

    pub fn profile_without(
        &self,
        project: &str,
        is_known: impl Fn(&str) -> bool,
    ) -> Result<Profile> {
        Ok(Profile::within_budget(self.rules_in_force(project)?, is_known))
    }

    fn read<T: Default>(&self, work: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        let Some(db) = &self.0 else { return Ok(T::default()) };
        let snapshot = db.unchecked_transaction()?;
        work(&snapshot)
    }
}
