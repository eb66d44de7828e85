use std::path::PathBuf;

use git::Git;

use crate::{Version, store::Store};

/// The snapshots in one folder, which threads and processes may share.
#[derive(Debug)]
pub struct Snapshots {
    pub(crate) store: Store,
    pub(crate) git: Git,
}

impl Snapshots {
    pub fn new(folder: PathBuf) -> Self {
        Self { store: Store::new(folder), git: Git::default() }
    }

    pub fn with_git(self, git: Git) -> Self {
        Self { git, ..self }
    }

    /// In bytes; 0 once it has been pruned.
    pub fn size_of(&self, version: &Version) -> u64 {
        self.store.size_of(version.hash).unwrap_or(0)
    }
}
