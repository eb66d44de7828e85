//! The files of a working tree that are not committed.

use std::collections::BTreeMap;

use model::{ChangeKind, Result};

use super::reading::Repository;

#[derive(Default)]
pub(crate) struct Status {
    pub files: BTreeMap<String, DirtyFile>,
    /// The submodules that have uncommitted changes of their own.
    pub dirty_submodules: Vec<String>,
}

pub(crate) struct DirtyFile {
    pub kind: ChangeKind,
    pub staged: bool,
    pub conflicted: bool,
    /// The mode and the id of its content in HEAD, if it is a plain file there.
    pub committed: Option<(String, String)>,
}

impl Status {
    pub(crate) fn of(repository: &Repository) -> Result<Self> {
        let mut status = Self::default();
        let command = ["status", "--porcelain=v2", "-z", "--no-renames", "--untracked-files=all"];
        for entry in repository.list(&command)? {
            status.add(&entry);
        }
        Ok(status)
    }

    fn add(&mut self, entry: &str) {
        let plain = |kind| DirtyFile { kind, staged: false, conflicted: false, committed: None };
        let fields = |count| entry.splitn(count, ' ').collect::<Vec<_>>();
        if let Some(path) = entry.strip_prefix("? ") {
            // A file that was taken out of the index is listed twice.
            self.files
                .entry(path.trim_end_matches('/').into())
                .or_insert(plain(ChangeKind::Created));
        } else if let ["u", .., path] = fields(11)[..] {
            self.files
                .insert(path.into(), DirtyFile { conflicted: true, ..plain(ChangeKind::Edited) });
        } else if let ["1", state, submodule, mode, _, _, id, _, path] = fields(9)[..] {
            let staged = !state.starts_with('.');
            if submodule.contains(['M', 'U']) {
                self.dirty_submodules.push(path.into());
            }
            if submodule.starts_with("S.") && state == ".M" {
                return;
            }
            let kind = match state {
                _ if state.contains('D') => ChangeKind::Deleted,
                _ if state.contains('A') => ChangeKind::Created,
                _ => ChangeKind::Edited,
            };
            let committed = mode.starts_with("100").then(|| (mode.into(), id.into()));
            self.files.insert(path.into(), DirtyFile { staged, committed, ..plain(kind) });
        }
    }
}
