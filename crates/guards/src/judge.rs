//! Holds calls and changes against guards.

use std::cmp::Reverse;
use std::sync::OnceLock;

use crate::act::{Act, Place, Reach};
use crate::guard::{Check, Effect, Guard, Invalid};
use crate::pattern::Pattern;
use crate::programs::{Command, Via};
use crate::shell::{Step, walk};

const LONGEST_SUBJECT: usize = 300;
const MOST_FINDINGS: usize = 20;
/// What one code guard may spend before a call: its cost times the bytes that it reads. What it
/// skips is still found after the turn.
const MOST_CODE_WORK: usize = 64 << 20;

/// What a guard says of a call.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Verdict {
    pub effect: Effect,
    /// Its index among the judge's guards.
    pub guard: usize,
    /// The simple command, the path or the added line that matched.
    pub subject: String,
}

/// What a `deny` or `ask` guard finds in a changed file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    pub guard: usize,
    pub subject: String,
    /// `None` for a path guard.
    pub line: Option<u32>,
}

/// A set of guards. Each is compiled when a call first needs it.
pub struct Judge {
    guards: Vec<Guard>,
    patterns: Vec<OnceLock<Result<Pattern, Invalid>>>,
}

impl Judge {
    /// A pending guard keeps its index, and matches nothing.
    pub fn new(guards: impl IntoIterator<Item = Guard>) -> Self {
        let guards: Vec<_> = guards.into_iter().collect();
        Self { patterns: guards.iter().map(|_| OnceLock::new()).collect(), guards }
    }

    pub fn guards(&self) -> &[Guard] {
        &self.guards
    }

    /// The strictest verdict, and of equals the first guard's. A call is allowed only if all that
    /// it does is.
    pub fn call(&self, acts: &[Act], place: &Place) -> Option<Verdict> {
        let (stops, allowed) = self.hear(acts, place);
        stops.into_iter().next().or(allowed)
    }

    /// The verdict of each `deny` and `ask` guard that matches, the strictest first.
    pub fn matches(&self, acts: &[Act], place: &Place) -> Vec<Verdict> {
        self.hear(acts, place).0
    }

    /// Judges a file that a turn changed. `path` is from the root, with `/` between folders.
    pub fn change<'a>(
        &self,
        path: &str,
        added: impl IntoIterator<Item = (u32, &'a str)>,
    ) -> Vec<Finding> {
        let added: Vec<_> = added.into_iter().map(|(at, line)| (at, without_marks(line))).collect();
        let mut findings = Vec::new();
        for guard in self.select(|guard| guard.effect != Effect::Allow && judges_files(guard)) {
            let found = |line, subject: &str| Finding { guard, subject: shortened(subject), line };
            match self.pattern(guard) {
                Some(Pattern::Path(paths)) if paths.matches(path) => {
                    findings.push(found(None, path))
                }
                Some(Pattern::Code { lines, files }) if files.matches(path) => {
                    let broken = added.iter().filter(|(_, line)| lines.matches(line));
                    let broken = broken.map(|(at, line)| found(Some(*at), line.trim()));
                    findings.extend(broken.take(MOST_FINDINGS));
                }
                _ => {}
            }
        }
        findings
    }

    /// The `run` guards that are due after these paths changed.
    pub fn runs<'a>(&self, changed: impl IntoIterator<Item = &'a str>) -> Vec<usize> {
        let changed: Vec<_> = changed.into_iter().collect();
        let mut due = self.select(|guard| matches!(guard.check, Check::Run { .. }));
        due.retain(|guard| match self.pattern(*guard) {
            Some(Pattern::Run { files }) => changed.iter().any(|path| files.matches(path)),
            _ => false,
        });
        due
    }

    /// The guards that were needed so far and are not valid. They match nothing.
    pub fn broken(&self) -> Vec<(usize, Invalid)> {
        let fault = |pattern: &Result<Pattern, Invalid>| match pattern {
            Ok(Pattern::Code { lines, .. }) => lines.fault().cloned(),
            other => other.as_ref().err().cloned(),
        };
        let patterns = self.patterns.iter().enumerate();
        patterns.filter_map(|(guard, pattern)| Some((guard, fault(pattern.get()?)?))).collect()
    }

    fn select(&self, wanted: impl Fn(&Guard) -> bool) -> Vec<usize> {
        let guards = self.guards.iter().enumerate();
        guards.filter(|(_, guard)| !guard.pending && wanted(guard)).map(|(at, _)| at).collect()
    }

    fn pattern(&self, guard: usize) -> Option<&Pattern> {
        self.patterns[guard].get_or_init(|| Pattern::new(&self.guards[guard])).as_ref().ok()
    }

    /// What stops the call, and what allows it.
    fn hear(&self, acts: &[Act], place: &Place) -> (Vec<Verdict>, Option<Verdict>) {
        let mut hearing = Hearing {
            judge: self,
            on_commands: self.select(|guard| matches!(guard.check, Check::Command { .. })),
            on_files: self.select(judges_files),
            code_work: vec![0; self.guards.len()],
            stops: Vec::new(),
            allowed: None,
            is_covered: true,
        };
        if hearing.on_commands.is_empty() && hearing.on_files.is_empty() {
            return (Vec::new(), None);
        }
        let is_plain = walk(acts, place, &mut |step| match step {
            Step::Run { command, via } => hearing.run(command, via),
            Step::Change { path, reach, added, by_shell } => {
                hearing.change(path, reach, added, by_shell);
            }
        });
        hearing.stops.sort_by_key(|verdict| (Reverse(verdict.effect), verdict.guard));
        (hearing.stops, hearing.allowed.filter(|_| is_plain && hearing.is_covered))
    }
}

