//! Records what a folder holds, tells what changed in it, and puts changes back byte for byte.
//!
//! It knows files, not sessions, and every call blocks.

mod apply;
mod compare;
mod difference;
mod disk;
mod git;
mod held;
mod history;
mod ignores;
mod index;
mod limits;
mod moves;
mod operation;
mod plan;
mod project;
mod prune;
mod snapshot;
mod store;
mod take;
mod version;
mod walk;
mod write;

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

pub use compare::Comparison;
pub use difference::{Difference, Hunk, Undone};
pub use held::Held;
pub use history::History;
pub use operation::Operation;
pub use plan::{LaterEdits, Plan};
pub use snapshot::Snapshot;
pub use take::{Progress, Taken};
pub use version::{Change, Version};

const MIB: u64 = 1 << 20;
const GIB: u64 = 1 << 30;

/// The size that pruning keeps the store under, as far as what is still needed allows.
pub const MOST_STORED: u64 = 2 * GIB;
/// A larger file is watched for changes, but not copied.
const LARGEST_FILE: u64 = 20 * MIB;
/// A folder past either of these is skipped.
const MOST_FILES: usize = 200_000;
const LARGEST_FOLDER: u64 = GIB;

/// The snapshots in one folder, which threads and processes may share.
#[derive(Debug)]
pub struct Snapshots {
    store: store::Store,
    git: git::Git,
}

impl Snapshots {
    pub fn new(folder: PathBuf) -> Self {
        Self { store: store::Store::new(folder), git: git::Git::default() }
    }

    /// Asks git through `run`, which takes a folder and arguments and returns what git printed.
    pub fn with_git(
        self,
        run: impl Fn(&Path, &[&str]) -> model::Result<String> + Send + Sync + 'static,
    ) -> Self {
        Self { git: git::Git(Arc::new(run)), ..self }
    }

    /// In bytes; 0 once it has been pruned.
    pub fn size_of(&self, version: &Version) -> u64 {
        self.store.size_of(version.hash).unwrap_or(0)
    }
}
