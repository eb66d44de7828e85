//! What turns did to the files: found by snapshots, reviewed, undone and pruned.

mod authorship;
mod closing;
pub(crate) mod comments;
pub(crate) mod pruning;
mod question;
mod replay;
pub(crate) mod review;
mod steps;
pub(crate) mod telling;
mod tracker;
pub(crate) mod undo;

use std::{fs::File, path::Path};

use model::{ChangeKind, ChangedFile, Doubt, Extent, Result};
use serde::{Deserialize, Serialize};
use snapshots::{Operation, Undone};

use crate::{environment::GIT, services::Services};
pub(crate) use closing::close_interrupted;
pub(crate) use tracker::Tracker;

/// What is stored of a changed file, so that it can be shown and undone.
#[derive(Clone, Serialize, Deserialize)]
struct Versions {
    #[serde(flatten)]
    operation: Operation,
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
    operation: Operation,
    reported: bool,
    doubt: Option<Doubt>,
) -> Result<(ChangedFile, Versions)> {
    let change = &operation.change;
    let difference = services.snapshots.difference(change)?;
    let file = ChangedFile {
        path: change.path.clone(),
        kind: match (&change.before, &change.after) {
            (Some(_), None) => ChangeKind::Deleted,
            _ if operation.from.is_some() => ChangeKind::Moved,
            (None, _) => ChangeKind::Created,
            _ => ChangeKind::Edited,
        },
        from: operation.from.clone(),
        added: difference.added,
        removed: difference.removed,
        reported,
        doubt,
        undone: Extent::Nothing,
    };
    Ok((
        file,
        Versions { operation, hunks: difference.hunks.len() as u32, undone: Undone::default() },
    ))
}

/// Names the first `most` of the paths.
fn list(paths: &[String], most: usize) -> String {
    let (named, rest) = paths.split_at(paths.len().min(most));
    match rest.len() {
        0 => named.join(", "),
        more => format!("{} and {more} more", named.join(", ")),
    }
}

/// Nothing outside a repository, and before its first commit.
fn head(root: &Path) -> Option<String> {
    GIT.run(root, &["rev-parse", "--verify", "--quiet", "HEAD"]).ok()
}

/// Held while versions are on their way into the database, and while the unused ones are deleted.
fn lock(services: &Services) -> Result<File> {
    services.home.lock("snapshots")
}
