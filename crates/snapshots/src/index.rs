//! What a snapshot found, and how that is kept on disk.

use std::{
    collections::{BTreeMap, HashMap},
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
    time::SystemTime,
};

use serde::{Deserialize, Serialize};
use tempfile::{NamedTempFile, TempPath};
use uuid::Uuid;

use crate::{
    Version,
    disk::{self, Omission, Stat},
    git::Forced,
    store::Store,
    version::ContentHash,
};

/// An index that starts otherwise is dropped, which costs one slow snapshot.
const FORMAT: &[u8] = b"frond index 1\n";

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Index {
    /// Nothing if its name is not Unicode.
    pub root: Option<String>,
    pub files: HashMap<String, Entry>,
    /// Files and folders that were there, but were not looked into.
    pub unseen: BTreeMap<String, Omission>,
    pub forced: Forced,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Entry {
    pub stat: Stat,
    /// Whether any later write is sure to change `stat`.
    pub settled: bool,
    pub copy: Result<Version, Omission>,
}

impl Index {
    /// Nothing if the file is missing, damaged or of another format.
    pub(crate) fn load(path: &Path) -> io::Result<Option<Self>> {
        let bytes = disk::if_present(fs::read(path))?;
        Ok(bytes.and_then(|bytes| postcard::from_bytes(bytes.strip_prefix(FORMAT)?).ok()))
    }

    pub(crate) fn contents(&self) -> impl Iterator<Item = ContentHash> {
        self.files.values().filter_map(|entry| Some(entry.copy.as_ref().ok()?.hash))
    }

    /// Why a path that is not among the files may have existed all the same.
    pub(crate) fn hides(&self, path: &str) -> Option<Omission> {
        if self.forced.paths.contains(path) {
            return None;
        }
        steps_to(path).find_map(|part| self.unseen.get(part).copied())
    }
}

/// `a`, `a/b` and `a/b/c` for `a/b/c`.
pub(crate) fn steps_to(path: &str) -> impl Iterator<Item = &str> {
    folders_above(path).chain([path])
}

/// `a` and `a/b` for `a/b/c`.
pub(crate) fn folders_above(path: &str) -> impl DoubleEndedIterator<Item = &str> {
    path.match_indices('/').map(|(end, _)| &path[..end])
}

/// An index in `live/`. Its lock tells a prune that the owner is still running.
pub(crate) struct Pin {
    _lock: File,
    path: TempPath,
}

impl Pin {
    fn hold(path: TempPath) -> io::Result<Self> {
        let file = File::options().read(true).write(true).open(&path)?;
        file.lock_shared()?;
        // A prune drops the longest unused indexes first.
        file.set_modified(SystemTime::now())?;
        Ok(Self { _lock: file, path })
    }
}

impl Store {
    pub(crate) fn latest_of(&self, root: &Path) -> PathBuf {
        self.latest.join(ContentHash::of(root.as_os_str().as_encoded_bytes()).hex())
    }

    pub(crate) fn pin_latest(&self, root: &Path) -> io::Result<Option<(Index, Pin)>> {
        let Some(path) = disk::if_present(self.second_name(&self.latest_of(root)))? else {
            return Ok(None);
        };
        let pin = Pin::hold(path)?;
        Ok(Index::load(&pin.path)?.map(|index| (index, pin)))
    }

    pub(crate) fn save_latest(&self, root: &Path, index: &Index) -> io::Result<Pin> {
        let bytes = postcard::to_extend(index, FORMAT.to_vec()).map_err(io::Error::other)?;
        let mut file = NamedTempFile::new_in(&self.live)?;
        file.write_all(&bytes)?;
        let pin = Pin::hold(file.into_temp_path())?;
        self.second_name(&pin.path)?.persist(self.latest_of(root))?;
        Ok(pin)
    }

    /// An index is never written twice, so a hard link is as good as a copy.
    fn second_name(&self, index: &Path) -> io::Result<TempPath> {
        let path = self.live.join(Uuid::new_v4().to_string());
        fs::hard_link(index, &path).or_else(|_| fs::copy(index, &path).map(drop))?;
        TempPath::try_from_path(path)
    }
}
