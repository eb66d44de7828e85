use std::io;
use std::os::unix::process::ExitStatusExt;
use std::process::{ExitStatus, Stdio};

use nix::sys::signal::{Signal, killpg};
use nix::unistd::Pid;
use tokio::process::{Child, Command};

use super::pipes::Pipes;

/// Ends its own process group once its stdin closes, which happens however Frond ends.
const WATCHDOG: &str = "\
    trap '' HUP INT TERM TSTP TTIN TTOU
    read -r _
    kill -s TERM 0
    command -p sleep 1
    kill -s KILL 0";

/// Dropping it leaves the ending to the watchdog.
pub(crate) struct Group {
    agent: Child,
    /// Starts first and leads the group: the agent is never unwatched, and the group's id cannot
    /// pass to another process before this one is reaped.
    watchdog: Child,
    id: Pid,
}

impl Group {
    pub(crate) fn spawn(mut command: Command) -> io::Result<(Self, Pipes)> {
        let watchdog = Command::new("/bin/sh")
            .args(["-c", WATCHDOG, "frond-watchdog"])
            .env_clear()
            .current_dir("/")
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .process_group(0)
            .spawn()?;
        let id = watchdog.id().ok_or_else(|| io::Error::other("its watchdog ended"))?.cast_signed();
        let mut agent = command.process_group(id).spawn()?;
        let pipes = (agent.stdin.take(), agent.stdout.take(), agent.stderr.take());
        Ok((Self { agent, watchdog, id: Pid::from_raw(id) }, pipes))
    }

    pub(crate) fn id(&self) -> Option<u32> {
        self.watchdog.id()
    }

    /// Waits for the agent alone.
    pub(crate) async fn wait(&mut self) -> io::Result<ExitStatus> {
        self.agent.wait().await
    }

    pub(crate) fn terminate(&mut self) {
        self.signal(Signal::SIGTERM);
    }

    pub(crate) async fn kill(mut self) -> io::Result<ExitStatus> {
        self.signal(Signal::SIGKILL);
        self.watchdog.wait().await?;
        // The agent may have left the group.
        if self.agent.try_wait()?.is_none() {
            self.agent.start_kill()?;
        }
        self.agent.wait().await
    }

    fn signal(&self, signal: Signal) {
        if let Err(error) = killpg(self.id, signal) {
            tracing::debug!(%error, %signal, "could not signal an agent's group");
        }
    }
}

pub(crate) fn signal_of(status: ExitStatus) -> Option<i32> {
    status.signal()
}
