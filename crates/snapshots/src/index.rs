//! What a snapshot found, and how that is kept on disk.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    fs::{self, File, Metadata},
    io::{self, Write},
    path::{Path, PathBuf},
    time::SystemTime,
};

use serde::{Deserialize, Serialize};
use tempfile::{NamedTempFile, TempPath};
use uuid::Uuid;

use crate::{
    Version,
    disk::{self, Identity, Omission, Stat},
    store::Store,
    version::ContentHash,
};

/// An index with any other header is ignored, which costs one slow snapshot.
const FORMAT: &[u8] = b"frond index 2\n";

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Index {
    /// `None` if the folder's path is not Unicode.
    pub root: Option<String>,
    pub files: HashMap<String, Entry>,
    /// Files and folders that were there, but were not looked into.
    pub omitted: BTreeMap<String, Omission>,
    /// Every folder, with the top one as "", and all that is in `omitted`.
    pub uncopied: HashMap<String, Uncopied>,
    pub tracked_ignored: TrackedIgnored,
}

/// The files that git tracks although a rule ignores them, in every repository of the folder.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct TrackedIgnored {
    pub paths: BTreeSet<String>,
    /// The state of each repository's git index when git was last asked, by the repository's path
    /// prefix.
    pub sources: BTreeMap<String, Option<Stat>>,
}

/// What is known of something that is not copied.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Uncopied {
    pub identity: Option<Identity>,
    /// The permission bits, if it is a folder.
    pub folder_mode: Option<u32>,
}

impl Uncopied {
    pub(crate) fn of(metadata: &Metadata) -> Self {
        let folder_mode = metadata.is_dir().then(|| disk::mode(metadata));
        Self { identity: Stat::of(metadata).identity(), folder_mode }
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Entry {
    pub stat: Stat,
    /// Whether any later write is sure to change `stat`.
    pub is_stat_reliable: bool,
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

    pub(crate) fn identity(&self, path: &str) -> Option<Identity> {
        match self.files.get(path) {
            Some(entry) => entry.stat.identity(),
            None => self.uncopied.get(path)?.identity,
        }
    }

    pub(crate) fn folder_mode(&self, path: &str) -> Option<u32> {
        self.uncopied.get(path)?.folder_mode
    }

    /// Whether nothing is known to be at `path`, and only folders are above it.
    pub(crate) fn is_free(&self, path: &str) -> bool {
        let is_taken =
            |path: &str| self.files.contains_key(path) || self.uncopied.contains_key(path);
        !is_taken(path)
            && folders_above(path).all(|it| !is_taken(it) || self.folder_mode(it).is_some())
    }

    /// Why a path may have existed although it is not in `files`.
    pub(crate) fn hides(&self, path: &str) -> Option<Omission> {
        if self.tracked_ignored.paths.contains(path) {
            return None;
        }
        path_prefixes(path).find_map(|part| self.omitted.get(part).copied())
    }
}

/// `a`, `a/b` and `a/b/c` for `a/b/c`.
pub(crate) fn path_prefixes(path: &str) -> impl Iterator<Item = &str> {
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

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }
}

impl Store {
    pub(crate) fn latest_of(&self, root: &Path) -> PathBuf {
        self.latest.join(ContentHash::of(root.as_os_str().as_encoded_bytes()).hex())
    }

    pub(crate) fn pin(&self, index: &Path) -> io::Result<Option<(Index, Pin)>> {
        let Some(path) = disk::if_present(self.link_into_live(index))? else {
            return Ok(None);
        };
        let pin = Pin::hold(path)?;
        Ok(Index::load(&pin.path)?.map(|index| (index, pin)))
    }

    pub(crate) fn save(&self, index: &Index) -> io::Result<Pin> {
        let bytes = postcard::to_allocvec(index).map_err(io::Error::other)?;
        let mut file = NamedTempFile::new_in(&self.live)?;
        file.write_all(FORMAT)?;
        file.write_all(&bytes)?;
        Pin::hold(file.into_temp_path())
    }

    /// As [`Self::save`], and the folder's next snapshot starts from it.
    pub(crate) fn save_latest(&self, root: &Path, index: &Index) -> io::Result<Pin> {
        let pin = self.save(index)?;
        self.link_into_live(&pin.path)?.persist(self.latest_of(root))?;
        Ok(pin)
    }

    /// An index is never written twice, so a hard link is as good as a copy.
    pub(crate) fn link_into_live(&self, index: &Path) -> io::Result<TempPath> {
        let path = self.live.join(Uuid::new_v4().to_string());
        fs::hard_link(index, &path).or_else(|_| fs::copy(index, &path).map(drop))?;
        TempPath::try_from_path(path)
    }
}
