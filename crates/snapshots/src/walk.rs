//! Lists a folder on several threads, without reading its files.

use std::{
    collections::{BTreeMap, HashMap},
    fs, io,
    path::{Path, PathBuf},
    sync::{Mutex, MutexGuard, PoisonError},
};

use rayon::Scope;

use crate::{
    GIB, LARGEST_FOLDER, MOST_FILES,
    disk::{self, Omission, Stat},
    git::Git,
    ignores::{Ignores, is_reserved},
    index::{Index, Place},
};

#[derive(Default)]
pub(crate) struct Listing {
    pub files: Vec<Found>,
    pub unseen: BTreeMap<String, Omission>,
    pub places: HashMap<String, Place>,
    folders: usize,
    bytes: u64,
}

pub(crate) struct Found {
    pub path: String,
    pub stat: Stat,
    /// If not, `path` only describes the real one.
    pub unicode: bool,
}

impl Found {
    pub(crate) fn bytes_to_copy(&self) -> u64 {
        self.stat.copyable().map_or(0, |_| self.stat.size)
    }
}

impl Listing {
    pub(crate) fn add(&mut self, file: Found) {
        self.bytes += file.bytes_to_copy();
        self.files.push(file);
    }

    /// The limit that it is past, in words.
    pub(crate) fn excess(&self) -> Option<String> {
        let thousands = MOST_FILES / 1000;
        if self.files.len() > MOST_FILES {
            Some(format!("{thousands},000 files"))
        } else if self.folders > MOST_FILES {
            Some(format!("{thousands},000 folders"))
        } else {
            (self.bytes > LARGEST_FOLDER).then(|| format!("{} GiB", LARGEST_FOLDER / GIB))
        }
    }
}

/// Leaves out the folder `own_data`. It stops early once the listing has an excess, except in the
/// folders that `earlier` knows.
pub(crate) fn list(
    git: &Git,
    root: &Path,
    own_data: &Path,
    earlier: Option<&Index>,
) -> io::Result<Listing> {
    let walk = Walk { own_data, earlier, listing: Mutex::default() };
    walk.listing().places.insert(String::new(), Place::of(&fs::metadata(root)?));
    let ignores = Ignores::above(git, root);
    let top = Folder { location: root.to_owned(), prefix: String::new(), unicode: true, ignores };
    rayon::scope(|scope| walk.visit(top, scope))?;
    Ok(walk.listing.into_inner().unwrap_or_else(PoisonError::into_inner))
}

struct Walk<'a> {
    own_data: &'a Path,
    earlier: Option<&'a Index>,
    listing: Mutex<Listing>,
}

struct Folder {
    location: PathBuf,
    /// Relative to the root; empty or ending in `/`.
    prefix: String,
    unicode: bool,
    ignores: Ignores,
}

impl Walk<'_> {
    fn listing(&self) -> MutexGuard<'_, Listing> {
        self.listing.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn descend<'s>(&'s self, folder: Folder, path: String, scope: &Scope<'s>) {
        self.listing().folders += 1;
        scope.spawn(move |scope| {
            let is_too_much = match self.earlier {
                None => self.listing().excess().is_some(),
                // Trimming drops the largest folder by bytes later. Only the count must end the walk.
                Some(earlier) => {
                    let listing = self.listing();
                    listing.files.len().max(listing.folders) > earlier.files.len() + MOST_FILES
                        && !earlier.places.contains_key(&path)
                }
            };
            if is_too_much {
                self.listing().unseen.insert(path, Omission::PastLimit);
            } else if disk::if_present(self.visit(folder, scope)).is_err() {
                self.listing().unseen.insert(path, Omission::UnreadableFolder);
            }
        });
    }

    fn visit<'s>(&'s self, folder: Folder, scope: &Scope<'s>) -> io::Result<()> {
        let entries = fs::read_dir(&folder.location)?
            .map(|entry| entry.map(|entry| (entry.file_name(), entry)))
            .collect::<io::Result<Vec<_>>>()?;
        let holds = |wanted: &str| entries.iter().any(|(name, _)| name == wanted);
        let ignores = folder.ignores.within(&folder.location, holds);
        let mut files = Vec::with_capacity(entries.len());
        for (name, entry) in &entries {
            let (path, unicode) = match name.to_str() {
                Some(name) => ([&folder.prefix, name].concat(), folder.unicode),
                None => {
                    (format!("{}{}", folder.prefix, name.as_encoded_bytes().escape_ascii()), false)
                }
            };
            let location = entry.path();
            let metadata = match disk::if_present(entry.metadata()) {
                Ok(Some(metadata)) => metadata,
                Ok(None) => continue,
                Err(_) => {
                    self.listing().unseen.insert(path, Omission::Unreadable);
                    continue;
                }
            };
            let is_folder = metadata.is_dir();
            let omission = if is_reserved(name) {
                Some(Omission::Reserved)
            } else {
                let is_own = is_folder && location == self.own_data;
                (is_own || ignores.cover(&location, is_folder)).then_some(Omission::Ignored)
            };
            if is_folder || omission.is_some() {
                self.listing().places.insert(path.clone(), Place::of(&metadata));
            }
            if let Some(omission) = omission {
                self.listing().unseen.insert(path, omission);
            } else if is_folder {
                let (prefix, ignores) = (format!("{path}/"), ignores.clone());
                self.descend(Folder { location, prefix, unicode, ignores }, path, scope);
            } else {
                files.push(Found { path, stat: Stat::of(&metadata), unicode });
            }
            if files.len() > MOST_FILES && self.earlier.is_none() {
                break;
            }
        }
        let mut listing = self.listing();
        files.into_iter().for_each(|file| listing.add(file));
        Ok(())
    }
}
