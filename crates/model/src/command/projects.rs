use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{
    DocumentKey, EntryStatus, EntryVersion, NewEntry, ProjectId, Removal, TaskId, TaskText,
};

/// A project's tasks, plans and knowledge.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS, strum::VariantNames)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
#[strum(serialize_all = "camelCase")]
pub enum ProjectCommand {
    /// The projects that have been opened, those of the latest sessions first.
    ListProjects,
    /// Every task of the project, and every chat that has a plan, newest first.
    Lineage {
        project: ProjectId,
        /// Only the newest so many.
        #[ts(optional)]
        limit: Option<u32>,
    },
    /// The newest `limit` tasks that are in the state and hold every word of `search`.
    ListTasks {
        project: ProjectId,
        search: String,
        closed: Option<bool>,
        limit: u32,
        /// A task to list first if it is not among those.
        including: Option<TaskId>,
    },
    CreateTask {
        project: ProjectId,
        text: TaskText,
    },
    EditTask {
        task: TaskId,
        text: TaskText,
    },
    CloseTask {
        task: TaskId,
        closed: bool,
    },
    /// The first `limit` entries that have the status and hold every word of `search`.
    ListKnowledge {
        project: ProjectId,
        search: String,
        status: Option<EntryStatus>,
        limit: u32,
    },
    /// Writes an entry of the user's own, which counts as accepted.
    CreateEntry {
        project: ProjectId,
        entry: NewEntry,
    },
    /// Accepts all of the versions or none, and confirms their review cards.
    AcceptEntries {
        project: ProjectId,
        versions: Vec<EntryVersion>,
    },
    /// Like `discardCard`. A version from outside is left on disk, unused, and there is no removal.
    DiscardEntry {
        project: ProjectId,
        version: EntryVersion,
    },
    DeleteEntry {
        project: ProjectId,
        version: EntryVersion,
    },
    /// Brings back what a discard or delete removed. A discarded card is pending again.
    UndoRemoval {
        project: ProjectId,
        removal: Removal,
    },
    /// "Still true": brings the anchors of an accepted entry up to date.
    RenewEntry {
        project: ProjectId,
        version: EntryVersion,
    },
    /// Starts a session in which the agent of the latest one checks the entry again.
    RecheckEntry {
        project: ProjectId,
        name: String,
    },
    ShareFolder {
        project: ProjectId,
        shared: bool,
    },
    ReadDocument {
        project: ProjectId,
        key: DocumentKey,
    },
    /// Fails with `conflict` unless the file is still the version `base`. An edit of an accepted entry is accepted too.
    SaveDocument {
        project: ProjectId,
        key: DocumentKey,
        text: String,
        base: Option<String>,
    },
}
