//! What snapshots read of a git repository: its ignore settings, its index and where its files are.

use std::{
    env, fs,
    path::{Path, PathBuf},
};

use git::Git;

/// The settings that affect which files a repository ignores.
pub(crate) struct Settings {
    pub excludes_file: Option<PathBuf>,
    pub ignore_case: bool,
}

/// Git's defaults apply if it is not installed.
pub(crate) fn settings(git: Git, folder: &Path) -> Settings {
    let listed = read_nul_separated(git, folder, &["config", "--list", "-z"]);
    let value = |key: &str| {
        let mut pairs = listed.iter().rev().map(|it| it.split_once('\n').unwrap_or((it, "true")));
        pairs.find(|(name, _)| *name == key).map(|(_, value)| value)
    };
    let excludes_file = match value("core.excludesfile") {
        Some(path) => match path.strip_prefix("~/") {
            Some(rest) => env::home_dir().map(|home| home.join(rest)),
            None => Some(folder.join(path)),
        },
        None => (env::var_os("XDG_CONFIG_HOME").filter(|it| !it.is_empty()).map(PathBuf::from))
            .or_else(|| Some(env::home_dir()?.join(".config")))
            .map(|folder| folder.join("git/ignore")),
    };
    let is_on = |value: &str| ["true", "yes", "on", "1"].contains(&&*value.to_lowercase());
    Settings { excludes_file, ignore_case: value("core.ignorecase").is_some_and(is_on) }
}

/// A snapshot is still worth having when git fails, so the failure is only logged.
pub(crate) fn read_nul_separated(git: Git, folder: &Path, args: &[&str]) -> Vec<String> {
    let printed = git.run(folder, args).unwrap_or_else(|error| {
        tracing::warn!("A snapshot of {} does without git: {error}", folder.display());
        String::new()
    });
    printed.split_terminator('\0').map(str::to_owned).collect()
}

/// In a linked worktree or a submodule, `.git` is a file that names the real folder.
pub(crate) fn git_folder(top: &Path) -> PathBuf {
    let git = top.join(".git");
    read_text(&git)
        .and_then(|text| Some(top.join(text.strip_prefix("gitdir:")?.trim())))
        .unwrap_or(git)
}

pub(crate) fn exclude_file(top: &Path) -> PathBuf {
    let own = git_folder(top);
    let common = read_text(&own.join("commondir")).map(|text| own.join(text.trim()));
    common.unwrap_or(own).join("info/exclude")
}

/// Like git, this treats a file that cannot be read as missing.
pub(crate) fn read_bytes(path: &Path) -> Option<Vec<u8>> {
    path.is_file().then(|| fs::read(path))?.ok()
}

fn read_text(path: &Path) -> Option<String> {
    String::from_utf8(read_bytes(path)?).ok()
}
