//! Lists a folder on several threads, without reading its files.

use std::{
    collections::BTreeMap,
    fs, io,
    path::{Path, PathBuf},
    sync::{Mutex, MutexGuard, PoisonError},
};

use rayon::Scope;

use crate::{
    GIB, LARGEST_FOLDER, MOST_FILES,
    disk::{self, Omission, Stat},
    ignores::{Ignores, is_reserved},
};

#[derive(Default)]
pub(crate) struct Listing {
    pub files: Vec<Found>,
    pub unseen: BTreeMap<String, Omission>,
    folders: usize,
    bytes: u64,
}

pub(crate) struct Found {
    pub path: String,
    pub stat: Stat,
    /// If not, `path` only describes the real one.
    pub unicode: bool,
}

impl Listing {
    pub(crate) fn add(&mut self, file: Found) {
        self.bytes += file.stat.copyable().map_or(0, |_| file.stat.size);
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

/// Stops early once the listing has an excess. Leaves out the folder `own_data`.
pub(crate) fn list(root: &Path, own_data: &Path) -> io::Result<Listing> {
    let walk = Walk { own_data, listing: Mutex::default() };
    let ignores = Ignores::above(root);
    let top = Folder { location: root.to_owned(), prefix: String::new(), unicode: true, ignores };
    rayon::scope(|scope| walk.visit(top, scope))?;
    Ok(walk.listing.into_inner().unwrap_or_else(PoisonError::into_inner))
}

struct Walk<'a> {
    own_data: &'a Path,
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
            let go_on = self.listing().excess().is_none();
            if go_on && disk::if_present(self.visit(folder, scope)).is_err() {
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
        for (name, entry) in entries.iter().filter(|(name, _)| !is_reserved(name)) {
            let (path, unicode) = match name.to_str() {
                Some(name) => ([&folder.prefix, name].concat(), folder.unicode),
                None => {
                    (format!("{}{}", folder.prefix, name.as_encoded_bytes().escape_ascii()), false)
                }
            };
            let location = entry.path();
            let is_folder = entry.file_type().is_ok_and(|kind| kind.is_dir());
            if ignores.cover(&location, is_folder) || (is_folder && location == self.own_data) {
                self.listing().unseen.insert(path, Omission::Ignored);
            } else if is_folder {
                let inner = Folder {
                    location,
                    prefix: format!("{path}/"),
                    unicode,
                    ignores: ignores.clone(),
                };
                self.descend(inner, path, scope);
            } else {
                match disk::if_present(entry.metadata()) {
                    Ok(found) => {
                        files.extend(found.map(|it| Found { path, stat: Stat::of(&it), unicode }))
                    }
                    Err(_) => _ = self.listing().unseen.insert(path, Omission::Unreadable),
                }
            }
            if files.len() > MOST_FILES {
                break;
            }
        }
        let mut listing = self.listing();
        files.into_iter().for_each(|file| listing.add(file));
        Ok(())
    }
}
