//! Runs a program to its end, in a supervised process group like an agent's.

use std::{future, sync::Arc};

use model::{Context, Error, Result};
use tokio::io::AsyncReadExt;

use crate::{Diagnostics, Program, diagnostics::LINE_LIMIT, lines::Lines, process::Process};

const OUTPUT_LIMIT: u64 = 4 << 20;

pub struct Finished {
    pub succeeded: bool,
    /// "exited with code 3", "was killed by signal 9".
    pub status: String,
    /// The last lines of stdout, then those of stderr.
    pub output: String,
}

/// All that the program started is ended when it exits, or when the future is dropped.
pub async fn run_to_end(program: Program) -> Result<Finished> {
    run_printing(program, |_| {}).await
}

/// Like [`run_to_end`], and hands over each line of stdout as it comes.
pub async fn run_printing(program: Program, print: impl FnMut(&str)) -> Result<Finished> {
    Ok(run(program, future::pending(), print).await?.0)
}

/// `None` if `cancelled` came first. Even then it returns only once the program has gone.
pub async fn run_unless(
    program: Program,
    cancelled: impl Future<Output = ()>,
) -> Result<Option<Finished>> {
    let (finished, was_cancelled) = run(program, cancelled, |_| {}).await?;
    Ok((!was_cancelled).then_some(finished))
}

async fn run(
    program: Program,
    cancelled: impl Future<Output = ()>,
    mut print: impl FnMut(&str),
) -> Result<(Finished, bool)> {
    let diagnostics = Arc::<Diagnostics>::default();
    let Process { stdin, stdout, shutdown, status, .. } =
        Process::spawn(&program, diagnostics.clone())?;
    let _stop = shutdown.stop.clone().drop_guard();
    drop(stdin);
    let mut lines = Lines::new(stdout, LINE_LIMIT);
    let read = async {
        while let Some(line) = lines.next().await {
            diagnostics.stdout(&line.text);
            print(&line.text);
        }
    };
    let cancel = async {
        let was_cancelled = shutdown.stop.run_until_cancelled(cancelled).await.is_some();
        shutdown.stop.cancel();
        was_cancelled
    };
    let (_, was_cancelled) = tokio::join!(shutdown.ended.run_until_cancelled(read), cancel);
    let status = status.await.unwrap_or_else(|error| format!("could not be watched ({error})"));
    let succeeded = status == "exited with code 0";
    Ok((Finished { succeeded, status, output: diagnostics.text() }, was_cancelled))
}

/// What a program prints before `end`. It is then ended, as it is when the future is dropped.
pub async fn read_until(program: Program, end: &[u8]) -> Result<Vec<u8>> {
    let Process { stdin, stdout, shutdown, .. } = Process::spawn(&program, Arc::default())?;
    let _stop = shutdown.stop.drop_guard();
    drop(stdin);
    let (name, mut stdout, mut printed) = (program.name, stdout.take(OUTPUT_LIMIT), Vec::new());
    while stdout.read_buf(&mut printed).await.context(format!("{name} could not be read"))? > 0 {
        if let Some(length) = memchr::memmem::find(&printed, end) {
            printed.truncate(length);
            return Ok(printed);
        }
    }
    Err(Error::new(format!("{name} gave no answer.")))
}
