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
    pub name: String,
    pub snapshot: Snapshot,
    /// It holds the folder and the time, and its lock tells that somebody looks after it.
    note: (PathBuf, File),
}

impl Snapshots {
    /// `name` is a file name without a dot.
    pub fn hold(&self, name: &str, snapshot: Snapshot) -> Result<Held> {
        let _entered = self.store.enter()?;
        let path = self.store.held.join(name);
        let save = || {
            let note = (snapshot.root(), snapshot.started());
            let mut file = tempfile::NamedTempFile::new_in(&self.store.live)?;
            file.write_all(&postcard::to_extend(&note, Vec::new()).map_err(io::Error::other)?)?;
            file.as_file().lock()?;
            let file = file.persist(&path)?;
            self.store.second_name(snapshot.pin().path())?.persist(path.with_extension(INDEX))?;
            Ok(file)
        };
        let file = self.store.explain(save())?;
        Ok(Held { name: name.into(), snapshot, note: (path, file) })
    }

    /// Takes over the held snapshots that nobody looks after any more.
    pub fn abandoned(&self) -> Result<Vec<Held>> {
        let paths = self.store.explain(disk::if_present(disk::paths_in(&self.store.held)))?;
        let mut abandoned = Vec::new();
        for path in paths.into_iter().flatten().filter(|path| path.extension().is_none()) {
            let _entered = self.store.enter()?;
            let adopted = disk::if_present(self.adopt(path));
            abandoned.extend(self.store.explain(adopted)?.flatten());
        }
        Ok(abandoned)
    }

    fn adopt(&self, path: PathBuf) -> io::Result<Option<Held>> {
        let mut file = File::options().read(true).write(true).open(&path)?;
        match file.try_lock() {
            Ok(()) => {}
            Err(TryLockError::WouldBlock) => return Ok(None),
            Err(TryLockError::Error(error)) => return Err(error),
        }
        let mut note = Vec::new();
        io::copy(&mut file, &mut note)?;
        let index = self.store.pin(&path.with_extension(INDEX))?;
        let (Ok((root, started)), Some((index, pin))) =
            (postcard::from_bytes::<(PathBuf, i64)>(&note), index)
        else {
            // The crash came before the snapshot was whole, so nothing has relied on it.
            return remove(&path).map(|()| None);
        };
        let snapshot =
            Snapshot::new(&root, Project::at(&root), started, index, pin, self.git.clone());
        let name = path.file_name().unwrap_or_default().display().to_string();
        Ok(Some(Held { name, snapshot, note: (path, file) }))
    }

    pub fn release(&self, held: Held) -> Result<()> {
        self.store.explain(remove(&held.note.0))
    }
}

impl Store {
    pub(crate) fn held_indexes(&self) -> io::Result<Vec<PathBuf>> {
        let mut paths = disk::paths_in(&self.held)?;
        paths.retain(|path| path.extension().is_some_and(|it| it == INDEX));
        Ok(paths)
    }
}

fn remove(note: &Path) -> io::Result<()> {
    disk::if_present(fs::remove_file(note.with_extension(INDEX)))?;
    disk::if_present(fs::remove_file(note)).map(drop)
}
