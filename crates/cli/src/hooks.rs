//! `frond hook`, which agents run, and `frond hooks`, which makes them.

use std::{
    env::consts::EXE_SUFFIX,
    io::{self, IsTerminal},
    path::Path,
};

use engine::{Home, TerminalHooks};
use model::{Context, DiffLine, Error, Result, TerminalHook};

use crate::{
    arguments::Hooks,
    output::{log, print},
    programs,
};

pub(crate) fn answer(agent: &str, home: Option<&Path>) -> Result<()> {
    if io::stdin().is_terminal() {
        return Err(Error::new(
            "Agents run this command, with an event on its standard input. `frond hooks install` makes them, and `frond rules test` tries a command.",
        ));
    }
    print(&engine::answer_hook(agent, home, io::stdin().lock())?)
}

pub(crate) fn run(command: Hooks) -> Result<()> {
    let (Hooks::Install { agents, .. } | Hooks::Remove { agents } | Hooks::Status { agents }) =
        &command;
    let program = programs::folder()?.join(format!("frond{EXE_SUFFIX}"));
    let hooks = TerminalHooks::open(&Home::locate()?, &program, &agents.names)?;
    let before = hooks.list();
    if before.is_empty() {
        let none = "Found none of Claude, Codex, Gemini, OpenCode and Qwen on this machine.";
        return match command {
            Hooks::Install { .. } => Err(Error::new(format!(
                "{none} To install the hook anyway, name one: `frond hooks install claude`."
            ))),
            _ => print(&format!("{none}\n")),
        };
    }
    let changed = match command {
        Hooks::Install { yes, .. } => {
            confirm(&before, yes)?;
            hooks.set(true)
        }
        Hooks::Remove { .. } => hooks.set(false),
        Hooks::Status { .. } => Ok(()),
    };
    let after = hooks.list();
    let printed = after.iter().try_for_each(|hook| print(&status(hook)));
    changed?;
    let problems: Vec<_> = after.into_iter().filter_map(|hook| hook.problem).collect();
    if !problems.is_empty() {
        return Err(Error::new(problems.join("\nfrond: ")));
    }
    printed
}

/// Shows what installing would change, and fails unless the user agrees.
fn confirm(hooks: &[TerminalHook], yes: bool) -> Result<()> {
    let mut preview = String::new();
    for diff in hooks.iter().filter_map(|hook| hook.preview.as_ref()) {
        preview += &format!("{}\n", diff.path);
        preview.extend(diff.lines.iter().map(|line| match line {
            DiffLine::Same { text } => format!("  {text}\n"),
            DiffLine::Added { text } => format!("+ {text}\n"),
            DiffLine::Removed { text } => format!("- {text}\n"),
            DiffLine::Gap => "  …\n".into(),
        }));
        preview.push('\n');
    }
    // With `--yes`, a reader that has left does not change the work.
    let printed = print(&preview);
    if yes || preview.is_empty() {
        return Ok(());
    }
    if printed.is_err() || !io::stdin().is_terminal() {
        return Err(Error::new("Nothing was changed. Add --yes to make these changes."));
    }
    log("Make these changes? [y/N]");
    let mut reply = String::new();
    io::stdin().read_line(&mut reply).context("Cannot read your answer")?;
    let agrees = ["y", "yes"].iter().any(|word| word.eq_ignore_ascii_case(reply.trim()));
    agrees.then_some(()).ok_or_else(|| Error::new("Nothing was changed."))
}

fn status(hook: &TerminalHook) -> String {
    let (state, remark) = match hook {
        TerminalHook { problem: Some(_), .. } => ("left alone", None),
        TerminalHook { installed: false, .. } => ("not installed", None),
        TerminalHook { preview: Some(_), .. } => (
            "outdated",
            Some("It is that of another Frond or data folder. `frond hooks install` updates it."),
        ),
        TerminalHook { remark, .. } => ("installed", remark.as_deref()),
    };
    let remark = remark.map(|remark| format!("{:25}{remark}\n", "")).unwrap_or_default();
    format!("{:10}{state:15}{}\n{remark}", hook.agent, hook.path)
}
