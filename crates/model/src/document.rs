use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Diff, EntryRow};

/// A plan or a knowledge entry of some project.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS)]
pub struct DocumentKey {
    pub kind: DocumentKind,
    /// The file's stem: a plan's slug or an entry's name.
    pub name: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum DocumentKind {
    Plan,
    Entry,
}

impl DocumentKey {
    pub fn plan(slug: impl Into<String>) -> Self {
        Self { kind: DocumentKind::Plan, name: slug.into() }
    }

    pub fn entry(name: impl Into<String>) -> Self {
        Self { kind: DocumentKind::Entry, name: name.into() }
    }
}

/// One version of a document, for the editor.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Document {
    pub key: DocumentKey,
    pub path: String,
    /// The whole file, front matter included, with `\n` line ends.
    pub text: String,
    /// SHA-256 of the file's bytes. Saving, approving and accepting name the version they mean by it.
    pub hash: String,
    pub problem: Option<Problem>,
    /// How it differs from the plan as last reviewed, or from the entry as last accepted.
    pub changes: Option<Diff>,
    /// The kinds of secret that it seems to hold.
    pub secrets: Vec<String>,
    /// An entry's status, as the list of entries shows it.
    pub entry: Option<EntryRow>,
}

/// A comment on a plan.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Comment {
    /// The selected text, or nothing for a remark on the whole plan.
    pub passage: Option<String>,
    pub text: String,
}

/// Why a file cannot be read as a plan or an entry.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct Problem {
    pub line: u32,
    pub cause: String,
}
