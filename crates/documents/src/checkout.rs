//! The working tree that anchors point into.

use std::{
    fs,
    io::{self, Read},
    path::{Path, PathBuf},
};

use jiff::Timestamp;
use model::{Context, Error, Result};
use sha2::{Digest, Sha256};

use crate::{Anchor, EntryDraft, cache::Cache, disk, lock_files::LockFiles};

pub(crate) struct Checkout {
    root: PathBuf,
    /// The folder that relative paths start from.
    folder: PathBuf,
}

impl Checkout {
    /// The checkout that `folder` is in: the project's own, or one of its worktrees.
    pub(crate) fn around(folder: &Path, project_root: &Path) -> Result<Self> {
        let resolve =
            |path: &Path| fs::canonicalize(path).context(format!("Cannot open {}", path.display()));
        let (folder, project_root) = (resolve(folder)?, resolve(project_root)?);
        let is_root = |path: &&Path| *path == project_root || path.join(".git").exists();
        let root = folder.ancestors().find(is_root).unwrap_or(&folder).to_owned();
        Ok(Self { root, folder })
    }

    /// The anchors that `draft` asks for, with the current hashes, versions and time.
    pub(crate) fn anchors(&self, draft: &EntryDraft, now: Timestamp) -> Result<Vec<Anchor>> {
        let lock_files =
            std::cell::LazyCell::new(|| LockFiles::under(&self.root, &mut Cache::default()));
        let files = draft.files.iter().map(|file| self.file_anchor(file));
        let packages = draft.packages.iter().map(|package| lock_files.anchor(package.trim()));
        let urls = draft.urls.iter().map(|url| url_anchor(url.trim(), now));
        let mut anchors = Vec::new();
        for anchor in files.chain(packages).chain(urls) {
            let anchor = anchor?;
            if !anchors.contains(&anchor) {
                anchors.push(anchor);
            }
        }
        Ok(anchors)
    }

    fn file_anchor(&self, file: &str) -> Result<Anchor> {
        let attempt = format!("Cannot anchor the entry to {file} (from {})", self.folder.display());
        let path = fs::canonicalize(self.folder.join(file.replace('\\', "/"))).context(&attempt)?;
        let Ok(relative) = path.strip_prefix(&self.root) else {
            return Err(Error::new(format!("{attempt}: it is outside the project.")));
        };
        let parts: Vec<_> = relative.iter().map(|part| part.to_string_lossy()).collect();
        Ok(Anchor::File { file: parts.join("/"), hash: Some(hash(&path).context(attempt)?) })
    }
}

fn url_anchor(url: &str, now: Timestamp) -> Result<Anchor> {
    let is_web = url.split_once("://").is_some_and(|(scheme, rest)| {
        matches!(scheme.to_lowercase().as_str(), "http" | "https") && !rest.is_empty()
    });
    if !is_web || url.contains(char::is_whitespace) {
        let advice = "Give one address that starts with https:// or http://.";
        return Err(Error::new(format!("Cannot anchor the entry to {url:?}. {advice}")));
    }
    Ok(Anchor::url(url, now))
}

pub(crate) fn hash(path: &Path) -> io::Result<String> {
    let mut file = disk::open_regular(path)?;
    let mut hasher = Sha256::new();
    let mut buffer = vec![0; 64 * 1024];
    loop {
        match file.read(&mut buffer) {
            Ok(0) => return Ok(hex::encode(hasher.finalize())),
            Ok(count) => hasher.update(&buffer[..count]),
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
}
