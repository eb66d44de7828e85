//! The files that git would not bring to a new worktree.

use std::{fs, io, path::Path};

use model::{Context, Result, WorktreeChoices};

use crate::repository::{Repository, Status};

const MAX_IGNORED: usize = 100;

pub(crate) fn choices(dir: &str) -> Result<WorktreeChoices> {
    let repository = Repository::require(dir)?;
    let branches = repository.run(&[
        "for-each-ref",
        "--sort=-committerdate",
        "--format=%(refname:lstrip=2)",
        "refs/heads",
    ])?;
    let mut ignored = ignored(&repository)?;
    // Settings lie near the top, and what a build leaves lies deeper.
    ignored.sort_by_key(|path| path.matches('/').count());
    ignored.truncate(MAX_IGNORED);
    Ok(WorktreeChoices {
        branches: branches.lines().map(String::from).collect(),
        uncommitted: Status::of(&repository)?.files.into_keys().collect(),
        ignored,
    })
}

/// Passes over those of `paths` that are gone, or no longer ignored.
pub(super) fn copy_ignored(from: &Repository, to: &Path, paths: &[String]) -> Result<()> {
    if paths.is_empty() {
        return Ok(());
    }
    let wanted = ignored(from)?.into_iter().filter(|path| paths.contains(path));
    wanted
        .filter(|path| to.join(path).symlink_metadata().is_err())
        .try_for_each(|path| mirror(&from.root, to, &path))
}

/// `to` must be a fresh checkout of the same commit.
pub(crate) fn copy_uncommitted(from: &Repository, to: &Path) -> Result<()> {
    // Deleted files go first, since one may have made room for a folder.
    let (present, deleted): (Vec<_>, Vec<_>) =
        Status::of(from)?.files.into_keys().partition(|path| from.root.join(path).is_file());
    deleted.iter().chain(&present).try_for_each(|path| mirror(&from.root, to, path))
}

fn ignored(repository: &Repository) -> Result<Vec<String>> {
    let mut paths = repository.list(&[
        "ls-files",
        "-z",
        "--others",
        "--ignored",
        "--exclude-standard",
        "--directory",
    ])?;
    paths.retain(|path| !path.ends_with('/') && !path.starts_with(".frond/"));
    Ok(paths)
}

/// Makes `path` under `to` what it is under `from`. Submodules and nested repositories are left alone.
fn mirror(from: &Path, to: &Path, path: &str) -> Result<()> {
    let (source, target) = (from.join(path), to.join(path));
    let copy = || -> io::Result<()> {
        if target.ancestors().skip(1).take_while(|it| *it != to).any(Path::is_symlink) {
            return Err(io::Error::other("a link is in the place of its folder"));
        }
        let found = source.symlink_metadata().ok().filter(|it| !it.is_dir());
        match target.symlink_metadata() {
            Ok(old) if !old.is_dir() => fs::remove_file(&target)?,
            Ok(_) if found.is_some() => fs::remove_dir_all(&target)?,
            _ => {}
        }
        if found.is_none() {
            return Ok(());
        }
        fs::create_dir_all(target.parent().unwrap_or(to))?;
        #[cfg(unix)]
        if source.is_symlink() {
            return std::os::unix::fs::symlink(fs::read_link(&source)?, &target);
        }
        fs::copy(&source, &target).map(drop)
    };
    copy().context(format_args!("Cannot copy {path} to the worktree"))
}
