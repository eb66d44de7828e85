//! One function for each subcommand.

use std::{
    fs,
    io::{self, IsTerminal, Read},
    path::{Path, PathBuf},
};

use clap::CommandFactory;
use clap_complete::Shell;
use engine::{
    Archive, Checked, Engine, Finding, Health, Home, Progress, Run, RunOptions, Target, Verdict,
};
use jiff::tz::TimeZone;
use model::{Body, Context, Error, Notice, NoticeLevel, Result, Session, SessionId};

use crate::{
    arguments::{self, Arguments},
    output::{log, print, print_json},
    programs,
};

pub(crate) fn run(
    arguments::Run { dir, agent, session, allow, mode, trust, timeout, json, prompt }: arguments::Run,
) -> Result<()> {
    let target = session.map_or(Target::New { dir, agent }, Target::Existing);
    let mut printed = Ok(());
    let mut line_is_open = false;
    let (run, options) = (Run { target, prompt, allow }, RunOptions { mode, timeout, trust });
    let ran =
        Engine::open(Home::locate()?, programs::folder()?)?.run_with(run, options, |progress| {
            match progress {
                Progress::Reply(text) if !json && !text.is_empty() && printed.is_ok() => {
                    line_is_open = !text.ends_with('\n');
                    printed = print(text);
                }
                Progress::Reply(_) => {}
                Progress::Installing(progress) => log(progress),
                // The turn's own error is printed once, at the end.
                Progress::Item(Body::Notice(notice)) if notice.level == NoticeLevel::Error => {}
                Progress::Item(body) => {
                    if let Some(summary) = engine::summary(body) {
                        let line_break =
                            if line_is_open && io::stdout().is_terminal() { "\n" } else { "" };
                        line_is_open &= line_break.is_empty();
                        log(&format!("{line_break}· {summary}"));
                    }
                    if let Body::Notice(Notice { detail: Some(detail), .. }) = body {
                        detail.lines().for_each(|line| log(&format!("  {line}")));
                    }
                }
            }
        })?;
    let printed = printed.and_then(|()| {
        if json { export(ran.session, true) } else { print(if line_is_open { "\n" } else { "" }) }
    });
    if !json {
        log(&format!("Session {}", ran.session));
    }
    // A reader that has gone must not turn a failed turn into a success.
    ran.outcome?;
    printed
}

pub(crate) fn sessions(search: Option<&str>, json: bool) -> Result<()> {
    let archive = Archive::open(&Home::locate()?)?;
    if json {
        return print_json(&archive.sessions_json(search)?);
    }
    let sessions = archive.sessions(search)?;
    if sessions.is_empty() {
        log("No sessions found.");
    }
    sessions.iter().try_for_each(|session| {
        let Session { id, title, agent, project, pending_cards, .. } = session;
        let time =
            session.updated_at.to_zoned_datetime(TimeZone::system()).strftime("%Y-%m-%d %H:%M");
        let pending =
            if *pending_cards > 0 { format!(", {pending_cards} pending") } else { String::new() };
        print(&format!("{id}  {time}  {title}  ({agent}, {}{pending})\n", project.name))
    })
}

pub(crate) fn export(id: SessionId, json: bool) -> Result<()> {
    let archive = Archive::open(&Home::locate()?)?;
    if json { print_json(&archive.json(id)?) } else { print(&archive.markdown(id)?) }
}

pub(crate) fn actions(file: Option<PathBuf>) -> Result<()> {
    let mut reply = Vec::new();
    match file.filter(|path| path.as_os_str() != "-") {
        Some(path) => {
            reply = fs::read(&path).context(format_args!("Cannot read {}", path.display()))?
        }
        None => drop(io::stdin().read_to_end(&mut reply).context("Cannot read standard input")?),
    }
    print_json(&engine::actions_json(reply))
}

pub(crate) fn check(path: &Path, json: bool) -> Result<()> {
    let files = engine::check(path)?;
    let printed = if json {
        print_json(&serde_json::json!(files))
    } else if files.is_empty() {
        log("No plans or knowledge entries found.");
        Ok(())
    } else {
        files.iter().try_for_each(|Checked { path, verdict }| match verdict {
            Verdict::Valid { status, reasons, .. } => {
                print(&reasons.iter().fold(format!("{status:8}  {path}\n"), |lines, reason| {
                    format!("{lines}          {reason}\n")
                }))
            }
            Verdict::Invalid { error } => print(&format!("invalid   {path}\n          {error}\n")),
        })
    };
    let invalid =
        files.iter().filter(|file| matches!(file.verdict, Verdict::Invalid { .. })).count();
    if invalid > 0 {
        return Err(Error::new(format!("Invalid files: {invalid} of {}.", files.len())));
    }
    printed
}

pub(crate) fn doctor() -> Result<()> {
    let findings = engine::examine(Home::locate()?, programs::folder()?);
    let printed = findings.iter().try_for_each(|Finding { subject, health, detail }| {
        let health = match health {
            Health::Works => "ok",
            Health::Absent => "absent",
            Health::Broken => "broken",
        };
        print(&format!("{health:8}{subject:12} {}\n", detail.replace('\n', " ")))
    });
    if findings.iter().any(|it| it.health == Health::Broken) {
        return Err(Error::new("Mend what is marked as broken."));
    }
    printed
}

pub(crate) fn completions(shell: Shell) -> Result<()> {
    // `generate` panics when its reader has gone.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "frond", &mut script);
    print(&String::from_utf8_lossy(&script))
}
