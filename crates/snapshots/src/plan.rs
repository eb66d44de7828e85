//! Adapts a wanted change to what is on disk by now.

use std::path::Path;

use model::{Context, Result};
use similar::TextMerge;

use crate::{
    Change, Operation, Snapshots, Version,
    difference::why_not_text,
    disk::Stat,
    project::Project,
    version::{ContentHash, Kind},
};

/// What happens to edits that were made after the change that is being undone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LaterEdits {
    None,
    Kept,
    Replaced,
}

/// An operation that starts from what is really on disk.
#[derive(Clone, Debug, PartialEq)]
pub struct Plan {
    pub operation: Operation,
    pub later_edits: LaterEdits,
    /// Whether a file that is or was hard-linked will be a copy of its own afterwards.
    pub breaks_link: bool,
}

impl Snapshots {
    /// How to take a file from `wanted.before`, which should be on disk, to `wanted.after`.
    ///
    /// The result starts from what is really there, which is now kept in the store. A file that is
    /// already at the goal gives `wanted` itself. The folder is not written to.
    pub fn plan(&self, root: &Path, wanted: &Change) -> Result<(Change, LaterEdits)> {
        let _lock = self.store.lock_shared()?;
        self.rebase(&Project::open(root)?, &wanted.path, wanted)
    }

    /// As [`Self::plan`], for a change that may be a move, in a folder that may be gone.
    pub fn plan_operation(&self, root: &Path, wanted: &Operation) -> Result<Plan> {
        let _lock = self.store.lock_shared()?;
        let (project, mut operation) = (Project::at(root), wanted.clone());
        // A file that is under neither name any more is an ordinary later deletion.
        if !wanted.moves_omitted()
            && !project.holds(wanted.source())?
            && !project.holds(&wanted.change.path)?
        {
            operation.from = None;
        }
        let is_moving = project.is_move_pending(&operation)?;
        if operation.moves_omitted() {
            return Ok(Plan { operation, later_edits: LaterEdits::None, breaks_link: false });
        }
        let at = if is_moving { wanted.source() } else { &wanted.change.path };
        let later_edits;
        (operation.change, later_edits) = self.rebase(&project, at, &wanted.change)?;
        let found = project.find(at).context(format_args!("Cannot read {at}"))?;
        let is_linked = wanted.hard_linked || found.is_some_and(|it| Stat::of(&it).hard_linked);
        let Change { before, after, .. } = &operation.change;
        let breaks_link = is_linked && after.is_some() && before != after;
        operation.hard_linked = false;
        Ok(Plan { operation, later_edits, breaks_link })
    }

    /// `at` is where the file is now.
    fn rebase(&self, project: &Project, at: &str, wanted: &Change) -> Result<(Change, LaterEdits)> {
        let (found, bytes) = project.read(at)?.unzip();
        if let Some(bytes) = bytes {
            self.store.put(&bytes)?;
        }
        if found == wanted.before || found == wanted.after {
            return Ok((wanted.clone(), LaterEdits::None));
        }
        let merged = match (&wanted.before, &found, &wanted.after) {
            (base, _, goal) if base == goal => Some(found.clone()),
            (Some(base), Some(found), Some(goal)) => {
                self.merge([base, found, goal], &wanted.path)?.map(Some)
            }
            _ => None,
        };
        let later = if merged.is_some() { LaterEdits::Kept } else { LaterEdits::Replaced };
        let after = merged.unwrap_or_else(|| wanted.after.clone());
        Ok((Change { path: wanted.path.clone(), before: found, after }, later))
    }

    /// Joins two descendants of the first version, unless they conflict.
    fn merge(&self, versions: [&Version; 3], path: &str) -> Result<Option<Version>> {
        let (kinds, hashes) = (versions.map(|it| it.kind), versions.map(|it| it.hash));
        let Some(kind) = three_way_merge(kinds).filter(|_| !kinds.contains(&Kind::Link)) else {
            return Ok(None);
        };
        let hash = match three_way_merge(hashes) {
            None => self.merge_lines(hashes, path)?,
            hash => hash,
        };
        Ok(hash.map(|hash| Version { hash, kind }))
    }

    fn merge_lines(&self, hashes: [ContentHash; 3], path: &str) -> Result<Option<ContentHash>> {
        let [base, ours, theirs] = hashes.map(|hash| self.store.get(hash, path));
        let (base, ours, theirs) = (base?, ours?, theirs?);
        if why_not_text(&[&base, &ours, &theirs]).is_some() {
            return Ok(None);
        }
        let merge = TextMerge::from_lines(&base[..], &ours[..], &theirs[..]);
        if merge.is_conflicted() {
            return Ok(None);
        }
        let mut merged = Vec::new();
        merge.to_writer(&mut merged).context(format_args!("Cannot merge {path}"))?;
        self.store.put(&merged).map(Some)
    }
}

/// The outcome if at most one side departs from the base, or both do alike.
fn three_way_merge<T: PartialEq>([base, ours, theirs]: [T; 3]) -> Option<T> {
    if ours == base { Some(theirs) } else { (theirs == base || theirs == ours).then_some(ours) }
}
