//! Carries out operations on the user's folder: all of them, or none.

use std::{
    collections::HashSet,
    fs, io,
    path::{Path, PathBuf},
};

use model::{Context, Error, ErrorCode, Result};

use crate::{Change, Operation, Snapshots, disk, project::Project, version::ContentHash, write};

impl Snapshots {
    /// Takes every file from `before` to `after`, as [`Self::perform`] does.
    pub fn apply(&self, root: &Path, changes: &[Change]) -> Result<()> {
        self.perform(root, &Vec::from_iter(changes.iter().cloned().map(Operation::from)))
    }

    /// Carries out every operation, or none of them.
    ///
    /// A file that is at `after` is skipped, so a call can be repeated. One that is at neither
    /// version is a [`ErrorCode::Conflict`]. Whatever is replaced or deleted is first kept in the
    /// store, and a move never replaces anything.
    pub fn perform(&self, root: &Path, operations: &[Operation]) -> Result<()> {
        write::make_root(root, operations)?;
        let project = Project::open(root)?;
        let _lock = self.store.lock_shared()?;
        let deleted = deleted_paths(operations);
        let replaced =
            operations.iter().filter_map(|it| self.prepare(&project, it, &deleted).transpose());
        self.store.sync(&replaced.collect::<Result<Vec<_>>>()?)?;

        let mut begun = Vec::new();
        for (_, operation) in in_order(operations) {
            // The file is checked again, since the user may have saved it in the meantime.
            let outcome = remaining(&project, operation).and_then(|rest| {
                begun.extend((rest.moving || rest.writing).then_some(operation));
                self.execute(&project, operation, &rest)
            });
            if let Err(error) = outcome {
                return Err(self.roll_back(&project, &begun, error));
            }
        }
        write::finish(&project, &begun);
        Ok(())
    }

    /// Finishes a [`Self::perform`] that a crash cut short, as far as the files still allow.
    /// Returns the indexes of the operations that it skipped, each with the reason.
    pub fn resume(&self, root: &Path, operations: &[Operation]) -> Result<Vec<(usize, Error)>> {
        write::make_root(root, operations)?;
        let project = Project::open(root)?;
        let _lock = self.store.lock_shared()?;
        let deleted = deleted_paths(operations);
        let prepare = |operation: &Operation| {
            write::remove_leftover(&project, &operation.change)
                .context(format_args!("Cannot change {}", operation.change.path))?;
            self.prepare(&project, operation, &deleted)
        };
        let prepared: Vec<_> = operations.iter().map(prepare).collect();
        self.store.sync(&Vec::from_iter(prepared.iter().flatten().flatten().copied()))?;

        let (mut done, mut left) = (Vec::new(), Vec::new());
        for (place, operation) in in_order(operations) {
            let rest = prepared[place].clone().and_then(|_| remaining(&project, operation));
            match rest.and_then(|rest| self.execute(&project, operation, &rest)) {
                Ok(()) => done.push(operation),
                Err(error) => left.push((place, error)),
            }
        }
        write::finish(&project, &done);
        Ok(left)
    }

    /// Finds what would fail, and saves what will be overwritten.
    fn prepare(
        &self,
        project: &Project,
        operation: &Operation,
        deleted: &HashSet<&Path>,
    ) -> Result<Option<ContentHash>> {
        let Change { path, after, .. } = &operation.change;
        let rest = remaining(project, operation)?;
        if let Some(after) = after.as_ref().filter(|_| rest.writing) {
            self.store.get(after.hash, path)?;
        }
        if rest.moving || (rest.writing && after.is_some()) {
            check_no_obstacle(project, path, deleted)?;
        }
        rest.replaced.map(|bytes| self.store.put_checked(&bytes)).transpose()
    }

    fn execute(&self, project: &Project, operation: &Operation, rest: &Remaining) -> Result<()> {
        let Change { path, after, .. } = &operation.change;
        let failed = || format!("Cannot change {path}");
        if rest.moving || (rest.writing && after.is_some()) {
            // An earlier operation of the same call may have put a link above it.
            check_no_obstacle(project, path, &HashSet::new())?;
            write::make_folders_above(project, operation).context(failed())?;
        }
        if rest.moving {
            write::rename(project, operation.source(), path).context(failed())?;
        }
        match after {
            _ if !rest.writing => Ok(()),
            Some(after) => write::file(project, path, after, &self.store.get(after.hash, path)?),
            None => write::remove(project, path),
        }
        .context(failed())
    }

    fn roll_back(&self, project: &Project, begun: &[&Operation], mut error: Error) -> Error {
        let reversed: Vec<_> = begun.iter().rev().map(|it| it.reversed()).collect();
        for operation in &reversed {
            let outcome =
                remaining(project, operation).and_then(|it| self.execute(project, operation, &it));
            if let Err(cause) = outcome {
                let path = &operation.change.path;
                error.message += &format!("\n{path} could not be put back. {cause}");
            }
        }
        write::finish(project, &Vec::from_iter(&reversed));
        error
    }
}

fn deleted_paths(operations: &[Operation]) -> HashSet<&Path> {
    let deletions = operations.iter().filter(|it| it.change.after.is_none());
    deletions.map(|it| Path::new(it.source())).collect()
}

/// Moves and deletions go first, to make way where a file and a folder swap places.
fn in_order(operations: &[Operation]) -> Vec<(usize, &Operation)> {
    let mut ordered: Vec<_> = operations.iter().enumerate().collect();
    ordered.sort_by_key(|(_, it)| (it.from.is_none(), it.change.after.is_some()));
    ordered
}

/// What is left to do of an operation.
struct Remaining {
    moving: bool,
    writing: bool,
    /// The content that the write replaces or deletes.
    replaced: Option<Vec<u8>>,
}

fn remaining(project: &Project, operation: &Operation) -> Result<Remaining> {
    let Change { path, before, after } = &operation.change;
    let moving = project.is_move_pending(operation)?;
    if operation.moves_omitted() {
        return Ok(Remaining { moving, writing: false, replaced: None });
    }
    let at = if moving { operation.source() } else { path };
    let (found, bytes) = project.read(at)?.unzip();
    if found != *before && found != *after {
        let message = format!("{at} has changed again. Look at it and try again.");
        return Err(Error::coded(ErrorCode::Conflict, message));
    }
    let writing = found != *after;
    Ok(Remaining { moving, writing, replaced: bytes.filter(|_| writing) })
}

/// Fails if a file other than the `deleted` ones is above `path`, or in a folder of that name.
fn check_no_obstacle(project: &Project, path: &str, deleted: &HashSet<&Path>) -> Result<()> {
    let find = || -> io::Result<Option<String>> {
        if let Some(above) = project.obstacle_above(path)? {
            return Ok((!deleted.contains(Path::new(above))).then(|| above.to_owned()));
        }
        let mut folders =
            Vec::from_iter(disk::is_folder(&project.root.join(path)).then(|| PathBuf::from(path)));
        while let Some(folder) = folders.pop() {
            for entry in fs::read_dir(project.root.join(&folder))? {
                let inner = folder.join(entry?.file_name());
                if disk::is_folder(&project.root.join(&inner)) {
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
