//! Pairs deleted paths with new ones, so that a move is undone by moving back.

use std::{
    collections::{BTreeMap, HashMap, HashSet},
    fs,
};

use crate::{
    Change, Operation, Snapshot, Snapshots, Version,
    disk::{Identity, Omission, Stat},
    ignores::is_reserved,
    index::{folders_above, path_prefixes},
    version::Kind,
};

/// How many entries of ignored folders are looked at to find where something went.
const MAX_SEARCHED_ENTRIES: usize = 10_000;
/// Past this many pairs of a deleted and a new file, contents are not compared for likeness.
const MAX_COMPARED_PAIRS: usize = 100;

/// Changes by path. Those that turn out to be one end of a move are taken out.
pub(crate) type Changes = BTreeMap<String, Change>;

impl Snapshots {
    pub(crate) fn extract_moves(
        &self,
        before: &Snapshot,
        after: &Snapshot,
        changes: &mut Changes,
    ) -> Vec<Operation> {
        let has_left =
            |path: &&String| after.index().is_free(path) && after.stat_now(path).is_none();
        let without_copy = before.index().files.iter().filter(|(_, entry)| entry.copy.is_err());
        let mut omitted: Vec<_> = before
            .index()
            .omitted
            .keys()
            .chain(without_copy.map(|it| it.0))
            .filter(has_left)
            .collect();
        omitted.sort_unstable();
        let deleted = changes.values().filter(|it| it.after.is_none()).map(|it| &it.path);
        let mut deleted: Vec<String> = deleted.filter(has_left).cloned().collect();
        if omitted.is_empty() && deleted.is_empty() {
            return Vec::new();
        }

        let new_names = NewNames::find(before, after);
        let mut moves = omitted_moves(&omitted, &new_names);
        let ends: HashSet<String> =
            moves.iter().flat_map(|it| [it.source().to_owned(), it.change.path.clone()]).collect();
        let is_in_moved = |path: &str| path_prefixes(path).any(|step| ends.contains(step));
        changes.retain(|path, _| !is_in_moved(path));
        deleted.retain(|path| !is_in_moved(path));

        // The same inode under a new name is the surest sign of a move. The same content comes
        // next.
        deleted.retain(|from| {
            let to = new_names.new_name_of(from).filter(|to| !is_in_moved(to));
            let found = to.and_then(|to| {
                let version = match changes.get(&to) {
                    Some(change) => change.after.clone(),
                    None => new_names.unedited(from, &to),
                };
                Some(join(changes, from, to, version?))
            });
            found.map(|operation| moves.push(operation)).is_none()
        });
        let is_new = |change: &&Change| before.index().is_free(&change.path);
        let mut created: HashMap<_, Vec<(String, Version)>> = HashMap::new();
        for Change { path, after, .. } in changes.values().rev().filter(is_new) {
            if let Some(after) = after.clone().filter(|it| self.size_of(it) > 0) {
                created.entry(after.hash).or_default().push((path.clone(), after));
            }
        }
        deleted.retain(|from| {
            let hash = changes[from].before.as_ref().map(|it| it.hash);
            let twin = hash.and_then(|hash| created.get_mut(&hash)?.pop());
            twin.map(|(to, version)| moves.push(join(changes, from, to, version))).is_none()
        });

        let mut created: Vec<_> = created.into_values().flatten().collect();
        created.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        if deleted.len() * created.len() <= MAX_COMPARED_PAIRS {
            for from in &deleted {
                let Some(old) = &changes[from].before else { continue };
                if let Some(at) = created.iter().position(|(_, new)| self.are_similar(old, new)) {
                    let (to, version) = created.remove(at);
                    moves.push(join(changes, from, to, version));
                }
            }
        }
        moves
    }

    /// Whether most of the longer file is in lines that both have.
    fn are_similar(&self, old: &Version, new: &Version) -> bool {
        let read =
            |it: &Version| self.store.get(it.hash, "").ok().filter(|_| it.kind != Kind::Link);
        let (Some(old), Some(new)) = (read(old), read(new)) else { return false };
        let mut lines: HashSet<_> = old.split_inclusive(|&byte| byte == b'\n').collect();
        let shared = new.split_inclusive(|&byte| byte == b'\n').filter(|line| lines.remove(line));
        shared.map(<[u8]>::len).sum::<usize>() * 2 > old.len().max(new.len())
    }
}

