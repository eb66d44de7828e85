//! What became of a turn: the files that it changed, and how the user corrected it.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Breach, CorrectionId, DiffLine, ItemId, TurnId};

/// What is shown under a turn.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct TurnView {
    pub id: TurnId,
    /// False while it runs, and if its message never reached the agent.
    pub correctable: bool,
    /// The message that began it. An imported turn may have none.
    #[serde(default)]
    pub message: Option<ItemId>,
    /// Nothing if it left the files alone.
    pub changes: Option<ChangeSummary>,
    /// Oldest first.
    pub corrections: Vec<Correction>,
    pub breaches: Vec<Breach>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ChangeSummary {
    /// The first few of `count` files.
    pub files: Vec<ChangedFile>,
    pub count: u32,
    /// How many more files changed meanwhile that the turn cannot have changed.
    pub others: u32,
    pub added: u32,
    pub removed: u32,
    pub undone: Extent,
    /// What `redo` would do, if there is anything to take back.
    pub redo: Option<Redo>,
    #[serde(flatten)]
    pub gaps: Gaps,
}

/// Where a turn's list of changes is incomplete, and why.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct Gaps {
    /// Why nothing can be reviewed or undone: the folder is too large, or the snapshots were pruned.
    pub unavailable: Option<String>,
    /// Edits that are known to have happened, and that Undo leaves as they are.
    pub unrestorable: Vec<Unrestorable>,
    /// A command of the turn still runs, and may change more.
    pub waiting: bool,
    /// Frond ended during the turn and compared the files later, so later work may be among them.
    pub interrupted: bool,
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
    /// The name that it had before a move.
    pub from: Option<String>,
    pub added: u32,
    pub removed: u32,
    /// False if no edit tool reported it: a command, or someone else, made the change.
    pub reported: bool,
    pub doubt: Option<Doubt>,
    pub undone: Extent,
    /// In a review, it changes whenever the file's diff does.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub version: Option<String>,
}

impl ChangedFile {
    /// Whether it counts for the turn, and goes when the turn is undone.
    pub fn is_of_turn(&self) -> bool {
        self.doubt != Some(Doubt::Outside)
    }
}

/// Why undoing a change could take away more than the agent's work.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Doubt {
    /// The agent's edits do not account for all that changed in the file.
    AlsoEdited,
    /// The content may come from a place that snapshots do not cover, and be nowhere else.
    MovedIn,
    /// No call of the turn can have written the file.
    Outside,
    /// It changed after the last sign of a turn that was cut off.
    Later,
}

/// What the user must see before an undo.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct UndoQuestion {
    pub id: String,
    /// Sentences about the undo as a whole.
    pub reasons: Vec<String>,
    pub groups: Vec<FileGroup>,
    /// How many more files are undone, about which there is no question.
    pub others: u32,
}

/// Files that the user is asked about for the same reason. Each can be left out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct FileGroup {
    pub text: String,
    /// Whether they are undone unless the user says otherwise.
    pub ticked: bool,
    pub paths: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct UndoAnswer {
    /// The id of the question that the user saw.
    pub question: String,
    pub leave_out: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ChangeKind {
    Created,
    Edited,
    Deleted,
    Moved,
}

/// The files that a turn or a session changed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Review {
    /// The folder that the paths start from.
    pub root: String,
    pub files: Vec<ChangedFile>,
    pub redo: Option<Redo>,
    /// Empty for a whole session, whose lines are numbered differently.
    pub breaches: Vec<Breach>,
    /// It holds the changes of a turn that still runs.
    #[serde(default)]
    pub running: bool,
    #[serde(flatten)]
    pub gaps: Gaps,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct FileDiff {
    pub hunks: Vec<Hunk>,
    /// What the lines do not show, such as a change of mode, binary content, or that the rest is left out.
    pub remark: Option<String>,
    /// All lines of the file as it was left, or as it was if it is deleted. Empty for a very large file.
    #[serde(default)]
    pub text: Vec<String>,
    /// Data URLs, if it is an image.
    #[serde(default)]
    pub images: [Option<String>; 2],
}

/// The end of a stretch of a line, in UTF-16 units, and its class as in Markdown's code.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Token(pub u32, pub String);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Hunk {
    /// The numbers of its first line, from 1.
    pub old_start: u32,
    pub new_start: u32,
    pub lines: Vec<DiffLine>,
    pub undone: bool,
    /// For each line, the start and the end of the words that differ from its counterpart, in UTF-16 units.
    #[serde(default)]
    pub words: Vec<Vec<[u32; 2]>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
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

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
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
    /// The user pressed "Say what was wrong".
    Remark,
}
