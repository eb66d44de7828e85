//! Gathers the summary of an import.

use std::{collections::HashSet, fmt::Display, path::Path};

use model::{ImportProblem, ImportSummary, SessionId};
use parking_lot::Mutex;

use crate::quote::one_line;

const MAX_PROBLEMS: usize = 100;
const MAX_UNKNOWN_TYPES: usize = 50;
const MAX_TYPE_LENGTH: usize = 60;

/// The threads that read and save share it.
#[derive(Default)]
pub(super) struct Report(Mutex<(ImportSummary, HashSet<SessionId>)>);

impl Report {
    pub(super) fn update(&self, change: impl FnOnce(&mut ImportSummary)) {
        change(&mut self.0.lock().0);
    }

    /// Counts a session as new if `agent` is given, and else as grown. Each counts only once.
    pub(super) fn session(&self, session: SessionId, agent: Option<&str>) {
        let (summary, counted) = &mut *self.0.lock();
        match agent {
            _ if !counted.insert(session) => {}
            Some(agent) => {
                summary.imported += 1;
                *summary.agents.entry(agent.into()).or_default() += 1;
            }
            None => summary.updated += 1,
        }
    }

    pub(super) fn problem(&self, path: &Path, message: impl Display) {
        self.update(|summary| {
            if summary.problems.len() == MAX_PROBLEMS {
                return summary.more_problems += 1;
            }
            let (path, message) = (path.display().to_string(), message.to_string());
            summary.problems.push(ImportProblem { path, message });
        });
    }

    pub(super) fn unknown_record(&self, kind: &str) {
        let kind = one_line(kind, MAX_TYPE_LENGTH);
        self.update(|ImportSummary { unknown_records: counts, .. }| {
            let has_room = counts.len() < MAX_UNKNOWN_TYPES || counts.contains_key(&kind);
            let name = if has_room && !kind.is_empty() { kind } else { "other".into() };
            *counts.entry(name).or_default() += 1;
        });
    }

    pub(super) fn finish(self) -> ImportSummary {
        self.0.into_inner().0
    }
}
