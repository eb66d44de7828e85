//! Git's commands, set up either to read quietly or to act for the user.

use std::{
    ffi::OsStr,
    fs::File,
    io::{Seek, Write},
    path::Path,
    process::{Command, Stdio},
    sync::mpsc,
    thread,
    time::Duration,
};

use model::{Context, Error, Result};

use crate::group::{self, Force};

/// These keep git from running programs that a repository chooses. A clone brings no settings of
/// its own, but one of its folders can pose as a bare repository, which has them.
const SAFE_SETTINGS: [&str; 3] =
    ["core.fsmonitor=false", "core.hooksPath=/dev/null", "safe.bareRepository=explicit"];
/// Git sets these for its hooks. If Frond was started from one, they would point every command at
/// that hook's repository.
const REPOSITORY_VARIABLES: [&str; 4] =
    ["GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE"];
/// Frond reads git's messages, and leaves the index to the user's git.
const UNATTENDED_VARIABLES: [(&str, &str); 2] = [("LANGUAGE", "en"), ("GIT_OPTIONAL_LOCKS", "0")];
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
        output(&mut self.reader(dir), DEFAULT_TIMEOUT, dir, args).map(|bytes| text(&bytes))
    }

    /// As [`Self::run`], with `input`, and with the bytes as git prints them. Git uses `index` in
    /// place of the repository's own.
    pub fn pipe(
        &self,
        dir: &Path,
        args: &[&str],
        input: &[u8],
        index: Option<&Path>,
    ) -> Result<Vec<u8>> {
        let mut command = self.reader(dir);
        command.stdin(as_file(input).context("Cannot give git its input")?);
        output(command.envs(index.map(|path| ("GIT_INDEX_FILE", path))), DEFAULT_TIMEOUT, dir, args)
    }

    /// A command for [`act`](crate::act): git with the user's hooks, or another of their programs.
    pub fn for_user(&self, program: impl AsRef<OsStr>, dir: &Path) -> Command {
        let variables = (self.variables)();
        // To search another PATH itself, `Command` would fork, which in the window's large process takes longer than git does.
        let path = variables.iter().find(|(name, _)| name == "PATH").map(|(_, path)| path);
        let found = path.and_then(|path| which::which_in(&program, Some(path), dir).ok());
        let mut command =
            model::background_command(found.as_ref().map_or(program.as_ref(), |it| it.as_os_str()));
        command.current_dir(dir).envs(variables).env("GIT_TERMINAL_PROMPT", "0");
        // With GPG_TTY, gpg would ask on the terminal that Frond was started from.
        for name in REPOSITORY_VARIABLES.into_iter().chain(["GPG_TTY"]) {
            command.env_remove(name);
        }
        command
    }

    /// As [`Self::run`], for adding or removing a working tree. That can take long, and may fetch.
    pub fn run_checkout(&self, timeout: Duration, dir: &Path, args: &[&str]) -> Result<String> {
        output(&mut self.command(dir), timeout, dir, args).map(|bytes| text(&bytes))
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

    fn reader(&self, dir: &Path) -> Command {
        let mut command = self.command(dir);
        command.env("GIT_NO_LAZY_FETCH", "1");
        command
    }

    fn command(&self, dir: &Path) -> Command {
        let mut command = self.for_user("git", dir);
        command
            .args(SAFE_SETTINGS.iter().flat_map(|setting| ["-c", setting]))
            .envs(UNATTENDED_VARIABLES);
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

fn output(command: &mut Command, timeout: Duration, dir: &Path, args: &[&str]) -> Result<Vec<u8>> {
    let child = command.args(args).spawn().context("Cannot run git")?;
    let (process, (sender, finished)) = (child.id(), mpsc::channel());
    thread::spawn(move || sender.send(child.wait_with_output()));

    let name = format!("`git {}`", args.join(" "));
    let Ok(output) = finished.recv_timeout(timeout) else {
        group::end(process, Force::Kill);
        // The caller can clean up what git was writing only once git has exited.
        let _exited_or_stuck = finished.recv_timeout(Duration::from_secs(1));
        let (seconds, dir) = (timeout.as_secs(), dir.display());
        return Err(Error::new(format!("{name} did not finish within {seconds} s in {dir}.")));
    };
    let output = output.context("Cannot read git's answer")?;
    if output.status.success() {
        Ok(output.stdout)
    } else {
        Err(Error::new(format!("{name} failed: {}", text(&output.stderr))))
    }
}

fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).trim_end_matches(['\r', '\n']).to_owned()
}

/// Unlike a pipe, a file takes all of the input before git has read any.
fn as_file(bytes: &[u8]) -> std::io::Result<File> {
    let mut file = tempfile::tempfile()?;
    file.write_all(bytes)?;
    file.rewind().map(|()| file)
}
