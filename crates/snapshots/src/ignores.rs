//! Which files are left out of snapshots.

use std::{ffi::OsStr, path::Path, sync::Arc};

use ignore::gitignore::{Gitignore, GitignoreBuilder, gitconfig_excludes_path};

use crate::git;

/// Never read and never written, at any depth.
pub(crate) fn is_reserved(name: impl AsRef<OsStr>) -> bool {
    [".git", ".frond"].iter().any(|reserved| name.as_ref().eq_ignore_ascii_case(reserved))
}

/// The ignore files that bear on a folder, weakest first.
#[derive(Clone)]
pub(crate) struct Ignores(Vec<Arc<Gitignore>>);

impl Ignores {
    /// What reaches `root` from outside it.
    pub(crate) fn above(root: &Path) -> Self {
        let alone = || Self::global(root);
        let Some(top) = git::top(root) else { return alone() };
        let folders: Vec<_> = root.ancestors().take_while(|above| above.starts_with(top)).collect();
        let mut ignores = alone();
        for (outer, inner) in folders.iter().rev().zip(folders.iter().rev().skip(1)) {
            ignores = ignores.within(outer, |name| outer.join(name).exists());
            // A project that the repository around it ignores is no part of that repository.
            if ignores.cover(inner, true) {
                return alone();
            }
        }
        ignores
    }

    fn global(top: &Path) -> Self {
        let mut ignores = Self(Vec::new());
        if let Some(file) = gitconfig_excludes_path() {
            ignores.add(top, &file);
        }
        ignores
    }

    /// The rules for what is in `folder`. `holds` tells whether it has an entry of some name.
    pub(crate) fn within(mut self, folder: &Path, holds: impl Fn(&str) -> bool) -> Self {
        if holds(".git") {
            self = Self::global(folder);
            self.add(folder, &git::exclude_file(folder));
        }
        if holds(".gitignore") {
            self.add(folder, &folder.join(".gitignore"));
        }
        self
    }

    fn add(&mut self, folder: &Path, file: &Path) {
        let Some(text) = git::text_of(file) else { return };
        let mut builder = GitignoreBuilder::new(folder);
        for line in text.lines() {
            if let Err(error) = builder.add_line(None, line) {
                tracing::debug!("Skipping a pattern in {}: {error}", file.display());
            }
        }
        match builder.build() {
            Ok(patterns) => self.0.push(Arc::new(patterns)),
            Err(error) => tracing::warn!("Cannot use {}: {error}", file.display()),
        }
    }

    pub(crate) fn cover(&self, path: &Path, is_folder: bool) -> bool {
        let mut verdicts = self.0.iter().rev().map(|patterns| patterns.matched(path, is_folder));
        verdicts.find(|verdict| !verdict.is_none()).is_some_and(|verdict| verdict.is_ignore())
    }
}
