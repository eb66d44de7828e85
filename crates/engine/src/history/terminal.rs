//! A session as the agent's own program knows it: how to continue it there, and whether it runs there.

use std::{ffi::OsString, fs, path::Path};

use jiff::{SignedDuration, Timestamp};
use model::{Activity, Result, Session, SessionId, TerminalSession};
use store::Db;
use sysinfo::{Process, ProcessRefreshKind, ProcessesToUpdate, System, UpdateKind};

use super::source::path_of;
use crate::{agents, briefing, context::AppContext, home::Home, hook, presets::Preset};

/// A session that was written to this lately is taken to be open.
const RECENT: SignedDuration = SignedDuration::from_mins(2);
/// A file that is this much newer than its last entry was copied or restored.
const COPIED: SignedDuration = SignedDuration::from_hours(24);
/// A turn in Frond marks its session as updated just after its own end.
const AFTERMATH: SignedDuration = SignedDuration::from_secs(2);

/// How the agent's own program continues a session.
pub(crate) struct Resumption {
    pub command: String,
    program: &'static str,
    agents_id: String,
}

pub(crate) fn resumption(home: &Home, db: &Db, session: &Session) -> Result<Option<Resumption>> {
    // A custom agent may have taken the name under which the session was imported.
    let imported_as = || Preset::named(&session.agent).ok().filter(|_| session.imported);
    let preset = agents::preset_of(home, &session.agent).or_else(imported_as);
    let resume = preset.and_then(|preset| preset.resume_in_terminal);
    // The id comes from a file, and must not pass for an option.
    let is_plain = |id: &String| id.starts_with(|letter: char| letter.is_ascii_alphanumeric());
    let agents_id = briefing::agents_id(db, session.id)?.filter(is_plain);
    Ok(resume.zip(agents_id).and_then(|([program, option], agents_id)| {
        let (dir, id) = (shlex::try_quote(&session.dir).ok()?, shlex::try_quote(&agents_id).ok()?);
        Some(Resumption {
            command: format!("cd {dir} && {program} {option} {id}"),
            program,
            agents_id,
        })
    }))
}

pub(crate) fn terminal_session(cx: &AppContext, id: SessionId) -> Result<Option<TerminalSession>> {
    let session = cx.store.read(|db| db.session(id))?;
    let (resumption, sources, own_until) = cx.store.read(|db| {
        Ok((resumption(&cx.home, db, &session)?, db.sources_of(id)?, db.last_own_turn_end(id)?))
    })?;
    let Some(Resumption { command, program, agents_id }) = resumption else { return Ok(None) };
    // Frond's own agent writes to the file too, also when it exits. After a turn here, only entries count.
    let written = match own_until {
        None => {
            let is_own_write = |at: &Timestamp| session.updated_at.duration_until(*at) < COPIED;
            let times = sources.iter().filter_map(|name| modified(name)).filter(is_own_write);
            times.chain([session.updated_at]).max()
        }
        Some(own) => Some(session.updated_at).filter(|last| own.duration_until(*last) > AFTERMATH),
    };
    let is_recent = written.is_some_and(|at| at.duration_until(Timestamp::now()).abs() < RECENT);
    let seems_running = session.activity == Activity::Idle
        && (is_recent || has_process(&session, program, &agents_id, written));
    Ok(Some(TerminalSession { command, seems_running }))
}

/// A database holds many sessions, so its time says nothing about one.
fn modified(source: &str) -> Option<Timestamp> {
    let path = Some(path_of(source)).filter(|path| path.as_os_str() == source)?;
    fs::metadata(path).ok()?.modified().ok()?.try_into().ok()
}

/// Whether the agent's program runs outside Frond, and either names the session or has been in its
/// folder since before it was last `written`.
fn has_process(
    session: &Session,
    program: &str,
    agents_id: &str,
    written: Option<Timestamp>,
) -> bool {
    let Ok(mut system) = System::new() else { return false };
    let basics = ProcessRefreshKind::nothing().without_tasks().with_cmd(UpdateKind::Always);
    system.refresh_processes_specifics(ProcessesToUpdate::All, true, basics);
    // It may be a script, which comes after its interpreter.
    let is_program =
        |word: &OsString| Path::new(word).file_stem().is_some_and(|name| name == program);
    let candidates =
        system.processes().values().filter(|it| it.cmd().iter().take(2).any(is_program));
    let ids: Vec<_> = candidates.map(Process::pid).collect();
    let details = basics.with_cwd(UpdateKind::Always).with_environ(UpdateKind::Always);
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&ids), true, details);
    ids.iter().filter_map(|id| system.process(*id)).any(|process| {
        let names_it = process.cmd().iter().any(|word| word.to_string_lossy().ends_with(agents_id));
        let was_there = process.cwd() == Some(Path::new(&session.dir))
            && written.is_some_and(|at| process.start_time() as i64 <= at.as_second());
        (names_it || was_there) && !process.environ().iter().any(|it| hook::is_session_variable(it))
    })
}
