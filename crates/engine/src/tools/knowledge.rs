use std::path::Path;

use documents::{EntryDraft, Folder};
use jiff::Timestamp;
use model::{DocumentKey, Result, Session};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::services::Services;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct SaveKnowledge {
    /// Lower-case letters, digits and hyphens. An existing name updates that entry.
    name: String,
    /// When a later session should read the entry, in one line.
    description: String,
    /// `project`: a fact about this project. `reference`: about something outside it. `feedback`: how the user wants work done.
    #[serde(rename = "type")]
    #[schemars(extend("enum" = ["project", "reference", "feedback"]))]
    entry_type: String,
    /// Markdown.
    body: String,
    /// Relative paths of the files that the entry rests on.
    #[serde(default)]
    files: Vec<String>,
    /// Names of locked packages that it rests on.
    #[serde(default)]
    packages: Vec<String>,
    /// Web pages that you checked it against.
    #[serde(default)]
    urls: Vec<String>,
}

pub(super) fn save(_: &Services, session: &Session, entry: SaveKnowledge) -> Result<String> {
    let SaveKnowledge { name, description, entry_type, body, files, packages, urls } = entry;
    let draft = EntryDraft {
        name,
        description,
        entry_type: entry_type.parse()?,
        body,
        files,
        packages,
        urls,
    };
    let folder = Folder::new(&session.project.root);
    folder.write_entry(&draft, Some(session.id), Path::new(&session.dir), Timestamp::now())?;
    Ok(format!(
        "name: {}\npath: {}",
        draft.name,
        folder.path(&DocumentKey::entry(&draft.name))?.display()
    ))
}
