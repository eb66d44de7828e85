//! The life of an agent's process, from spawning it to the end of its group.

use std::io;
use std::process::{ExitStatus, Stdio};
use std::sync::Arc;
use std::time::Duration;

use model::{Context, Error, Result};
use tokio::process::{ChildStderr, ChildStdin, ChildStdout};
use tokio::task::JoinHandle;
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;

use crate::Program;
use crate::diagnostics::{self, Diagnostics};
use crate::group::{Group, signal_of};
use crate::lines::Lines;

/// How long the agent gets to end after stdin closes, and again after SIGTERM.
const GRACE: Duration = Duration::from_secs(1);

pub(crate) struct Process {
    pub stdin: ChildStdin,
    pub stdout: ChildStdout,
    pub shutdown: Shutdown,
    pub group_id: Option<u32>,
    /// How it ended, in words. It does not wait for anyone to read the agent's output.
    pub status: JoinHandle<String>,
    pub diagnostics: Arc<Diagnostics>,
}

#[derive(Clone, Default)]
pub(crate) struct Shutdown {
    /// Cancel it to end the process. Whoever holds stdin closes it then.
    pub stop: CancellationToken,
    /// Cancelled once the whole group has been killed.
    pub ended: CancellationToken,
}

impl Process {
    pub(crate) fn spawn(program: &Program, diagnostics: Arc<Diagnostics>) -> Result<Self> {
        let mut command = program.to_command()?;
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let attempt = format!("Could not start {} ({})", program.name, program.command);
        let (group, pipes) = Group::spawn(command).context(&attempt)?;
        let (Some(stdin), Some(stdout), Some(stderr)) = pipes else {
            return Err(Error::new(format!("{attempt}: it has no pipes")));
        };
        let (shutdown, group_id) = (Shutdown::default(), group.id());
        let stderr = tokio::spawn(drain(stderr, diagnostics.clone()));
        let status = tokio::spawn(supervise(group, stderr, shutdown.clone()));
        Ok(Self { stdin, stdout, shutdown, group_id, status, diagnostics })
    }
}

async fn drain(stderr: ChildStderr, diagnostics: Arc<Diagnostics>) {
    let mut lines = Lines::new(stderr, diagnostics::LINE_LIMIT);
    while let Some(line) = lines.next().await {
        diagnostics.stderr(&line.text);
    }
}

async fn supervise(mut group: Group, mut stderr: JoinHandle<()>, shutdown: Shutdown) -> String {
    let _ended = shutdown.ended.drop_guard();
    // The results of these waits are ignored: the next step is always the same, and `kill` returns
    // the status.
    shutdown.stop.run_until_cancelled(group.wait()).await;
    shutdown.stop.cancel();
    timeout(GRACE, group.wait()).await.ok();
    group.terminate();
    // Behind a launcher such as npx the real agent is a grandchild, and needs its time to clean
    // up too. Stderr closes when the last process that inherited it has gone.
    timeout(GRACE, async { tokio::join!(group.wait(), &mut stderr) }).await.ok();
    let status = group.kill().await;
    stderr.abort();
    describe(status)
}

fn describe(status: io::Result<ExitStatus>) -> String {
    match status.map(|status| (status.code(), signal_of(status))) {
        Ok((Some(code), _)) => format!("exited with code {code}"),
        Ok((_, Some(signal))) => format!("was killed by signal {signal}"),
        Ok(_) => "ended".to_owned(),
        Err(error) => format!("could not be watched ({error})"),
    }
}
