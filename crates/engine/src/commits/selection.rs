//! Which uncommitted files are a session's, and which part of each.

use std::{
    collections::{BTreeMap, HashMap, HashSet},
    fs,
};

use model::{CommitPreview, Error, NewCommit, OtherEdits, Result, SessionId, UncommittedFile};

use snapshots::Version;

use super::own_part;
use crate::{
    acts,
    changes::{TurnEdit, turn_edits},
    context::AppContext,
    repository::{CommitFile, DirtyFile, Repository, Status},
};

pub(super) struct Selection {
    files: Vec<Candidate>,
    dirty_submodules: Vec<String>,
}

pub(super) struct Candidate {
    pub listed: UncommittedFile,
    pub dirty: DirtyFile,
    /// HEAD's content with only the session's changes, if the file has others too.
    pub own_part: Option<Vec<u8>>,
}

/// The dirty files that the session has changed since they were last committed. Each has those
/// changes, if they are known.
pub(super) fn own_changes(
    cx: &AppContext,
    session: SessionId,
    repository: &Repository,
    status: &Status,
) -> Result<BTreeMap<String, Vec<TurnEdit>>> {
    let head = repository.head_or_empty()?;
    let last_commit = cx.store.read(|db| db.commits_of(session))?.pop().map_or(0, |it| it.position);
    let mut committed_since = HashMap::<Option<String>, HashSet<String>>::new();
    let mut own = BTreeMap::new();
    for (path, mut turns) in turn_edits(cx, session)? {
        let Some(dirty) = status.files.get(&path) else { continue };
        let mut is_committed = |TurnEdit { head: then, .. }: &TurnEdit| {
            let Some(old) = then else { return dirty.committed.is_some() };
            let read =
                || repository.paths_between(old, &head).unwrap_or_default().into_iter().collect();
            committed_since.entry(then.clone()).or_insert_with(read).contains(&path)
        };
        match turns.iter().position(|turn| !is_committed(turn)) {
            Some(first) => _ = own.insert(path, turns.split_off(first)),
            // The agent has made a commit of its own, and gone on editing.
            None if turns.last().is_some_and(|turn| turn.position >= last_commit) => {
                _ = own.insert(path, Vec::new())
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
            let in_head = dirty.committed.as_ref().and_then(|(_, id)| committed.get(id));
            let edits = own.get(&path).filter(|_| !is_merging);
            let (other_edits, own_part) =
                edits.and_then(|edits| separate(cx, repository, &path, in_head, edits)).unzip();
            let own_part = own_part.flatten();
            let listed = UncommittedFile {
                of_session: own.contains_key(&path),
                path,
                kind: dirty.kind,
                staged: dirty.staged,
                required,
                other_edits,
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
        self.files.iter_mut().for_each(|it| _ = it.own_part.take_if(|_| new.with_other_edits));
        Ok(self.files)
    }
}

impl Candidate {
    pub(super) fn into_commit_file(self) -> CommitFile {
        let mode = self.dirty.committed.map(|(mode, _)| mode);
        CommitFile { path: self.listed.path, mode, part: self.own_part, staged: self.dirty.staged }
    }
}

/// Git may store other line ends than it checks out.
fn is_same_text(one: &[u8], other: &[u8]) -> bool {
    let is_kept = |byte: &&u8| **byte != b'\r';
    one.iter().filter(is_kept).eq(other.iter().filter(is_kept))
}

/// Nothing if the session made all of the file's changes, or if that is not known.
fn separate(
    cx: &AppContext,
    repository: &Repository,
    path: &str,
    in_head: Option<&Vec<u8>>,
    edits: &[TurnEdit],
) -> Option<(OtherEdits, Option<Vec<u8>>)> {
    let content = |version: Option<&Version>| {
        version.map_or(Some(Vec::new()), |it| cx.snapshots.content(it, path).ok())
    };
    let read = |edit: &TurnEdit| {
        Some([content(edit.before.as_ref())?, content(Some(edit.after.as_ref()?))?])
    };
    let edits: Vec<_> = edits.iter().map(read).collect::<Option<_>>()?;
    let now = acts::read_file(&repository.root.join(path))?;
    let is_unbroken = is_same_text(in_head.map_or(&[], Vec::as_slice), &edits.first()?[0])
        && edits.windows(2).all(|pair| pair[0][1] == pair[1][0])
        && edits.last()?[1] == now;
    if is_unbroken {
        return None;
    }
    match repository.checked_out("HEAD", path) {
        Ok(committed) => own_part::of(&committed, &edits, &now),
        Err(_new_file) => Some((OtherEdits::Overlapping, None)),
    }
}
