//! The only code that writes to the user's folder.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
};

use model::{Context, Result};

use crate::{
    Change, Operation, Version, disk, index::folders_above, project::Project, version::Kind,
};

/// A folder must let its owner in while it is being filled.
const OWNER: u32 = 0o700;

/// Brings the project's folder back, if the operations say that it went with the files.
pub(crate) fn make_root(root: &Path, operations: &[Operation]) -> Result<()> {
    let mut made = operations.iter().flat_map(Operation::made_folders);
    let Some((_, mode)) = made.find(|(path, _)| path.is_empty()) else { return Ok(()) };
    make_folder(root, Some(mode)).context(format_args!("Cannot make {}", root.display()))
}

pub(crate) fn make_folders_above(project: &Project, operation: &Operation) -> io::Result<()> {
    let mode = |path| operation.folders.as_ref()?.made.get(path).copied();
    folders_above(&operation.change.path)
        .try_for_each(|path| make_folder(&project.root.join(path), mode(path)))
}

/// A folder that is there already stays as it is.
fn make_folder(location: &Path, mode: Option<u32>) -> io::Result<()> {
    if location.is_dir() {
        return Ok(());
    }
    match mode {
        Some(mode) => disk::make_folder(location, mode | OWNER),
        None => fs::create_dir(location),
    }
}

pub(crate) fn rename(project: &Project, from: &str, to: &str) -> io::Result<()> {
    fs::rename(project.root.join(from), project.root.join(to))
}

pub(crate) fn remove(project: &Project, path: &str) -> io::Result<()> {
    fs::remove_file(project.root.join(path))
}

pub(crate) fn file(
    project: &Project,
    path: &str,
    version: &Version,
    bytes: &[u8],
) -> io::Result<()> {
    let location = project.root.join(path);
    let temporary = temporary_path(&location, version);
    disk::if_present(fs::remove_file(&temporary))?;
    let (folder, mut builder) =
        (temporary.parent().unwrap_or(&project.root), tempfile::Builder::new());
    builder.prefix(temporary.file_name().unwrap_or_default()).rand_bytes(0);
    let ready = match version.kind {
        Kind::Link => builder.make_in(folder, |at| disk::make_link(bytes, at))?.into_temp_path(),
        Kind::File(mode) => {
            let mut file = builder.tempfile_in(folder)?;
            file.write_all(bytes)?;
            disk::set_mode(file.as_file(), mode)?;
            file.as_file().sync_all()?;
            file.into_temp_path()
        }
    };
    if disk::is_folder(&location) {
        remove_empty_folders(&location)?;
    }
    Ok(ready.persist(&location)?)
}

/// The name is the same each time, so that what a crash left under it can be found.
fn temporary_path(location: &Path, version: &Version) -> PathBuf {
    location.with_file_name(format!(".frond-{}", version.hash.hex()))
}

/// Clears away the half-written file that a crash may have left for this change.
pub(crate) fn remove_leftover(project: &Project, change: &Change) -> io::Result<()> {
    match &change.after {
        Some(after) if project.obstacle_above(&change.path)?.is_none() => {
            let temporary = temporary_path(&project.root.join(&change.path), after);
            disk::if_present(fs::remove_file(temporary)).map(drop)
        }
        _ => Ok(()),
    }
}

/// Fails if the folder holds anything but empty folders.
fn remove_empty_folders(location: &Path) -> io::Result<()> {
    for entry in fs::read_dir(location)? {
        let inner = entry?.path();
        if disk::is_folder(&inner) {
            remove_empty_folders(&inner)?;
        }
    }
    fs::remove_dir(location)
}

/// Tidies and syncs the folders. The files are in place by now, so a failure here is only logged.
pub(crate) fn finish(project: &Project, done: &[&Operation]) {
    tidy_folders(project, done);
    let paths = done.iter().flat_map(|it| [it.source(), &it.change.path]);
    for folder in paths.flat_map(folders_above).chain([""]).collect::<BTreeSet<_>>() {
        if let Err(error) = disk::if_present(disk::sync_folder(&project.root.join(folder))) {
            tracing::warn!("Cannot sync the folder {folder}: {error}");
        }
    }
}

/// Removes the folders that go with the files, recreates the empty ones, and restores the modes of
/// those that were not writable.
fn tidy_folders(project: &Project, done: &[&Operation]) {
    let mut removed = BTreeSet::new();
    for operation in done {
        match &operation.folders {
            Some(folders) => removed.extend(folders.removed.keys().map(String::as_str)),
            None if operation.change.after.is_none() => {
                removed.extend(folders_above(operation.source()))
            }
            None => {}
        }
    }
    let is_reachable = |path: &str| matches!(project.obstacle_above(path), Ok(None));
    for folder in removed.into_iter().rev().filter(|it| !it.is_empty() && is_reachable(it)) {
        // This fails for a folder that is not empty, and such a folder should stay.
        let _in_use = fs::remove_dir(project.root.join(folder));
    }

    let made: BTreeMap<_, _> = done.iter().flat_map(|it| it.made_folders()).collect();
    let warn = |folder: &str, outcome: io::Result<()>| {
        outcome
            .unwrap_or_else(|error| tracing::warn!("Cannot restore the folder {folder}: {error}"))
    };
    for (folder, mode) in made.iter().filter(|(it, _)| is_reachable(it)) {
        warn(folder, make_folder(&project.root.join(folder), Some(*mode)));
    }
    for (folder, &mode) in made.iter().rev().filter(|(it, _)| is_reachable(it)) {
        let location = project.root.join(folder);
        if mode & OWNER != OWNER && disk::folder_mode(&location) == Some(mode | OWNER) {
            warn(folder, disk::set_folder_mode(&location, mode));
        }
    }
}
