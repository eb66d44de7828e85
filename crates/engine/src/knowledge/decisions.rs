//! What the user can do with an entry. Each decision names the version that the user saw, and
//! also updates the entry's review cards.

use std::path::Path;

use documents::{EntryDraft, File, Folder};
use jiff::Timestamp;
use model::{
    Card, CardState, DocumentKey, EntryVersion, Error, ErrorCode, NewEntry, Project, Prompt,
    Removal, Result,
};
use store::{Db, Store};

use super::EntryState;
use crate::{card_store, quote::quote};

/// A project's entries, within one transaction.
pub(crate) struct Entries<'a> {
    db: &'a Db<'a>,
    project: &'a Project,
    folder: Folder,
}

impl<'a> Entries<'a> {
    pub(crate) fn new(db: &'a Db<'a>, project: &'a Project) -> Self {
        Self { db, project, folder: Folder::new(&project.root) }
    }

    pub(crate) fn create(
        &self,
        NewEntry { name, description, entry_type, body }: NewEntry,
    ) -> Result<DocumentKey> {
        let key = DocumentKey::entry(name.trim());
        if !key.name.is_empty() && self.folder.path(&key)?.exists() {
            return Err(Error::new(format!(
                "There is an entry named {} already. Pick another name.",
                key.name
            )));
        }
        let draft = EntryDraft {
            name: key.name.clone(),
            description,
            entry_type: entry_type.parse()?,
            body,
            ..EntryDraft::default()
        };
        let file = self.folder.write_entry(
            &draft,
            None,
            Path::new(&self.project.root),
            Timestamp::now(),
        )?;
        self.record(&key.name, &file, true)?;
        Ok(key)
    }

    pub(crate) fn accept(&self, version: &EntryVersion) -> Result<()> {
        let (name, file) = (&version.name, read_version(&self.folder, version)?);
        if let Some(problem) = file.problem(&DocumentKey::entry(name)) {
            return Err(Error::new(format!("{name} cannot be accepted as it is: {problem}")));
        }
        self.record(name, &file, true)?;
        self.end_reviews(name, |card| Card { state: CardState::Confirmed, reason: None, ..card })
    }

    /// The user's own edit of an accepted entry is accepted too.
    pub(crate) fn note_edit(&self, name: &str, base: Option<&str>, edited: &File) -> Result<()> {
        let was_accepted =
            base.map_or(Ok(true), |base| self.db.is_accepted(self.project.id, name, base))?;
        if was_accepted && edited.problem(&DocumentKey::entry(name)).is_none() {
            self.record(name, edited, true)?;
        }
        Ok(())
    }

    pub(crate) fn renew(&self, EntryVersion { name, hash }: &EntryVersion) -> Result<()> {
        self.note_edit(name, Some(hash), &self.folder.renew_entry(name, hash, Timestamp::now())?)
    }

    pub(crate) fn note_agent_write(&self, name: &str, before: Option<&File>) -> Result<()> {
        if let Some(file) = before {
            self.db.put_version(file.hash(), file.bytes())?;
        }
        self.db.note_agent_write(self.project.id, name, before.map(File::hash))
    }

    /// Needs [`back_up`] first.
    pub(crate) fn discard(&self, version: &EntryVersion) -> Result<Option<Removal>> {
        let (name, project) = (&version.name, self.project.id);
        let file = read_version(&self.folder, version)?;
        let (removal, reason) = if self.db.is_accepted(project, name, file.hash())? {
            (None, "The entry stays as it was accepted.")
        } else if let Some(before) = self.db.agent_writes(project)?.remove(name) {
            (Some(self.replace(version, before)?), "Discarded: the file is back as it was.")
        } else {
            self.record(name, &file, false)?;
            (None, "Not used. The file came from outside, and is left as it is.")
        };
        self.cancel_reviews(name, reason, removal.as_ref())?;
        Ok(removal)
    }

    /// Needs [`back_up`] first.
    pub(crate) fn delete(&self, version: &EntryVersion) -> Result<Removal> {
        let removal = self.replace(version, None)?;
        self.cancel_reviews(&version.name, "The entry was deleted.", Some(&removal))?;
        Ok(removal)
    }

