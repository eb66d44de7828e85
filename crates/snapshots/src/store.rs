//! The folder that snapshots are kept in.
//!
//! - `contents/ab/cdef…` holds a file's bytes under their hash.
//! - `latest/` holds the latest index of each project folder.
//! - `live/` holds the index of each snapshot that some process has in memory.
//! - `held/` holds the snapshots that must outlive a crash.
//! - `growth` is one byte long for each MiB that has been added since the last prune.
//! - `lock` is shared by all who add to the store, and taken alone by a prune.

use std::{
    collections::HashSet,
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
};

use model::{Context, Error, Result};
use rayon::prelude::*;
use tempfile::NamedTempFile;

use crate::{disk, limits::MIB, version::ContentHash};

#[derive(Debug)]
pub(crate) struct Store {
    pub folder: PathBuf,
    pub contents: PathBuf,
    pub latest: PathBuf,
    pub live: PathBuf,
    pub held: PathBuf,
}

impl Store {
    pub(crate) fn new(folder: PathBuf) -> Self {
        let [contents, latest, live, held] =
            ["contents", "latest", "live", "held"].map(|name| folder.join(name));
        Self { folder, contents, latest, live, held }
    }

    /// Blocks pruning until the result is dropped.
    pub(crate) fn lock_shared(&self) -> Result<File> {
        self.lock(File::lock_shared)
    }

    pub(crate) fn lock_exclusive(&self) -> Result<File> {
        self.lock(File::lock)
    }

    fn lock(&self, lock: fn(&File) -> io::Result<()>) -> Result<File> {
        let open = || {
            for folder in [&self.contents, &self.latest, &self.live, &self.held] {
                disk::make_private_folder(folder)?;
            }
            let file = File::create(self.folder.join("lock"))?;
            lock(&file).map(|()| file)
        };
        self.with_context(open())
    }

    pub(crate) fn with_context<T>(&self, result: io::Result<T>) -> Result<T> {
        result.context(format_args!("Cannot keep snapshots in {}", self.folder.display()))
    }

    pub(crate) fn path_of(&self, hash: ContentHash) -> PathBuf {
        let hex = hash.hex();
        self.contents.join(&hex[..2]).join(&hex[2..])
    }

    pub(crate) fn size_of(&self, hash: ContentHash) -> Option<u64> {
        fs::metadata(self.path_of(hash)).ok().map(|metadata| metadata.len())
    }

    pub(crate) fn get(&self, hash: ContentHash, name: &str) -> Result<Vec<u8>> {
        let read = disk::if_present(fs::read(self.path_of(hash)));
        match read.context(format_args!("Cannot read the saved copy of {name}"))? {
            Some(bytes) if ContentHash::of(&bytes) == hash => Ok(bytes),
            Some(_) => Err(Error::new(format!("The saved copy of {name} is damaged."))),
            None => Err(Error::new(format!("The saved copy of {name} is no longer kept."))),
        }
    }

    /// Does not wait for the disk, as a first snapshot would then take minutes.
    pub(crate) fn put(&self, bytes: &[u8]) -> Result<ContentHash> {
        let hash = ContentHash::of(bytes);
        if self.size_of(hash) != Some(bytes.len() as u64) {
            self.with_context(write(&self.path_of(hash), bytes))?;
        }
        Ok(hash)
    }

    /// Appending needs no lock, however many processes add to the store.
    pub(crate) fn record_growth(&self, bytes: u64) -> Result<()> {
        let file = File::options().create(true).append(true).open(self.growth_file());
        self.with_context(
            file.and_then(|mut it| it.write_all(&vec![b'.'; bytes.div_ceil(MIB) as usize])),
        )
    }

    pub(crate) fn growth_file(&self) -> PathBuf {
        self.folder.join("growth")
    }

    /// As [`Self::put`], but verifies an existing copy, because the original is about to be
    /// overwritten. Call [`Self::sync`] afterwards.
    pub(crate) fn put_checked(&self, bytes: &[u8]) -> Result<ContentHash> {
        let hash = ContentHash::of(bytes);
        if !fs::read(self.path_of(hash)).is_ok_and(|kept| kept == bytes) {
            self.with_context(write(&self.path_of(hash), bytes))?;
        }
        Ok(hash)
    }

    /// Waits until these contents would outlast a power cut.
    pub(crate) fn sync(&self, hashes: &[ContentHash]) -> Result<()> {
        let files: Vec<_> = hashes.iter().map(|hash| self.path_of(*hash)).collect();
        let folders: HashSet<_> =
            files.iter().flat_map(|it| it.ancestors().skip(1).take(3)).collect();
        let synced =
            files.par_iter().try_for_each(|it| File::options().write(true).open(it)?.sync_all());
        self.with_context(synced.and_then(|()| folders.into_iter().try_for_each(disk::sync_folder)))
    }
}

fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let folder = path.parent().unwrap_or(path);
    let mut file = NamedTempFile::new_in(folder).or_else(|_| {
        disk::make_private_folder(folder)?;
        NamedTempFile::new_in(folder)
    })?;
    file.write_all(bytes)?;
    file.persist(path)?;
    Ok(())
}
