//! What an undo does to the files, in the form that is stored for Redo.

use serde::{Deserialize, Serialize};
use snapshots::{Operation, Undone, Version};

#[derive(Serialize, Deserialize)]
pub(super) struct Steps {
    pub files: Vec<Step>,
    /// The earlier undo that these steps fully reverse. Both are then removed from the stack.
    pub cancels: Option<i64>,
}

/// One file going from one version to another, with how much of the turn's change is undone in each.
#[derive(Serialize, Deserialize)]
pub(super) struct Step {
    #[serde(flatten)]
    pub operation: Operation,
    /// The name under which the turn lists the file, if the step gives it another.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    listed_as: Option<String>,
    pub before: Undone,
    pub after: Undone,
}

impl Step {
    pub(super) fn new(path: &str, operation: Operation, before: Undone, after: Undone) -> Self {
        let listed_as = (operation.change.path != path).then(|| path.to_owned());
        Self { operation, listed_as, before, after }
    }

    pub(super) fn path(&self) -> &str {
        self.listed_as.as_deref().unwrap_or(&self.operation.change.path)
    }

    pub(super) fn reversed(&self) -> Self {
        Self::new(self.path(), self.operation.reversed(), self.after.clone(), self.before.clone())
    }
}

impl Steps {
    pub(super) fn operations(&self) -> Vec<Operation> {
        self.files.iter().map(|step| step.operation.clone()).collect()
    }

    pub(super) fn versions(self) -> impl Iterator<Item = Version> {
        let changes = self.files.into_iter().map(|step| step.operation.change);
        changes.flat_map(|change| [change.before, change.after]).flatten()
    }
}
