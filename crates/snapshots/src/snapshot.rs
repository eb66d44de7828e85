use std::{
    fs,
    path::{Path, PathBuf},
    sync::Arc,
    time::{Duration, SystemTime},
};

use git::Git;

use crate::{
    disk::{Omission, Stat},
    ignores::{Ignores, is_reserved},
    index::{Index, Pin},
    project::{Project, resolve},
};

/// Files take their times from a clock that lags the precise one by up to a few ticks.
const CLOCK_LAG_NANOSECONDS: i64 = 20_000_000;

/// A folder at one moment. Its contents are safe from pruning until the last clone is dropped.
#[derive(Clone)]
pub struct Snapshot(Arc<Inner>);

struct Inner {
    /// As the caller spelled it.
    root: PathBuf,
    project: Project,
    started: i64,
    index: Index,
    pin: Pin,
    git: Git,
}

impl Snapshot {
    pub(crate) fn new(
        root: &Path,
        project: Project,
        started: i64,
        index: Index,
        pin: Pin,
        git: Git,
    ) -> Self {
        Self(Arc::new(Inner { root: root.to_owned(), project, started, index, pin, git }))
    }

    pub fn root(&self) -> &Path {
        &self.0.root
    }

    pub(crate) fn index(&self) -> &Index {
        &self.0.index
    }

    /// Gives nothing while there are clones.
    pub(crate) fn into_index(self) -> Option<(Index, Pin)> {
        Arc::into_inner(self.0).map(|inner| (inner.index, inner.pin))
    }

    pub(crate) fn started(&self) -> i64 {
        self.0.started
    }

    pub(crate) fn pin(&self) -> &Pin {
        &self.0.pin
    }

    /// Whether the snapshot surely began after this time of a file.
    pub(crate) fn is_later_than(&self, time: i64) -> bool {
        time < self.started() - CLOCK_LAG_NANOSECONDS
    }

    /// What is on disk at this moment, which may differ from the snapshot.
    pub(crate) fn stat_now(&self, path: &str) -> Option<Stat> {
        fs::symlink_metadata(self.0.project.root.join(path)).ok().as_ref().map(Stat::of)
    }

    /// When the file was last written or moved.
    pub fn changed_at(&self, path: &str) -> Option<SystemTime> {
        let nanoseconds = self.index().files.get(path)?.stat.changed.try_into().ok()?;
        Some(SystemTime::UNIX_EPOCH + Duration::from_nanos(nanoseconds))
    }

    /// Where a path is by now, if the folder has been moved since the snapshot was taken.
    pub fn follow_move(&self, path: &Path) -> PathBuf {
        let inside = self.index().root.as_ref().and_then(|then| path.strip_prefix(then).ok());
        let is_current = path.starts_with(&self.0.project.root);
        inside.filter(|_| !is_current).map_or(path.to_owned(), |it| self.0.project.root.join(it))
    }

    /// The names under which snapshots list an absolute or relative path: its own and, if it is a
    /// link, that of the file which a write to it changes.
    pub fn names_of(&self, path: &Path) -> Vec<String> {
        let location = self.0.project.root.join(self.follow_move(path));
        let own = location.parent().zip(location.file_name()).map(|it| resolve(it.0).join(it.1));
        let name = |location: PathBuf| {
            let relative = location.strip_prefix(&self.0.project.root).ok()?;
            Some(relative.iter().map(|it| it.to_str()).collect::<Option<Vec<_>>>()?.join("/"))
        };
        let mut names: Vec<_> =
            own.into_iter().chain([resolve(&location)]).filter_map(name).collect();
        names.dedup();
        names
    }

    /// Why edits at this path, absolute or relative, are not tracked. It need not exist.
    pub fn blind_spot(&self, path: &Path) -> Option<String> {
        let root = &self.0.project.root;
        let location = resolve(&root.join(path));
        let Ok(relative) = location.strip_prefix(root) else {
            return Some("It is outside the project's folder".to_owned());
        };
        if let Some(name) = relative.iter().find(|name| is_reserved(name)) {
            return Some(format!("It is in {}", name.display()));
        }
        self.omission(relative).map(|omission| omission.to_string())
    }

    fn omission(&self, relative: &Path) -> Option<Omission> {
        let Some(names) = relative.iter().map(|name| name.to_str()).collect::<Option<Vec<_>>>()
        else {
            return Some(Omission::NotUnicode);
        };
        let (index, path) = (self.index(), names.join("/"));
        match index.files.get(&path) {
            Some(entry) => entry.copy.as_ref().err().copied(),
            None if index.tracked_ignored.paths.contains(&path) => None,
            None => index
                .hides(&path)
                .or_else(|| self.would_ignore(&names).then_some(Omission::Ignored)),
        }
    }

    fn would_ignore(&self, names: &[&str]) -> bool {
        let root = &self.0.project.root;
        Ignores::above(self.0.git, root).inside(root).cover(root, names)
    }
}

impl std::fmt::Debug for Snapshot {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "Snapshot of {}", self.root().display())
    }
}
