//! The command that an agent's settings name.

use std::path::{Path, PathBuf};

use model::{Error, Result};

use crate::{
    environment,
    home::Home,
    hook::{self, Dialect},
};

/// Package managers keep each version in a folder of its own, and move a link on the PATH. So that
/// link outlasts an upgrade, and the program's real path does not.
pub(super) fn lasting_path(program: &Path) -> PathBuf {
    let real = |path: &Path| dunce::canonicalize(path).ok();
    let is_link = |found: &PathBuf| found.is_absolute() && real(found) == real(program);
    environment::find("frond").ok().filter(is_link).unwrap_or_else(|| program.into())
}

pub(super) fn arguments(program: &Path, agent: Dialect, home: &Home) -> Result<Vec<String>> {
    let text = |path: &Path| {
        let text = path.to_str().map(String::from);
        text.ok_or_else(|| Error::new(format!("the path {} is not valid Unicode", path.display())))
    };
    let mut arguments = vec![text(program)?, "hook".into(), agent.id().into()];
    if let Some(folder) = home.chosen_folder() {
        arguments.extend(["--home".into(), text(folder)?]);
    }
    Ok(arguments)
}

/// Some exit codes make an agent refuse the call: for Gemini, even that of a missing program. So the
/// line always succeeds, and says nothing once Frond is gone. The shells of Windows share no way to
/// say that.
pub(super) fn shell_line(arguments: &[String]) -> String {
    let line = hook::command_line(arguments);
    if cfg!(windows) {
        return line;
    }
    format!("test -x {} && {line} || true", hook::command_line(&arguments[..1]))
}

/// Whether the line runs Frond's hook and nothing else, wherever that Frond is.
pub(super) fn is_hook(line: &str) -> bool {
    let words = shlex::split(line).unwrap_or_default();
    let words: Vec<&str> = words.iter().map(String::as_str).collect();
    let own = match words.as_slice() {
        ["test", "-x", _, "&&", own @ .., "||", "true"] => own,
        own => own,
    };
    matches!(own, [program, "hook", _] | [program, "hook", _, "--home", _]
        if Path::new(program).file_stem().is_some_and(|name| name == "frond"))
}
