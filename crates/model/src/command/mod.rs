mod agents;
mod cards;
mod changes;
mod corrections;
mod files;
mod projects;
mod reading;
mod rule_files;
mod sessions;
mod turns;
mod window;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use crate::{
    AgentChoice, Attachment, Block, Diagnostics, Diff, Document, FileDiff, Hit, ItemId, Knowledge,
    OwnPrompt, Preview, Project, Removal, Review, SessionId, SettingsView, SignInChoice, Subject,
    TaskId, Tasks, Telling, UndoQuestion, Workspace,
};
pub use agents::*;
pub use cards::*;
pub use changes::*;
pub use corrections::*;
pub use files::*;
pub use projects::*;
pub use reading::*;
pub use rule_files::*;
pub use sessions::*;
pub use turns::*;
pub use window::*;

/// What the window asks of the engine. A command that has an answer gets the [`Reply`] of its own name.
#[derive(Clone, Debug, PartialEq, Deserialize, TS)]
#[serde(untagged, expecting = "the command is unknown, or a field of it is missing or wrong")]
pub enum Command {
    Agent(AgentCommand),
    Session(SessionCommand),
    Turn(TurnCommand),
    Reading(ReadingCommand),
    Card(CardCommand),
    Change(ChangeCommand),
    Correction(CorrectionCommand),
    Project(ProjectCommand),
    RuleFile(RuleFileCommand),
    File(FileCommand),
    Window(WindowCommand),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Direction {
    Earlier,
    Later,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(tag = "type", content = "value", rename_all = "camelCase")]
pub enum Reply {
    Done,
    ListAgents(Agents),
    ReadSettings(SettingsView),
    InstallProgress(Option<String>),
    SignInMethods(Vec<SignInChoice>),
    TerminalOutput(Vec<u8>),
    OpenWorkspace(Option<Workspace>),
    PrepareSession(SessionId),
    StartSession(SessionId),
    StartTour(SessionId),
    PreviewHandover(Handover),
    HandOver(SessionId),
    WorktreeLosses(Vec<String>),
    Diagnostics(Diagnostics),
    Images(Vec<String>),
    WholeOutput(Vec<String>),
    ReplyText(String),
    Search(Vec<Hit>),
    Find(Vec<Hit>),
    OwnPrompts(Vec<OwnPrompt>),
    FindFiles(Vec<String>),
    Attach(Attachment),
    AttachedImage(String),
    Preview(Preview),
    IsFile(bool),
    OpenCard(Document),
    Review(Review),
    UndoQuestion(UndoQuestion),
    FileDiff(FileDiff),
    ListProjects(Vec<Project>),
    Lineage(Vec<Subject>),
    ListTasks(Tasks),
    CreateTask(TaskId),
    Told(Vec<Telling>),
    ListKnowledge(Knowledge),
    CreateEntry(Document),
    DiscardEntry(Option<Removal>),
    DeleteEntry(Removal),
    RecheckEntry(SessionId),
    ReadDocument(Document),
    SaveDocument(Document),
    Render(Vec<Block>),
    Compare(Diff),
    PreviewImport(Vec<RuleCandidate>),
    PreviewExport(ExportPreview),
    ItemAt(ItemId),
    Jfyi(RestReply),
    Preferences(serde_json::Map<String, Value>),
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Agents {
    pub agents: Vec<AgentChoice>,
    pub settings_path: String,
    /// Why custom agents are missing from the list, if `settings.json` cannot be read.
    pub settings_problem: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct RestReply {
    pub status: u16,
    pub body: Value,
}

/// What the command line asked the window to open.
#[derive(Clone, Debug, Default, PartialEq, Serialize, TS)]
pub struct Launch {
    pub dir: Option<String>,
    pub agent: Option<String>,
}
