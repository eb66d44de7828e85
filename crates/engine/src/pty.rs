//! Starts a program in a pseudo-terminal.

use std::io::{Read, Write};

use acp::Program;
use model::{Context, Result};
use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};

pub(crate) struct Pty {
    pub process: Process,
    pub master: Box<dyn MasterPty + Send>,
    pub input: Box<dyn Write + Send>,
    pub output: Box<dyn Read + Send>,
}

/// It is ended when it is dropped. If Frond is killed, the terminal's hang-up ends it.
pub(crate) struct Process(pub Box<dyn Child + Send + Sync>);

pub(crate) fn size(columns: u16, rows: u16) -> PtySize {
    PtySize { rows: rows.max(1), cols: columns.max(1), pixel_width: 0, pixel_height: 0 }
}

pub(crate) fn spawn(program: &Program, size: PtySize) -> Result<Pty> {
    let attempt = format!("Cannot run {} in a terminal", program.name);
    let pty = native_pty_system().openpty(size).context(&attempt)?;
    let mut command = CommandBuilder::new(program.locate()?);
    command.args(&program.args);
    command.cwd(&program.dir);
    program.env.iter().for_each(|(name, value)| command.env(name, value));
    command.env("TERM", "xterm-256color");
    Ok(Pty {
        process: Process(pty.slave.spawn_command(command).context(&attempt)?),
        input: pty.master.take_writer().context(&attempt)?,
        output: pty.master.try_clone_reader().context(&attempt)?,
        master: pty.master,
    })
}

impl Drop for Process {
    fn drop(&mut self) {
        if matches!(self.0.try_wait(), Ok(None))
            && let Err(error) = self.0.kill().and_then(|()| self.0.wait())
        {
            tracing::warn!(%error, "cannot end a terminal's program");
        }
    }
}
