//! From a folder to the project that it belongs to.

use std::{
    env,
    io::ErrorKind,
    path::{Path, PathBuf},
};

use model::{Context, Error, ErrorCode, Result, Workspace};
use store::Store;

use crate::agents::TOUR;

pub(crate) fn open(store: &Store, dir: &str) -> Result<Workspace> {
    let dir = canonical_folder(dir)?;
    let root = main_checkout(&dir);
    let root_text = as_text(&root)?;
    let key =
        remote(&dir).map_or_else(|| root_text.to_owned(), |remote| jfyi::project_key(&remote));
    let name = root.file_name().and_then(|name| name.to_str()).unwrap_or(root_text);
    let project = store.write(|db| db.put_project(root_text, &key, name))?;
    Ok(Workspace {
        dir: as_text(&dir)?.into(),
        project,
        branch: git(&dir, &["branch", "--show-current"]),
    })
}

/// The folder of the user's latest session, unless it is gone.
pub(crate) fn latest(store: &Store) -> Result<Option<Workspace>> {
    let sessions = store.read(|db| db.sessions(0))?;
    let own = sessions.iter().filter(|session| session.agent != TOUR);
    // New work does not belong in another session's worktree.
    let mut dirs =
        own.map(
            |session| if session.worktree.is_some() { &session.project.root } else { &session.dir },
        );
    dirs.find(|dir| Path::new(dir).is_dir()).map(|dir| open(store, dir)).transpose()
}

/// The folder that holds `.frond`: a worktree shares that of its main checkout.
pub(crate) fn main_checkout(dir: &Path) -> PathBuf {
    let common =
        git(dir, &["rev-parse", "--path-format=absolute", "--git-common-dir"]).map(PathBuf::from);
    match common.as_deref().filter(|common| common.ends_with(".git")).and_then(Path::parent) {
        Some(root) => root.into(),
        // A submodule, a worktree of a bare repository, or no repository at all.
        None => checkout(dir),
    }
}

/// The top of the working tree that `dir` is in.
pub(crate) fn checkout(dir: &Path) -> PathBuf {
    let top = git(dir, &["rev-parse", "--show-toplevel"]).map(PathBuf::from);
    // `core.worktree` lets a repository claim any folder, and with it the files that need no asking.
    top.filter(|top| top.join(".git").exists()).unwrap_or_else(|| dir.into())
}

fn canonical_folder(typed: &str) -> Result<PathBuf> {
    if typed.trim().is_empty() {
        return Err(Error::new("Pick a folder to work in."));
    }
    let path = match (Path::new(typed).strip_prefix("~"), env::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => typed.into(),
    };
    let dir = match dunce::canonicalize(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => {
            return Err(Error::coded(
                ErrorCode::FolderGone,
                format!("There is no folder {typed}."),
            ));
        }
        dir => dir.context(format_args!("Cannot open the folder {typed}"))?,
    };
    if !dir.is_dir() {
        return Err(Error::new(format!("{typed} is a file. Pick the folder to work in.")));
    }
    Ok(dir)
}

fn remote(dir: &Path) -> Option<String> {
    let remotes = git(dir, &["remote"])?;
    let name = remotes.lines().find(|name| *name == "origin").or(remotes.lines().next())?;
    git(dir, &["config", "--get", &format!("remote.{name}.url")])
}

/// What git says, or nothing where there is no git, no repository or no answer.
fn git(dir: &Path, args: &[&str]) -> Option<String> {
    crate::git::git(dir, args).ok().filter(|answer| !answer.is_empty())
}

fn as_text(path: &Path) -> Result<&str> {
    path.to_str().ok_or_else(|| {
        Error::new(format!(
            "The path {} is not valid Unicode, which agents require. Rename the folder.",
            path.display()
        ))
    })
}
