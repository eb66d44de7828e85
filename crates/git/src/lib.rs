//! Runs the user's git unattended: with a time limit, without a prompt, and without any hook or
//! file monitor that a repository names.
//!
//! It knows no particular git command, and every call blocks.

use std::{
    path::Path,
    process::{Command, Stdio},
    sync::mpsc,
    thread,
    time::Duration,
};

use model::{Context, Error, Result};

/// These keep git from running programs that a repository chooses. A clone brings no settings of
/// its own, but one of its folders can pose as a bare repository, which has them.
const SAFE_SETTINGS: [&str; 3] =
    ["core.fsmonitor=false", "core.hooksPath=/dev/null", "safe.bareRepository=explicit"];
/// Git sets these for its hooks. If Frond was started from one, they would point every command at
/// that hook's repository.
const REPOSITORY_VARIABLES: [&str; 4] =
    ["GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE"];
/// Frond reads git's messages, has no terminal to ask on, and leaves the index to the user's git.
const UNATTENDED_VARIABLES: [(&str, &str); 3] =
    [("LANGUAGE", "en"), ("GIT_TERMINAL_PROMPT", "0"), ("GIT_OPTIONAL_LOCKS", "0")];
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(30);

#[derive(Clone, Copy, Debug)]
pub struct Git {
    variables: fn() -> Vec<(String, String)>,
}

impl Default for Git {
    fn default() -> Self {
        Self::with_variables(Vec::new)
    }
}

impl Git {
    /// `variables` gives what each command gets on top of this process's environment.
    pub const fn with_variables(variables: fn() -> Vec<(String, String)>) -> Self {
        Self { variables }
    }

    /// Returns what git prints, without its last line end. Objects that a partial clone lacks are
    /// not fetched, because a repository also chooses the program that fetches.
    pub fn run(&self, dir: &Path, args: &[&str]) -> Result<String> {
        output(self.command(dir).env("GIT_NO_LAZY_FETCH", "1"), DEFAULT_TIMEOUT, dir, args)
    }

    /// As [`Self::run`], for adding or removing a working tree. That can take long, and may fetch.
    pub fn run_checkout(&self, timeout: Duration, dir: &Path, args: &[&str]) -> Result<String> {
        output(&mut self.command(dir), timeout, dir, args)
    }

    /// Whether `dir` is in a repository. It is an error if git finds one and cannot use it, as when
    /// `safe.directory` does not cover it.
    pub fn is_repository(&self, dir: &Path) -> Result<bool> {
        if top_folder(dir).is_none() {
            return Ok(false);
        }
        let means_none = |error: &Error| {
            ["not a git repository", "safe.bareRepository"]
                .iter()
                .any(|it| error.message.contains(it))
        };
        match self.run(dir, &["rev-parse", "--git-dir"]) {
            Err(error) if means_none(&error) => Ok(false),
            answer => answer.map(|_| true),
        }
    }

    fn command(&self, dir: &Path) -> Command {
        let mut command = Command::new("git");
        command.args(SAFE_SETTINGS.iter().flat_map(|setting| ["-c", setting]));
        command.current_dir(dir).envs((self.variables)()).envs(UNATTENDED_VARIABLES);
        for name in REPOSITORY_VARIABLES {
            command.env_remove(name);
        }
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        command
    }
}

/// The nearest folder at or above `dir` that holds a `.git`. This does not run git.
pub fn top_folder(dir: &Path) -> Option<&Path> {
    dir.ancestors().find(|folder| folder.join(".git").exists())
}

fn output(command: &mut Command, timeout: Duration, dir: &Path, args: &[&str]) -> Result<String> {
    let child = command.args(args).spawn().context("Cannot run git")?;
    let (process, (sender, finished)) = (child.id(), mpsc::channel());
    thread::spawn(move || sender.send(child.wait_with_output()));

    let name = format!("`git {}`", args.join(" "));
    let Ok(output) = finished.recv_timeout(timeout) else {
        kill_group(process);
        // The caller can clean up what git was writing only once git has exited.
        let _exited_or_stuck = finished.recv_timeout(Duration::from_secs(1));
        let (seconds, dir) = (timeout.as_secs(), dir.display());
        return Err(Error::new(format!("{name} did not finish within {seconds} s in {dir}.")));
    };
    let output = output.context("Cannot read git's answer")?;
    let text =
        |bytes: &[u8]| String::from_utf8_lossy(bytes).trim_end_matches(['\r', '\n']).to_owned();
    if output.status.success() {
        Ok(text(&output.stdout))
    } else {
        Err(Error::new(format!("{name} failed: {}", text(&output.stderr))))
    }
}

/// Ends git together with its filters and helpers.
fn kill_group(process: u32) {
    #[cfg(unix)]
    let killed = nix::sys::signal::killpg(
        nix::unistd::Pid::from_raw(process.cast_signed()),
        nix::sys::signal::Signal::SIGKILL,
    );
    #[cfg(not(unix))]
    let killed = Command::new("taskkill").args(["/F", "/T", "/PID", &process.to_string()]).output();
    if let Err(error) = killed {
        tracing::warn!("Cannot end git: {error}");
    }
}
