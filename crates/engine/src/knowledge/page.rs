//! The Knowledge page's list.

use std::collections::BTreeMap;

use documents::{Folder, Status};
use model::{EntryRow, EntryStatus, Knowledge, ProjectId, Result};

use super::{Standing, search::Words};
use crate::services::Services;

pub(crate) fn list(
    services: &Services,
    project: ProjectId,
    search: &str,
    only: Option<EntryStatus>,
    limit: u32,
) -> Result<Knowledge> {
    let project = services.watched_project(project)?;
    let words = Words::of(search);
    let mut standings = services.store.read(|db| services.library.standings(db, &project))?;
    standings.retain(|standing| {
        let entry = standing.on_disk.as_ref().ok().and_then(|version| version.entry.as_ref().ok());
        words.are_all_in(&standing.name, entry)
    });
    let mut counts = BTreeMap::new();
    for standing in &standings {
        *counts.entry(status(standing)).or_default() += 1;
    }
    standings.retain(|standing| only.is_none_or(|only| status(standing) == only));
    standings.sort_by_key(status);
    let entries = standings.iter().take(limit as usize).map(row).collect();
    Ok(Knowledge { entries, counts, shared: Folder::new(&project.root).is_shared()? })
}

pub(crate) fn row(standing: &Standing) -> EntryRow {
    let status = status(standing);
    let version = standing.on_disk.as_ref().ok();
    let entry = version.and_then(|version| version.entry.as_ref().ok());
    let reasons = match (&standing.on_disk, &standing.served) {
        (Err(error), _) => vec![error.message.clone()],
        (Ok(version), _) if let Err(problem) = &version.entry => {
            vec![format!("Line {}: {}", problem.line, problem.cause)]
        }
        (_, Some((_, freshness))) if standing.accepted == Some(true) => freshness.reasons.clone(),
        _ => Vec::new(),
    };
    let waiting = version.filter(|_| status == EntryStatus::Waiting);
    EntryRow {
        name: standing.name.clone(),
        description: entry.map(|entry| entry.description.clone()).unwrap_or_default(),
        status,
        reasons,
        hash: version.map(|version| version.file.hash().into()),
        updated_at: entry.and_then(|entry| entry.updated_at),
        in_use: standing.served_entry().is_some(),
        by_agent: standing.by_agent,
        secrets: waiting.map(|version| secrets(&version.file.text())).unwrap_or_default(),
    }
}

/// The kinds of secret that the text seems to hold, in words.
pub(crate) fn secrets(text: &str) -> Vec<String> {
    jfyi::secret_kinds(text).into_iter().map(|kind| kind.replace('_', " ")).collect()
}

fn status(standing: &Standing) -> EntryStatus {
    if !standing.on_disk.as_ref().is_ok_and(|version| version.entry.is_ok()) {
        return EntryStatus::Unreadable;
    }
    match (standing.accepted, standing.served.as_ref().map(|(_, freshness)| freshness.status)) {
        (None, _) => EntryStatus::Waiting,
        (Some(false), _) => EntryStatus::Unused,
        (Some(true), Some(Status::Suspect)) => EntryStatus::Suspect,
        (Some(true), Some(Status::Unknown)) => EntryStatus::Unknown,
        (Some(true), _) => EntryStatus::Active,
    }
}
