//! What tells one checkout from another, wherever it is and whatever its remote.

use std::{collections::BTreeMap, fs, path::Path, time::UNIX_EPOCH};

use store::Checkout;

use super::git;

pub(super) struct Traces {
    pub root: String,
    pub remote: Option<String>,
    pub head: Option<String>,
    pub folder_stamp: Option<String>,
    /// False for a repository that git refuses to read.
    is_complete: bool,
}

impl Traces {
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
        Self {
            remote: remote(Path::new(root), dir),
            head: git(Path::new(root), &["rev-parse", "--verify", "--quiet", "HEAD"]),
            is_complete: true,
            ..Self::of_folder(root)
        }
    }

    pub(super) fn name(&self) -> &str {
        Path::new(&self.root).file_name().and_then(|name| name.to_str()).unwrap_or(&self.root)
    }

    /// Whether this is an unrelated repository in the place of `known`: another folder, with
    /// another remote and another history.
    pub(super) fn replaces(&self, known: &Checkout) -> bool {
        self.is_complete
            && known.folder_stamp.is_some()
            && known.folder_stamp != self.folder_stamp
            && known.remote.is_some()
            && known.remote != self.remote
            && !self.has_head_of(known)
    }

    /// Whether this is `known` in a new place. A folder keeps its stamp on one disk. From another
    /// disk it is known by its name and history, once the old place is empty.
    pub(super) fn was_moved_from(&self, known: &Checkout) -> bool {
        let old_place = &known.project.root;
        if self.folder_stamp.is_some() && self.folder_stamp == known.folder_stamp {
            return folder_stamp(old_place) != self.folder_stamp;
        }
        known.project.name == self.name()
            && known.remote == self.remote
            && !Path::new(old_place).exists()
            && self.has_head_of(known)
    }

    fn has_head_of(&self, known: &Checkout) -> bool {
        let kind = |head: &String| git(Path::new(&self.root), &["cat-file", "-t", head]);
        self.head.is_some() && known.head.as_ref().and_then(kind).is_some()
    }
}

/// The key of `origin`, or else of the first remote by name.
pub(super) fn remote(root: &Path, dir: &Path) -> Option<String> {
    let listed =
        git(dir, &["config", "--local", "--includes", "-z", "--get-regexp", r"^remote\..*\.url$"])?;
    let urls: BTreeMap<&str, &str> =
        listed.split('\0').filter_map(|setting| setting.split_once('\n')).collect();
    let url = *urls.get("remote.origin.url").or(urls.values().next())?;
    // `../shared` is another repository for every folder that says so.
    let nearby = url.starts_with('.').then(|| dunce::canonicalize(root.join(url)).ok()).flatten();
    let key = jfyi::project_key(nearby.as_deref().and_then(Path::to_str).unwrap_or(url));
    Some(key).filter(|key| !key.is_empty())
}

/// It outlasts a rename, but not a copy. The disk gives a deleted folder's number to the next one,
/// so the time of creation is part of it. Some file systems keep no such time.
fn folder_stamp(folder: &str) -> Option<String> {
    let metadata = fs::metadata(folder).ok()?;
    let created = metadata.created().ok()?.duration_since(UNIX_EPOCH).ok()?.as_nanos();
    #[cfg(unix)]
    let number = std::os::unix::fs::MetadataExt::ino(&metadata);
    #[cfg(not(unix))]
    let number = 0;
    (created > 0).then(|| format!("{number}-{created}"))
}
