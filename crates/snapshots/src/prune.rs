use std::{
    collections::{HashMap, HashSet},
    fs::{self, File, TryLockError},
    io,
    path::{Path, PathBuf},
    time::Duration,
};

use model::Result;

use crate::{
    Snapshots, Version,
    disk::{self, paths_in},
    index::Index,
    limits::{MIB, MOST_STORED},
    project::resolve,
    store::Store,
    version::ContentHash,
};

const MAX_IDLE_TIME: Duration = Duration::from_secs(30 * 24 * 60 * 60);
/// A prune leaves this much room under the limit, and the next is due when that is used up.
const HEADROOM: u64 = 128 * MIB;

impl Snapshots {
    /// Whether so much has been added since the last prune that the store may be over its limit.
    pub fn has_outgrown_last_prune(&self) -> bool {
        fs::metadata(self.store.growth_file()).is_ok_and(|it| it.len() * MIB >= HEADROOM)
    }

    /// Whether a prune would have to wait, as for a folder's first snapshot.
    pub fn is_busy(&self) -> bool {
        is_locked(&self.store.folder.join("lock")).unwrap_or(false)
    }

    pub fn wait_while_busy(&self) -> Result<()> {
        self.store.lock_exclusive().map(drop)
    }

    /// Deletes the contents that neither `keep`, a live or held snapshot nor a folder's latest index needs.
    ///
    /// First drops the indexes of folders that are gone or long unused, and then the oldest ones
    /// for as long as the store would stay over [`MOST_STORED`].
    pub fn prune(&self, keep: &HashSet<Version>) -> Result<()> {
        self.prune_to(keep, MOST_STORED - HEADROOM)
    }

    fn prune_to(&self, keep: &HashSet<Version>, max_bytes: u64) -> Result<()> {
        let mut needed: HashSet<_> = keep.iter().map(|version| version.hash).collect();
        // A turn may end during the wait for the lock, and `keep` knows nothing of its changes.
        let live = disk::if_present(self.store.live_contents());
        needed.extend(self.store.with_context(live)?.into_iter().flatten());
        let _lock = self.store.lock_exclusive()?;
        self.store.with_context(self.store.sweep(needed, max_bytes))
    }

    /// Drops a folder's latest index, so that a prune frees its contents.
    pub fn forget(&self, root: &Path) -> Result<()> {
        let removed = fs::remove_file(self.store.latest_of(&resolve(root)));
        self.store.with_context(disk::if_present(removed).map(drop))
    }
}

impl Store {
    fn live_contents(&self) -> io::Result<HashSet<ContentHash>> {
        let mut contents = HashSet::new();
        for path in paths_in(&self.live)? {
            if is_locked(&path)? {
                contents.extend(Index::load(&path)?.iter().flat_map(Index::contents));
            }
        }
        for path in disk::if_present(self.held_indexes())?.into_iter().flatten() {
            contents.extend(Index::load(&path)?.iter().flat_map(Index::contents));
        }
        Ok(contents)
    }

    /// Removes the pins that a crash left behind.
    fn remove_abandoned(&self) -> io::Result<()> {
        for path in paths_in(&self.live)? {
            if !is_locked(&path)? {
                disk::if_present(fs::remove_file(&path))?;
            }
        }
        Ok(())
    }

    fn sweep(&self, mut needed: HashSet<ContentHash>, max_bytes: u64) -> io::Result<()> {
        self.remove_abandoned()?;
        needed.extend(self.live_contents()?);
        let sizes = self.sizes()?;
        let mut total: u64 = needed.iter().filter_map(|hash| sizes.get(hash)).sum();
        for (idle, path) in self.latest_by_idleness()? {
            let index =
                Index::load(&path)?.filter(|index| idle < MAX_IDLE_TIME && index.is_intact(&sizes));
            if let Some(index) = index {
                let more: HashSet<_> = index.contents().filter(|it| !needed.contains(it)).collect();
                let size: u64 = more.iter().filter_map(|hash| sizes.get(hash)).sum();
                if size == 0 || total + size <= max_bytes {
                    total += size;
                    needed.extend(more);
                    continue;
                }
            }
            disk::if_present(fs::remove_file(path))?;
        }
        // An index must not come back after a power cut, when its contents are gone.
        disk::sync_folder(&self.latest)?;
        let mut unneeded = sizes.keys().filter(|hash| !needed.contains(hash));
        unneeded.try_for_each(|&hash| fs::remove_file(self.path_of(hash)))?;
        disk::if_present(fs::remove_file(self.growth_file())).map(drop)
    }

