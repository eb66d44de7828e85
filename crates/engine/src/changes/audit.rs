//! Holds a turn's calls and its diff against the guards. This finds what no hook saw: the calls of
//! an agent that has none, and whatever a script wrote.

use guards::{Check, Finding, Place};
use model::{
    Breach, BreachState, ChangedFile, DiffLine, Result, RuleGuard, ToolCall, ToolStatus, TurnId,
};
use snapshots::{Hunk, Operation, Version};
use store::StoredBreach;

use super::{
    approvals::{Approval, is_within},
    authorship::edited_paths,
    breaches::{self, MAX_BREACHES, TurnBreach},
    closing,
    versions::Versions,
};
use crate::{acts, context::AppContext, profile::Guards};

pub(crate) struct Audit {
    pub turn: TurnId,
    pub guards: Guards,
    pub place: Place,
    /// What the turn's message asked the agent to mend.
    pub sent_back: Vec<TurnBreach>,
}

#[derive(Default)]
pub(crate) struct Audited {
    /// The `run` guards that the turn has made due.
    pub runs: Vec<RuleGuard>,
    /// What was sent back and is still there. It is open again.
    pub unmended: Vec<TurnBreach>,
}

impl Audit {
    /// Stores the breaches that it finds. It is safe to repeat.
    pub(super) fn run(&self, cx: &AppContext) -> Result<Audited> {
        let (judge, calls) = (&self.guards.judge, closing::calls(cx, self.turn)?);
        let changes = changes(cx, self.turn, None)?;
        let approvals: Vec<_> =
            calls.iter().filter_map(|call| Approval::of(call, judge, &self.place)).collect();
        let mut found = Vec::new();
        for operation in &changes {
            if found.len() < MAX_BREACHES {
                found.extend(self.in_change(cx, operation, &approvals)?);
            }
        }
        let has_diff = cx.store.read(|db| db.turn(self.turn))?.gaps.unavailable.is_none();
        for call in calls.iter().filter(|call| call.guard.is_none() && has_run(call)) {
            self.add_of_call(call, has_diff, &mut found);
        }
        found.truncate(MAX_BREACHES);

        let mut unmended = Vec::new();
        for sent in &self.sent_back {
            unmended.extend(self.is_unmended(cx, sent)?.then(|| sent.clone()));
        }
        if !found.is_empty() || !unmended.is_empty() {
            cx.store.write(|db| {
                for TurnBreach { turn, breach } in &unmended {
                    breaches::set_state(db, *turn, breach.id, BreachState::Open)?;
                }
                breaches::add(db, self.turn, found)
            })?;
        }
        Ok(Audited { runs: self.runs(&changes, &calls, has_diff), unmended })
    }

    fn in_change(
        &self,
        cx: &AppContext,
        Operation { change, from, .. }: &Operation,
        approvals: &[Approval],
    ) -> Result<Vec<StoredBreach>> {
        let (judge, path) = (&self.guards.judge, &change.path);
        let has_code_guard = judge.guards().iter().any(|it| matches!(it.check, Check::Code { .. }));
        let (old, new) = if has_code_guard && change.after.is_some() {
            (text(&content(cx, &change.before, path)?), text(&content(cx, &change.after, path)?))
        } else {
            Default::default()
        };
        let mut findings = judge.change(path, guards::added_lines(&old, &new));
        for finding in from.iter().flat_map(|from| judge.change(from, [])) {
            if findings.iter().all(|it| it.guard != finding.guard) {
                findings.push(finding);
            }
        }
        let has_lines = findings.iter().any(|finding| finding.line.is_some());
        let hunks = if has_lines { cx.snapshots.difference(change)?.hunks } else { Vec::new() };

        let to_breach = |Finding { guard, subject, line }| {
            let by = self.guards.get(guard);
            let added = line.and_then(|line| new.lines().nth(line as usize - 1));
            let file = if line.is_some() { path } else { &subject };
            if approvals.iter().any(|it| it.covers(&by.guard, &self.place, file, added))
                || self.sent_back.iter().any(|it| it.needs_write(&by, file))
            {
                return None;
            }
            let hunk = line.and_then(|line| hunks.iter().position(|hunk| shows(hunk, line)));
            let breach = Breach { line, ..breaches::found(by, subject, Some(path.clone())).breach };
            Some(StoredBreach { breach, hunk: hunk.map(|index| index as u32) })
        };
        Ok(findings.into_iter().filter_map(to_breach).collect())
    }

