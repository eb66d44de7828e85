use std::path::Path;

use documents::{EntryDraft, Folder};
use jiff::Timestamp;
use model::{DocumentKey, Result, Session};
use schemars::JsonSchema;
use serde::Deserialize;
use store::Store;

use crate::{
    knowledge::{
        Library,
        decisions::Entries,
        page,
        search::{self, Words},
    },
    quote::quote,
};

const MAX_RESULTS: usize = 8;
/// The limit in bytes. The best result is given whole, whatever its length.
const MAX_REPLY_LENGTH: usize = 24_000;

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

pub(super) fn save(store: &Store, session: &Session, entry: SaveKnowledge) -> Result<String> {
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
    let (folder, key) = (Folder::new(&session.project.root), DocumentKey::entry(&draft.name));
    let written = store.write_synced(|db| {
        // If the file cannot be read, the write says why.
        let before = folder.read(&key).ok();
        Entries::new(db, &session.project).note_agent_write(&key.name, before.as_ref())?;
        folder.write_entry(&draft, Some(session.id), Path::new(&session.dir), Timestamp::now())
    })?;
    let warnings: String = page::secrets(&written.text())
        .iter()
        .map(|kind| {
            format!("\nwarning: it seems to hold a secret ({kind}). Save it again without that.")
        })
        .collect();
    Ok(format!("name: {}\npath: {}{warnings}", key.name, folder.path(&key)?.display()))
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct SearchKnowledge {
    /// An entry's name, or words that it may hold.
    #[serde(default)]
    query: String,
}

pub(super) fn search(
    library: &Library,
    session: &Session,
    SearchKnowledge { query }: SearchKnowledge,
) -> Result<String> {
    let states = library.entries(&session.project)?;
    let mut found = search::ranked(&states, &Words::of(&query));
    found.sort_by_key(|(entry, _)| entry.name != query.trim());
    let mut reply = String::new();
    for (index, (entry, freshness)) in found.iter().enumerate() {
        let reasons: String = freshness.reasons.iter().map(|reason| format!(" {reason}")).collect();
        let text = format!(
            "name: {}\nstatus: {}{reasons}\ndescription: {}\n\n{}",
            entry.name,
            freshness.status.as_str(),
            entry.description,
            entry.body
        );
        if index >= MAX_RESULTS || (index > 0 && reply.len() + text.len() > MAX_REPLY_LENGTH) {
            return Ok(format!(
                "{reply}{} more match. Narrow the query to see them.",
                found.len() - index
            ));
        }
        reply += &format!("<frond-entry>\n{}\n</frond-entry>\n", quote(&text));
    }
    Ok(if found.is_empty() { "No accepted entry matches.".into() } else { reply })
}
