//! The files, arguments and limits of one run of a script.

use std::{
    ffi::OsString,
    fs, io,
    path::{Path, PathBuf},
    process::Stdio,
};

use tempfile::TempDir;
use tokio::process::Command;

use super::interpreter::Interpreter;
use crate::base::{Error, Result, folder::create_private, unblock};

pub(super) const MEMORY_LIMIT: u64 = 512 << 20;
/// Scratch space is memory too, so this much of the limit is set aside for it.
pub(super) const SCRATCH_LIMIT: u64 = 64 << 20;
/// The most processes and threads that a script may have.
pub(super) const TASK_LIMIT: usize = 32;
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
            create_private(&path.join("scratch"))?;
            let [artifact, script, scratch] =
                ["artifact", "script.py", "scratch"].map(|name| path.join(name));
            // The script gets a copy, so that it cannot change the stored artifact even without a
            // sandbox.
            fs::copy(original, &artifact)?;
            fs::write(&script, source)?;
            io::Result::Ok(Self { artifact, script, scratch, _folder: folder })
        };
        unblock(move || prepare().map_err(|cause| Error::failed("prepare the script", cause))).await
    }

    pub(super) fn unsandboxed(&self, python: &Interpreter) -> io::Result<Command> {
        let mut command = Command::new(&python.executable);
        #[cfg(windows)]
        command.creation_flags(super::interpreter::CREATE_NO_WINDOW);
        command.args(launch(&self.script, &self.artifact, None));
        command.current_dir(&self.scratch).stdin(Stdio::null());
        Ok(command)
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