    /// Only a call shows a command, or a write to a file that snapshots leave out.
    fn add_of_call(&self, call: &ToolCall, has_diff: bool, found: &mut Vec<StoredBreach>) {
        for verdict in self.guards.judge.matches(&acts::of(call), &self.place) {
            let (by, subject) = (self.guards.get(verdict.guard), verdict.subject);
            let is_known = found.iter().any(|StoredBreach { breach, .. }| {
                breach.by == by && is_within(&breach.subject, &subject)
            });
            if is_known || self.sent_back.iter().any(|it| it.needs_write(&by, &subject)) {
                continue;
            }
            let path = match by.guard.check {
                Check::Code { .. } if has_diff => continue,
                Check::Path { .. } => Some(subject.clone()),
                _ => None,
            };
            found.push(breaches::found(by, subject, path));
        }
    }

    /// Compares the file as it is now with what it was before the turn that broke the rule.
    fn is_unmended(&self, cx: &AppContext, sent: &TurnBreach) -> Result<bool> {
        let (Breach { id, by, subject, path, line, .. }, turn) = (&sent.breach, sent.turn);
        let Some(path) = path else { return Ok(false) };
        let stored = cx.store.read(|db| breaches::of_turn(db, &db.turn(turn)?))?;
        // The user may have kept or undone it in the meantime.
        let is_awaited = stored.iter().any(|it| it.id == *id && it.state == BreachState::SentBack);
        let Some(operation) = changes(cx, turn, Some(path))?.pop().filter(|_| is_awaited) else {
            return Ok(false);
        };
        let before = content(cx, &operation.change.before, path)?;
        let now = |path: &str| acts::read_file(&self.place.root.join(path));
        if line.is_none() {
            return Ok(now(operation.source()) != before);
        }
        let (old, new) = (text(&before), text(&now(path)));
        let findings = self.guards.judge.change(path, guards::added_lines(&old, &new));
        Ok(findings.iter().any(|it| it.subject == *subject && self.guards.get(it.guard) == *by))
    }

    /// A command that failed and was sent back runs again, whatever the agent changed.
    fn runs(&self, changes: &[Operation], calls: &[ToolCall], has_diff: bool) -> Vec<RuleGuard> {
        let (judge, Place { root, cwd, .. }) = (&self.guards.judge, &self.place);
        let reported = calls.iter().filter(|call| !has_diff && has_run(call));
        let reported: Vec<_> = reported.flat_map(edited_paths).map(|it| cwd.join(it)).collect();
        let paths = (changes.iter().flat_map(|it| [it.source(), it.change.path.as_str()]))
            .chain(reported.iter().filter_map(|path| path.strip_prefix(root).ok()?.to_str()));
        let due = judge.runs(paths);
        let has_failed = |guard| {
            let mut sent_back = self.sent_back.iter().map(|it| &it.breach.by.guard);
            sent_back.any(|it| it == guard && matches!(it.check, Check::Run { .. }))
        };
        let runs = judge.guards().iter().enumerate();
        let runs = runs.filter(|(index, guard)| due.contains(index) || has_failed(*guard));
        runs.map(|(index, _)| self.guards.get(index)).collect()
    }
}

/// The turn's own changes, or that to one file.
fn changes(cx: &AppContext, turn: TurnId, path: Option<&str>) -> Result<Vec<Operation>> {
    let stored: Vec<(ChangedFile, Versions)> =
        cx.store.read(|db| db.changes(db.turn(turn)?.session, Some(turn), path))?;
    Ok(stored.into_iter().filter(|(file, _)| file.is_of_turn()).map(|it| it.1.operation).collect())
}

/// A call that failed with no sign of a process may have been refused by the agent's own rules.
fn has_run(call: &ToolCall) -> bool {
    let had_process = call.exit_code.is_some() || !call.terminal_output.is_empty();
    !call.was_refused() && (call.status == ToolStatus::Completed || had_process)
}

fn content(cx: &AppContext, version: &Option<Version>, path: &str) -> Result<Option<Vec<u8>>> {
    version.as_ref().map(|version| cx.snapshots.content(version, path)).transpose()
}

/// A binary file has no lines.
fn text(content: &Option<Vec<u8>>) -> String {
    let bytes = content.as_deref().filter(|bytes| !bytes.contains(&0));
    String::from_utf8_lossy(bytes.unwrap_or_default()).into_owned()
}

fn shows(hunk: &Hunk, line: u32) -> bool {
    let length = hunk.lines.iter().filter(|it| !matches!(it, DiffLine::Removed { .. })).count();
    (hunk.new_start..hunk.new_start + length as u32).contains(&line)
}
