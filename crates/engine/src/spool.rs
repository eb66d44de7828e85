//! What guards did in terminals, on its way into the store.
//!
//! A hook must not wait for the database, so it leaves each event in a file of its own. The store
//! keeps the file's name with the event, so the file counts once, however many processes carry it
//! and wherever one of them is killed.

use std::{
    fs,
    io::{self, ErrorKind},
    path::{Path, PathBuf},
};

use model::{Context, Error, Result};
use store::GuardEvent;
use uuid::Uuid;

use crate::{context::AppContext, home::Home};

const FOLDER: &str = "guard-events";
const FINISHED: &str = "json";
/// Other writers wait while a batch is stored.
const BATCH: usize = 500;

pub(crate) fn append(home: &Home, event: &GuardEvent) -> Result<()> {
    let unfinished = home.folder(FOLDER)?.join(Uuid::new_v4().to_string());
    fs::write(&unfinished, serde_json::json!(event).to_string())
        .and_then(|()| fs::rename(&unfinished, unfinished.with_extension(FINISHED)))
        .context(format_args!("Cannot write {}", unfinished.display()))?;
    sqlite_file::wake_listeners(&home.database()?);
    Ok(())
}

/// Counts the events that hooks have left, and removes their files.
pub(crate) fn carry_over(cx: &AppContext) -> Result<()> {
    let folder = cx.home.path(FOLDER);
    let files = if_present(finished_files(&folder), "read", &folder)?.unwrap_or_default();
    for batch in files.chunks(BATCH) {
        let mut events = Vec::new();
        for path in batch {
            let Some(json) = if_present(fs::read(path), "read", path)? else { continue };
            let name = path.file_stem().unwrap_or_default().to_string_lossy();
            // A power cut can leave a file empty.
            match serde_json::from_slice::<GuardEvent>(&json) {
                Ok(event) => events.push((name, event)),
                Err(cause) => cx.report(&Error::new(format!(
                    "A stop in a terminal is not counted, because its record is damaged: {cause}"
                ))),
            }
        }
        cx.store.write_synced(|db| {
            events.iter().try_for_each(|(name, event)| db.count_spooled_event(name, event))
        })?;
        for path in batch {
            if_present(fs::remove_file(path), "remove", path)?;
        }
    }
    Ok(())
}

fn finished_files(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let files = folder.read_dir()?.map(|entry| Ok(entry?.path()));
    let mut files = files.collect::<io::Result<Vec<_>>>()?;
    files.retain(|path| path.extension().is_some_and(|it| it == FINISHED));
    Ok(files)
}

/// No hook may have made the folder yet, and another process may have carried a file over.
fn if_present<T>(result: io::Result<T>, verb: &str, path: &Path) -> Result<Option<T>> {
    match result {
        Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(None),
        result => result.map(Some).context(format_args!("Cannot {verb} {}", path.display())),
    }
}
