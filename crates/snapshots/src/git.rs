//! The little that snapshots need to know of git. Nothing here writes to a repository.

use std::{
    collections::{BTreeMap, BTreeSet},
    env, fs,
    path::{Path, PathBuf},
    process::Command,
    sync::Arc,
};

use model::{Context, Error, Result};
use serde::{Deserialize, Serialize};

use crate::{
    disk::{Omission, Stat},
    ignores::is_reserved,
    index::{Index, folders_above, steps_to},
};

type Runner = dyn Fn(&Path, &[&str]) -> Result<String> + Send + Sync;

/// Runs git in a folder and returns what it printed.
#[derive(Clone)]
pub(crate) struct Git(pub Arc<Runner>);

impl std::fmt::Debug for Git {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("Git")
    }
}

impl Default for Git {
    fn default() -> Self {
        Self(Arc::new(run))
    }
}

fn run(folder: &Path, args: &[&str]) -> Result<String> {
    let mut git = Command::new("git");
    // A file monitor is a program of the repository's choosing, and so is the transport of a fetch.
    git.args(["-c", "core.fsmonitor=false", "-c", "safe.bareRepository=explicit"]);
    git.args(args).env("GIT_NO_LAZY_FETCH", "1").current_dir(folder);
    git.env_remove("GIT_DIR").env_remove("GIT_WORK_TREE").env_remove("GIT_INDEX_FILE");
    let output = git.output().context("Cannot run git")?;
    if !output.status.success() {
        return Err(Error::new(String::from_utf8_lossy(&output.stderr)));
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

/// The settings that bear on which files a repository ignores.
pub(crate) struct Settings {
    pub excludes_file: Option<PathBuf>,
    pub ignore_case: bool,
}

impl Git {
    /// Git's defaults hold where it is not installed.
    pub(crate) fn settings(&self, folder: &Path) -> Settings {
        let listed = self.fields(folder, &["config", "--list", "-z"]);
        let value = |key: &str| {
            let mut pairs =
                listed.iter().rev().map(|it| it.split_once('\n').unwrap_or((it, "true")));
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
    fn fields(&self, folder: &Path, args: &[&str]) -> Vec<String> {
        let printed = self.0(folder, args).unwrap_or_else(|error| {
            tracing::warn!("A snapshot of {} does without git: {error}", folder.display());
            String::new()
        });
        printed.split_terminator('\0').map(str::to_owned).collect()
    }
}

/// The top of the working tree that `folder` is in.
pub(crate) fn top(folder: &Path) -> Option<&Path> {
    folder.ancestors().find(|folder| folder.join(".git").exists())
}

/// In a linked worktree or a submodule, `.git` is a file that names the real folder.
fn git_folder(top: &Path) -> PathBuf {
    let git = top.join(".git");
    text_of(&git)
        .and_then(|text| Some(top.join(text.strip_prefix("gitdir:")?.trim())))
        .unwrap_or(git)
}

pub(crate) fn exclude_file(top: &Path) -> PathBuf {
    let own = git_folder(top);
    let common = text_of(&own.join("commondir")).map(|text| own.join(text.trim()));
    common.unwrap_or(own).join("info/exclude")
}

/// Like git, takes a file that cannot be read for one that is not there.
pub(crate) fn bytes_of(path: &Path) -> Option<Vec<u8>> {
    path.is_file().then(|| fs::read(path))?.ok()
}

fn text_of(path: &Path) -> Option<String> {
    String::from_utf8(bytes_of(path)?).ok()
}

/// The files that git tracks although a rule ignores them, in every repository of the folder.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Forced {
    pub paths: BTreeSet<String>,
    /// The index of each repository when git was asked, by what its paths start with.
    sources: BTreeMap<String, Option<Stat>>,
}

impl Forced {
    /// Runs git only if its answer can differ from last time.
    pub(crate) fn find(
        git: &Git,
        root: &Path,
        unseen: &BTreeMap<String, Omission>,
        last: &Index,
    ) -> Self {
        let index_of = |prefix: &str| {
            let index = git_folder(top(&root.join(prefix))?).join("index");
            fs::metadata(index).ok().as_ref().map(Stat::of)
        };
        let is_current = |(prefix, index): (&String, &Option<Stat>)| index_of(prefix) == *index;
        if *unseen == last.unseen && last.forced.sources.iter().all(is_current) {
            return last.forced.clone();
        }
        let is_ignored =
            |path: &String| steps_to(path).any(|part| unseen.get(part) == Some(&Omission::Ignored));
        // After `git rm`, a file is looked for once more, so that its deletion shows.
        let removed = (last.forced.paths.iter())
            .filter(|path| last.files.contains_key(*path) && !root.join(path).exists());
        let mut forced = Self {
            paths: removed.filter(|it| is_ignored(it)).cloned().collect(),
            sources: BTreeMap::new(),
        };

        let mut repositories = Vec::from_iter(repositories_that_ignore(unseen));
        while let Some(prefix) = repositories.pop() {
            let index = index_of(&prefix);
            forced.sources.insert(prefix.clone(), index);
            let listed = index.map(|_| git.fields(&root.join(&prefix), &["ls-files", "-z"]));
            let tracked = listed.into_iter().flatten().map(|path| format!("{prefix}{path}"));
            for path in tracked.filter(is_ignored).filter(|it| !it.split('/').any(is_reserved)) {
                let location = root.join(&path);
                if !location.is_symlink() && location.join(".git").exists() {
                    repositories.push(format!("{path}/"));
                } else {
                    forced.paths.insert(path);
                }
            }
        }
        forced
    }
}

/// For each ignored path, the innermost repository around it, as a prefix of paths.
fn repositories_that_ignore(unseen: &BTreeMap<String, Omission>) -> BTreeSet<String> {
    let nested: BTreeSet<&str> = unseen.keys().filter_map(|it| it.strip_suffix("/.git")).collect();
    let ignored = unseen.iter().filter(|(_, why)| **why == Omission::Ignored);
    ignored
        .map(|(path, _)| folders_above(path).rev().find(|folder| nested.contains(folder)))
        .map(|top| top.map_or(String::new(), |top| format!("{top}/")))
        .collect()
}
