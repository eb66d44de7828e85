//! Finds the project that a folder belongs to.

use std::{
    collections::BTreeSet,
    env,
    io::ErrorKind,
    path::{Path, PathBuf},
};

use model::{Context, Error, ErrorCode, Project, Result, Workspace};
use parking_lot::Mutex;

use super::{
    fingerprint::{self, Fingerprint},
    identity,
    roots::{checkout, git, main_checkout},
};
use crate::{context::AppContext, environment::GIT, presets::TOUR, profile::Profile};

pub(crate) fn open(cx: &AppContext, profile: &Profile, dir: &str) -> Result<Workspace> {
    let dir = canonical_folder(dir)?;
    let in_git = GIT.is_repository(&dir).inspect_err(|error| report_once(cx, &dir, error));
    let (fingerprint, top, branch) = if matches!(in_git, Ok(true)) {
        let fingerprint = Fingerprint::of_repository(as_text(&main_checkout(&dir))?, &dir);
        (fingerprint, checkout(&dir), git(&dir, &["branch", "--show-current"]))
    } else {
        (Fingerprint::of_folder(as_text(&dir)?), dir.clone(), None)
    };
    let project = identity::identify(cx, profile.project_keys(), &fingerprint, as_text(&top)?)?;
    Ok(Workspace { dir: as_text(&dir)?.into(), project, branch })
}

/// The project's key as of now. Its remote may have changed since the session began.
pub(crate) fn current_key(cx: &AppContext, profile: &Profile, project: &Project) -> Result<String> {
    let checkouts = cx.store.read(|db| db.checkouts())?;
    let known = checkouts.into_iter().find(|checkout| checkout.project.id == project.id);
    let Some(known) = known else { return Ok(project.key.clone()) };
    let root = Path::new(&known.project.root);
    if !known.replaced
        && root.join(".git").exists()
        && fingerprint::remote(root, root).is_some_and(|remote| Some(remote) != known.remote)
    {
        return Ok(open(cx, profile, &known.project.root)?.project.key);
    }
    Ok(known.project.key)
}

/// The window opens the folder again after every turn, and one message is enough.
fn report_once(cx: &AppContext, dir: &Path, error: &Error) {
    static REPORTED: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
    if REPORTED.lock().insert(dir.into()) {
        cx.report(&Error::new(format!(
            "Git cannot read {}, so Frond treats it as a plain folder. {error}",
            dir.display()
        )));
    }
}

/// The folder of the user's latest session, unless it is gone.
pub(crate) fn latest(cx: &AppContext, profile: &Profile) -> Result<Option<Workspace>> {
    let sessions = cx.store.read(|db| db.sessions(0))?;
    let own = sessions.iter().filter(|session| session.agent != TOUR);
    // New work does not belong in another session's worktree.
    let mut dirs =
        own.map(
            |session| if session.worktree.is_some() { &session.project.root } else { &session.dir },
        );
    dirs.find(|dir| Path::new(dir).is_dir()).map(|dir| open(cx, profile, dir)).transpose()
}

pub(crate) fn canonical_folder(typed: &str) -> Result<PathBuf> {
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

fn as_text(path: &Path) -> Result<&str> {
    path.to_str().ok_or_else(|| {
        Error::new(format!(
            "The path {} is not valid Unicode, which agents require. Rename the folder.",
            path.display()
        ))
    })
}
