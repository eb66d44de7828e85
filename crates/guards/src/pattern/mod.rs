//! A guard's patterns, checked and ready to match.

mod code;
mod command;
mod path;

pub(crate) use code::CodePattern;
pub(crate) use command::CommandPattern;
pub(crate) use path::PathPattern;

use crate::guard::{Check, Effect, Guard, Invalid, refuse_if};

const LONGEST_TEXT: usize = 1000;
const LONGEST_TIMEOUT: u32 = 3600;

pub(crate) enum Pattern {
    Command(CommandPattern),
    Path(PathPattern),
    Code { lines: CodePattern, files: PathPattern },
    Run { files: PathPattern },
}

impl Pattern {
    pub(crate) fn new(guard: &Guard) -> Result<Self, Invalid> {
        let files = |files: &Option<String>| match files.as_deref() {
            Some(files) if !files.trim().is_empty() => PathPattern::new(text("files", files)?),
            _ => PathPattern::new("*"),
        };
        Ok(match &guard.check {
            Check::Command { pattern } => {
                Self::Command(CommandPattern::new(text("pattern", pattern)?, guard.effect)?)
            }
            Check::Path { pattern } => Self::Path(PathPattern::new(text("pattern", pattern)?)?),
            Check::Code { pattern, files: among } => {
                refuse_if(
                    guard.effect == Effect::Allow,
                    "A code guard can deny or ask, not allow.",
                )?;
                let lines = CodePattern::new(text("pattern", pattern)?)?;
                Self::Code { lines, files: files(among)? }
            }
            Check::Run { command, files: among, timeout } => {
                text("command", command)?;
                refuse_if(
                    guard.effect != Effect::Deny,
                    "A run guard's command must pass, so it cannot ask or allow.",
                )?;
                if timeout.is_some_and(|seconds| !(1..=LONGEST_TIMEOUT).contains(&seconds)) {
                    let cause = format!("The time limit must be 1 to {LONGEST_TIMEOUT} seconds.");
                    return Err(Invalid(cause));
                }
                Self::Run { files: files(among)? }
            }
        })
    }
}

impl Guard {
    /// Says why the guard cannot be saved.
    pub fn validate(&self) -> Result<(), Invalid> {
        match Pattern::new(self)? {
            Pattern::Code { lines, .. } => lines.validate(),
            _ => Ok(()),
        }
    }
}

fn text<'a>(field: &str, text: &'a str) -> Result<&'a str, Invalid> {
    let text = text.trim_start_matches('\u{feff}').trim_end_matches(['\r', '\n']);
    let fault = if text.trim().is_empty() {
        "is empty".into()
    } else if text.chars().nth(LONGEST_TEXT).is_some() {
        format!("is longer than {LONGEST_TEXT} characters")
    } else if text.contains(|c: char| c.is_control() && !matches!(c, '\t' | '\r' | '\n')) {
        "holds a control character".into()
    } else {
        return Ok(text);
    };
    Err(Invalid(format!("The guard's `{field}` {fault}.")))
}
