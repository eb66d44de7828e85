//! The little that snapshots need to know of git. Nothing here writes to a repository.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use serde::{Deserialize, Serialize};

use crate::{
    disk::{Omission, Stat},
    ignores::is_reserved,
    index::{Index, steps_to},
};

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
pub(crate) fn text_of(path: &Path) -> Option<String> {
    let bytes = path.is_file().then(|| fs::read(path))?.ok()?;
    Some(String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').to_owned())
}

/// The files that git tracks although a rule ignores them.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Forced {
    pub paths: BTreeSet<String>,
    /// Git's index when it was asked.
    source: Option<Stat>,
}

impl Forced {
    /// Runs git only if its answer can differ from last time.
    pub(crate) fn find(root: &Path, unseen: &BTreeMap<String, Omission>, last: &Index) -> Self {
        let index = top(root).and_then(|top| fs::metadata(git_folder(top).join("index")).ok());
        let source = index.as_ref().map(Stat::of);
        if source.is_none() || unseen.is_empty() {
            return Self::default();
        }
        if source == last.forced.source && *unseen == last.unseen {
            return last.forced.clone();
        }
        let listed = tracked(root);
        let tracked = listed.split(|&byte| byte == 0).filter_map(|path| str::from_utf8(path).ok());
        // After `git rm`, a file is looked for once more, so that its deletion shows.
        let removed = (last.forced.paths.iter().map(String::as_str))
            .filter(|path| last.files.contains_key(*path) && !root.join(path).exists());
        let ignored =
            |path: &&str| steps_to(path).any(|part| unseen.get(part) == Some(&Omission::Ignored));
        let tracked = tracked.filter(|path| !path.split('/').any(is_reserved));
        Self { paths: tracked.chain(removed).filter(ignored).map(str::to_owned).collect(), source }
    }
}

fn tracked(root: &Path) -> Vec<u8> {
    let mut git = Command::new("git");
    // A file monitor is a program of the repository's choosing, and so is the transport of a fetch.
    git.args(["-c", "core.fsmonitor=false", "-c", "safe.bareRepository=explicit"]);
    git.args(["ls-files", "-z"]).env("GIT_NO_LAZY_FETCH", "1").current_dir(root);
    git.env_remove("GIT_DIR").env_remove("GIT_WORK_TREE").env_remove("GIT_INDEX_FILE");
    let failure = match git.output() {
        Ok(output) if output.status.success() => return output.stdout,
        Ok(output) => String::from_utf8_lossy(&output.stderr).into_owned(),
        Err(error) => error.to_string(),
    };
    tracing::warn!("Cannot ask git which files it tracks in {}: {failure}", root.display());
    Vec::new()
}
