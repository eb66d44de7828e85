//! The only code that writes to the user's folder.

use std::{
    collections::HashSet,
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
};

use model::{Context, Error, ErrorCode, Result};

use crate::{
    Change, Snapshots, disk,
    index::folders_above,
    project::Project,
    version::{ContentHash, Kind},
};

impl Snapshots {
    /// Takes every file from `before` to `after`, or none of them.
    ///
    /// A file that is at `after` is skipped, so a call that a crash cut short can be repeated. One
    /// that is at neither version is a [`ErrorCode::Conflict`].
    pub fn apply(&self, root: &Path, changes: &[Change]) -> Result<()> {
        let project = Project::open(root)?;
        let _entered = self.store.enter()?;
        self.prepare(&project, changes)?;

        // Deletions go first, to make way where a file and a folder swap places.
        let (deletions, writes): (Vec<_>, Vec<_>) =
            changes.iter().partition(|it| it.after.is_none());
        let mut begun = Vec::new();
        for change in deletions.into_iter().chain(writes) {
            // Looked at again, since the user may have saved the file meanwhile.
            let outcome = is_due(&project, change).and_then(|due| {
                begun.extend(due.then_some(change));
                if due { self.perform(&project, change) } else { Ok(()) }
            });
            if let Err(error) = outcome {
                return Err(self.put_back(&project, &begun, error));
            }
        }
        remove_emptied_folders(&project, begun.into_iter().filter(|it| it.after.is_none()));
        Ok(())
    }

    /// Finds what would fail, and secures what will be overwritten.
    fn prepare(&self, project: &Project, changes: &[Change]) -> Result<()> {
        let deletions = changes.iter().filter(|change| change.after.is_none());
        let deleted: HashSet<_> = deletions.map(|change| Path::new(&change.path)).collect();
        for change @ Change { path, .. } in changes {
            let (found, bytes) = project.read(path)?.unzip();
            if found == change.after {
                continue;
            }
            if found != change.before {
                return Err(changed_again(path));
            }
            if let Some(after) = &change.after {
                self.store.get(after.hash, path)?;
                check_way(project, path, &deleted)?;
            }
            if let Some(bytes) = bytes {
                self.store.put_durably(&bytes)?;
            }
        }
        Ok(())
    }

    fn perform(&self, project: &Project, Change { path, after, .. }: &Change) -> Result<()> {
        let location = project.root.join(path);
        let folder = location.parent().unwrap_or(&project.root);
        let done = match after {
            Some(after) => {
                // An earlier change of the same call may have put a link above it.
                check_way(project, path, &HashSet::new())?;
                write(folder, &location, after.kind, &self.store.get(after.hash, path)?)
            }
            None => fs::remove_file(&location),
        };
        done.and_then(|()| disk::sync_folder(folder)).context(format_args!("Cannot change {path}"))
    }

    fn put_back(&self, project: &Project, begun: &[&Change], mut error: Error) -> Error {
        for change in begun.iter().rev().map(|change| change.reversed()) {
            let outcome = is_due(project, &change)
                .and_then(|due| if due { self.perform(project, &change) } else { Ok(()) });
            if let Err(cause) = outcome {
                error.message += &format!("\n{} could not be put back. {cause}", change.path);
            }
        }
        remove_emptied_folders(project, begun.iter().copied().filter(|it| it.before.is_none()));
        error
    }
}

fn is_due(project: &Project, change: &Change) -> Result<bool> {
    match project.read(&change.path)?.map(|(version, _)| version) {
        found if found == change.after => Ok(false),
        found if found == change.before => Ok(true),
        _ => Err(changed_again(&change.path)),
    }
}

fn changed_again(path: &str) -> Error {
    Error::coded(
        ErrorCode::Conflict,
        format!("{path} has changed again. Look at it and try again."),
    )
}

/// Fails if a file other than the `deleted` ones is above `path`, or in a folder of that name.
fn check_way(project: &Project, path: &str, deleted: &HashSet<&Path>) -> Result<()> {
    let find = || -> io::Result<Option<String>> {
        if let Some(above) = project.obstacle_above(path)? {
            return Ok((!deleted.contains(Path::new(above))).then(|| above.to_owned()));
        }
        let mut folders =
            Vec::from_iter(is_folder(&project.root.join(path)).then(|| PathBuf::from(path)));
        while let Some(folder) = folders.pop() {
            for entry in fs::read_dir(project.root.join(&folder))? {
                let inner = folder.join(entry?.file_name());
                if is_folder(&project.root.join(&inner)) {
                    folders.push(inner);
                } else if !deleted.contains(&*inner) {
                    return Ok(Some(inner.display().to_string()));
                }
            }
        }
        Ok(None)
    };
    match find().context(format_args!("Cannot read {path}"))? {
        Some(obstacle) => Err(Error::new(format!(
            "Cannot restore {path}, because {obstacle} is in the way. Move it and try again."
        ))),
        None => Ok(()),
    }
}

fn is_folder(location: &Path) -> bool {
    fs::symlink_metadata(location).is_ok_and(|metadata| metadata.is_dir())
}

fn write(folder: &Path, location: &Path, kind: Kind, bytes: &[u8]) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    // The same name each time, so that repeating a call clears away what a crash left of it.
    let name = format!(".frond-{}", ContentHash::of(bytes).hex());
    disk::if_present(fs::remove_file(folder.join(&name)))?;
    let mut builder = tempfile::Builder::new();
    builder.prefix(&name).rand_bytes(0);
    let ready = match kind {
        Kind::Link => builder.make_in(folder, |at| disk::make_link(bytes, at))?.into_temp_path(),
        Kind::File(mode) => {
            let mut file = builder.tempfile_in(folder)?;
            file.write_all(bytes)?;
            disk::set_mode(file.as_file(), mode)?;
            file.as_file().sync_all()?;
            file.into_temp_path()
        }
    };
    if is_folder(location) {
        remove_hollow_folder(location)?;
    }
    Ok(ready.persist(location)?)
}

/// Fails on meeting anything but folders.
fn remove_hollow_folder(location: &Path) -> io::Result<()> {
    for entry in fs::read_dir(location)? {
        let inner = entry?.path();
        if is_folder(&inner) {
            remove_hollow_folder(&inner)?;
        }
    }
    fs::remove_dir(location)
}

fn remove_emptied_folders<'a>(project: &Project, gone: impl Iterator<Item = &'a Change>) {
    for Change { path, .. } in gone {
        let reachable = |folder: &&str| matches!(project.obstacle_above(folder), Ok(None));
        for folder in folders_above(path).rev().filter(reachable) {
            // Refused for a folder that still holds something, which is the test wanted here.
            if fs::remove_dir(project.root.join(folder)).is_err() {
                break;
            }
        }
    }
}
