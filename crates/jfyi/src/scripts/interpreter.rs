//! The files that make up Python, which are all that a sandbox holds besides the artifact.

use std::{
    path::{Path, PathBuf},
    process::Stdio,
    time::Duration,
};

use serde::Deserialize;
use tokio::process::Command;

#[cfg(windows)]
pub(super) const CREATE_NO_WINDOW: u32 = 0x0800_0000;
const TIME_LIMIT: Duration = Duration::from_secs(60);

#[derive(Deserialize)]
#[cfg_attr(not(any(target_os = "linux", target_os = "macos")), expect(dead_code))]
pub(super) struct Interpreter {
    pub executable: PathBuf,
    /// The standard library.
    pub modules: Vec<PathBuf>,
    /// The folders within it that hold what the user has installed.
    pub packages: Vec<PathBuf>,
    pub libraries: Vec<PathBuf>,
}

impl Interpreter {
    /// Asks Python itself, because `program` may be a shim that starts it from somewhere else.
    pub(super) async fn locate(program: &Path) -> Result<Self, String> {
        Self::ask(program).await.map_err(|cause| {
            format!(
                "Scripts need Python 3.8 or newer, and `{}` did not work: {cause}. Install it, or \
                 set JFYI_PYTHON to its path.",
                program.display()
            )
        })
    }

    async fn ask(program: &Path) -> Result<Self, Box<dyn std::error::Error + Send + Sync>> {
        let mut command = Command::new(program);
        #[cfg(windows)]
        command.creation_flags(CREATE_NO_WINDOW);
        command.args(["-I", "-S", "-c", include_str!("locate.py")]);
        // Outside the project, its files cannot choose which Python a shim starts.
        command.current_dir("/").stdin(Stdio::null()).kill_on_drop(true);
        let output = tokio::time::timeout(TIME_LIMIT, command.output()).await??;
        if !output.status.success() {
            let stderr = String::from_utf8_lossy(&output.stderr);
            let last_line = stderr.trim().lines().last().map(str::to_owned);
            return Err(last_line.unwrap_or_else(|| output.status.to_string()).into());
        }
        Ok(serde_json::from_slice(&output.stdout)?)
    }
}
