//! What a commit is held against before git sees it.

use std::{fmt::Write, time::Duration};

use guards::{Check, DEFAULT_TIMEOUT, Finding};
use model::{BreachState, Error, GitFailureCause, GitOutcome, Result, RuleGuard, SessionId};

use super::selection::Candidate;
use crate::{
    acts,
    changes::breaches,
    context::AppContext,
    profile::Guards,
    repository::{Repository, Step, failure},
};

pub(super) fn refuse_conflict_marks(repository: &Repository, files: &[Candidate]) -> Result<()> {
    let has_marks = |file: &&Candidate| {
        let text = acts::read_file(&repository.root.join(&file.listed.path)).unwrap_or_default();
        text.split(|byte| *byte == b'\n')
            .any(|line| line.starts_with(b"<<<<<<< ") || line.starts_with(b">>>>>>> "))
    };
    match files.iter().filter(|it| it.dirty.conflicted).find(has_marks) {
        Some(file) => Err(Error::new(format!("{} still has conflict marks.", file.listed.path))),
        None => Ok(()),
    }
}

/// Holds the lines that the commit adds against the guards, and then runs those that are commands.
pub(super) fn guards(
    cx: &AppContext,
    guards: &Guards,
    session: SessionId,
    step: &Step,
    files: &[Candidate],
) -> Result<Option<GitOutcome>> {
    // What a merge brings from the base is not this session's doing.
    let files: Vec<_> =
        files.iter().filter(|it| it.listed.of_session || !it.listed.required).collect();
    let mut kept = cx.store.read(|db| breaches::since(db, session, 0))?;
    kept.retain(|(_, breach)| breach.state == BreachState::Kept);
    let mut report = String::new();
    for (path, Finding { guard, subject, line }) in findings(guards, &step.repository, &files)? {
        let by = guards.get(guard);
        if !kept.iter().any(|(_, it)| {
            it.by.rule == by.rule && it.subject == subject && it.path.as_deref() == Some(path)
        }) {
            let place = line.map(|line| format!(":{line}: {subject}")).unwrap_or_default();
            let _infallible = writeln!(report, "{path}{place}\n  Your rule: {}", by.text);
        }
    }
    if !report.is_empty() {
        return Ok(Some(failure(
            GitFailureCause::Guards,
            "The commit would break your rules.",
            report,
        )));
    }
    for guard in guards.judge.runs(files.iter().map(|it| &*it.listed.path)) {
        let RuleGuard { text, guard, .. } = guards.get(guard);
        let Check::Run { command, timeout, .. } = guard.check else { continue };
        let (shell, flag) = if cfg!(windows) { ("cmd", "/C") } else { ("sh", "-c") };
        let limit = Duration::from_secs(timeout.unwrap_or(DEFAULT_TIMEOUT).into());
        let ended = step.run_within(limit, step.command(shell, &[flag, &command]))?;
        if !ended.succeeded {
            let summary = format!("`{command}` failed, and your rule says: {text}");
            return Ok(Some(failure(GitFailureCause::Guards, summary, ended.output)));
        }
    }
    Ok(None)
}

fn findings<'a>(
    guards: &Guards,
    repository: &Repository,
    files: &[&'a Candidate],
) -> Result<Vec<(&'a str, Finding)>> {
    let reads_code = guards.judge.guards().iter().any(|it| matches!(it.check, Check::Code { .. }));
    let id = |file: &'a Candidate| {
        file.dirty.committed.as_ref().map(|(_, id)| id.as_str()).filter(|_| reads_code)
    };
    let committed = repository.blobs(files.iter().filter_map(|file| id(file)))?;
    let text = |bytes: Option<&Vec<u8>>| {
        String::from_utf8_lossy(bytes.filter(|it| !it.contains(&0)).map_or(&[], Vec::as_slice))
            .replace("\r\n", "\n")
    };
    let of_file = |file: &&'a Candidate| {
        let path = file.listed.path.as_str();
        let new = reads_code.then(|| {
            file.own_part.clone().or_else(|| acts::read_file(&repository.root.join(path)))
        });
        let (old, new) =
            (text(id(file).and_then(|id| committed.get(id))), text(new.flatten().as_ref()));
        guards
            .judge
            .change(path, guards::added_lines(&old, &new))
            .into_iter()
            .map(move |finding| (path, finding))
    };
    Ok(files.iter().flat_map(of_file).collect())
}
