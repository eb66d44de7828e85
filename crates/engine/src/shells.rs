//! The user's own shell in a session's folder. Any client can read it, from where it left off.

use std::{
    collections::{HashMap, VecDeque},
    io::{Read, Write},
    path::Path,
    sync::Arc,
    thread,
    time::Duration,
};

use base64::{Engine, prelude::BASE64_STANDARD};
use model::{Context, Error, ErrorCode, Result, Session, SessionId, ShellOutput};
use parking_lot::{Condvar, Mutex};
use portable_pty::MasterPty;

use crate::{
    environment,
    pty::{self, Process, Pty},
};

const KEPT_BYTES: usize = 512 * 1024;
const LONGEST_WAIT: Duration = Duration::from_secs(20);

#[derive(Default)]
pub(crate) struct Shells(Mutex<HashMap<SessionId, Arc<Shell>>>);

struct Shell {
    dir: String,
    _process: Process,
    master: Mutex<Box<dyn MasterPty + Send>>,
    input: Mutex<Box<dyn Write + Send>>,
    screen: Arc<Screen>,
}

#[derive(Default)]
struct Screen {
    printed: Mutex<Printed>,
    grown: Condvar,
}

#[derive(Default)]
struct Printed {
    latest: VecDeque<u8>,
    total: u64,
    exited: bool,
}

impl Shells {
    pub(crate) fn open(&self, session: &Session, columns: u16, rows: u16) -> Result<()> {
        let is_usable = |it: &Arc<Shell>| it.dir == session.dir && !it.screen.printed.lock().exited;
        if self.get(session.id).is_ok_and(|it| is_usable(&it)) {
            return self.resize(session.id, columns, rows);
        }
        let shell = Arc::new(Shell::start(&session.dir, columns, rows)?);
        let _ended_outside_the_lock = self.0.lock().insert(session.id, shell);
        Ok(())
    }

    pub(crate) fn hand_over(&self, from: SessionId, to: SessionId) {
        let mut shells = self.0.lock();
        if let Some(shell) = shells.remove(&from) {
            shells.insert(to, shell);
        }
    }

    pub(crate) fn resize(&self, session: SessionId, columns: u16, rows: u16) -> Result<()> {
        self.get(session)?
            .master
            .lock()
            .resize(pty::size(columns, rows))
            .context("Cannot resize the terminal")
    }

    pub(crate) fn write(&self, session: SessionId, text: &str) -> Result<()> {
        let shell = self.get(session)?;
        let mut input = shell.input.lock();
        input
            .write_all(text.as_bytes())
            .and_then(|()| input.flush())
            .context("Cannot type into the terminal")
    }

    pub(crate) fn read(&self, session: SessionId, from: u64) -> Result<ShellOutput> {
        let screen = self.get(session)?.screen.clone();
        let mut printed = screen.printed.lock();
        screen.grown.wait_while_for(
            &mut printed,
            |it| it.total == from && !it.exited,
            LONGEST_WAIT,
        );
        let new = printed.total.saturating_sub(from).min(printed.latest.len() as u64) as usize;
        let bytes: Vec<_> = printed.latest.range(printed.latest.len() - new..).copied().collect();
        Ok(ShellOutput {
            data: BASE64_STANDARD.encode(bytes),
            end: printed.total,
            exited: printed.exited,
        })
    }

    pub(crate) fn close(&self, session: SessionId) {
        let _ended_outside_the_lock = self.0.lock().remove(&session);
    }

    pub(crate) fn close_all(&self) {
        let _ended_outside_the_lock = std::mem::take(&mut *self.0.lock());
    }

    fn get(&self, session: SessionId) -> Result<Arc<Shell>> {
        self.0.lock().get(&session).cloned().ok_or_else(|| Error::new("The terminal is closed."))
    }
}

impl Shell {
    fn start(dir: &str, columns: u16, rows: u16) -> Result<Self> {
        // The terminal would silently start in the home folder.
        if !Path::new(dir).is_dir() {
            return Err(Error::coded(ErrorCode::FolderGone, format!("The folder {dir} is gone.")));
        }
        let (variable, usual) = if cfg!(windows) { ("COMSPEC", "cmd") } else { ("SHELL", "sh") };
        let command = environment::variable(variable).unwrap_or(usual.into());
        let program = environment::program("your shell", command, Vec::new(), dir.as_ref());
        let Pty { process, master, input, output } =
            pty::spawn(&program, pty::size(columns, rows))?;
        let screen = Arc::<Screen>::default();
        let filled = screen.clone();
        thread::Builder::new()
            .name("shell".into())
            .spawn(move || filled.fill(output))
            .context("Cannot start the terminal")?;
        Ok(Self {
            dir: dir.into(),
            _process: process,
            master: master.into(),
            input: input.into(),
            screen,
        })
    }
}

impl Drop for Shell {
    fn drop(&mut self) {
        self.screen.end();
    }
}

impl Screen {
    fn fill(&self, mut output: impl Read) {
        let mut chunk = [0; 16 * 1024];
        while let Ok(length @ 1..) = output.read(&mut chunk) {
            let mut printed = self.printed.lock();
            printed.latest.extend(&chunk[..length]);
            let excess = printed.latest.len().saturating_sub(KEPT_BYTES);
            printed.latest.drain(..excess);
            printed.total += length as u64;
            self.grown.notify_all();
        }
        self.end();
    }

    fn end(&self) {
        self.printed.lock().exited = true;
        self.grown.notify_all();
    }
}
