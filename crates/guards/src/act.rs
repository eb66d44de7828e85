//! What a call does and where, in terms that hold for every agent.

use std::path::{Component, Path, PathBuf};

use serde::{Deserialize, Serialize};

/// One thing that a call does. Relative paths start from the [`Place`]'s `cwd`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "lowercase")]
pub enum Act {
    Shell {
        line: String,
        cwd: Option<PathBuf>,
    },
    Exec {
        argv: Vec<String>,
        cwd: Option<PathBuf>,
    },
    /// `old` and `new` are whole texts, or the two fragments of an edit. Code guards see the lines
    /// of `new` that `old` lacks.
    Write {
        path: PathBuf,
        old: Option<String>,
        new: Option<String>,
    },
    Move {
        from: PathBuf,
        to: PathBuf,
    },
    Delete {
        path: PathBuf,
    },
}

impl Act {
    pub fn shell(line: impl Into<String>) -> Self {
        Self::Shell { line: line.into(), cwd: None }
    }

    /// What a patch in the `*** Begin Patch` format does.
    pub fn from_patch(text: &str) -> Vec<Self> {
        let write = |path: &str| {
            let empty = Some(String::new());
            Self::Write { path: path.trim().into(), old: empty.clone(), new: empty }
        };
        let mut acts = Vec::new();
        for line in text.lines() {
            let header = line.strip_prefix("*** ").and_then(|header| header.split_once(':'));
            match (header, acts.last_mut()) {
                (Some(("Add File" | "Update File", path)), _) => acts.push(write(path)),
                (Some(("Delete File", path)), _) => {
                    acts.push(Self::Delete { path: path.trim().into() });
                }
                (Some(("Move to", to)), Some(last)) => {
                    if let Self::Write { path, .. } = last {
                        *last = Self::Move { from: path.clone(), to: to.trim().into() };
                    }
                    acts.push(write(to));
                }
                (None, Some(Self::Write { old: Some(old), new: Some(new), .. })) => {
                    match line.split_at_checked(1) {
                        Some(("-", line)) => old.extend([line, "\n"]),
                        Some(("+", line)) => new.extend([line, "\n"]),
                        _ => {}
                    }
                }
                _ => {}
            }
        }
        acts
    }
}

/// Where a call is made. Paths are compared as text, so links must be resolved alike in all.
#[derive(Clone, Debug)]
pub struct Place {
    /// The top of the working tree.
    pub root: PathBuf,
    pub cwd: PathBuf,
    /// What `~` stands for.
    pub home: Option<PathBuf>,
    /// Gives the text that a redirection would replace, which is empty for a new file. While that
    /// is not known, no line counts as added.
    pub old_text: fn(&Path) -> Option<String>,
}

impl Place {
    pub fn at(root: impl Into<PathBuf>) -> Self {
        let root = root.into();
        Self { cwd: root.clone(), root, home: None, old_text: |_| None }
    }
}

/// `path` as seen from `base`, without `.` and `..`.
pub(crate) fn resolve(base: &Path, path: &Path) -> PathBuf {
    let mut resolved = PathBuf::new();
    for component in base.join(path).components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => _ = resolved.pop(),
            other => resolved.push(other),
        }
    }
    resolved
}

/// How much is changed at a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reach {
    File,
    /// It may be a folder, and then some of what it holds is changed.
    Folder,
    /// It goes, with all that it holds.
    Tree,
}
