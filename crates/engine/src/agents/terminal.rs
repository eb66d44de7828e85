//! The pseudo-terminal that an agent's login runs in.

use std::{
    io::{Read, Write},
    mem,
    sync::Arc,
    thread,
    time::Duration,
};

use acp::Program;
use model::{Context, Error, Result};
use parking_lot::Mutex;
use portable_pty::PtySize;
use tokio::time::sleep;

use crate::pty::{self, Pty};

/// This must match the window's `LoginTerminal`.
const SIZE: PtySize = PtySize { rows: 20, cols: 80, pixel_width: 0, pixel_height: 0 };
const OUTPUT_LIMIT: usize = 256 * 1024;
const POLL_EVERY: Duration = Duration::from_millis(100);

#[derive(Default)]
pub(super) struct Terminal {
    /// What the window has not fetched yet.
    output: Arc<Mutex<Vec<u8>>>,
    input: Mutex<Option<Box<dyn Write + Send>>>,
}

impl Terminal {
    pub(super) async fn run(&self, program: &Program) -> Result<()> {
        let attempt = format!("Cannot run the login of {}", program.name);
        let Pty { process: mut login, master: _open, input, output: reader } =
            pty::spawn(program, SIZE)?;
        *self.input.lock() = Some(input);
        let output = self.output.clone();
        thread::spawn(move || collect(reader, &output));

        let status = loop {
            let status = login.0.try_wait().context(&attempt)?;
            // Sleeping after its exit too leaves time to read its last output.
            sleep(POLL_EVERY).await;
            if let Some(status) = status {
                break status;
            }
        };
        self.input.lock().take();
        if status.success() {
            return Ok(());
        }
        Err(Error::new(format!(
            "The login of {} ended with code {}. See what it printed, then try again.",
            program.name,
            status.exit_code()
        )))
    }

    pub(super) fn take_output(&self) -> Vec<u8> {
        mem::take(&mut self.output.lock())
    }

    /// What is typed while no login runs goes nowhere, as in any terminal.
    pub(super) fn write(&self, text: &str) -> Result<()> {
        let Some(input) = &mut *self.input.lock() else { return Ok(()) };
        input
            .write_all(text.as_bytes())
            .and_then(|()| input.flush())
            .context("Cannot type into the login")
    }
}

fn collect(mut reader: impl Read, output: &Mutex<Vec<u8>>) {
    let mut chunk = [0; 4096];
    while let Ok(length @ 1..) = reader.read(&mut chunk) {
        let mut output = output.lock();
        output.extend(&chunk[..length]);
        let excess = output.len().saturating_sub(OUTPUT_LIMIT);
        output.drain(..excess);
    }
}
