//! What became of a turn: the files that it changed, and how the user corrected it.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{CorrectionId, DiffLine, TurnId};

/// What is shown under a turn.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct TurnView {
    pub id: TurnId,
    /// False while it runs, and if its message never reached the agent.
    pub correctable: bool,
    /// Nothing if it left the files alone.
    pub changes: Option<ChangeSummary>,
    /// Oldest first.
    pub corrections: Vec<Correction>,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ChangeSummary {
    /// The first few of `count` files.
    pub files: Vec<ChangedFile>,
    pub count: u32,
    pub added: u32,
    pub removed: u32,
    pub undone: Extent,
    /// What `redo` would do, if there is anything to take back.
    pub redo: Option<Redo>,
    #[serde(flatten)]
    pub gaps: Gaps,
}

/// What a turn's snapshots could not or can no longer tell.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct Gaps {
    /// Why nothing can be reviewed or undone: the folder is too large, or the snapshots were pruned.
    pub unavailable: Option<String>,
    /// Edits that are known to have happened, and that Undo leaves as they are.
    pub unrestorable: Vec<Unrestorable>,
    /// A command of the turn still runs, and may change more.
    pub waiting: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Unrestorable {
    pub path: String,
    pub reason: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Extent {
    Nothing,
    Part,
    All,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Redo {
    /// Takes back the latest undo.
    AgentsChanges,
    /// Brings back the later edits that a redo replaced.
    LaterEdits,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct ChangedFile {
    /// From the top of the working tree.
    pub path: String,
    pub kind: ChangeKind,
    pub added: u32,
    pub removed: u32,
    /// False if no edit tool reported it: a command, or someone else, made the change.
    pub reported: bool,
    pub undone: Extent,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ChangeKind {
    Created,
    Edited,
    Deleted,
}

/// The files that a turn or a session changed.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Review {
    /// The folder that the paths start from.
    pub root: String,
    pub files: Vec<ChangedFile>,
    pub redo: Option<Redo>,
    #[serde(flatten)]
    pub gaps: Gaps,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct FileDiff {
    pub hunks: Vec<Hunk>,
    /// What the lines do not show, such as a change of mode, binary content, or that the rest is left out.
    pub remark: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Hunk {
    /// The numbers of its first line, from 1.
    pub old_start: u32,
    pub new_start: u32,
    pub lines: Vec<DiffLine>,
    pub undone: bool,
}

#[derive(Clone, Debug, PartialEq, Deserialize, TS)]
pub struct LineComment {
    pub path: String,
    /// In the file as it was if the line is `removed`, else as the agent left it.
    pub line: u32,
    pub removed: bool,
    /// The line's own text.
    pub code: String,
    pub text: String,
}

/// How many of a folder's files its first snapshot has copied.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct SnapshotProgress {
    pub done: u32,
    pub total: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Correction {
    pub id: CorrectionId,
    pub cause: Cause,
    /// What the user did, such as "Denied `npm install`".
    pub deed: String,
    /// What the user said about it.
    pub words: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    Denial,
    Undo,
    Redirection,
    PlanChanges,
    /// The user pressed Correct.
    Remark,
}

/// The words of the session's latest correction, which the user may make a rule.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct RuleOffer {
    pub correction: CorrectionId,
    pub text: String,
}
