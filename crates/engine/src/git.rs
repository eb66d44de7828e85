//! Runs the user's git, as their shell would, but never for longer than a stated time.

use std::{
    path::Path,
    process::{Command, Stdio},
    sync::mpsc,
    thread,
    time::Duration,
};

use model::{Context, Error, Result};

use crate::environment::Environment;

/// Keeps git from running programs of the repository's choosing. A clone brings no settings of its
/// own, but one of its folders can pose as a bare repository, which has them.
const PRECAUTIONS: [&str; 3] =
    ["core.fsmonitor=false", "core.hooksPath=/dev/null", "safe.bareRepository=explicit"];
/// Git sets these for its hooks. They would point every command at that one repository.
const OF_ONE_REPOSITORY: [&str; 4] =
    ["GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE"];
/// Frond reads git's messages, has no terminal to ask on, and leaves the index to the user's git.
const UNATTENDED: [(&str, &str); 3] =
    [("LANGUAGE", "en"), ("GIT_TERMINAL_PROMPT", "0"), ("GIT_OPTIONAL_LOCKS", "0")];
const USUAL_LIMIT: Duration = Duration::from_secs(30);

/// What a git command needs besides Frond's own variables. The first call waits for the login shell.
pub(crate) fn variables() -> Vec<(String, String)> {
    let login = Environment.added().map(|(name, value)| (&**name, &**value));
    let wanted = login.filter(|(name, _)| !OF_ONE_REPOSITORY.contains(name)).chain(UNATTENDED);
    wanted.map(|(name, value)| (name.into(), value.into())).collect()
}

/// What git prints, without its last line end.
pub(crate) fn git(dir: &Path, args: &[&str]) -> Result<String> {
    git_within(USUAL_LIMIT, dir, args)
}

/// As [`git`], for a command that may rightly take longer.
pub(crate) fn git_within(limit: Duration, dir: &Path, args: &[&str]) -> Result<String> {
    let mut command = Command::new("git");
    command.args(PRECAUTIONS.iter().flat_map(|setting| ["-c", setting])).args(args);
    for name in OF_ONE_REPOSITORY {
        command.env_remove(name);
    }
    command.current_dir(dir).envs(variables());
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    let child = command.spawn().context("Cannot run git")?;
    let (process, (sender, finished)) = (child.id(), mpsc::channel());
    thread::spawn(move || sender.send(child.wait_with_output()));

    let name = format!("`git {}`", args.join(" "));
    let Ok(output) = finished.recv_timeout(limit) else {
        kill(process);
        // What git was writing can be cleaned up only once it has gone.
        let _gone_or_stuck = finished.recv_timeout(Duration::from_secs(1));
        let (seconds, dir) = (limit.as_secs(), dir.display());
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

/// Whether `dir` is in a repository. It is an error if git finds one and cannot use it, as when
/// `safe.directory` does not cover it.
pub(crate) fn is_repository(dir: &Path) -> Result<bool> {
    if !dir.ancestors().any(|folder| folder.join(".git").exists()) {
        return Ok(false);
    }
    let means_none = |error: &Error| {
        ["not a git repository", "safe.bareRepository"].iter().any(|it| error.message.contains(it))
    };
    match git(dir, &["rev-parse", "--git-dir"]) {
        Err(error) if means_none(&error) => Ok(false),
        answer => answer.map(|_| true),
    }
}

/// Ends git together with its filters and helpers.
fn kill(process: u32) {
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

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn a_git_that_hangs_is_ended_with_its_helpers() {
        let dir = tempfile::tempdir().unwrap();
        let hang = ["-c", "alias.hang=!echo $$ > helper; exec sleep 600", "hang"];
        let error = git_within(Duration::from_secs(3), dir.path(), &hang).unwrap_err();
        assert!(error.message.contains("did not finish within 3 s"), "{error}");
        let helper = fs::read_to_string(dir.path().join("helper")).unwrap();
        let command = fs::read(format!("/proc/{}/cmdline", helper.trim())).unwrap_or_default();
        assert_eq!(command, b"");
    }
}
