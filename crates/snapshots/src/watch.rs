//! A snapshot of a large folder without a walk through it: an earlier one, with the files that the
//! kernel has reported since. Whatever is less plain than a new, edited or deleted file needs a walk.

use std::{collections::BTreeSet, fs, path::Path, time::SystemTime};

use model::Result;

use crate::{
    Snapshot, Snapshots, Taken,
    disk::{self, Stat},
    folder_events::FolderEvents,
    ignores::{Ignores, is_reserved},
    index::{Index, Uncopied},
    limits::MIB,
    project::Project,
    walk::ListedFile,
};

/// A smaller folder is walked before anyone could notice.
const MIN_FILES: usize = 5000;
/// Beyond these, copying takes longer than the walk, which also checks the limits and shows progress.
const MAX_EDITED_FILES: usize = 200;
const MAX_EDITED_BYTES: u64 = 16 * MIB;

/// Watches a folder until it is dropped. It serves one snapshot.
pub struct Watch {
    events: FolderEvents,
    base: Option<Snapshot>,
    /// The rules for the top folder. Reading them takes git.
    ignores: Ignores,
}

impl Watch {
    /// Whether the kernel has reported nothing since [`Snapshots::take_watched`].
    pub fn is_quiet(&self) -> bool {
        self.events.changed().is_some_and(|paths| paths.is_empty())
    }
}

impl Snapshots {
    /// Gives nothing for a folder that is small, has had no snapshot yet or cannot be watched.
    pub fn watch(&self, root: &Path) -> Result<Option<Watch>> {
        let project = Project::open(root)?;
        let latest = self.store.with_context(Index::load(&self.store.latest_of(&project.root)))?;
        let Some(known) = latest.filter(|it| it.files.len() >= MIN_FILES) else { return Ok(None) };
        let folders = walked_folders(&known);
        drop(known);
        // The watches come first, so that a change during the walk is reported too.
        let Some(events) = FolderEvents::start(&project.root, &folders) else { return Ok(None) };
        let Taken::Snapshot(base) = self.take(root, |_| {})? else { return Ok(None) };
        let is_covered = walked_folders(base.index()) == folders;
        let ignores = Ignores::above(self.git, &project.root).inside(&project.root);
        Ok(is_covered.then_some(Watch { events, base: Some(base), ignores }))
    }

    /// The folder now, or nothing if that takes a walk.
    ///
    /// The kernel does not report writes through a memory map, or changes to git's settings and
    /// index. A walk that ends while the watch [is quiet](Watch::is_quiet) makes up for that.
    pub fn take_watched(&self, watch: &mut Watch, root: &Path) -> Result<Option<Snapshot>> {
        let started = disk::nanoseconds(SystemTime::now());
        let base = watch.base.take().filter(|base| base.root() == root);
        let (Some((mut index, mut pin)), Some(paths)) =
            (base.and_then(Snapshot::into_index), watch.events.changed())
        else {
            return Ok(None);
        };
        let project = Project::open(root)?;
        let Some(Edits { edited, deleted }) = edits(&project.root, &index, &watch.ignores, paths)
        else {
            return Ok(None);
        };
        if !edited.is_empty() || !deleted.is_empty() {
            let _lock = self.store.lock_shared()?;
            self.store.record_growth(edited.iter().map(ListedFile::bytes_to_copy).sum())?;
            for path in deleted.iter().chain(edited.iter().map(|file| &file.path)) {
                index.files.remove(path);
            }
            index.files.extend(self.copy(&project.root, edited, started, &|_| {})?);
            pin = self.store.with_context(self.store.save(&index))?;
        }
        Ok(Some(Snapshot::new(root, project, started, index, pin, self.git)))
    }
}

fn walked_folders(index: &Index) -> BTreeSet<String> {
    index.uncopied.keys().filter(|path| !index.omitted.contains_key(*path)).cloned().collect()
}

#[derive(Default)]
struct Edits {
    edited: Vec<ListedFile>,
    deleted: Vec<String>,
}

/// What has become of the reported paths, or nothing if only a walk can tell.
fn edits(
    root: &Path,
    index: &Index,
    ignores: &Ignores,
    mut paths: BTreeSet<String>,
) -> Option<Edits> {
    let stat_now = |path: &str| disk::if_present(fs::symlink_metadata(root.join(path))).ok();
    // No event tells of a write through a file's other name, or of a move of a folder above the root.
    let linked = index.files.iter().filter(|(_, entry)| entry.stat.hard_linked);
    let stale = linked.filter(|(path, entry)| {
        stat_now(path).flatten().as_ref().map(Stat::of) != Some(entry.stat)
    });
    paths.extend(stale.map(|(path, _)| path.clone()).chain([String::new()]));

    let mut edits = Edits::default();
    for path in paths {
        let (now, is_known) = (stat_now(&path)?, index.files.contains_key(&path));
        let is_special = path.rsplit('/').next() == Some(".gitignore")
            || index.tracked_ignored.paths.contains(&path);
        let is_new = || {
            !index.uncopied.contains_key(&path)
                && !path.split('/').any(is_reserved)
                && !ignores.cover(root, &path.split('/').collect::<Vec<_>>())
        };
        match now {
            _ if is_special => return None,
            None if is_known => edits.deleted.push(path),
            Some(now) if !now.is_dir() && (is_known || is_new()) => {
                edits.edited.push(ListedFile { path, stat: Stat::of(&now), unicode: true })
            }
            // An ignored file that was written to, or an editor's file that came and went.
            _ if !is_known
                && now.as_ref().map(Uncopied::of) == index.uncopied.get(&path).copied() => {}
            _ => return None,
        }
    }
    let bytes: u64 = edits.edited.iter().map(ListedFile::bytes_to_copy).sum();
    (edits.edited.len() <= MAX_EDITED_FILES && bytes <= MAX_EDITED_BYTES).then_some(edits)
}
