//! Keeps JFYI's rules with a project when its key or its folders change. Each call can be repeated.

use jfyi::Jfyi;
use model::{Context, ProjectId, Result, SessionId};

const ATTEMPT: &str = "Cannot keep the project's rules with it";

#[derive(Clone, Copy)]
pub(crate) struct ProjectKeys<'a>(pub(super) &'a Jfyi);

impl ProjectKeys<'_> {
    /// The key that the project with this key or alias is stored under.
    pub(crate) fn current(self, name: &str) -> Result<String> {
        self.0.current_project_key(name).context(ATTEMPT)
    }

    /// The keys that a session's turns and remarks are stored under.
    pub(crate) fn of_session(self, session: SessionId) -> Result<Vec<String>> {
        self.0.project_keys_of(&session.to_string()).context(ATTEMPT)
    }

    /// The old key stays as an alias. If `new` names another project, the two become one.
    pub(crate) fn rename(self, old: &str, new: &str) -> Result<()> {
        self.0.rename_project(old, new).context(ATTEMPT)
    }

    pub(crate) fn set_folder(self, key: &str, folder: &str) -> Result<()> {
        self.0.set_project_folder(key, folder).context(ATTEMPT)
    }

    pub(crate) fn copy_rules(self, from: &str, to: &str) -> Result<()> {
        self.0.copy_project_rules(from, to).context(ATTEMPT)
    }

    /// Notes which rules a checkout brings and which it finds, so that [`Self::split`] can undo a
    /// merge.
    pub(crate) fn before_merge(self, from: &str, to: &str, checkout: ProjectId) -> Result<()> {
        self.0.note_rule_sides(from, to, &checkout.to_string()).context(ATTEMPT)
    }

    /// Lets a checkout leave with a copy of the rules. An unrelated one takes only those that it
    /// brought.
    pub(crate) fn split(
        self,
        from: &str,
        to: &str,
        checkout: ProjectId,
        is_unrelated: bool,
    ) -> Result<()> {
        self.0.split_project(from, to, &checkout.to_string(), is_unrelated).context(ATTEMPT)
    }
}
