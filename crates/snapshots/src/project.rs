//! Looks at paths in the user's folder without ever passing through a link.

use std::{
    fs::{self, Metadata},
    io,
    path::{Component, Path, PathBuf},
};

use model::{Context, Error, ErrorCode, Result};

use crate::{
    Version,
    disk::{self, Stat},
    ignores::is_reserved,
    index::folders_above,
    version::ContentHash,
};

pub(crate) struct Project {
    /// With links resolved.
    pub root: PathBuf,
}

impl Project {
    pub(crate) fn open(root: &Path) -> Result<Self> {
        let found = disk::if_present(fs::canonicalize(root));
        match found.context(format_args!("Cannot open {}", root.display()))? {
            Some(root) => Ok(Self { root }),
            None => Err(Error::coded(
                ErrorCode::FolderGone,
                format!("The folder {} has been moved or removed.", root.display()),
            )),
        }
    }

    /// The file or link, if any, that stands where `path` needs a folder.
    pub(crate) fn obstacle_above<'a>(&self, path: &'a str) -> io::Result<Option<&'a str>> {
        for folder in folders_above(path) {
            match disk::if_present(fs::symlink_metadata(self.root.join(folder)))? {
                Some(metadata) if metadata.is_dir() => {}
                found => return Ok(found.map(|_| folder)),
            }
        }
        Ok(None)
    }

    /// As in a snapshot, a folder is no file, and neither is anything behind a link.
    pub(crate) fn find(&self, path: &str) -> io::Result<Option<Metadata>> {
        if self.obstacle_above(path)?.is_some() {
            return Ok(None);
        }
        let found = disk::if_present(fs::symlink_metadata(self.root.join(path)))?;
        Ok(found.filter(|metadata| !metadata.is_dir()))
    }

    /// What is at `path` now. Fails for what could not be brought back once overwritten.
    pub(crate) fn read(&self, path: &str) -> Result<Option<(Version, Vec<u8>)>> {
        let plain = |name: &str| {
            let mut parts = Path::new(name).components();
            matches!(parts.next(), Some(Component::Normal(part)) if part == name)
        };
        if !path.split('/').all(|name| plain(name) && !is_reserved(name)) {
            let message = format!("{path} is not a path that snapshots cover.");
            return Err(Error::coded(ErrorCode::Outside, message));
        }
        let Some(metadata) = self.find(path).context(format_args!("Cannot read {path}"))? else {
            return Ok(None);
        };
        let read = disk::read(&self.root.join(path), &Stat::of(&metadata)).map_err(|why| {
            Error::new(format!(
                "Cannot save {path} before replacing it. {why}. Move it away and try again."
            ))
        })?;
        Ok(read.map(|(kind, bytes)| (Version { hash: ContentHash::of(&bytes), kind }, bytes)))
    }
}
