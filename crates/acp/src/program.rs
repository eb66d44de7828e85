use std::env;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use model::{Error, Result};
use tokio::process::Command;

/// How to start an agent.
#[derive(Clone)]
pub struct Program {
    /// What messages call it.
    pub name: String,
    pub command: String,
    pub args: Vec<String>,
    /// Added to Frond's own environment. A `PATH` in it is also where `command` is looked for.
    pub env: Vec<(String, String)>,
    /// The folder that the agent works in.
    pub dir: PathBuf,
}

impl Program {
    /// The file that `command` stands for.
    pub fn locate(&self) -> Result<PathBuf> {
        let is_path =
            |name: &str| name == "PATH" || cfg!(windows) && name.eq_ignore_ascii_case("PATH");
        let path =
            self.env.iter().rfind(|(name, _)| is_path(name)).map(|(_, path)| OsStr::new(path));
        find_from(&self.dir, &self.command, path)
    }

    /// The value that the program will see, unless it is unset or empty.
    pub fn variable(&self, name: &str) -> Option<String> {
        let added = self.env.iter().rfind(|(added, _)| added == name);
        let value = added.map(|(_, value)| value.clone()).or_else(|| env::var(name).ok());
        value.filter(|value| !value.is_empty())
    }

    pub(crate) fn to_command(&self) -> Result<Command> {
        // Spawning reports a missing folder and a missing program in the same words.
        if !self.dir.is_dir() {
            return Err(Error::new(format!(
                "The folder {} does not exist. Restore it, or start a session in another folder.",
                self.dir.display()
            )));
        }
        let mut command = Command::new(self.locate()?);
        command.args(&self.args).envs(self.env.iter().cloned()).current_dir(&self.dir);
        Ok(command)
    }
}

/// Finds `command` as a shell would, in the folders of `path` or else of this process's `PATH`.
pub fn find_program(command: &str, path: Option<&OsStr>) -> Result<PathBuf> {
    find_from(&env::current_dir().unwrap_or_default(), command, path)
}

fn find_from(dir: &Path, command: &str, path: Option<&OsStr>) -> Result<PathBuf> {
    let path = path.map(OsStr::to_owned).or_else(|| env::var_os("PATH")).unwrap_or_default();
    which::which_in(command, Some(&path), dir)
        .map_err(|cause| missing(dir, command, &path).caused_by(cause))
}

fn missing(dir: &Path, command: &str, path: &OsStr) -> Error {
    if command.contains(std::path::is_separator) {
        let file = dir.join(command);
        let problem = if file.exists() { "cannot be run" } else { "does not exist" };
        return Error::new(format!(
            "The program {} {problem}. Check the command in settings.json.",
            file.display()
        ));
    }
    let folders: Vec<_> =
        env::split_paths(path).map(|folder| folder.display().to_string()).collect();
    let searched = if path.is_empty() {
        "PATH is empty".to_owned()
    } else {
        format!("Folders searched: {}", folders.join(", "))
    };
    Error::new(format!(
        "The program \"{command}\" was not found. Install it, or give its full path in settings.json. {searched}."
    ))
}
