//! Plans and entries as the built-in editor reads and saves them.

use documents::{File, Folder};
use model::{Document, DocumentKey, ProjectId, Result};

use crate::services::Services;

pub(crate) fn read(services: &Services, project: ProjectId, key: DocumentKey) -> Result<Document> {
    let folder = folder(services, project)?;
    document(&folder, &folder.read(&key)?, key)
}

pub(crate) fn save(
    services: &Services,
    project: ProjectId,
    key: DocumentKey,
    text: &str,
    base: Option<&str>,
) -> Result<Document> {
    let folder = folder(services, project)?;
    document(&folder, &folder.save(&key, text, base)?, key)
}

fn folder(services: &Services, project: ProjectId) -> Result<Folder> {
    Ok(Folder::new(services.store.read(|db| db.project(project))?.root))
}

fn document(folder: &Folder, file: &File, key: DocumentKey) -> Result<Document> {
    Ok(Document {
        path: folder.path(&key)?.display().to_string(),
        text: file.text(),
        hash: file.hash().into(),
        problem: file.problem(&key),
        key,
    })
}
