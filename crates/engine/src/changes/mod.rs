//! What turns did to the files: found by snapshots, reviewed, undone and pruned.

pub(crate) mod pruning;
pub(crate) mod review;
pub(crate) mod telling;
mod tracker;
pub(crate) mod undo;

use std::{fs::File, path::Path};

use model::{ChangeKind, ChangedFile, Extent, Result};
use serde::{Deserialize, Serialize};
use snapshots::{Change, Undone};

use crate::{git::git, services::Services};
pub(crate) use tracker::Tracker;

/// What is stored of a changed file, so that it can be shown and undone.
#[derive(Clone, Serialize, Deserialize)]
struct Versions {
    change: Change,
    hunks: u32,
    undone: Undone,
}

impl Versions {
    fn extent(&self) -> Extent {
        match &self.undone {
            Undone { whole: true, .. } => Extent::All,
            Undone { hunks, .. } if hunks.is_empty() => Extent::Nothing,
            Undone { .. } => Extent::Part,
        }
    }
}

/// A change as the user sees it, and as it is stored.
fn describe(
    services: &Services,
    change: Change,
    reported: bool,
) -> Result<(ChangedFile, Versions)> {
    let difference = services.snapshots.difference(&change)?;
    let file = ChangedFile {
        path: change.path.clone(),
        kind: match (&change.before, &change.after) {
            (None, _) => ChangeKind::Created,
            (_, None) => ChangeKind::Deleted,
            _ => ChangeKind::Edited,
        },
        added: difference.added,
        removed: difference.removed,
        reported,
        undone: Extent::Nothing,
    };
    Ok((file, Versions { change, hunks: difference.hunks.len() as u32, undone: Undone::default() }))
}

/// Nothing outside a repository, and before its first commit.
fn head(root: &Path) -> Option<String> {
    git(root, &["rev-parse", "--verify", "--quiet", "HEAD"]).ok()
}

/// Held while versions are on their way into the database, and while the unused ones are deleted.
fn lock(services: &Services) -> Result<File> {
    services.home.lock("snapshots")
}
