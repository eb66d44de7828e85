//! What tells one checkout from another, wherever it is and whatever its remote.

use std::{collections::BTreeMap, fs, path::Path, time::UNIX_EPOCH};

use store::Checkout;

use super::roots::{git, head};
use crate::profile::project_key;

pub(super) struct Fingerprint {
    pub root: String,
    pub remote: Option<String>,
    pub head: Option<String>,
    pub folder_stamp: Option<String>,
    /// False for a repository that git refuses to read.
    is_complete: bool,
}

impl Fingerprint {
    pub(super) fn of_folder(root: &str) -> Self {
        Self {
            root: root.into(),
            remote: None,
            head: None,
            folder_stamp: folder_stamp(root),
            is_complete: !Path::new(root).join(".git").exists(),
        }
    }

    /// `dir` is a folder of the repository, or of one of its worktrees.
    pub(super) fn of_repository(root: &str, dir: &Path) -> Self {
        let remote = remote(Path::new(root), dir);
        // Without a remote, an old backup of a repository can be recognised only by its first commit.
        // With one, the walk through the history is not needed.
        let head = match remote {
            Some(_) => head(Path::new(root)),
            None => first_commit(root),
        };
        Self { remote, head, is_complete: true, ..Self::of_folder(root) }
    }

    pub(super) fn name(&self) -> &str {
        Path::new(&self.root).file_name().and_then(|name| name.to_str()).unwrap_or(&self.root)
    }

    /// The checkout that was last seen at this path.
    pub(super) fn last_seen_here(&self, all: &[Checkout]) -> Option<usize> {
        all.iter().position(|known| !known.replaced && known.project.root == self.root)
    }

    /// Which checkout this is, if Frond knows it. The surest signs come first.
    pub(super) fn find_in(&self, all: &[Checkout]) -> Option<usize> {
        let here = self.last_seen_here(all);
        here.filter(|&here| self.continues(&all[here]))
            .or_else(|| all.iter().rposition(|known| self.was_renamed_from(known)))
            .or_else(|| here.filter(|&here| self.cannot_be_told_from(&all[here])))
            .or_else(|| all.iter().rposition(|known| self.was_moved_across_disks_from(known)))
    }

    pub(super) fn shares_history_with(&self, others: &[&Checkout]) -> bool {
        let first = first_commit(&self.root);
        others.iter().any(|other| {
            self.has_head_of(other)
                || first.as_ref().is_some_and(|first| has_commit(&other.project.root, first))
        })
    }

    /// Whether it has the same folder, the same remote or the same history.
    fn continues(&self, known: &Checkout) -> bool {
        self.folder_stamp == known.folder_stamp
            || (self.remote.is_some() && self.remote == known.remote)
            || self.has_head_of(known)
    }

    /// A folder keeps its stamp when it is moved within one disk.
    fn was_renamed_from(&self, known: &Checkout) -> bool {
        let old_place = &known.project.root;
        self.folder_stamp.is_some()
            && self.folder_stamp == known.folder_stamp
            && (*old_place == self.root || folder_stamp(old_place) != self.folder_stamp)
    }

    /// A plain folder in the place of another counts as its backup, unless the original lies beside it.
    fn cannot_be_told_from(&self, known: &Checkout) -> bool {
        let is_plain =
            [&self.remote, &self.head, &known.remote, &known.head].iter().all(|it| it.is_none());
        let lies_beside = || {
            let beside = Path::new(&self.root).parent().and_then(|it| it.read_dir().ok());
            let mut entries = beside.into_iter().flatten().flatten();
            entries.any(|entry| folder_stamp(entry.path()) == known.folder_stamp)
        };
        !self.is_complete || known.folder_stamp.is_none() || (is_plain && !lies_beside())
    }

    /// A folder from another disk is recognised by its name and history, once it has left its old
    /// place.
    fn was_moved_across_disks_from(&self, known: &Checkout) -> bool {
        known.project.name == self.name()
            && known.remote == self.remote
            && (known.replaced || !Path::new(&known.project.root).exists())
            && self.has_head_of(known)
    }

    fn has_head_of(&self, known: &Checkout) -> bool {
        self.head.is_some() && known.head.as_ref().is_some_and(|it| has_commit(&self.root, it))
    }
}

fn first_commit(root: &str) -> Option<String> {
    git(Path::new(root), &["rev-list", "--first-parent", "--max-parents=0", "HEAD", "--"])
}

fn has_commit(root: &str, commit: &str) -> bool {
    git(Path::new(root), &["cat-file", "-t", commit]).is_some()
}

/// The key of `origin`, or else of the first remote by name.
pub(super) fn remote(root: &Path, dir: &Path) -> Option<String> {
    let listed =
        git(dir, &["config", "--local", "--includes", "-z", "--get-regexp", r"^remote\..*\.url$"])?;
    let urls: BTreeMap<&str, &str> =
        listed.split('\0').filter_map(|setting| setting.split_once('\n')).collect();
    remote_key(root, urls.get("remote.origin.url").or(urls.values().next())?)
}

pub(super) fn remote_key(root: &Path, url: &str) -> Option<String> {
    // A relative URL names a different repository in each folder, so it is made absolute.
    let nearby = url.starts_with('.').then(|| dunce::canonicalize(root.join(url)).ok()).flatten();
    let key = project_key(nearby.as_deref().and_then(Path::to_str).unwrap_or(url));
    Some(key).filter(|key| !key.is_empty())
}

/// Identifies a folder across renames, but not across copies. The disk gives a deleted folder's
/// number to the next one, so the time of creation is part of it. Some file systems keep no such
/// time.
fn folder_stamp(folder: impl AsRef<Path>) -> Option<String> {
    let metadata = fs::metadata(folder).ok()?;
    let created = metadata.created().ok()?.duration_since(UNIX_EPOCH).ok()?.as_nanos();
    #[cfg(unix)]
    let number = std::os::unix::fs::MetadataExt::ino(&metadata);
    #[cfg(not(unix))]
    let number = 0;
    (created > 0).then(|| format!("{number}-{created}"))
}
