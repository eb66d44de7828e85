//! Whether git may see `.frond`, which its own `.gitignore` decides.

use std::{fs, io, path::Path};

use crate::disk;

const EVERYTHING: &str = "*";

pub(crate) fn is_shared(frond: &Path) -> io::Result<bool> {
    Ok(frond.is_dir() && !patterns(frond)?.iter().any(|line| line.trim() == EVERYTHING))
}

/// Makes `frond` with its `.gitignore` in one step, or a crash in between would share it.
pub(crate) fn create_unshared(frond: &Path) -> io::Result<()> {
    // The name is always the same, so that the next attempt reuses what a crash left.
    let staged = frond.with_extension("new");
    let create = || {
        if !disk::create_folder(&staged)? && staged.is_symlink() {
            return Err(io::Error::other(format!("{} is in the way.", staged.display())));
        }
        let lock = disk::lock_folder(&staged)?;
        disk::clear_staged(&staged)?;
        set_shared(&staged, false)?;
        // Windows renames no folder with an open file in it.
        drop(lock);
        fs::rename(&staged, frond)
    };
    match create() {
        Ok(()) => frond.parent().map_or(Ok(()), disk::sync_folder),
        // Another writer has come first.
        Err(_) if frond.is_dir() => fs::remove_dir_all(&staged).or(Ok(())),
        Err(error) => Err(error),
    }
}

/// Keeps any other patterns that the user wrote.
pub(crate) fn set_shared(frond: &Path, shared: bool) -> io::Result<()> {
    let path = frond.join(".gitignore");
    let mut patterns = patterns(frond)?;
    patterns.retain(|line| line.trim() != EVERYTHING);
    patterns.extend((!shared).then(|| EVERYTHING.into()));
    if !patterns.is_empty() {
        disk::stage(frond, &path, (patterns.join("\n") + "\n").as_bytes())?.persist(path)?;
    } else if path.exists() {
        fs::remove_file(path)?;
    }
    disk::sync_folder(frond)
}

fn patterns(frond: &Path) -> io::Result<Vec<String>> {
    match disk::read(&frond.join(".gitignore"), disk::MIB) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Vec::new()),
        bytes => Ok(String::from_utf8(bytes?)
            .map_err(io::Error::other)?
            .lines()
            .map(Into::into)
            .collect()),
    }
}