/// Makes one move of a deletion and, if snapshots saw it, a creation.
fn join(changes: &mut Changes, from: &str, to: String, version: Version) -> Operation {
    let before = changes.remove(from).and_then(|deletion| deletion.before);
    changes.remove(&to);
    let change = Change { path: to, before, after: Some(version) };
    Operation { from: Some(from.to_owned()), ..change.into() }
}

fn omitted_moves(gone: &[&String], new_names: &NewNames) -> Vec<Operation> {
    let found: BTreeMap<String, &String> =
        gone.iter().filter_map(|from| Some((new_names.new_name_of(from)?, *from))).collect();
    // What went into a folder that was itself moved travels back with that folder.
    let outermost =
        found.iter().filter(|(to, _)| !folders_above(to).any(|it| found.contains_key(it)));
    outermost
        .map(|(to, from)| Operation {
            from: Some((*from).clone()),
            ..Change { path: to.clone(), before: None, after: None }.into()
        })
        .collect()
}

/// The paths that are new in the later snapshot, by the identity of their file or folder.
struct NewNames<'a> {
    before: &'a Snapshot,
    after: &'a Snapshot,
    names: HashMap<Identity, String>,
}

impl<'a> NewNames<'a> {
    fn find(before: &'a Snapshot, after: &'a Snapshot) -> Self {
        let index = after.index();
        let new =
            index.files.keys().chain(index.uncopied.keys()).filter(|it| before.index().is_free(it));
        let names = new.filter_map(|path| Some((index.identity(path)?, path.clone()))).collect();
        let mut new_names = Self { before, after, names };
        new_names.search_omitted_folders();
        new_names
    }

    /// A folder that gained an entry has a new change time, so no other needs to be read.
    fn search_omitted_folders(&mut self) {
        let omitted =
            self.after.index().omitted.iter().filter(|(_, why)| **why != Omission::Reserved);
        let is_touched =
            |stat: &Stat| stat.kind.is_none() && !self.before.is_later_than(stat.changed);
        let mut folders: Vec<String> = (omitted.map(|(path, _)| path))
            .filter(|path| self.after.index().folder_mode(path).is_some())
            .filter(|path| self.after.stat_now(path).as_ref().is_some_and(is_touched))
            .cloned()
            .collect();
        let mut room = MAX_SEARCHED_ENTRIES;
        while let Some(folder) = folders.pop() {
            let entries = fs::read_dir(self.after.root().join(&folder)).into_iter().flatten();
            for entry in entries.flatten().take(room) {
                room -= 1;
                let (Ok(name), Ok(metadata)) = (entry.file_name().into_string(), entry.metadata())
                else {
                    continue;
                };
                let (path, stat) = (format!("{folder}/{name}"), Stat::of(&metadata));
                if metadata.is_dir() && is_touched(&stat) && !is_reserved(&name) {
                    folders.push(path.clone());
                }
                self.names.extend(stat.identity().map(|identity| (identity, path)));
            }
        }
    }

    /// Where `path` is now. It may have moved on its own, or with one of the folders above it.
    fn new_name_of(&self, path: &str) -> Option<String> {
        let old = self.before.index();
        let identity = old.identity(path)?;
        let mut candidates = path_prefixes(path).filter_map(|step| {
            Some(format!("{}{}", self.names.get(&old.identity(step)?)?, &path[step.len()..]))
        });
        candidates.find(|to| {
            old.is_free(to)
                && self.after.stat_now(to).and_then(|it| it.identity()) == Some(identity)
        })
    }

    /// The version of a file that was moved into an omitted folder, unless it has been written
    /// since.
    fn unedited(&self, from: &str, to: &str) -> Option<Version> {
        let (old, now) = (self.before.index().files.get(from)?, self.after.stat_now(to)?);
        old.copy.clone().ok().filter(|_| old.stat.has_same_content(&now))
    }
}
