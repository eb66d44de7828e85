//! A session's branch, and the steps that take its work to the base.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{ChangeKind, Commit, ItemId, Output, SessionId};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct BranchStatus {
    /// `None` if HEAD is detached.
    pub branch: Option<String>,
    /// The branch that this one is to be merged into.
    pub base: Option<String>,
    /// The base that was chosen, if there is no such branch any more.
    pub lost_base: Option<String>,
    /// Frond has merged the branch, which has no newer commit.
    pub merged: bool,
    /// The subjects of the oldest of the commits that the base lacks.
    pub subjects: Vec<String>,
    pub ahead: u32,
    pub behind: u32,
    /// How many files are not committed, and how many of those the session changed.
    pub dirty: u32,
    pub dirty_of_session: u32,
    /// What git is in the middle of, such as "rebase".
    pub unfinished: Option<String>,
    /// The one that git would push to comes first.
    pub remotes: Vec<String>,
    /// `None` if the first remote is not known to have the branch.
    pub unpushed: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct CommitPreview {
    pub files: Vec<UncommittedFile>,
    /// Set if the commit would conclude a merge: git's message for that.
    pub merge_message: Option<String>,
    /// The submodules that have uncommitted changes of their own.
    pub dirty_submodules: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct UncommittedFile {
    pub path: String,
    pub kind: ChangeKind,
    pub of_session: bool,
    pub staged: bool,
    /// It is part of the merge that the commit concludes.
    pub required: bool,
    /// Set if it also has uncommitted changes that the session did not make.
    pub other_edits: Option<OtherEdits>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum OtherEdits {
    /// The commit can leave them out.
    Separable,
    Overlapping,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct NewCommit {
    pub paths: Vec<String>,
    pub message: String,
    /// Commits each file whole.
    #[serde(default)]
    pub with_other_edits: bool,
    #[serde(default)]
    pub despite_guards: bool,
}

/// How a step ended that could be begun.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct GitOutcome {
    pub failure: Option<GitFailure>,
    /// The pull request, or the host's page that opens one.
    pub url: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct GitFailure {
    pub cause: GitFailureCause,
    pub summary: String,
    pub output: Output,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum GitFailureCause {
    Guards,
    Conflict,
    /// The merge would overwrite uncommitted files in the base's folder.
    DirtyBase,
    /// Git, a hook or `gh` refused.
    Program,
}

/// A commit, and the notice of it in its session.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct CommitLink {
    #[serde(flatten)]
    pub commit: Commit,
    pub session: SessionId,
    pub item: ItemId,
    pub position: u32,
}

/// What a new worktree can be made from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct WorktreeChoices {
    /// The local branches, the latest first.
    pub branches: Vec<String>,
    pub uncommitted: Vec<String>,
    /// The ignored files that are not in an ignored folder.
    pub ignored: Vec<String>,
}
