//! Runs a job, collects its output, and stops it at its limits.

use std::{process::Stdio, time::Duration};

use tokio::process::{Child, Command};

use super::job::{Job, MEMORY_LIMIT, SCRATCH_LIMIT, TASK_LIMIT};
use super::output::{Outcome, Stream};
use super::platform;
use crate::base::{Error, Result, unblock};

const WATCH_INTERVAL: Duration = Duration::from_millis(20);
/// How long the pipes may stay open after the end. Only a child outside a sandbox can hold them.
const OUTPUT_GRACE: Duration = Duration::from_secs(2);

pub(super) async fn run(job: Job, mut command: Command, time_limit: Duration) -> Result<Outcome> {
    let failed = |cause| Error::failed("run the script", cause);
    command.env_clear().stdout(Stdio::piped()).stderr(Stdio::piped()).kill_on_drop(true);
    #[cfg(unix)]
    command.process_group(0);
    let mut child = command.spawn().map_err(failed)?;
    let (mut stdout, mut stderr) = (Stream::default(), Stream::default());
    let pipes = (child.stdout.take(), child.stderr.take());
    let failure = {
        let mut reading = std::pin::pin!(futures::future::maybe_done(async {
            tokio::try_join!(stdout.keep_start(pipes.0), stderr.keep_end(pipes.1))
        }));
        let mut ending = std::pin::pin!(supervise(child, time_limit));
        let failure = tokio::select! {
            failure = &mut ending => failure,
            () = &mut reading => ending.await,
        };
        if tokio::time::timeout(OUTPUT_GRACE, &mut reading).await.is_ok() {
            reading.take_output().transpose().map_err(failed)?;
        }
        failure?
    };
    unblock(move || {
        drop(job);
        Ok(Outcome { stdout, stderr, failure })
    })
    .await
}

/// Waits for the script to end, or ends it. Says what went wrong, if anything did.
async fn supervise(mut child: Child, time_limit: Duration) -> Result<Option<String>> {
    let group = ProcessGroup(child.id().unwrap_or_default());
    let limit = tokio::select! {
        status = child.wait() => {
            let status = status.map_err(|cause| Error::failed("wait for the script", cause))?;
            return Ok((!status.success()).then(|| format!("failed ({status})")));
        }
        () = tokio::time::sleep(time_limit) => format!("{} s", time_limit.as_secs()),
        limit = watch(group.0) => limit?,
    };
    drop(group);
    child.kill().await.map_err(|cause| Error::failed("stop the script", cause))?;
    Ok(Some(format!("was stopped at its limit of {limit}")))
}

/// Returns the limit that the processes together have passed. The kernel's own limits apply to each
/// process alone.
async fn watch(process: u32) -> Result<String> {
    let failed = |cause| Error::failed("measure the script", cause);
    loop {
        tokio::time::sleep(WATCH_INTERVAL).await;
        let usage = unblock(move || platform::usage(process).map_err(failed)).await?;
        if usage.memory > MEMORY_LIMIT - SCRATCH_LIMIT {
            return Ok(format!("{} MiB of memory", MEMORY_LIMIT >> 20));
        }
        if usage.tasks > TASK_LIMIT {
            return Ok(format!("{TASK_LIMIT} processes and threads"));
        }
    }
}

/// Ends the group when dropped, and so also when the caller gives up.
struct ProcessGroup(u32);

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        #[cfg(unix)]
        if let Ok(leader @ 1..) = i32::try_from(self.0) {
            use nix::{errno::Errno, sys::signal, unistd::Pid};
            match signal::killpg(Pid::from_raw(leader), signal::SIGKILL) {
                Ok(()) | Err(Errno::ESRCH) => {}
                Err(cause) => tracing::warn!("could not end a script's processes: {cause}"),
            }
        }
    }
}
