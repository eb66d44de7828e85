//! Paths that name a folder on this machine.

use std::{env, path::Path};

/// Replaces a leading `~` with the home folder.
pub(super) fn with_home(name: &str) -> String {
    match (Path::new(name.trim()).strip_prefix("~"), env::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest).display().to_string(),
        _ => name.to_owned(),
    }
}

/// For a folder on this machine, the real path of its repository, or else its own.
pub(super) fn repository_folder(path: &str) -> Option<String> {
    // On Windows, merely looking at a network path would sign in to that server.
    let path = Some(Path::new(path)).filter(|it| it.is_absolute() && !path.starts_with(r"\\"))?;
    let real = dunce::canonicalize(path).ok()?;
    let is_top = |dir: &&Path| dir.join(".git").is_file() || dir.join(".git/HEAD").is_file();
    Some(real.ancestors().find(is_top).unwrap_or(&real).to_str()?.to_owned())
}
