//! Which files are left out of snapshots. The rules are git's.

use std::{
    ffi::OsStr,
    path::{MAIN_SEPARATOR_STR, Path, PathBuf},
    sync::Arc,
};

use git::Git;
use gix_ignore::glob::{Pattern, pattern::Case, wildmatch::Mode};

use crate::repository;

/// Snapshots neither read nor write these names, at any depth.
pub(crate) fn is_reserved(name: impl AsRef<OsStr>) -> bool {
    [".git", ".frond"].iter().any(|reserved| name.as_ref().eq_ignore_ascii_case(reserved))
}

/// The ignore files that apply to a folder.
#[derive(Clone)]
pub(crate) struct Ignores {
    git: Git,
    /// Later files override earlier ones.
    files: Vec<Arc<IgnoreFile>>,
    case: Case,
}

struct IgnoreFile {
    /// The folder that its patterns start from.
    folder: PathBuf,
    patterns: Vec<Pattern>,
}

impl Ignores {
    /// The rules that `root` inherits from git's settings and from the folders above it.
    pub(crate) fn above(git: Git, root: &Path) -> Self {
        let Some(top) = git::top_folder(root) else { return Self::configured(git, root) };
        let folders: Vec<_> = root.ancestors().take_while(|above| above.starts_with(top)).collect();
        let mut ignores = Self { git, files: Vec::new(), case: Case::Sensitive };
        for (outer, inner) in folders.iter().rev().zip(folders.iter().rev().skip(1)) {
            ignores = ignores.inside(outer);
            // A project that the repository around it ignores is no part of that repository.
            if ignores.is_ignored(inner, true) {
                return Self::configured(git, root);
            }
        }
        ignores
    }

    fn configured(git: Git, top: &Path) -> Self {
        let settings = repository::settings(git, top);
        let case = if settings.ignore_case { Case::Fold } else { Case::Sensitive };
        let mut ignores = Self { git, files: Vec::new(), case };
        if let Some(file) = settings.excludes_file {
            ignores.add(top, &file);
        }
        ignores
    }

    /// The rules for what is in `folder`. `holds` tells whether it has an entry of some name.
    pub(crate) fn within(mut self, folder: &Path, holds: impl Fn(&str) -> bool) -> Self {
        if holds(".git") {
            self = Self::configured(self.git, folder);
            self.add(folder, &repository::exclude_file(folder));
        }
        // Git does not follow a link of this name.
        if holds(".gitignore") && !folder.join(".gitignore").is_symlink() {
            self.add(folder, &folder.join(".gitignore"));
        }
        self
    }

    /// As [`Self::within`], for a folder that has not been listed.
    pub(crate) fn inside(self, folder: &Path) -> Self {
        self.within(folder, |name| folder.join(name).exists())
    }

    /// Whether the file that `names` lead to from `root` is ignored. These must be the rules inside `root`.
    pub(crate) fn cover(&self, root: &Path, names: &[&str]) -> bool {
        let (mut location, mut ignores) = (root.to_owned(), self.clone());
        for (depth, name) in names.iter().enumerate() {
            if depth > 0 {
                ignores = ignores.inside(&location);
            }
            location.push(name);
            if ignores.is_ignored(&location, depth + 1 < names.len()) {
                return true;
            }
        }
        false
    }

    fn add(&mut self, folder: &Path, file: &Path) {
        let Some(bytes) = repository::read_bytes(file) else { return };
        let patterns = gix_ignore::parse(&bytes, false).map(|(pattern, ..)| pattern).collect();
        self.files.push(Arc::new(IgnoreFile { folder: folder.to_owned(), patterns }));
    }

    pub(crate) fn is_ignored(&self, path: &Path, is_folder: bool) -> bool {
        let mut files = self.files.iter().rev();
        files.find_map(|file| file.is_ignored(path, is_folder, self.case)).unwrap_or(false)
    }
}

impl IgnoreFile {
    /// The last pattern that matches decides. `None` if no pattern matches.
    fn is_ignored(&self, path: &Path, is_folder: bool, case: Case) -> Option<bool> {
        // This runs for every file, and cutting bytes is much quicker than comparing components.
        let path = gix_path::os_str_into_bstr(path.as_os_str()).ok()?;
        let rest = path.strip_prefix(self.folder.as_os_str().as_encoded_bytes())?;
        let separator = usize::from(rest.starts_with(MAIN_SEPARATOR_STR.as_bytes()));
        let relative = &path[path.len() - rest.len() + separator..];
        let relative = gix_path::to_unix_separators_on_windows(relative);
        let name_at = relative.iter().rposition(|&byte| byte == b'/').map(|slash| slash + 1);
        let mode = Mode::NO_MATCH_SLASH_LITERAL;
        let matches = |pattern: &&Pattern| {
            pattern.matches_repo_relative_path(&relative, name_at, Some(is_folder), case, mode)
        };
        self.patterns.iter().rev().find(matches).map(|pattern| !pattern.is_negative())
    }
}