    /// The most recently used first.
    fn latest_by_idleness(&self) -> io::Result<Vec<(Duration, PathBuf)>> {
        let mut indexes = Vec::new();
        for path in paths_in(&self.latest)? {
            if let Some(metadata) = disk::if_present(fs::metadata(&path))? {
                indexes.push((metadata.modified()?, path));
            }
        }
        indexes.sort_unstable_by(|a, b| b.cmp(a));
        Ok(indexes
            .into_iter()
            .map(|(used, path)| (used.elapsed().unwrap_or_default(), path))
            .collect())
    }

    /// The size of each stored content. It also removes half-written ones, which only a crash
    /// leaves.
    fn sizes(&self) -> io::Result<HashMap<ContentHash, u64>> {
        let mut sizes = HashMap::new();
        for folder in paths_in(&self.contents)?.iter().filter(|path| path.is_dir()) {
            let start = folder.file_name().unwrap_or_default().display();
            for entry in fs::read_dir(folder)? {
                let entry = entry?;
                match ContentHash::from_hex(&format!("{start}{}", entry.file_name().display())) {
                    Some(hash) => _ = sizes.insert(hash, entry.metadata()?.len()),
                    None => fs::remove_file(entry.path())?,
                }
            }
        }
        Ok(sizes)
    }
}

impl Index {
    /// Whether its folder still exists, and no power cut has emptied or lost one of its contents.
    fn is_intact(&self, sizes: &HashMap<ContentHash, u64>) -> bool {
        self.root.as_ref().is_none_or(|root| Path::new(root).is_dir())
            && self.files.values().all(|entry| match &entry.copy {
                Ok(copy) => {
                    sizes.get(&copy.hash).is_some_and(|&size| size > 0 || entry.stat.size == 0)
                }
                Err(_) => true,
            })
    }
}

fn is_locked(pin: &Path) -> io::Result<bool> {
    match disk::if_present(File::open(pin))?.map(|file| file.try_lock()) {
        Some(Err(TryLockError::WouldBlock)) => Ok(true),
        Some(Err(TryLockError::Error(error))) => Err(error),
        Some(Ok(())) | None => Ok(false),
    }
}

#[cfg(test)]
mod tests {
    use std::time::SystemTime;

    use super::*;

    #[test]
    fn the_longest_unused_folders_go_first() {
        let scratch = tempfile::tempdir().unwrap();
        let snapshots = Snapshots::new(scratch.path().join("store"));
        let folders = [("aaaa", 1), ("bbbb", 3), ("cccc", 2), ("dddd", 31)];
        for (name, idle_days) in folders {
            let root = resolve(&scratch.path().join(name));
            fs::create_dir(&root).unwrap();
            fs::write(root.join("file"), name).unwrap();
            snapshots.take(&root, |_| {}).unwrap();
            let used = SystemTime::now() - Duration::from_hours(24 * idle_days);
            let index = File::options().write(true).open(snapshots.store.latest_of(&root));
            index.unwrap().set_modified(used).unwrap();
        }
        let kept_under = |max_bytes| {
            snapshots.prune_to(&HashSet::new(), max_bytes).unwrap();
            folders.map(|(name, _)| {
                snapshots.store.size_of(ContentHash::of(name.as_bytes())).is_some()
            })
        };
        assert_eq!(kept_under(100), [true, true, true, false]);
        assert_eq!(kept_under(8), [true, false, true, false]);
        assert_eq!(kept_under(7), [true, false, false, false]);
    }
}
