use std::io;
use std::process::ExitStatus;

use process_wrap::tokio::{ChildWrapper, CommandWrap, CreationFlags, JobObject, KillOnDrop};
use tokio::process::Command;

use super::pipes::Pipes;

const CREATE_NO_WINDOW: u32 = 0x0800_0000;

/// A job object, which Windows ends when Frond's handle to it closes.
pub(crate) struct Group(Box<dyn ChildWrapper>);

impl Group {
    pub(crate) fn spawn(command: Command) -> io::Result<(Self, Pipes)> {
        let mut job = CommandWrap::from(command)
            .wrap(CreationFlags(CREATE_NO_WINDOW))
            .wrap(KillOnDrop)
            .wrap(JobObject)
            .spawn()?;
        let pipes = (job.stdin().take(), job.stdout().take(), job.stderr().take());
        Ok((Self(job), pipes))
    }

    /// Windows gives a job no id.
    pub(crate) fn id(&self) -> Option<u32> {
        None
    }

    /// Waits for the agent alone.
    pub(crate) async fn wait(&mut self) -> io::Result<ExitStatus> {
        self.0.inner_mut().wait().await
    }

    /// Windows has no gentler way than to end the job.
    pub(crate) fn terminate(&mut self) {
        if let Err(error) = self.0.start_kill() {
            tracing::debug!(%error, "could not end an agent's job");
        }
    }

    pub(crate) async fn kill(mut self) -> io::Result<ExitStatus> {
        self.terminate();
        self.wait().await
    }
}

pub(crate) fn signal_of(_: ExitStatus) -> Option<i32> {
    None
}
