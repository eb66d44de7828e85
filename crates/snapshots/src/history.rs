//! All that happened between two snapshots, in a form that can be undone.

use std::collections::{BTreeMap, HashMap, HashSet};

use crate::{
    Comparison, Operation, Snapshot, Snapshots,
    disk::Omission,
    index::{Index, folders_above, path_prefixes},
    moves::Changes,
    operation::Folders,
};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct History {
    /// Sorted by path.
    pub operations: Vec<Operation>,
    /// Paths that changed but cannot be put back, each with the reason in the user's words.
    pub unrestorable: BTreeMap<String, String>,
    /// Files that are older than the first snapshot, which does not have their content. They came
    /// from a place that snapshots do not cover, and there may be no other copy.
    pub moved_in: HashSet<String>,
    /// Whether something ignored is gone without a trace. Any new file may then be its only copy.
    pub has_lost_ignored: bool,
}

impl Snapshots {
    /// This also reads the folder, so call it right after `after` was taken.
    pub fn history(&self, before: &Snapshot, after: &Snapshot) -> History {
        let Comparison { changes, unrestorable } = self.compare(before, after);
        let mut changes: Changes = changes.into_iter().map(|it| (it.path.clone(), it)).collect();
        let mut operations = self.extract_moves(before, after, &mut changes);
        operations.extend(changes.into_values().map(Operation::from));
        operations.sort_unstable_by(|a, b| a.change.path.cmp(&b.change.path));
        for operation in &mut operations {
            let old = before.index().files.get(operation.source());
            operation.hard_linked = old.is_some_and(|entry| entry.stat.hard_linked);
        }
        add_folders(&mut operations, before.index(), after.index());
        let unrestorable = all_unrestorable(unrestorable, &operations, before, after);
        History {
            has_lost_ignored: unrestorable.keys().any(|it| before.index().omitted.contains_key(it)),
            unrestorable,
            moved_in: moved_in(&operations, before, after),
            operations,
        }
    }
}

fn all_unrestorable(
    of_files: Vec<(String, String)>,
    operations: &[Operation],
    before: &Snapshot,
    after: &Snapshot,
) -> BTreeMap<String, String> {
    let moves = operations.iter().filter(|it| it.moves_omitted());
    let ends: HashSet<&str> = moves.flat_map(|it| [it.source(), &it.change.path]).collect();
    let is_in_moved = |path: &str| path_prefixes(path).any(|step| ends.contains(step));
    let mut all: BTreeMap<_, _> = of_files.into_iter().collect();
    for (path, why) in &before.index().omitted {
        let was_folder = before.index().folder_mode(path).is_some();
        let is_gone = after.stat_now(path).is_none_or(|now| {
            // Without a time of creation, a new folder cannot be told from one that has changed.
            was_folder && now.created.is_some() && now.identity() != before.index().identity(path)
        });
        if is_gone {
            let reason = match why {
                Omission::Ignored => "It was removed, and ignored files are not copied".into(),
                why => format!("It was removed. {why}"),
            };
            all.insert(path.clone(), reason);
        }
    }
    for (path, why) in after.index().omitted.iter().filter(|it| *it.1 == Omission::PastLimit) {
        all.insert(path.clone(), why.to_string());
    }
    all.retain(|path, _| !is_in_moved(path));
    for (path, entry) in after.index().files.iter().filter(|_| !ends.is_empty()) {
        if is_in_moved(path) && !before.is_later_than(entry.stat.modified) {
            all.insert(path.clone(), "It moves back, but there is no copy from before".into());
        }
    }
    all
}

fn moved_in(operations: &[Operation], before: &Snapshot, after: &Snapshot) -> HashSet<String> {
    let old: Vec<_> = (operations.iter().filter(|it| it.from.is_none()))
        .filter_map(|Operation { change, .. }| {
            let stat = after.index().files.get(&change.path)?.stat;
            let was_here =
                before.index().files.get(&change.path).is_some_and(|it| {
                    (it.stat.inode, it.stat.created) == (stat.inode, stat.created)
                });
            let is_old = before.is_later_than(stat.modified.min(stat.created.unwrap_or(i64::MAX)));
            Some((&change.path, change.after.as_ref()?.hash)).filter(|_| is_old && !was_here)
        })
        .collect();
    if old.is_empty() {
        return HashSet::new();
    }
    let known: HashSet<_> = before.index().contents().collect();
    old.into_iter().filter(|(_, hash)| !known.contains(hash)).map(|it| it.0.clone()).collect()
}

/// Assigns each created or removed folder to the operations inside it. An empty one is assigned to
/// the first operation in the nearest folder above it that was also created or removed.
fn add_folders(operations: &mut [Operation], before: &Index, after: &Index) {
    let (made, removed) = (folders_only_in(after, before), folders_only_in(before, after));
    let (mut made_by, mut removed_by) = (HashMap::new(), HashMap::new());
    let mut all = vec![Folders::default(); operations.len()];
    for (number, (operation, folders)) in operations.iter().zip(&mut all).enumerate() {
        for (path, among, first, own) in [
            (operation.change.path.as_str(), &made, &mut made_by, &mut folders.made),
            (operation.source(), &removed, &mut removed_by, &mut folders.removed),
        ] {
            for folder in [""].into_iter().chain(folders_above(path)) {
                if let Some((&folder, &mode)) = among.get_key_value(folder) {
                    first.entry(folder).or_insert(number);
                    own.insert(folder.to_owned(), mode);
                }
            }
        }
    }
    let moves = operations.iter().filter(|it| it.moves_omitted());
    let ends: HashSet<&str> = moves.flat_map(|it| [it.source(), &it.change.path]).collect();
    let owner = |folder: &str, first: &HashMap<&str, usize>, index: &Index| {
        let is_plain =
            !path_prefixes(folder).any(|it| ends.contains(it) || index.omitted.contains_key(it));
        let mut around = folders_above(folder).rev().chain([""]);
        around
            .find_map(|it| first.get(it).copied())
            .filter(|_| is_plain && !first.contains_key(folder))
    };
    for (folder, mode) in made {
        if let Some(number) = owner(folder, &made_by, after) {
            all[number].made.insert(folder.to_owned(), mode);
        }
    }
    for (folder, mode) in removed {
        if let Some(number) = owner(folder, &removed_by, before) {
            all[number].removed.insert(folder.to_owned(), mode);
        }
    }
    for (operation, folders) in operations.iter_mut().zip(all) {
        operation.folders = Some(folders);
    }
}

fn folders_only_in<'a>(index: &'a Index, other: &Index) -> HashMap<&'a str, u32> {
    let folders =
        index.uncopied.iter().filter_map(|(path, place)| Some((path.as_str(), place.folder_mode?)));
    let may_hold = |path| {
        other.folder_mode(path).is_some()
            || folders_above(path).any(|it| other.omitted.contains_key(it))
    };
    folders.filter(|(path, _)| !may_hold(path)).collect()
}
