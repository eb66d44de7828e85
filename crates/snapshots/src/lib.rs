//! Records what a folder holds, tells what changed in it, and puts changes back byte for byte.
//!
//! It knows files, not sessions, and every call blocks.

mod apply;
mod compare;
mod difference;
mod disk;
mod git;
mod ignores;
mod index;
mod plan;
mod project;
mod prune;
mod snapshot;
mod store;
mod take;
mod version;
mod walk;

use std::path::PathBuf;

pub use compare::Comparison;
pub use difference::{Difference, Hunk, Undone};
pub use plan::LaterEdits;
pub use snapshot::Snapshot;
pub use take::{Progress, Taken};
pub use version::{Change, Version};

const MIB: u64 = 1 << 20;
const GIB: u64 = 1 << 30;

/// The size that pruning brings the store down to, as far as what is still needed allows.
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
}

impl Snapshots {
    pub fn new(folder: PathBuf) -> Self {
        Self { store: store::Store::new(folder) }
    }

    /// In bytes; 0 once it has been pruned.
    pub fn size_of(&self, version: &Version) -> u64 {
        self.store.size_of(version.hash).unwrap_or(0)
    }
}
