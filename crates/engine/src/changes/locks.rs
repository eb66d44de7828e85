//! The locks around stored changes. An undo in one folder holds up no turn in another.

use std::{
    fs::File,
    hash::{DefaultHasher, Hash, Hasher},
    path::Path,
};

use model::Result;

use crate::home::Home;

/// Pruning takes this lock exclusively, so that it deletes no version that is on its way into the
/// database.
pub(super) const VERSIONS: &str = "snapshots";

/// Held while the changes of a turn in this working tree are stored or undone.
pub(super) fn working_tree(home: &Home, root: &Path) -> Result<[File; 2]> {
    let mut hasher = DefaultHasher::new();
    root.hash(&mut hasher);
    Ok([home.lock(&format!("tree-{:x}", hasher.finish()))?, home.lock_shared(VERSIONS)?])
}

/// Whether one folder is the other, or lies in it.
pub(super) fn overlap(one: &Path, other: &Path) -> bool {
    one.starts_with(other) || other.starts_with(one)
}
