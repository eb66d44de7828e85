//! What the user let past a guard during a turn, and is therefore no breach.

use std::path::Path;

use guards::{Act, Guard, Judge, Place};
use model::ToolCall;

use crate::acts;

/// A call that the user allowed once, or approved when a guard asked.
pub(super) struct Approval {
    acts: Vec<Act>,
    /// Each guard that the call went past, and what it matched.
    passed: Vec<(Guard, String)>,
}

impl Approval {
    pub(super) fn of(call: &ToolCall, judge: &Judge, place: &Place) -> Option<Self> {
        let note = call.guard.as_ref().filter(|_| !call.was_refused())?;
        let acts = acts::of(call);
        let matches = judge.matches(&acts, place).into_iter();
        let mut passed: Vec<_> =
            matches.map(|it| (judge.guards()[it.guard].clone(), it.subject)).collect();
        // A hook may have seen more of the call than the agent reports.
        passed.push((note.by.guard.clone(), note.subject.clone()));
        Some(Self { acts, passed })
    }

    /// Whether the call accounts for a guarded change to `path`, or for a `line` that was added to it.
    pub(super) fn covers(
        &self,
        guard: &Guard,
        place: &Place,
        path: &str,
        line: Option<&str>,
    ) -> bool {
        let file = place.root.join(path);
        let holds = |named: &Path| file.starts_with(place.cwd.join(named));
        let has_line = |text: &str| line.is_none_or(|line| text.contains(line.trim()));
        let is_named_in = |command: &str| match line {
            Some(_) => has_line(command),
            None => {
                command.contains('*') || path.rsplit('/').take(1).any(|it| command.contains(it))
            }
        };
        let made_it = |act: &Act| match act {
            Act::Shell { line, .. } => is_named_in(line),
            Act::Exec { argv, .. } => is_named_in(&argv.join(" ")),
            Act::Write { path, new, .. } => holds(path) && new.as_deref().is_none_or(has_line),
            Act::Move { from, to } => holds(from) || holds(to),
            Act::Delete { path } => holds(path),
        };
        let is_subject = |subject: &str| match line {
            Some(line) => line.trim() == subject.trim(),
            None => is_within(path, subject),
        };
        let mut subjects = self.passed.iter().filter(|(it, _)| it == guard);
        subjects.any(|(_, subject)| is_subject(subject) || self.acts.iter().any(made_it))
    }
}

/// Whether `path` is the file that a verdict names, or lies in the folder that it names.
pub(super) fn is_within(path: &str, subject: &str) -> bool {
    subject == "." || Path::new(path).starts_with(subject)
}
