use std::{
    collections::HashMap,
    fs,
    path::Path,
    sync::{Mutex, PoisonError},
    thread,
    time::SystemTime,
};

use model::{Context, Error, ErrorCode, Result};
use rayon::{ThreadPoolBuilder, prelude::*};

use crate::{
    LARGEST_FOLDER, MIB, Snapshot, Snapshots, Version,
    disk::{self, Omission, Stat},
    git::Forced,
    index::{Entry, Index},
    project::Project,
    walk::{self, Found, Listing},
};

/// A file written this shortly before a snapshot can be written again without its times moving,
/// so the next snapshot reads it anew. The coarsest file systems count in steps of two seconds.
const SETTLING_NANOSECONDS: i64 = 2_000_000_000;
/// How much of what one piece of work adds to a folder is copied.
const MOST_NEW: u64 = LARGEST_FOLDER / 2;
const MOST_THREADS: usize = 8;
/// Copying less than both of these is over before progress could be read.
const MANY_FILES: usize = 500;
const MANY_BYTES: u64 = 64 * MIB;

#[derive(Clone, Debug)]
pub enum Taken {
    Snapshot(Snapshot),
    /// A sentence for the user that states the limit.
    Skipped(String),
}

/// Counts files.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Progress {
    pub done: u32,
    pub total: u32,
}

impl Snapshots {
    /// Calls `progress` only if there is much to copy, and then about once a percent.
    pub fn take(&self, root: &Path, progress: impl Fn(Progress) + Sync) -> Result<Taken> {
        let project = Project::open(root)?;
        in_own_pool(|| self.take_in_pool(root, project, None, &progress))
    }

    /// The same folder now, to compare with `earlier`. It is never skipped: what is new and too
    /// large is left out, and a folder that is gone counts as empty.
    pub fn take_again(&self, earlier: &Snapshot) -> Result<Snapshot> {
        let root = earlier.root();
        let project = match Project::open(root) {
            Err(error) if error.code == Some(ErrorCode::FolderGone) => Project::at(root),
            project => project?,
        };
        match in_own_pool(|| self.take_in_pool(root, project, Some(earlier.index()), &|_| {}))? {
            Taken::Snapshot(snapshot) => Ok(snapshot),
            Taken::Skipped(why) => Err(Error::new(why)),
        }
    }

