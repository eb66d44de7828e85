//! Where a folder's repository is.

use std::path::{Path, PathBuf};

use crate::environment::GIT;

/// The folder that holds `.frond`: a worktree shares that of its main checkout.
pub(crate) fn main_checkout(dir: &Path) -> PathBuf {
    let common =
        git(dir, &["rev-parse", "--path-format=absolute", "--git-common-dir"]).map(PathBuf::from);
    match common.as_deref().filter(|common| common.ends_with(".git")).and_then(Path::parent) {
        Some(root) => root.into(),
        // It is a submodule, a worktree of a bare repository, or no repository at all.
        None => checkout(dir),
    }
}

/// The top of the working tree that `dir` is in.
pub(crate) fn checkout(dir: &Path) -> PathBuf {
    let top = git(dir, &["rev-parse", "--show-toplevel"]).map(PathBuf::from);
    // `core.worktree` lets a repository claim any folder, whose files could then be shown without
    // asking.
    top.filter(|top| top.join(".git").exists()).unwrap_or_else(|| dir.into())
}

/// The commit that is checked out, or `None` outside a repository and before its first commit.
pub(crate) fn head(root: &Path) -> Option<String> {
    git(root, &["rev-parse", "--verify", "--quiet", "HEAD"])
}

/// Where `dir` is once the folder `old` has moved to `new`, or `None` if it did not lie in it.
pub(crate) fn after_move(dir: &str, old: &str, new: &str) -> Option<String> {
    let inside = Path::new(dir).strip_prefix(old).ok()?.components();
    Some(Path::new(new).components().chain(inside).collect::<PathBuf>().display().to_string())
}

/// What git prints, or `None` if there is no git, no repository or no output.
pub(super) fn git(dir: &Path, args: &[&str]) -> Option<String> {
    ::git::top_folder(dir)?;
    GIT.run(dir, args).ok().filter(|answer| !answer.is_empty())
}
