//! Whether git may see `.frond`, which its own `.gitignore` decides.

use std::{fs, io, path::Path};

use crate::disk;

const EVERYTHING: &str = "*";

pub(crate) fn is_shared(frond: &Path) -> io::Result<bool> {
    Ok(frond.is_dir() && !patterns(frond)?.iter().any(|line| line.trim() == EVERYTHING))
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
