use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// A page of a project's knowledge entries.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Knowledge {
    /// Entries that need the user's attention come first.
    pub entries: Vec<EntryRow>,
    /// How many entries match the search, by status.
    pub counts: BTreeMap<EntryStatus, u32>,
    /// Whether git may see `.frond`.
    pub shared: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct EntryRow {
    pub name: String,
    pub description: String,
    pub status: EntryStatus,
    /// Why it is suspect, unknown or unreadable.
    pub reasons: Vec<String>,
    /// The version on disk, unless the file cannot even be opened.
    pub hash: Option<String>,
    #[ts(type = "string | null")]
    pub updated_at: Option<Timestamp>,
    /// Whether agents get the entry: this version if it is accepted, else the last accepted one.
    pub in_use: bool,
    /// An agent wrote the waiting version, so it can be discarded. One from outside can only be left unused.
    pub by_agent: bool,
    /// The kinds of secret that a waiting version seems to hold.
    pub secrets: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum EntryStatus {
    /// The version on disk is new to the user.
    Waiting,
    Unreadable,
    /// One of its anchors has changed.
    Suspect,
    /// One of its anchors cannot be checked.
    Unknown,
    Active,
    /// The user chose not to use the version on disk.
    Unused,
}

/// One version of an entry, as the user saw it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct EntryVersion {
    pub name: String,
    pub hash: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct NewEntry {
    pub name: String,
    pub description: String,
    #[ts(type = "\"project\" | \"reference\" | \"feedback\"")]
    pub entry_type: String,
    pub body: String,
}

/// A version that was discarded or deleted, and can be brought back.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Removal {
    pub removed: EntryVersion,
    /// The hash of what took its place, if anything did.
    pub replacement: Option<String>,
}
