//! One run of a script, held to its limits.

use std::{
    ffi::OsString,
    fs, io,
    path::{Path, PathBuf},
    process::Stdio,
    time::Duration,
};

use tempfile::TempDir;
use tokio::process::{Child, Command};

use super::{
    interpreter::Interpreter,
    output::{Outcome, Stream},
    platform,
};
use crate::{
    error::{Error, Result},
    service::unblock,
};

const MEMORY_LIMIT: u64 = 512 << 20;
/// Scratch space is memory too, so this much of the limit is set aside for it.
pub(super) const SCRATCH_LIMIT: u64 = 64 << 20;
/// Processes and threads.
pub(super) const TASK_LIMIT: usize = 32;
const WATCH_INTERVAL: Duration = Duration::from_millis(20);
/// How long the pipes may stay open after the end. Only a child outside a sandbox can hold them.
const LAST_OUTPUT: Duration = Duration::from_secs(2);

pub(super) struct Job {
    pub artifact: PathBuf,
    pub script: PathBuf,
    pub scratch: PathBuf,
    _folder: TempDir,
}

/// What a process and its descendants hold.
#[derive(Default)]
pub(super) struct Usage {
    pub memory: u64,
    pub tasks: usize,
}

impl Job {
    pub(super) async fn prepare(artifact: &Path, source: &str) -> Result<Self> {
        let (original, source) = (artifact.to_owned(), source.to_owned());
        let prepare = move || {
            let folder = tempfile::tempdir()?;
            let path = folder.path().canonicalize()?.join("job");
            crate::folder::create_private(&path.join("scratch"))?;
            let [artifact, script, scratch] =
                ["artifact", "script.py", "scratch"].map(|name| path.join(name));
            // A copy, so that the stored one stays as it is even without a sandbox.
            fs::copy(original, &artifact)?;
            fs::write(&script, source)?;
            io::Result::Ok(Self { artifact, script, scratch, _folder: folder })
        };
        unblock(move || prepare().map_err(|cause| Error::failed("prepare the script", cause))).await
    }

    pub(super) fn unsandboxed(&self, python: &Interpreter) -> io::Result<Command> {
        let mut command = Command::new(&python.executable);
        command.args(launch(&self.script, &self.artifact, None));
        command.current_dir(&self.scratch).stdin(Stdio::null());
        Ok(command)
    }

    pub(super) async fn run(self, mut command: Command, time_limit: Duration) -> Result<Outcome> {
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
            if tokio::time::timeout(LAST_OUTPUT, &mut reading).await.is_ok() {
                reading.take_output().transpose().map_err(failed)?;
            }
            failure?
        };
        unblock(move || {
            drop(self);
            Ok(Outcome { stdout, stderr, failure })
        })
        .await
    }
}

/// The interpreter's arguments. The kernel can cap tasks only where it counts the script's apart
/// from the user's others.
pub(super) fn launch(script: &Path, artifact: &Path, tasks: Option<usize>) -> Vec<OsString> {
    let options = ["-I", "-S", "-B", "-X", "utf8", "-c", include_str!("launch.py")];
    let limits = [MEMORY_LIMIT, SCRATCH_LIMIT, tasks.unwrap_or(0) as u64];
    (options.into_iter().map(OsString::from))
        .chain([script.into(), artifact.into()])
        .chain(limits.map(|limit| limit.to_string().into()))
        .collect()
}

/// Waits for the script to end, or ends it. Says what went wrong, if anything did.
async fn supervise(mut child: Child, time_limit: Duration) -> Result<Option<String>> {
    let group = ProcessGroup(child.id().unwrap_or_default());
    let excess = tokio::select! {
        status = child.wait() => {
            let status = status.map_err(|cause| Error::failed("wait for the script", cause))?;
            return Ok((!status.success()).then(|| format!("failed ({status})")));
        }
        () = tokio::time::sleep(time_limit) => format!("{} s", time_limit.as_secs()),
        excess = watch(group.0) => excess?,
    };
    drop(group);
    child.kill().await.map_err(|cause| Error::failed("stop the script", cause))?;
    Ok(Some(format!("was stopped at its limit of {excess}")))
}

/// Returns the limit that the processes together have passed. The kernel's own are per process.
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
