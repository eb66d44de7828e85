//! All that a working tree holds beyond its base: commits, and changes that are not committed.

use std::{collections::HashMap, fs, path::Path, sync::Arc};

use model::{ChangeKind, ChangedFile, Error, Extent, FileDiff, Gaps, Result, Review, Session};
use parking_lot::Mutex;
use snapshots::{Difference, Undone};

use super::file_diff;
use crate::repository::{Branches, Repository};

const MAX_FILE_BYTES: u64 = 20 << 20;
const DIFF: [&str; 6] =
    ["diff", "-z", "--no-ext-diff", "--no-textconv", "--no-relative", "--find-renames"];

/// A repository, and the commit that its files are compared with.
type Comparison = (Repository, String);

/// The folder of the latest review, and its comparison. Finding that
/// takes eight runs of git, which is too slow for each file that scrolls by.
#[derive(Default)]
pub(crate) struct LatestBranch(Mutex<Option<(String, Arc<Comparison>)>>);

impl LatestBranch {
    fn find(&self, dir: &str) -> Result<Arc<Comparison>> {
        let repository = Repository::require(dir)?;
        let start = Branches::of(&repository).fork_point()?;
        Ok(self.0.lock().insert((dir.into(), Arc::new((repository, start)))).1.clone())
    }

    fn recall(&self, dir: &str) -> Result<Arc<Comparison>> {
        let known = self.0.lock().clone().filter(|(latest, _)| latest == dir);
        known.map_or_else(|| self.find(dir), |(_, found)| Ok(found))
    }
}

pub(super) fn review(latest: &LatestBranch, session: &Session) -> Result<Review> {
    let (repository, start) = &*latest.find(&session.dir)?;
    let root = &repository.root;
    let mut counts = HashMap::new();
    let mut numbers =
        repository.list(&[&DIFF[..], &["--numstat", start, "--"]].concat())?.into_iter();
    while let Some(entry) = numbers.next() {
        let [added, removed, path] = entry.splitn(3, '\t').collect::<Vec<_>>()[..] else {
            continue;
        };
        // The two names of a move follow as entries of their own.
        let path = if path.is_empty() { numbers.nth(1).unwrap_or_default() } else { path.into() };
        counts.insert(path, [added, removed].map(|count| count.parse().unwrap_or(0)));
    }
    let mut files = tracked(repository, start)?;
    for file in &mut files {
        [file.added, file.removed] = counts.remove(&file.path).unwrap_or_default();
    }
    for path in repository.list(&["ls-files", "-z", "--others", "--exclude-standard"])? {
        let text = on_disk(root, &path).filter(|bytes| !bytes.contains(&0)).unwrap_or_default();
        let added = text.split_inclusive(|byte| *byte == b'\n').count() as u32;
        files.push(ChangedFile {
            added,
            ..changed(path.trim_end_matches('/').into(), ChangeKind::Created, None)
        });
    }
    files.sort_by(|a, b| a.path.cmp(&b.path));
    files.dedup_by(|a, b| a.path == b.path);
    for file in &mut files {
        let stat =
            root.join(&file.path).symlink_metadata().ok().map(|it| (it.len(), it.modified().ok()));
        let (size, time) = stat.unwrap_or_default();
        let time =
            time.and_then(|it| it.duration_since(std::time::UNIX_EPOCH).ok()).unwrap_or_default();
        file.version =
            Some(format!("{:x}-{size:x}-{:x}", time.as_micros(), file.added + file.removed));
    }
    let root = root.display().to_string();
    Ok(Review {
        root,
        files,
        redo: None,
        breaches: Vec::new(),
        running: false,
        gaps: Gaps::default(),
    })
}

pub(super) fn file_diff(latest: &LatestBranch, session: &Session, path: &str) -> Result<FileDiff> {
    let (repository, start) = &*latest.recall(&session.dir)?;
    if !Path::new(path).components().all(|part| matches!(part, std::path::Component::Normal(_))) {
        return Err(Error::new(format!("{path} is not a path in the working tree.")));
    }
    let old = match repository.checked_out(start, path) {
        Ok(old) => Some(old),
        Err(_) => {
            let from = tracked(repository, start)?
                .into_iter()
                .find(|it| it.path == path)
                .and_then(|it| it.from);
            from.map(|from| repository.checked_out(start, &from)).transpose()?
        }
    };
    let (new, place) = (on_disk(&repository.root, path), repository.root.join(path));
    let remark = |text: &str| Difference { remark: Some(text.into()), ..Difference::default() };
    let difference = match &new {
        None if place.is_dir() => remark("A submodule or another repository"),
        None if place.exists() => remark("Too large to compare"),
        _ if old == new => remark("Only its name or its mode changed"),
        _ => Difference::between(old.as_deref(), new.as_deref()),
    };
    Ok(file_diff::present(path, difference, [old, new], &Undone::default()))
}

fn tracked(repository: &Repository, start: &str) -> Result<Vec<ChangedFile>> {
    let mut entries =
        repository.list(&[&DIFF[..], &["--name-status", start, "--"]].concat())?.into_iter();
    let mut files = Vec::new();
    while let Some((state, path)) = entries.next().zip(entries.next()) {
        files.push(match &state[..] {
            "A" => changed(path, ChangeKind::Created, None),
            "D" => changed(path, ChangeKind::Deleted, None),
            _ if state.starts_with('R') => {
                changed(entries.next().unwrap_or_default(), ChangeKind::Moved, Some(path))
            }
            _ => changed(path, ChangeKind::Edited, None),
        });
    }
    Ok(files)
}

fn changed(path: String, kind: ChangeKind, from: Option<String>) -> ChangedFile {
    ChangedFile {
        path,
        kind,
        from,
        added: 0,
        removed: 0,
        reported: true,
        doubt: None,
        undone: Extent::Nothing,
        version: None,
    }
}

/// As git sees it: a link holds the path that it points to, and nothing lies beyond one.
fn on_disk(root: &Path, path: &str) -> Option<Vec<u8>> {
    let place = root.join(path);
    if place.ancestors().skip(1).take_while(|it| *it != root).any(Path::is_symlink) {
        return None;
    }
    let found = place.symlink_metadata().ok()?;
    if found.is_symlink() {
        return Some(fs::read_link(place).ok()?.into_os_string().into_encoded_bytes());
    }
    (found.is_file() && found.len() <= MAX_FILE_BYTES).then(|| fs::read(place).ok())?
}
