//! Plans and entries as the built-in editor reads and saves them.

use documents::{File, Folder};
use model::{Document, DocumentKey, DocumentKind, ProjectId, Result};

use crate::{
    context::AppContext,
    diff,
    knowledge::{Library, decisions::Entries, page},
};

pub(crate) fn read(
    cx: &AppContext,
    library: &Library,
    project: ProjectId,
    key: DocumentKey,
) -> Result<Document> {
    let project = library.watch(project)?;
    let folder = Folder::new(&project.root);
    let file = folder.read(&key)?;
    let (baseline, entry) = match key.kind {
        DocumentKind::Plan => {
            let reviewed = cx.store.read(|db| {
                db.reviewed_plan(project.id, &key.name)?.map(|hash| db.version(&hash)).transpose()
            })?;
            (reviewed.map(File::from_bytes), None)
        }
        DocumentKind::Entry => {
            let state = library.entries(&project)?.into_iter().find(|it| it.name == key.name);
            let entry = state.as_ref().map(page::row);
            let accepted = state.and_then(|it| it.served).map(|(version, _)| version.file.clone());
            (Some(accepted.unwrap_or_else(|| File::from_bytes(Vec::new()))), entry)
        }
    };
    let (path, text) = (folder.path(&key)?.display().to_string(), file.text());
    let changes = baseline
        .map(|old| old.text())
        .filter(|old| *old != text)
        .map(|old| diff::between(&path, &old, &text));
    Ok(Document {
        hash: file.hash().into(),
        problem: file.problem(&key),
        secrets: page::secrets(&text),
        key,
        path,
        text,
        changes,
        entry,
    })
}

pub(crate) fn save(
    cx: &AppContext,
    library: &Library,
    id: ProjectId,
    key: DocumentKey,
    text: &str,
    base: Option<&str>,
) -> Result<Document> {
    let saved = cx.store.write_synced(|db| {
        let project = db.project(id)?;
        let file = Folder::new(&project.root).save(&key, text, base)?;
        if key.kind == DocumentKind::Entry {
            Entries::new(db, &project).note_edit(&key.name, base, &file)?;
        }
        Ok(file)
    })?;
    // Another program may have written since, so the reply keeps the text and hash that were saved.
    let (hash, text) = (saved.hash().into(), saved.text());
    Ok(Document { hash, text, ..read(cx, library, id, key)? })
}
