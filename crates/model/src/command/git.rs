use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{NewCommit, SessionId};

/// Committing, merging and publishing a session's work. A step is refused while a turn runs in its tree.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS, strum::VariantNames)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
#[strum(serialize_all = "camelCase")]
pub enum GitCommand {
    /// Answers with nothing outside a repository.
    BranchStatus {
        session: SessionId,
    },
    PreviewCommit {
        session: SessionId,
    },
    /// Asks the agent for a message, and answers with its reply.
    DraftCommitMessage {
        session: SessionId,
        paths: Vec<String>,
    },
    Commit {
        session: SessionId,
        commit: NewCommit,
    },
    /// With `squash`, the base gets one commit with that message.
    Merge {
        session: SessionId,
        squash: Option<String>,
        /// Puts the base's uncommitted files that are in the way into git's stash.
        #[serde(default)]
        stash: bool,
    },
    SetBase {
        session: SessionId,
        base: String,
    },
    /// Begins to merge the base into the session's branch, and asks the agent to resolve the conflicts.
    ResolveConflicts {
        session: SessionId,
    },
    Push {
        session: SessionId,
        remote: String,
    },
    /// Pushes first.
    OpenPullRequest {
        session: SessionId,
        remote: String,
        title: String,
        body: String,
    },
    /// Ends the step that runs in the session's tree.
    CancelGit {
        session: SessionId,
    },
    SendGitFailure {
        session: SessionId,
        summary: String,
        output: String,
    },
    /// The commits made in Frond whose hashes begin so.
    FindCommits {
        hash: String,
    },
    WorktreeChoices {
        dir: String,
    },
}
