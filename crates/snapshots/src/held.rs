//! Snapshots that outlive their process, so that work which a crash cut short can still be undone.

use std::{
    fs::{self, File, TryLockError},
    io::{self, Write},
    path::{Path, PathBuf},
};

use model::Result;

use crate::{Snapshot, Snapshots, disk, project::Project, store::Store};

const INDEX: &str = "index";

/// A snapshot that stays in the store until it is released. Dropping it abandons it.
pub struct Held {
    pub snapshot: Snapshot,
    /// This file holds the time of the snapshot, and is locked for as long as a process owns it.
    marker: (PathBuf, File),
}

impl Snapshots {
    /// `name` is a file name without a dot.
    pub fn hold(&self, name: &str, snapshot: Snapshot) -> Result<Held> {
        let _lock = self.store.lock_shared()?;
        let path = self.store.held.join(name);
        let save = || {
            let mut file = tempfile::NamedTempFile::new_in(&self.store.live)?;
            write!(file, "{}", snapshot.started())?;
            file.as_file().lock()?;
            let file = file.persist(&path)?;
            self.store
                .link_into_live(snapshot.pin().path())?
                .persist(path.with_extension(INDEX))?;
            Ok(file)
        };
        let file = self.store.with_context(save())?;
        Ok(Held { snapshot, marker: (path, file) })
    }

    /// The names of all held snapshots, including abandoned ones.
    pub fn held(&self) -> Result<Vec<String>> {
        let paths = self.store.with_context(disk::if_present(disk::paths_in(&self.store.held)))?;
        let markers = paths.into_iter().flatten().filter(|path| path.extension().is_none());
        Ok(markers.filter_map(|path| Some(path.file_name()?.to_str()?.to_owned())).collect())
    }

    /// Takes over a held snapshot if it was abandoned. `root` is where its folder is by now.
    pub fn adopt(&self, name: &str, root: &Path) -> Result<Option<Held>> {
        let _lock = self.store.lock_shared()?;
        Ok(self.store.with_context(disk::if_present(self.take_over(name, root)))?.flatten())
    }

    /// A held snapshot, which stays its owner's.
    pub fn peek(&self, name: &str, root: &Path) -> Result<Option<Snapshot>> {
        let _lock = self.store.lock_shared()?;
        let path = self.store.held.join(name);
        let read = || self.read_held(&path, &fs::read_to_string(&path)?, root);
        Ok(self.store.with_context(disk::if_present(read()))?.flatten())
    }

    fn read_held(&self, path: &Path, started: &str, root: &Path) -> io::Result<Option<Snapshot>> {
        let whole = started.parse().ok().zip(self.store.pin(&path.with_extension(INDEX))?);
        Ok(whole.map(|(started, (index, pin))| {
            Snapshot::new(root, Project::at(root), started, index, pin, self.git)
        }))
    }

    fn take_over(&self, name: &str, root: &Path) -> io::Result<Option<Held>> {
        let path = self.store.held.join(name);
        let mut file = File::options().read(true).write(true).open(&path)?;
        match file.try_lock() {
            Ok(()) => {}
            Err(TryLockError::WouldBlock) => return Ok(None),
            Err(TryLockError::Error(error)) => return Err(error),
        }
        let Some(snapshot) = self.read_held(&path, &io::read_to_string(&mut file)?, root)? else {
            // The crash came before the snapshot was whole, so nothing has relied on it.
            return remove(&path).map(|()| None);
        };
        Ok(Some(Held { snapshot, marker: (path, file) }))
    }

    pub fn release(&self, held: Held) -> Result<()> {
        self.store.with_context(remove(&held.marker.0))
    }
}

impl Store {
    pub(crate) fn held_indexes(&self) -> io::Result<Vec<PathBuf>> {
        let mut paths = disk::paths_in(&self.held)?;
        paths.retain(|path| path.extension().is_some_and(|it| it == INDEX));
        Ok(paths)
    }
}

fn remove(marker: &Path) -> io::Result<()> {
    disk::if_present(fs::remove_file(marker.with_extension(INDEX)))?;
    disk::if_present(fs::remove_file(marker)).map(drop)
}
