//! The narrowest useful guards that allow a request.

use super::vocabulary::{self, WITH_SUBCOMMANDS, exact_path, is_simple};
use crate::act::{Act, Place};
use crate::guard::{Check, Effect, Guard};
use crate::judge::Judge;
use crate::programs::{self, Command, Inner, Via, Word, listed};
use crate::shell::{Step, walk};

const MOST_GUARDS: usize = 8;

/// Their later words can do any harm, and a pattern leaves those open.
const NEVER_ALLOWED: &str = ". apply_patch awk chmod chown cp curl dd eval find install kill killall \
    ln mv nc osascript pkill rimraf rm rmdir rsync scp sed shred source ssh tar tee trash truncate \
    unlink wget";
const NEVER_ALLOWED_SUBCOMMANDS: &str = "api clean config delete destroy dlx eval exec rm run x";

/// Empty if the request cannot be allowed by guards, or only by wide ones.
pub fn draft_allowance(acts: &[Act], place: &Place) -> Vec<Guard> {
    let mut guards = Vec::new();
    walk(acts, place, &mut |step| {
        let check = match step {
            _ if guards.len() >= MOST_GUARDS => None,
            Step::Run { command, via: Via::Direct } => {
                pattern(command, true).map(|pattern| Check::Command { pattern })
            }
            Step::Change { path, by_shell: false, .. } => {
                Some(Check::Path { pattern: exact_path(path) })
            }
            _ => None,
        };
        let guard = check.map(|check| Guard::new(check, Effect::Allow));
        guards.extend(guard.filter(|guard| !guards.contains(guard)));
    });
    // A step that got no guard, or a line that is not plain, leaves the request unallowed.
    let holds = Judge::new(guards.clone()).call(acts, place).is_some();
    if holds { guards } else { Vec::new() }
}

fn pattern(command: &Command, may_start_another: bool) -> Option<String> {
    let (program, family) = (command.program, command.family);
    let is_drastic = !vocabulary::drastic_options(command).is_empty();
    if is_drastic || listed(NEVER_ALLOWED, family) || !is_simple(program) {
        return None;
    }
    if let Some(started) = programs::started(command, None) {
        // `uv run pytest` is as narrow as `pytest`.
        let [Inner::Words(inner)] = &started.inner[..] else { return None };
        let outer = command.words.get(..command.words.len().checked_sub(inner.len())?)?;
        let is_plain = may_start_another && outer.iter().all(|word| is_simple(&word.text));
        let inner = Command::new(inner).filter(|_| is_plain)?;
        let rest = pattern(&inner, inner.family == "python" && family != "python")?;
        let named = &command.words[outer.len()].text;
        let rest = rest.strip_prefix(inner.program).filter(|_| is_simple(named))?;
        return Some(format!("{} {named}{rest}", Word::join(outer, " ").text));
    }
    let words = if programs::is_interpreter(family) || family == "cd" {
        vec![command.operand(0).filter(|it| is_simple(it) && *it != "-")?]
    } else {
        vocabulary::subcommand(command)
    };
    let is_wide = match words.last() {
        Some(&"run") if family == "cargo" => false,
        Some(last) => listed(NEVER_ALLOWED_SUBCOMMANDS, last),
        None => listed(WITH_SUBCOMMANDS, family),
    };
    (!is_wide).then(|| [&[program], &words[..]].concat().join(" "))
}
