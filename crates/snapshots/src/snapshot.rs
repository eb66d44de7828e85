use std::{
    fs,
    path::{Component, Path, PathBuf},
    sync::Arc,
};

use crate::{
    disk::Omission,
    ignores::{Ignores, is_reserved},
    index::{Index, Pin},
    project::Project,
};

/// A folder at one moment. Its contents are safe from pruning until the last clone is dropped.
#[derive(Clone)]
pub struct Snapshot(Arc<Inner>);

struct Inner {
    /// As the caller spelled it.
    root: PathBuf,
    project: Project,
    started: i64,
    index: Index,
    _pin: Pin,
}

impl Snapshot {
    pub(crate) fn new(root: &Path, project: Project, started: i64, index: Index, pin: Pin) -> Self {
        Self(Arc::new(Inner { root: root.to_owned(), project, started, index, _pin: pin }))
    }

    pub fn root(&self) -> &Path {
        &self.0.root
    }

    pub(crate) fn index(&self) -> &Index {
        &self.0.index
    }

    pub(crate) fn started(&self) -> i64 {
        self.0.started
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
            None if index.forced.paths.contains(&path) => None,
            None => index
                .hides(&path)
                .or_else(|| self.would_ignore(&names).then_some(Omission::Ignored)),
        }
    }

    fn would_ignore(&self, names: &[&str]) -> bool {
        let mut location = self.0.project.root.clone();
        let mut ignores = Ignores::above(&location);
        for (depth, name) in names.iter().enumerate() {
            ignores = ignores.within(&location, |name| location.join(name).exists());
            location.push(name);
            if ignores.cover(&location, depth + 1 < names.len()) {
                return true;
            }
        }
        false
    }
}

impl std::fmt::Debug for Snapshot {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "Snapshot of {}", self.root().display())
    }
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
