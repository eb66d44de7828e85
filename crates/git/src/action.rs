//! Runs a command that the user has asked for, and that may take long.

use std::{
    fs::File,
    io::{self, Read, Seek, SeekFrom},
    process::{Child, Command, ExitStatus, Stdio},
    sync::atomic::{AtomicBool, Ordering},
    thread,
    time::{Duration, Instant},
};

use model::{Context, Result};

use crate::group::{self, Force};

const CHECK_EVERY: Duration = Duration::from_millis(10);
/// How long a command has to clean up after it was told to end.
const GRACE: Duration = Duration::from_secs(2);
/// Of a longer output only the end is read.
const MAX_OUTPUT_BYTES: u64 = 1 << 20;

pub struct Ended {
    pub succeeded: bool,
    /// Both streams, in the order of their writing.
    pub output: String,
}

/// The command has no terminal, so one that wants a password fails at once. Its output goes to a file,
/// so it runs to its end even if Frond is killed. It is ended once `cancelled` is set or `limit` has passed.
pub fn act(mut command: Command, limit: Duration, cancelled: &AtomicBool) -> Result<Ended> {
    let attempt = format!("Cannot run {}", command.get_program().display());
    let mut run = || {
        let mut log = tempfile::tempfile()?;
        command.stdin(Stdio::null()).stdout(log.try_clone()?).stderr(log.try_clone()?);
        let mut child = without_terminal(&mut command).spawn()?;
        let status = wait(&mut child, limit, cancelled)?;
        let ending = match status {
            Some(_) => String::new(),
            None if cancelled.load(Ordering::Relaxed) => "\nCancelled.".into(),
            None => format!("\nFrond ended it after {} s.", limit.as_secs()),
        };
        if status.is_none() {
            group::end(child.id(), Force::Terminate);
            if wait(&mut child, GRACE, &AtomicBool::new(false))?.is_none() {
                group::end(child.id(), Force::Kill);
                child.wait()?;
            }
        }
        let output = (end_of(&mut log)? + &ending).trim_matches(['\r', '\n']).to_owned();
        io::Result::Ok(Ended { succeeded: status.is_some_and(|it| it.success()), output })
    };
    run().context(attempt)
}

fn wait(
    child: &mut Child,
    limit: Duration,
    cancelled: &AtomicBool,
) -> io::Result<Option<ExitStatus>> {
    let began = Instant::now();
    loop {
        let status = child.try_wait()?;
        if status.is_some() || began.elapsed() > limit || cancelled.load(Ordering::Relaxed) {
            return Ok(status);
        }
        thread::sleep(CHECK_EVERY);
    }
}

fn end_of(log: &mut File) -> io::Result<String> {
    let (start, mut bytes) = (log.metadata()?.len().saturating_sub(MAX_OUTPUT_BYTES), Vec::new());
    log.seek(SeekFrom::Start(start))?;
    log.take(MAX_OUTPUT_BYTES).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into())
}

#[cfg(unix)]
#[expect(unsafe_code, reason = "the standard library cannot start a session yet")]
fn without_terminal(command: &mut Command) -> &mut Command {
    use std::os::unix::process::CommandExt;
    // SAFETY: `setsid` is async-signal-safe, and the closure does nothing else.
    unsafe { command.pre_exec(|| Ok(nix::unistd::setsid().map(drop)?)) }
}

#[cfg(windows)]
fn without_terminal(command: &mut Command) -> &mut Command {
    const CREATE_NO_WINDOW: u32 = 0x0800_0000;
    std::os::windows::process::CommandExt::creation_flags(command, CREATE_NO_WINDOW)
}
