use std::{path::Path, process::Command};

use model::{Context, Error, Result};

/// Keeps git from running programs of the repository's choosing. A clone brings no settings of its
/// own, but one of its folders can pose as a bare repository, which has them.
const PRECAUTIONS: [&str; 3] =
    ["core.fsmonitor=false", "core.hooksPath=/dev/null", "safe.bareRepository=explicit"];

/// What git prints, without its last line end.
pub(crate) fn git(dir: &Path, args: &[&str]) -> Result<String> {
    let mut git = Command::new("git");
    git.args(PRECAUTIONS.iter().flat_map(|setting| ["-c", setting]));
    let output = git.args(args).current_dir(dir).output().context("Cannot run git")?;
    let text =
        |bytes: &[u8]| String::from_utf8_lossy(bytes).trim_end_matches(['\r', '\n']).to_owned();
    if output.status.success() {
        Ok(text(&output.stdout))
    } else {
        Err(Error::new(format!("`git {}` failed: {}", args.join(" "), text(&output.stderr))))
    }
}
