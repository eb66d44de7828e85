//! Frond's programs, which are installed side by side.

use std::{
    env::{self, consts::EXE_SUFFIX},
    path::{Path, PathBuf},
    process::Command,
};

use model::{Context, Error, Launch, Result};

/// The folder that holds `frond`, `frond-window` and `jfyi`.
pub fn folder() -> Result<PathBuf> {
    // On macOS this may be a link in a folder on the PATH.
    let program = env::current_exe().and_then(dunce::canonicalize);
    let mut folder = program.context("Cannot find Frond's own program")?;
    folder.pop();
    Ok(folder)
}

/// Hands over to `frond-window`, and does not return before the window has closed.
pub fn start_window(Launch { dir, agent }: Launch) -> Result<()> {
    let program = folder()?.join(format!("frond-window{EXE_SUFFIX}"));
    if !program.exists() {
        return Err(Error::new(format!(
            "There is no {}. Install Frond with its default features to get the window. `frond serve` and `frond run` work without it.",
            program.display()
        )));
    }
    hand_over(&program, dir.into_iter().chain(agent.map(|agent| format!("--agent={agent}"))))
        .context(format_args!("Cannot start {}", program.display()))
}

/// The window takes this process's place, so that signals and the exit code are its own.
#[cfg(unix)]
fn hand_over(program: &Path, arguments: impl Iterator<Item = String>) -> std::io::Result<()> {
    use std::os::unix::process::CommandExt;

    // Desktops match a window to `frond.desktop` by the program's name.
    Err(Command::new(program).arg0("frond").args(arguments).exec())
}

#[cfg(not(unix))]
fn hand_over(program: &Path, arguments: impl Iterator<Item = String>) -> std::io::Result<()> {
    std::process::exit(Command::new(program).args(arguments).status()?.code().unwrap_or(1))
}