    fn take_in_pool(
        &self,
        root: &Path,
        project: Project,
        earlier: Option<&Index>,
        progress: &(dyn Fn(Progress) + Sync),
    ) -> Result<Taken> {
        let _entered = self.store.enter()?;
        let store = self.store.explain(fs::canonicalize(&self.store.folder))?;
        // The store's neighbours are Frond's other data, which an undo must never roll back.
        let own_data = store.parent().filter(|parent| *parent != project.root).unwrap_or(&store);
        let started = disk::nanoseconds(SystemTime::now());

        let (listing, latest) = rayon::join(
            || disk::if_present(walk::list(&self.git, &project.root, own_data, earlier)),
            || self.store.pin(&self.store.latest_of(&project.root)),
        );
        let mut listing: Listing =
            listing.context(format_args!("Cannot read {}", root.display()))?.unwrap_or_default();
        let (last, pin) = self.store.explain(latest)?.unzip();
        let last = last.unwrap_or_default();

        // The other half stays free for the user's own work, and for Frond's database.
        let room = self.store.explain(fs4::available_space(&store))? / 2;
        if let Some(earlier) = earlier {
            listing.trim(earlier, room.min(MOST_NEW));
        }
        let forced = Forced::find(&self.git, &project.root, &listing.unseen, &last);
        for path in &forced.paths {
            if let Ok(Some(metadata)) = project.find(path) {
                listing.add(Found { path: path.clone(), stat: Stat::of(&metadata), unicode: true });
            }
        }
        if let Some(limit) = listing.excess().filter(|_| earlier.is_none()) {
            return Ok(Taken::Skipped(format!(
                "Changes here cannot be reviewed or undone, because the folder holds more than \
                 {limit}. Open a smaller folder, or list what is large in a .gitignore file."
            )));
        }

        let Listing { files, unseen, places, .. } = listing;
        let (known, fresh): (Vec<_>, Vec<_>) =
            files.into_par_iter().partition(|file| last.vouches_for(file));
        let is_unchanged =
            |file: &Found| last.files.get(&file.path).is_some_and(|it| it.stat == file.stat);
        let growth = fresh.iter().filter(|it| !is_unchanged(it)).map(Found::bytes_to_copy).sum();
        if growth > room && earlier.is_none() {
            return Ok(Taken::Skipped(format!(
                "Changes here cannot be reviewed or undone, because a snapshot needs {} MiB, and \
                 that is more than half of what is free in {}.",
                u64::div_ceil(growth, MIB),
                store.display()
            )));
        }
        let same = fresh.is_empty()
            && known.len() == last.files.len()
            && (&unseen, &places, &forced) == (&last.unseen, &last.places, &last.forced);
        let (index, pin) = match pin {
            Some(pin) if same => (last, pin),
            _ => {
                self.store.note_growth(growth)?;
                let mut files = self.copy(&project.root, fresh, started, progress)?;
                let mut kept = last.files;
                files.extend(known.iter().filter_map(|file| kept.remove_entry(&file.path)));
                let root = project.root.to_str().map(str::to_owned);
                let index = Index { root, files, unseen, places, forced };
                let pin = self.store.explain(self.store.save_latest(&project.root, &index))?;
                (index, pin)
            }
        };
        Ok(Taken::Snapshot(Snapshot::new(root, project, started, index, pin, self.git.clone())))
    }

    fn copy(
        &self,
        root: &Path,
        files: Vec<Found>,
        started: i64,
        progress: &(dyn Fn(Progress) + Sync),
    ) -> Result<HashMap<String, Entry>> {
        let sizes = files.iter().map(Found::bytes_to_copy);
        let much = files.len() >= MANY_FILES || sizes.sum::<u64>() >= MANY_BYTES;
        let total = files.len() as u32;
        let done = Mutex::new(0);
        let advance = |by: u32| {
            // Held while reporting, so that reports arrive in order.
            let mut done = done.lock().unwrap_or_else(PoisonError::into_inner);
            *done += by;
            if much && ((*done).is_multiple_of(total.div_ceil(100)) || *done == total) {
                progress(Progress { done: *done, total });
            }
        };
        advance(0);
        let copy_one = |Found { path, stat, unicode }| {
            let read = if unicode {
                disk::read(&root.join(&path), &stat)
            } else {
                Err(Omission::NotUnicode)
            };
            advance(1);
            let copy = match read {
                Ok(Some((kind, bytes))) => Ok(Version { hash: self.store.put(&bytes)?, kind }),
                Ok(None) => return Ok(None),
                Err(omission) => Err(omission),
            };
            let settled = stat.changed < started - SETTLING_NANOSECONDS;
            Ok(Some((path, Entry { stat, settled, copy })))
        };
        files.into_par_iter().filter_map(|file| copy_one(file).transpose()).collect()
    }
}

/// In the global pool, one folder's first snapshot would hold up every other's.
fn in_own_pool(take: impl FnOnce() -> Result<Taken> + Send) -> Result<Taken> {
    let threads = thread::available_parallelism().map_or(1, usize::from).min(MOST_THREADS);
    let pool = ThreadPoolBuilder::new().num_threads(threads).build();
    pool.context("Cannot start a snapshot")?.install(take)
}

impl Index {
    /// Whether reading the file again would tell nothing new.
    fn vouches_for(&self, file: &Found) -> bool {
        self.files.get(&file.path).is_some_and(|entry| {
            entry.settled && entry.stat == file.stat && entry.copy != Err(Omission::Unreadable)
        })
    }
}
