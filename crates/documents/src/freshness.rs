//! Checks whether an entry's anchors have changed.

use std::{
    collections::{BTreeSet, HashMap},
    fs, io,
    path::PathBuf,
    sync::Arc,
};

use jiff::{SignedDuration, Timestamp};

use crate::{
    Anchor, Entry,
    cache::Cache,
    checkout,
    lock_files::{LockFiles, Packages},
};

/// From best to worst: an entry has the worst status of its anchors.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    #[default]
    Active,
    Suspect,
    Unknown,
}

impl Status {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Active => "active",
            Self::Suspect => "suspect",
            Self::Unknown => "unknown",
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Freshness {
    pub status: Status,
    /// One sentence for each anchor that is not as it was.
    pub reasons: Vec<String>,
}

/// Checks anchors against one checkout. A file is read again only when it has changed.
pub struct Checker {
    root: PathBuf,
    hashes: Cache<String>,
    packages: Cache<Arc<Packages>>,
}

/// One pass over the checkout, which reads each file at most once.
pub struct Check<'a> {
    checker: &'a mut Checker,
    now: Timestamp,
    hashes: HashMap<String, Result<String, String>>,
    lock_files: Option<LockFiles>,
    consulted: BTreeSet<PathBuf>,
}

impl Checker {
    pub fn new(root: impl Into<PathBuf>) -> Self {
        let root = root.into();
        // If the root is gone, so is every anchored file, and each will say so.
        let root = fs::canonicalize(&root).unwrap_or(root);
        Self { root, hashes: Cache::default(), packages: Cache::default() }
    }

    pub fn begin(&mut self, now: Timestamp) -> Check<'_> {
        Check {
            checker: self,
            now,
            hashes: HashMap::new(),
            lock_files: None,
            consulted: BTreeSet::new(),
        }
    }
}

impl Check<'_> {
    pub fn entry(&mut self, entry: &Entry) -> Freshness {
        let mut freshness = Freshness::default();
        for anchor in &entry.anchors {
            let (status, reason) = match self.change(anchor) {
                Ok(None) => continue,
                Ok(Some(change)) => (Status::Suspect, change),
                Err(obstacle) => (Status::Unknown, obstacle),
            };
            freshness.status = freshness.status.max(status);
            freshness.reasons.push(reason);
        }
        freshness
    }

    /// The files whose change could change a result of this check.
    pub fn consulted(self) -> BTreeSet<PathBuf> {
        self.consulted
    }

    /// The anchor as it would be written now, or why it cannot be.
    pub(crate) fn renewed(&mut self, anchor: &Anchor) -> Result<Anchor, String> {
        let mut renewed = anchor.clone();
        match &mut renewed {
            Anchor::File { file, hash } => *hash = Some(self.hash(file)?),
            Anchor::Package { package, version } => {
                let locked = self.versions(package)?;
                if !version.as_ref().is_some_and(|version| locked.contains(version)) {
                    let [only] = <[String; 1]>::try_from(locked).map_err(|locked| {
                        format!(
                            "{package} is locked at {}. Write the one that applies into the entry.",
                            locked.join(" and ")
                        )
                    })?;
                    *version = Some(only);
                }
            }
            Anchor::Url { verified_at, .. } => *verified_at = Some(self.now),
            Anchor::Other { .. } => {}
        }
        Ok(renewed)
    }

    /// Describes what has changed, if anything. An error says why the anchor cannot be checked.
    fn change(&mut self, anchor: &Anchor) -> Result<Option<String>, String> {
        match anchor {
            Anchor::File { file, hash: Some(hash) } => {
                Ok((self.hash(file)? != *hash).then(|| format!("{file} has changed.")))
            }
            Anchor::Package { package, version: Some(version) } => {
                let locked = self.versions(package)?;
                Ok((!locked.contains(version)).then(|| {
                    format!("{package} was at {version} and is now at {}.", locked.join(" and "))
                }))
            }
            Anchor::Url { url, verified_at: Some(verified_at), max_age_days } => {
                let age = self.now.duration_since(*verified_at);
                let is_old = age > SignedDuration::from_hours(24 * i64::from(*max_age_days));
                Ok(is_old.then(|| {
                    format!(
                        "{url} was last verified {} days ago; the limit is {max_age_days}.",
                        age.as_hours() / 24
                    )
                }))
            }
            Anchor::File { file, .. } => Err(format!("The anchor to {file} has no hash.")),
            Anchor::Package { package, .. } => {
                Err(format!("The anchor to {package} has no version."))
            }
            Anchor::Url { url, .. } => Err(format!("The anchor to {url} has no `verifiedAt`.")),
            Anchor::Other { kind } => {
                Err(format!("Frond cannot check an anchor of kind `{kind}`."))
            }
        }
    }

    fn hash(&mut self, file: &str) -> Result<String, String> {
        if let Some(known) = self.hashes.get(file) {
            return known.clone();
        }
        let hash = self.hash_on_disk(file).map_err(|cause| match cause.kind() {
            io::ErrorKind::NotFound => format!("{file} does not exist."),
            _ => format!("{file} cannot be read: {cause}."),
        });
        self.hashes.insert(file.into(), hash.clone());
        hash
    }

    fn hash_on_disk(&mut self, file: &str) -> io::Result<String> {
        let Checker { root, hashes, .. } = &mut *self.checker;
        let outside = || io::Error::other("it is outside the project");
        let named = root.join(file);
        if !named.starts_with(&*root) || file.split('/').any(|part| part == "..") {
            return Err(outside());
        }
        let path = fs::canonicalize(&named);
        self.consulted.insert(named);
        let path = Some(path?).filter(|path| path.starts_with(&*root)).ok_or_else(outside)?;
        hashes.get(&path, || checkout::hash(&path))
    }

    fn versions(&mut self, package: &str) -> Result<Vec<String>, String> {
        let Checker { root, packages, .. } = &mut *self.checker;
        let lock_files = self.lock_files.get_or_insert_with(|| {
            let lock_files = LockFiles::under(root, packages);
            self.consulted.extend(lock_files.paths.iter().cloned());
            lock_files
        });
        let versions = lock_files
            .versions(package)
            .map_err(|_| format!("No lock file that Frond can read holds {package}."))?;
        Ok(versions.iter().cloned().collect())
    }
}
