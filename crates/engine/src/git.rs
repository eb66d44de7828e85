use std::{path::Path, process::Command};

use model::{Context, Error, Result};

/// What git prints, without its last line end.
pub(crate) fn git(dir: &Path, args: &[&str]) -> Result<String> {
    let output =
        Command::new("git").args(args).current_dir(dir).output().context("Cannot run git")?;
    let text =
        |bytes: &[u8]| String::from_utf8_lossy(bytes).trim_end_matches(['\r', '\n']).to_owned();
    if output.status.success() {
        Ok(text(&output.stdout))
    } else {
        Err(Error::new(format!("`git {}` failed: {}", args.join(" "), text(&output.stderr))))
    }
}
