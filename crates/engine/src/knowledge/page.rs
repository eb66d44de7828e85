//! The Knowledge page's list.

use std::collections::BTreeMap;

use documents::{Folder, Status};
use model::{EntryRow, EntryStatus, Knowledge, ProjectId, Result};

use super::{EntryState, Library, search::Words};
use crate::profile::secret_kinds;

pub(crate) fn list(
    library: &Library,
    project: ProjectId,
    search: &str,
    only: Option<EntryStatus>,
    limit: u32,
) -> Result<Knowledge> {
    let project = library.watch(project)?;
    let words = Words::of(search);
    let mut states = library.entries(&project)?;
    states.retain(|state| {
        let entry = state.on_disk.as_ref().ok().and_then(|version| version.entry.as_ref().ok());
        words.are_all_in(&state.name, entry)
    });
    let mut counts = BTreeMap::new();
    for state in &states {
        *counts.entry(status(state)).or_default() += 1;
    }
    states.retain(|state| only.is_none_or(|only| status(state) == only));
    states.sort_by_key(status);
    let entries = states.iter().take(limit as usize).map(row).collect();
    Ok(Knowledge { entries, counts, shared: Folder::new(&project.root).is_shared()? })
}

pub(crate) fn row(state: &EntryState) -> EntryRow {
    let status = status(state);
    let version = state.on_disk.as_ref().ok();
    let entry = version.and_then(|version| version.entry.as_ref().ok());
    let reasons = match (&state.on_disk, &state.served) {
        (Err(error), _) => vec![error.message.clone()],
        (Ok(version), _) if let Err(problem) = &version.entry => {
            vec![format!("Line {}: {}", problem.line, problem.cause)]
        }
        (_, Some((_, freshness))) if state.accepted == Some(true) => freshness.reasons.clone(),
        _ => Vec::new(),
    };
    let waiting = version.filter(|_| status == EntryStatus::Waiting);
    EntryRow {
        name: state.name.clone(),
        description: entry.map(|entry| entry.description.clone()).unwrap_or_default(),
        status,
        reasons,
        hash: version.map(|version| version.file.hash().into()),
        updated_at: entry.and_then(|entry| entry.updated_at),
        in_use: state.served_entry().is_some(),
        by_agent: state.by_agent,
        secrets: waiting.map(|version| secrets(&version.file.text())).unwrap_or_default(),
    }
}

/// The kinds of secret that the text seems to hold, in words.
pub(crate) fn secrets(text: &str) -> Vec<String> {
    secret_kinds(text).into_iter().map(|kind| kind.replace('_', " ")).collect()
}

fn status(state: &EntryState) -> EntryStatus {
    if !state.on_disk.as_ref().is_ok_and(|version| version.entry.is_ok()) {
        return EntryStatus::Unreadable;
    }
    match (state.accepted, state.served.as_ref().map(|(_, freshness)| freshness.status)) {
        (None, _) => EntryStatus::Waiting,
        (Some(false), _) => EntryStatus::Unused,
        (Some(true), Some(Status::Suspect)) => EntryStatus::Suspect,
        (Some(true), Some(Status::Unknown)) => EntryStatus::Unknown,
        (Some(true), _) => EntryStatus::Active,
    }
}
