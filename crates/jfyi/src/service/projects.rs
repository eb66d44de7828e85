//! What the embedding program tells JFYI as the local user's projects change. Each call blocks, and
//! can safely be repeated.

use super::handle::Jfyi;
use crate::areas::project::{changes, current_key};
use crate::base::{Result, UserId};

impl Jfyi {
    /// The key that the project with this key or alias is stored under.
    pub fn current_project_key(&self, name: &str) -> Result<String> {
        self.database().read(|db| current_key(db, UserId::LOCAL, name))
    }

    /// Makes `new` the key of the project that `old` names, which stays an alias. If `new` names
    /// another project, the two become one.
    pub fn rename_project(&self, old: &str, new: &str) -> Result<()> {
        self.database().write_synced(|db| changes::rename(db, old, new))
    }

    /// Records that a folder holds the project `key`, whichever it held before. What is stored under
    /// the folder's path goes to the project.
    pub fn set_project_folder(&self, key: &str, folder: &str) -> Result<()> {
        if self.current_project_key(folder)? == key {
            return Ok(());
        }
        self.database().write_synced(|db| changes::set_folder(db, key, folder))
    }

    /// Gives the project `to` those rules of `from` that it lacks. The two projects stay separate.
    pub fn copy_project_rules(&self, from: &str, to: &str) -> Result<()> {
        self.database().write_synced(|db| changes::copy(db, from, to))
    }

    /// Before two projects become one, records which rules `checkout` brings from `from` and which it
    /// finds in `to`, so that [`split_project`](Self::split_project) can separate them again.
    pub fn note_rule_sides(&self, from: &str, to: &str, checkout: &str) -> Result<()> {
        self.database().write_synced(|db| changes::record_sides(db, from, to, checkout))
    }

    /// Moves `checkout` from the project `from` to `to`, with a copy of the rules. If it had joined
    /// by mistake, it takes back the rules that it brought, and leaves those that it found.
    pub fn split_project(
        &self,
        from: &str,
        to: &str,
        checkout: &str,
        joined_by_mistake: bool,
    ) -> Result<()> {
        self.database().write_synced(|db| changes::split(db, from, to, checkout, joined_by_mistake))
    }

    /// The keys that a session's observed turns and remarks are stored under.
    pub fn project_keys_of(&self, session_id: &str) -> Result<Vec<String>> {
        self.database().read(|db| changes::keys_of_session(db, session_id))
    }
}
