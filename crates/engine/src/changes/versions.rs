//! A changed file as it is stored.

use model::{ChangeKind, ChangedFile, Doubt, Extent, Result};
use serde::{Deserialize, Serialize};
use snapshots::{Operation, Snapshots, Undone};

/// What is stored of a changed file, so that it can be shown and undone.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Versions {
    #[serde(flatten)]
    pub operation: Operation,
    pub hunks: u32,
    pub undone: Undone,
}

impl Versions {
    pub(super) fn extent(&self) -> Extent {
        match &self.undone {
            Undone { whole: true, .. } => Extent::All,
            Undone { hunks, .. } if hunks.is_empty() => Extent::Nothing,
            Undone { .. } => Extent::Part,
        }
    }
}

/// A change as the user sees it, and as it is stored.
pub(super) fn describe(
    snapshots: &Snapshots,
    operation: Operation,
    reported: bool,
    doubt: Option<Doubt>,
) -> Result<(ChangedFile, Versions)> {
    let change = &operation.change;
    let difference = snapshots.difference(change)?;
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
        version: None,
    };
    Ok((
        file,
        Versions { operation, hunks: difference.hunks.len() as u32, undone: Undone::default() },
    ))
}
