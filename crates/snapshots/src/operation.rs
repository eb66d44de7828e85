//! A change together with what it did to names and folders.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::Change;

/// What happened to one file, or to one folder that snapshots do not look into.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Operation {
    /// After a move, `path` is the new name and `before` is what the old name held.
    pub change: Change,
    /// The old name of what was moved.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub from: Option<String>,
    /// Where this is not known, every folder that the operation leaves empty is removed.
    #[serde(default)]
    pub(crate) folders: Option<Folders>,
    /// Whether the file had other hard links, which a restored copy does not share.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) hard_linked: bool,
}

/// The folders that came and went with an operation, and their permission bits.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Folders {
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub made: BTreeMap<String, u32>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub removed: BTreeMap<String, u32>,
}

impl From<Change> for Operation {
    fn from(change: Change) -> Self {
        Self { change, from: None, folders: None, hard_linked: false }
    }
}

impl Operation {
    /// One move in place of a deletion and a creation.
    pub fn joined(deletion: Self, mut creation: Self) -> Self {
        if let (Some(old), Some(new)) = (deletion.folders, &mut creation.folders) {
            new.removed = old.removed;
        }
        creation.change.before = deletion.change.before;
        Self { from: Some(deletion.change.path), hard_linked: deletion.hard_linked, ..creation }
    }

    /// Whether a file's permissions changed, or a file and a link swapped.
    pub fn changes_mode(&self) -> bool {
        matches!((&self.change.before, &self.change.after), (Some(old), Some(new)) if old.kind != new.kind)
    }

    pub fn reversed(&self) -> Self {
        let mut reversed = Self { change: self.change.reversed(), ..self.clone() };
        if let Some(from) = &mut reversed.from {
            std::mem::swap(from, &mut reversed.change.path);
        }
        if let Some(Folders { made, removed }) = &mut reversed.folders {
            std::mem::swap(made, removed);
        }
        reversed
    }

    /// Whether it moves something of which there is no copy, such as an ignored folder.
    pub fn moves_omitted(&self) -> bool {
        self.from.is_some() && self.change.before.is_none() && self.change.after.is_none()
    }

    /// Whether it was stored by a version that did not look for moves.
    pub fn predates_moves(&self) -> bool {
        self.folders.is_none()
    }

    /// The name before the operation.
    pub fn source(&self) -> &str {
        self.from.as_deref().unwrap_or(&self.change.path)
    }

    /// Whether it brings back the project's folder itself.
    pub fn makes_top_folder(&self) -> bool {
        self.made_folders().any(|(path, _)| path.is_empty())
    }

    pub(crate) fn made_folders(&self) -> impl Iterator<Item = (&str, u32)> {
        self.folders.iter().flat_map(|it| &it.made).map(|(path, mode)| (path.as_str(), *mode))
    }
}
