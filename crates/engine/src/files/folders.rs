//! The folders of the engine's machine, for a client that cannot show the system's own picker.

use std::{
    env, fs,
    path::{Path, PathBuf},
};

use model::{Context, Folders, Result};

const MAX_LISTED: usize = 2000;

/// Expands a leading `~`, which a client on another machine cannot do.
pub(crate) fn expand_home(dir: &str) -> PathBuf {
    let in_home = Path::new(dir).strip_prefix("~").ok().zip(env::home_dir());
    in_home.map_or(dir.into(), |(rest, home)| home.join(rest))
}

/// Hidden folders come last.
pub(crate) fn list(dir: &str) -> Result<Folders> {
    let attempt = format!("Cannot open {dir}");
    let path = dunce::canonicalize(expand_home(dir)).context(&attempt)?;
    let entries = fs::read_dir(&path).context(attempt)?.flatten().filter(|it| it.path().is_dir());
    let mut names: Vec<_> = entries.filter_map(|it| it.file_name().into_string().ok()).collect();
    names.sort_by_cached_key(|name| (name.starts_with('.'), name.to_lowercase()));
    let unlisted = names.len().saturating_sub(MAX_LISTED) as u32;
    names.truncate(MAX_LISTED);
    let text = |path: &Path| path.display().to_string();
    Ok(Folders { parent: path.parent().map(text), path: text(&path), names, unlisted })
}
