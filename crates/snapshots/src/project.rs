//! Looks at paths in the user's folder without ever passing through a link.

use std::{
    fs::{self, Metadata},
    io,
    path::{Component, Path, PathBuf},
};

use model::{Context, Error, ErrorCode, Result};

use crate::{
    Operation, Version,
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

    /// The folder need not exist.
    pub(crate) fn at(root: &Path) -> Self {
        Self { root: resolve(root) }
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

    /// The file or link at `path`. As in a snapshot, folders and paths through a link do not count.
    pub(crate) fn find(&self, path: &str) -> io::Result<Option<Metadata>> {
        if self.obstacle_above(path)?.is_some() {
            return Ok(None);
        }
        let found = disk::if_present(fs::symlink_metadata(self.root.join(path)))?;
        Ok(found.filter(|metadata| !metadata.is_dir()))
    }

    /// Whether a file, a link or a folder is there. Its own name may be reserved, since a nested
    /// repository moves back with its `.git`.
    pub(crate) fn holds(&self, path: &str) -> Result<bool> {
        check_covered(path, folders_above(path).next_back().unwrap_or_default())?;
        let look = || -> io::Result<bool> {
            let found = disk::if_present(fs::symlink_metadata(self.root.join(path)))?;
            Ok(found.is_some() && self.obstacle_above(path)?.is_none())
        };
        look().context(format_args!("Cannot read {path}"))
    }

    /// Fails unless exactly one of a move's two names is taken.
    pub(crate) fn is_move_pending(&self, operation: &Operation) -> Result<bool> {
        let (Some(from), to) = (&operation.from, &operation.change.path) else { return Ok(false) };
        let problem = match (self.holds(from)?, self.holds(to)?) {
            (true, true) => format!("{to} is there already. Move it and try again"),
            (false, false) => "it is gone".to_owned(),
            (at_source, _) => return Ok(at_source),
        };
        Err(Error::coded(
            ErrorCode::Conflict,
            format!("Cannot move {from} to {to}, because {problem}."),
        ))
    }

    /// What is at `path` now. Fails for what could not be brought back once overwritten.
    pub(crate) fn read(&self, path: &str) -> Result<Option<(Version, Vec<u8>)>> {
        check_covered(path, path)?;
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

/// Fails unless `path` leads down from the folder, and no name in `unreserved` is reserved.
fn check_covered(path: &str, unreserved: &str) -> Result<()> {
    let plain = |name: &str| {
        let mut parts = Path::new(name).components();
        matches!(parts.next(), Some(Component::Normal(part)) if part == name)
    };
    if path.split('/').all(plain) && !unreserved.split('/').any(is_reserved) {
        return Ok(());
    }
    Err(Error::coded(ErrorCode::Outside, format!("{path} is not a path that snapshots cover.")))
}

/// Where a write to `path` lands: links are followed as far as the path exists.
pub(crate) fn resolve(path: &Path) -> PathBuf {
    let mut resolved = PathBuf::new();
    for part in path.components() {
        if part == Component::ParentDir {
            resolved.pop();
        } else {
            resolved.push(part);
            resolved = fs::canonicalize(&resolved).unwrap_or(resolved);
        }
    }
    resolved
}
