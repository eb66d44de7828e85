use std::{collections::HashMap, fs, path::Path, thread, time::SystemTime};

use model::{Context, Error, ErrorCode, Result};
use parking_lot::Mutex;
use rayon::{ThreadPoolBuilder, prelude::*};

use crate::{
    Snapshot, Snapshots, Version,
    disk::{self, Omission, Stat},
    index::{Entry, Index, TrackedIgnored},
    limits::{MAX_FOLDER_BYTES, MIB},
    project::Project,
    walk::{self, ListedFile, Listing},
};

/// A file written this shortly before a snapshot can be written again without its times moving,
/// so the next snapshot reads it anew. The coarsest file systems count in steps of two seconds.
const TIME_GRANULARITY_NANOSECONDS: i64 = 2_000_000_000;
/// At most this much of what one turn adds to a folder is copied.
const MAX_NEW_BYTES: u64 = MAX_FOLDER_BYTES / 2;
const MAX_THREADS: usize = 8;
/// Copying less than both of these is too quick to be worth a progress report.
const MANY_FILES: usize = 500;
const MANY_BYTES: u64 = 64 * MIB;

#[derive(Clone, Debug)]
pub enum Taken {
    Snapshot(Snapshot),
    /// A sentence for the user that states the limit.
    Skipped(String),
}

/// The number of files copied.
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
        let _lock = self.store.lock_shared()?;
        let store = self.store.with_context(fs::canonicalize(&self.store.folder))?;
        // The store's neighbours are Frond's other data, which an undo must never roll back.
        let own_data = store.parent().filter(|parent| *parent != project.root).unwrap_or(&store);
        let started = disk::nanoseconds(SystemTime::now());

        let (listing, latest) = rayon::join(
            || disk::if_present(walk::list(self.git, &project.root, own_data, earlier)),
            || self.store.pin(&self.store.latest_of(&project.root)),
        );
        let mut listing: Listing =
            listing.context(format_args!("Cannot read {}", root.display()))?.unwrap_or_default();
        let (last, pin) = self.store.with_context(latest)?.unzip();
        let last = last.unwrap_or_default();

        // The other half stays free for the user's own work, and for Frond's database.
        let room = self.store.with_context(fs4::available_space(&store))? / 2;
        if let Some(earlier) = earlier {
            listing.trim(earlier, room.min(MAX_NEW_BYTES));
        }
        let tracked_ignored =
            TrackedIgnored::find(self.git, &project.root, &listing.omitted, &last);
        for path in &tracked_ignored.paths {
            if let Ok(Some(metadata)) = project.find(path) {
                listing.add(ListedFile {
                    path: path.clone(),
                    stat: Stat::of(&metadata),
                    unicode: true,
                });
            }
        }
        if let Some(limit) = listing.exceeded_limit().filter(|_| earlier.is_none()) {
            return Ok(Taken::Skipped(format!(
                "Changes here cannot be reviewed or undone, because the folder holds more than \
                 {limit}. Open a smaller folder, or list what is large in a .gitignore file."
            )));
        }

        let Listing { files, omitted, uncopied, .. } = listing;
        let (known, fresh): (Vec<_>, Vec<_>) =
            files.into_par_iter().partition(|file| last.is_up_to_date(file));
        let is_unchanged =
            |file: &ListedFile| last.files.get(&file.path).is_some_and(|it| it.stat == file.stat);
        let growth =
            fresh.iter().filter(|it| !is_unchanged(it)).map(ListedFile::bytes_to_copy).sum();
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
            && (&omitted, &uncopied, &tracked_ignored)
                == (&last.omitted, &last.uncopied, &last.tracked_ignored);
        let (index, pin) = match pin {
            Some(pin) if same => (last, pin),
            _ => {
                self.store.record_growth(growth)?;
                let mut files = self.copy(&project.root, fresh, started, progress)?;
                let mut kept = last.files;
                files.extend(known.iter().filter_map(|file| kept.remove_entry(&file.path)));
                let root = project.root.to_str().map(str::to_owned);
                let index = Index { root, files, omitted, uncopied, tracked_ignored };
                let pin = self.store.with_context(self.store.save_latest(&project.root, &index))?;
                (index, pin)
            }
        };
        Ok(Taken::Snapshot(Snapshot::new(root, project, started, index, pin, self.git)))
    }

    pub(crate) fn copy(
        &self,
        root: &Path,
        files: Vec<ListedFile>,
        started: i64,
        progress: &(dyn Fn(Progress) + Sync),
    ) -> Result<HashMap<String, Entry>> {
        let sizes = files.iter().map(ListedFile::bytes_to_copy);
        let much = files.len() >= MANY_FILES || sizes.sum::<u64>() >= MANY_BYTES;
        let total = files.len() as u32;
        let done = Mutex::new(0);
        let advance = |by: u32| {
            // Held while reporting, so that reports arrive in order.
            let mut done = done.lock();
            *done += by;
            if much && ((*done).is_multiple_of(total.div_ceil(100)) || *done == total) {
                progress(Progress { done: *done, total });
            }
        };
        advance(0);
        let copy_one = |ListedFile { path, stat, unicode }| {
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
            let is_stat_reliable = stat.changed < started - TIME_GRANULARITY_NANOSECONDS;
            Ok(Some((path, Entry { stat, is_stat_reliable, copy })))
        };
        files.into_par_iter().filter_map(|file| copy_one(file).transpose()).collect()
    }
}

/// In the global pool, one folder's first snapshot would hold up every other's.
fn in_own_pool(take: impl FnOnce() -> Result<Taken> + Send) -> Result<Taken> {
    let threads = thread::available_parallelism().map_or(1, usize::from).min(MAX_THREADS);
    let pool = ThreadPoolBuilder::new().num_threads(threads).build();
    pool.context("Cannot start a snapshot")?.install(take)
}

impl Index {
    /// Whether reading the file again would tell nothing new.
    fn is_up_to_date(&self, file: &ListedFile) -> bool {
        self.files.get(&file.path).is_some_and(|entry| {
            entry.is_stat_reliable
                && entry.stat == file.stat
                && entry.copy != Err(Omission::Unreadable)
        })
    }
}
