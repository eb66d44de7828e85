//! Which uncommitted files are a session's, and which part of each.

use std::{
    collections::{BTreeMap, HashMap, HashSet},
    fs,
};

use model::{CommitPreview, EarlierEdits, Error, NewCommit, Result, SessionId, UncommittedFile};
use snapshots::Version;

use crate::{
    acts,
    changes::{EarlierContent, earlier_contents},
    context::AppContext,
    diff,
    repository::{CommitFile, DirtyFile, Repository, Status},
};

pub(super) struct Selection {
    files: Vec<Candidate>,
    dirty_submodules: Vec<String>,
}

pub(super) struct Candidate {
    pub listed: UncommittedFile,
    pub dirty: DirtyFile,
    /// HEAD's content with the changes since the session first touched the file, if it had earlier ones.
    pub own_part: Option<Vec<u8>>,
}

/// The dirty files that the session has changed since they were last committed. Each has the content
/// that the session found, if that is known.
pub(super) fn own_changes(
    cx: &AppContext,
    session: SessionId,
    repository: &Repository,
    status: &Status,
) -> Result<BTreeMap<String, Option<Version>>> {
    let head = repository.head_or_empty()?;
    let last_commit = cx.store.read(|db| db.commits_of(session))?.pop().map_or(0, |it| it.position);
    let mut committed_since = HashMap::<Option<String>, HashSet<String>>::new();
    let mut own = BTreeMap::new();
    for (path, turns) in earlier_contents(cx, session)? {
        let Some(dirty) = status.files.get(&path) else { continue };
        let mut is_committed = |EarlierContent { head: then, .. }: &EarlierContent| {
            let Some(old) = then else { return dirty.committed.is_some() };
            let read =
                || repository.paths_between(old, &head).unwrap_or_default().into_iter().collect();
            committed_since.entry(then.clone()).or_insert_with(read).contains(&path)
        };
        match turns.iter().find(|turn| !is_committed(turn)) {
            Some(first) => _ = own.insert(path, first.version.clone()),
            // The agent has made a commit of its own, and gone on editing.
            None if turns.last().is_some_and(|turn| turn.position >= last_commit) => {
                _ = own.insert(path, None)
            }
            None => {}
        }
    }
    Ok(own)
}

impl Selection {
    pub(super) fn read(
        cx: &AppContext,
        session: SessionId,
        repository: &Repository,
    ) -> Result<Self> {
        let status = Status::of(repository)?;
        let (own, is_merging) = (
            own_changes(cx, session, repository, &status)?,
            repository.unfinished() == Some("merge"),
        );
        let committed = repository.blobs(
            own.keys().filter_map(|path| Some(&*status.files.get(path)?.committed.as_ref()?.1)),
        )?;
        let mut files = Vec::new();
        for (path, dirty) in status.files {
            let required = is_merging && (dirty.staged || dirty.conflicted);
            let found = own.get(&path).and_then(Option::as_ref).filter(|_| !is_merging);
            let found = found.and_then(|version| cx.snapshots.content(version, &path).ok());
            let in_head = dirty.committed.as_ref().and_then(|(_, id)| committed.get(id));
            let (earlier_edits, own_part) = match found {
                Some(found) if !in_head.is_some_and(|it| is_same_text(it, &found)) => {
                    separate(repository, &path, &found)
                }
                _ => (None, None),
            };
            let listed = UncommittedFile {
                of_session: own.contains_key(&path),
                path,
                kind: dirty.kind,
                staged: dirty.staged,
                required,
                earlier_edits,
            };
            files.push(Candidate { listed, dirty, own_part });
        }
        Ok(Self { files, dirty_submodules: status.dirty_submodules })
    }

    pub(super) fn preview(self, repository: &Repository) -> CommitPreview {
        let prepared =
            || fs::read_to_string(repository.git_folder.join("MERGE_MSG")).unwrap_or_default();
        let merge_message = (repository.unfinished() == Some("merge"))
            .then(|| prepared().lines().next().unwrap_or_default().into());
        CommitPreview {
            files: self.files.into_iter().map(|it| it.listed).collect(),
            merge_message,
            dirty_submodules: self.dirty_submodules,
        }
    }

    pub(super) fn choose(mut self, new: &NewCommit) -> Result<Vec<Candidate>> {
        let mut wanted: HashSet<_> = new.paths.iter().collect();
        self.files.retain(|it| wanted.remove(&it.listed.path) || it.listed.required);
        if let Some(path) = wanted.into_iter().min() {
            return Err(Error::new(format!(
                "{path} has no changes any more. Look at the list again."
            )));
        }
        if self.files.is_empty() {
            return Err(Error::new("Tick at least one file."));
        }
        self.files.iter_mut().for_each(|it| _ = it.own_part.take_if(|_| new.with_earlier_edits));
        Ok(self.files)
    }
}

impl Candidate {
    pub(super) fn into_commit_file(self) -> CommitFile {
        let mode = self.dirty.committed.map(|(mode, _)| mode);
        CommitFile {
            path: self.listed.path,
            part: mode.zip(self.own_part),
            staged: self.dirty.staged,
        }
    }
}

/// Git may store other line ends than it checks out.
fn is_same_text(one: &[u8], other: &[u8]) -> bool {
    let is_kept = |byte: &&u8| **byte != b'\r';
    one.iter().filter(is_kept).eq(other.iter().filter(is_kept))
}

/// `found` is what the file held when the session first changed it.
fn separate(
    repository: &Repository,
    path: &str,
    found: &[u8],
) -> (Option<EarlierEdits>, Option<Vec<u8>>) {
    let committed = repository.checked_out("HEAD", path).ok();
    if committed.as_deref() == Some(found) {
        return (None, None);
    }
    let now = acts::read_file(&repository.root.join(path));
    match committed.zip(now).and_then(|(committed, now)| diff::merge(found, &committed, &now)) {
        Some(own) => (Some(EarlierEdits::Separable), Some(own)),
        None => (Some(EarlierEdits::Overlapping), None),
    }
}
