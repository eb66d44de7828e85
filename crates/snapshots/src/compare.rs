use crate::{Change, Snapshot, Snapshots, disk::Omission, index::Entry};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Comparison {
    /// Sorted by path.
    pub changes: Vec<Change>,
    /// Paths that changed but cannot be put back, each with the reason in the user's words.
    pub unrestorable: Vec<(String, String)>,
}

impl Snapshots {
    pub fn compare(&self, before: &Snapshot, after: &Snapshot) -> Comparison {
        let (old, new) = (&before.index().files, &after.index().files);
        let mut comparison = Comparison::default();
        for path in old.keys().chain(new.keys().filter(|path| !old.contains_key(*path))) {
            match change_at(path, before, after) {
                Ok(change) => comparison.changes.extend(change),
                Err(why) => comparison.unrestorable.push((path.clone(), why.to_string())),
            }
        }
        comparison.changes.sort_unstable_by(|a, b| a.path.cmp(&b.path));
        comparison.unrestorable.sort_unstable();
        comparison
    }
}

fn change_at(path: &str, before: &Snapshot, after: &Snapshot) -> Result<Option<Change>, Omission> {
    let (old, new) = (before.index().files.get(path), after.index().files.get(path));
    match (old, new) {
        // A file that is merely no longer ignored was not created, so an undo must not delete it.
        (None, Some(new)) if let Some(why) = before.index().hides(path) => {
            return if new.stat.changed > before.started() { Err(why) } else { Ok(None) };
        }
        // A file that is now left out was not deleted, but it may have been edited first.
        (Some(old), None) if let Some(why) = after.index().hides(path) => {
            let is_untouched = after.stat_now(path) == Some(old.stat);
            return if why == Omission::Ignored && is_untouched { Ok(None) } else { Err(why) };
        }
        (Some(old), Some(new)) if has_same_content(old, new) => return Ok(None),
        // Sockets and pipes come and go with the programs that use them.
        _ if old.iter().chain(&new).all(|entry| entry.stat.kind.is_none()) => return Ok(None),
        _ => {}
    }
    let version = |entry: Option<&Entry>| entry.map(|entry| entry.copy.clone()).transpose();
    Ok(Some(Change { path: path.to_owned(), before: version(old)?, after: version(new)? }))
}

fn has_same_content(old: &Entry, new: &Entry) -> bool {
    match (&old.copy, &new.copy) {
        (Ok(old), Ok(new)) => old == new,
        _ => old.stat.has_same_content(&new.stat),
    }
}
