//! A program that runs to its end, as well watched as an agent is.

use std::sync::Arc;

use model::Result;

use crate::{Diagnostics, Program, diagnostics::LINE_LIMIT, lines::Lines, process::Process};

pub struct Finished {
    pub succeeded: bool,
    /// "exited with code 3", "was killed by signal 9".
    pub status: String,
    /// The last lines of stdout, then those of stderr.
    pub output: String,
}

/// Dropping the future ends the program and all that it started. So does its own end.
pub async fn run_to_end(program: Program) -> Result<Finished> {
    let diagnostics = Arc::<Diagnostics>::default();
    let Process { stdin, stdout, life, status, .. } =
        Process::spawn(&program, diagnostics.clone())?;
    let _stop = life.stop.drop_guard();
    drop(stdin);
    let mut lines = Lines::new(stdout, LINE_LIMIT);
    let read = async {
        while let Some(line) = lines.next().await {
            diagnostics.stdout(&line.text);
        }
    };
    life.over.run_until_cancelled(read).await;
    let status = status.await.unwrap_or_else(|error| format!("could not be watched ({error})"));
    Ok(Finished { succeeded: status == "exited with code 0", status, output: diagnostics.text() })
}
