//! A project's entries, read once and again only when their files change.

use std::sync::Arc;

use model::{DocumentKind, Problem, Result};

use crate::{Entry, File, Folder, cache::Cache};

pub struct Catalogue {
    folder: Folder,
    versions: Cache<Arc<Version>>,
}

/// The bytes of an entry, and what they say.
#[derive(Debug)]
pub struct Version {
    pub file: File,
    pub entry: Result<Entry, Problem>,
}

impl Version {
    pub fn new(name: &str, file: File) -> Self {
        Self { entry: Entry::parse(name, &file), file }
    }
}

pub struct Listed {
    pub name: String,
    /// An error if the file cannot even be opened, as with a link or a file over the limit.
    pub version: Result<Arc<Version>>,
}

impl Catalogue {
    pub fn new(folder: Folder) -> Self {
        Self { folder, versions: Cache::default() }
    }

    /// The entries as they are now, by name.
    pub fn entries(&mut self) -> Result<Vec<Listed>> {
        self.versions.sweep();
        let listed = self.folder.list(DocumentKind::Entry)?.into_iter().map(|key| {
            let load = || Ok(Arc::new(Version::new(&key.name, self.folder.read(&key)?)));
            let version = self.folder.path(&key).and_then(|path| self.versions.get(&path, load));
            Listed { name: key.name, version }
        });
        Ok(listed.collect())
    }
}
