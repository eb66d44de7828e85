use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use crate::{
    AgentChoice, AgentEnforcement, Attachment, Block, Diagnostics, Diff, Document, ExportPreview,
    FileDiff, Guard, Handover, Hit, ImportState, ImportSummary, ItemId, Knowledge, OwnPrompt,
    PastMatches, Preview, Project, Removal, Review, RuleCandidate, RuleDraft, RuleRecord,
    SentBriefing, SessionCounts, SessionId, SettingsView, SignInChoice, Subject, Suggestion,
    TaskId, Tasks, TerminalHook, TerminalSession, UndoQuestion, Workspace,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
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
    Told(Vec<SentBriefing>),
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
    DraftAllowance(Vec<Guard>),
    DraftGuards(SessionId),
    DraftRule(RuleDraft),
    RuleRecords(Vec<RuleRecord>),
    PastMatches(PastMatches),
    Enforcement(Vec<AgentEnforcement>),
    TerminalHooks(Vec<TerminalHook>),
    SuggestRules(Vec<Suggestion>),
    FindHistory(SessionCounts),
    ImportHistory(ImportSummary),
    ImportState(ImportState),
    TerminalSession(Option<TerminalSession>),
    ItemAt(ItemId),
    Jfyi(RestReply),
    Preferences(serde_json::Map<String, Value>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Agents {
    pub agents: Vec<AgentChoice>,
    pub settings_path: String,
    /// Why custom agents are missing from the list, if `settings.json` cannot be read.
    pub settings_problem: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct RestReply {
    pub status: u16,
    pub body: Value,
}