    pub(crate) fn undo(&self, removal: &Removal) -> Result<()> {
        let Removal { removed: EntryVersion { name, hash }, replacement } = removal;
        let key = DocumentKey::entry(name);
        // A second click, or a retry after a crash, finds the file back already.
        if !self.folder.read(&key).is_ok_and(|file| file.hash() == hash) {
            self.folder.restore(
                &key,
                Some(&File::from_bytes(self.db.version(hash)?)),
                replacement.as_deref(),
            )?;
        }
        if !self.db.is_accepted(self.project.id, name, hash)? {
            self.db.note_agent_write(self.project.id, name, replacement.as_deref())?;
        }
        for item in self.db.reviews_of(self.project.id, name)? {
            if item.body.card().is_some_and(|card| card.removal.as_ref() == Some(removal)) {
                card_store::revive(self.db, item.id)?;
            }
        }
        Ok(())
    }

    fn replace(&self, version: &EntryVersion, replacement: Option<String>) -> Result<Removal> {
        let file = replacement
            .as_ref()
            .map(|hash| self.db.version(hash).map(File::from_bytes))
            .transpose()?;
        self.folder.restore(
            &DocumentKey::entry(&version.name),
            file.as_ref(),
            Some(&version.hash),
        )?;
        self.db.forget_agent_write(self.project.id, &version.name)?;
        Ok(Removal { removed: version.clone(), replacement })
    }

    fn record(&self, name: &str, file: &File, accepted: bool) -> Result<()> {
        self.db.put_version(file.hash(), file.bytes())?;
        self.db.decide_entry(self.project.id, name, file.hash(), accepted)
    }

    fn cancel_reviews(&self, name: &str, reason: &str, removal: Option<&Removal>) -> Result<()> {
        self.end_reviews(name, |card| Card {
            state: CardState::Cancelled,
            reason: Some(reason.into()),
            removal: removal.cloned(),
            ..card
        })
    }

    fn end_reviews(&self, name: &str, end: impl Fn(Card) -> Card) -> Result<()> {
        for item in self.db.reviews_of(self.project.id, name)? {
            if let Some(card) = item.body.card().filter(|card| card.state.is_open()) {
                card_store::write(self.db, item.id, end(card.clone()))?;
            }
        }
        Ok(())
    }
}

/// Stores a version that is about to leave the disk. It commits first, so no crash can lose it.
pub(crate) fn back_up(store: &Store, project: &Project, version: &EntryVersion) -> Result<()> {
    let file = read_version(&Folder::new(&project.root), version)?;
    store.write_synced(|db| db.put_version(file.hash(), file.bytes()))
}

fn read_version(folder: &Folder, EntryVersion { name, hash }: &EntryVersion) -> Result<File> {
    read_unchanged(folder, &DocumentKey::entry(name), hash)
}

/// The file, provided that it is still the version that the user saw.
pub(crate) fn read_unchanged(folder: &Folder, key: &DocumentKey, hash: &str) -> Result<File> {
    let file = folder.read(key)?;
    if file.hash() != hash {
        let message = format!(
            "{} changed while you were reading it, so nothing was done. Look at it again.",
            key.name
        );
        return Err(Error::coded(ErrorCode::Conflict, message));
    }
    Ok(file)
}

/// The message that has an agent check an entry again.
pub(crate) fn recheck_prompt(state: &EntryState) -> Result<Prompt> {
    let name = &state.name;
    let (version, freshness) = state.served.as_ref().ok_or_else(|| {
        Error::new(format!("Accept {name} first: agents get only accepted entries."))
    })?;
    let reasons: String = freshness.reasons.iter().map(|reason| format!("- {reason}\n")).collect();
    let text = format!(
        include_str!("recheck.md"),
        name = quote(name),
        reasons = quote(&reasons),
        entry = quote(version.file.text().trim_end())
    );
    Ok(Prompt::labelled(format!("Check the entry {name} again"), text))
}
