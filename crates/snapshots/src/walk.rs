//! Lists a folder on several threads, without reading its files.

use std::{
    collections::{BTreeMap, HashMap},
    fs, io,
    path::{Path, PathBuf},
};

use git::Git;
use parking_lot::Mutex;
use rayon::Scope;

use crate::{
    disk::{self, Omission, Stat},
    ignores::{Ignores, is_reserved},
    index::{Index, Uncopied},
    limits::{GIB, MAX_FILES, MAX_FOLDER_BYTES},
};

#[derive(Default)]
pub(crate) struct Listing {
    pub files: Vec<ListedFile>,
    pub omitted: BTreeMap<String, Omission>,
    pub uncopied: HashMap<String, Uncopied>,
    folders: usize,
    bytes: u64,
}

pub(crate) struct ListedFile {
    pub path: String,
    pub stat: Stat,
    /// If false, `path` is an escaped form of the real path.
    pub unicode: bool,
}

impl ListedFile {
    pub(crate) fn bytes_to_copy(&self) -> u64 {
        self.stat.copyable().map_or(0, |_| self.stat.size)
    }
}

impl Listing {
    pub(crate) fn add(&mut self, file: ListedFile) {
        self.bytes += file.bytes_to_copy();
        self.files.push(file);
    }

    /// The limit that the listing exceeds, in words for the user.
    pub(crate) fn exceeded_limit(&self) -> Option<String> {
        let thousands = MAX_FILES / 1000;
        if self.files.len() > MAX_FILES {
            Some(format!("{thousands},000 files"))
        } else if self.folders > MAX_FILES {
            Some(format!("{thousands},000 folders"))
        } else {
            (self.bytes > MAX_FOLDER_BYTES).then(|| format!("{} GiB", MAX_FOLDER_BYTES / GIB))
        }
    }
}

/// Lists `root` without the folder `own_data`. Once the listing exceeds a limit, only folders that
/// `earlier` knows are entered.
pub(crate) fn list(
    git: Git,
    root: &Path,
    own_data: &Path,
    earlier: Option<&Index>,
) -> io::Result<Listing> {
    let walk = Walk { own_data, earlier, listing: Mutex::default() };
    walk.listing.lock().uncopied.insert(String::new(), Uncopied::of(&fs::metadata(root)?));
    let ignores = Ignores::above(git, root);
    let top = Folder { location: root.to_owned(), prefix: String::new(), unicode: true, ignores };
    rayon::scope(|scope| walk.visit(top, scope))?;
    Ok(walk.listing.into_inner())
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
    fn descend<'s>(&'s self, folder: Folder, path: String, scope: &Scope<'s>) {
        self.listing.lock().folders += 1;
        scope.spawn(move |scope| {
            let is_too_much = match self.earlier {
                None => self.listing.lock().exceeded_limit().is_some(),
                // Trimming drops the largest folder by bytes later. Only the count must end the walk.
                Some(earlier) => {
                    let listing = self.listing.lock();
                    listing.files.len().max(listing.folders) > earlier.files.len() + MAX_FILES
                        && !earlier.uncopied.contains_key(&path)
                }
            };
            if is_too_much {
                self.listing.lock().omitted.insert(path, Omission::PastLimit);
            } else if disk::if_present(self.visit(folder, scope)).is_err() {
                self.listing.lock().omitted.insert(path, Omission::UnreadableFolder);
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
                    self.listing.lock().omitted.insert(path, Omission::Unreadable);
                    continue;
                }
            };
            let is_folder = metadata.is_dir();
            let omission = if is_reserved(name) {
                Some(Omission::Reserved)
            } else {
                let is_own = is_folder && location == self.own_data;
                (is_own || ignores.is_ignored(&location, is_folder)).then_some(Omission::Ignored)
            };
            if is_folder || omission.is_some() {
                self.listing.lock().uncopied.insert(path.clone(), Uncopied::of(&metadata));
            }
            if let Some(omission) = omission {
                self.listing.lock().omitted.insert(path, omission);
            } else if is_folder {
                let (prefix, ignores) = (format!("{path}/"), ignores.clone());
                self.descend(Folder { location, prefix, unicode, ignores }, path, scope);
            } else {
                files.push(ListedFile { path, stat: Stat::of(&metadata), unicode });
            }
            if files.len() > MAX_FILES && self.earlier.is_none() {
                break;
            }
        }
        let mut listing = self.listing.lock();
        files.into_iter().for_each(|file| listing.add(file));
        Ok(())
    }
}