/// The judging of one call.
struct Hearing<'a> {
    judge: &'a Judge,
    /// The guards that have not yet stopped it.
    on_commands: Vec<usize>,
    on_files: Vec<usize>,
    code_work: Vec<usize>,
    stops: Vec<Verdict>,
    allowed: Option<Verdict>,
    /// An allow guard has matched each step so far.
    is_covered: bool,
}

impl Hearing<'_> {
    fn run(&mut self, command: &Command, via: Via) {
        let needs_allowance = via == Via::Direct && self.is_covered;
        let mut allowed = None;
        self.on_commands.retain(|&guard| {
            let Some(Pattern::Command(pattern)) = self.judge.pattern(guard) else { return false };
            let effect = self.judge.guards[guard].effect;
            let verdict = || Verdict { effect, guard, subject: shortened(&command.to_string()) };
            let stops = effect != Effect::Allow && pattern.stops(command, via);
            if stops {
                self.stops.push(verdict());
            } else if effect == Effect::Allow && needs_allowance && allowed.is_none() {
                allowed = pattern.allows(command).then(verdict);
            }
            !stops
        });
        if needs_allowance {
            self.cover(allowed);
        }
    }

    fn change(&mut self, path: &str, reach: Reach, added: &[(u32, &str)], by_shell: bool) {
        let mut allowed = None;
        self.on_files.retain(|&guard| {
            let effect = self.judge.guards[guard].effect;
            let verdict = |subject: &str| Verdict { effect, guard, subject: shortened(subject) };
            let is_code = matches!(self.judge.guards[guard].check, Check::Code { .. });
            let pattern =
                if is_code && added.is_empty() { None } else { self.judge.pattern(guard) };
            let subject = match pattern {
                Some(Pattern::Path(paths)) if effect == Effect::Allow => {
                    allowed = allowed.take().or_else(|| paths.matches(path).then(|| verdict(path)));
                    None
                }
                Some(Pattern::Path(paths)) if paths.is_reached(path, reach) => {
                    Some(if path.is_empty() { "." } else { path })
                }
                Some(Pattern::Code { lines, files }) if files.matches(path) => {
                    let work = &mut self.code_work[guard];
                    let mut affordable = added.iter().map(|(_, line)| *line).take_while(|line| {
                        *work = work.saturating_add(line.len().saturating_mul(lines.cost));
                        *work <= MOST_CODE_WORK
                    });
                    affordable.find(|line| lines.matches(line)).map(str::trim)
                }
                _ => None,
            };
            self.stops.extend(subject.map(verdict));
            subject.is_none()
        });
        // What a command changes is allowed with the command.
        if !by_shell {
            self.cover(allowed);
        }
    }

    fn cover(&mut self, allowed: Option<Verdict>) {
        self.is_covered &= allowed.is_some();
        // In `cd web && pnpm test`, the second guard is the one to name.
        if self.allowed.as_ref().is_none_or(|first| first.subject.starts_with("cd ")) {
            self.allowed = allowed;
        }
    }
}

fn judges_files(guard: &Guard) -> bool {
    matches!(guard.check, Check::Path { .. } | Check::Code { .. })
}

fn without_marks(line: &str) -> &str {
    line.trim_start_matches('\u{feff}').trim_end_matches(['\r', '\n'])
}

fn shortened(subject: &str) -> String {
    if subject.chars().nth(LONGEST_SUBJECT).is_some() {
        subject.chars().take(LONGEST_SUBJECT - 1).chain(['…']).collect()
    } else {
        subject.into()
    }
}
