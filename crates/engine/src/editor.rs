//! Plans and entries as the built-in editor reads and saves them.

use documents::{File, Folder};
use model::{Document, DocumentKey, DocumentKind, ProjectId, Result};

use crate::{
    diff,
    knowledge::{decisions::Entries, page},
    services::Services,
};

pub(crate) fn read(services: &Services, project: ProjectId, key: DocumentKey) -> Result<Document> {
    let project = services.watched_project(project)?;
    let folder = Folder::new(&project.root);
    let file = folder.read(&key)?;
    let (baseline, entry) = services.store.read(|db| match key.kind {
        DocumentKind::Plan => {
            let reviewed = db.reviewed_plan(project.id, &key.name)?.map(|hash| db.version(&hash));
            Ok((reviewed.transpose()?.map(File::from_bytes), None))
        }
        DocumentKind::Entry => {
            let standing = services
                .library
                .standings(db, &project)?
                .into_iter()
                .find(|it| it.name == key.name);
            let entry = standing.as_ref().map(page::row);
            let accepted =
                standing.and_then(|it| it.served).map(|(version, _)| version.file.clone());
            Ok((Some(accepted.unwrap_or_else(|| File::from_bytes(Vec::new()))), entry))
        }
    })?;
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
    services: &Services,
    id: ProjectId,
    key: DocumentKey,
    text: &str,
    base: Option<&str>,
) -> Result<Document> {
    let saved = services.store.write_synced(|db| {
        let project = db.project(id)?;
        let file = Folder::new(&project.root).save(&key, text, base)?;
        if key.kind == DocumentKind::Entry {
            Entries::new(db, &project).note_edit(&key.name, base, &file)?;
        }
        Ok(file)
    })?;
    // Should another program write in between, the editor must not take that version for its own.
    let (hash, text) = (saved.hash().into(), saved.text());
    Ok(Document { hash, text, ..read(services, id, key)? })
}
