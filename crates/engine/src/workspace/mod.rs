//! From a folder to the project that it belongs to.

mod identity;
mod stranded;
mod traces;

use std::{
    collections::BTreeSet,
    env,
    io::ErrorKind,
    path::{Path, PathBuf},
    sync::Mutex,
};

use model::{Context, Error, ErrorCode, Project, Result, Workspace};

use self::traces::Traces;
pub(crate) use self::{identity::follow_relink, stranded::bring_back_rules};
use crate::{agents::TOUR, environment::GIT, locked, services::Services};

pub(crate) fn open(services: &Services, dir: &str) -> Result<Workspace> {
    let dir = canonical_folder(dir)?;
    let in_git = GIT.is_repository(&dir).inspect_err(|error| report_once(services, &dir, error));
    let (traces, top, branch) = if matches!(in_git, Ok(true)) {
        let traces = Traces::of_repository(as_text(&main_checkout(&dir))?, &dir);
        (traces, checkout(&dir), git(&dir, &["branch", "--show-current"]))
    } else {
        (Traces::of_folder(as_text(&dir)?), dir.clone(), None)
    };
    let project = identity::identify(services, &traces, as_text(&top)?)?;
    Ok(Workspace { dir: as_text(&dir)?.into(), project, branch })
}

/// The project's key as of now. Its remote may have changed since the session began.
pub(crate) fn current_key(services: &Services, project: &Project) -> Result<String> {
    let checkouts = services.store.read(|db| db.checkouts())?;
    let known = checkouts.into_iter().find(|checkout| checkout.project.id == project.id);
    let Some(known) = known else { return Ok(project.key.clone()) };
    let root = Path::new(&known.project.root);
    if !known.replaced
        && root.join(".git").exists()
        && traces::remote(root, root).is_some_and(|remote| Some(remote) != known.remote)
    {
        return Ok(open(services, &known.project.root)?.project.key);
    }
    Ok(known.project.key)
}

/// The window opens the folder again after every turn, and one message is enough.
fn report_once(services: &Services, dir: &Path, error: &Error) {
    static REPORTED: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
    if locked(&REPORTED).insert(dir.into()) {
        services.report(&Error::new(format!(
            "Git cannot read {}, so Frond treats it as a plain folder. {error}",
            dir.display()
        )));
    }
}

/// The folder of the user's latest session, unless it is gone.
pub(crate) fn latest(services: &Services) -> Result<Option<Workspace>> {
    let sessions = services.store.read(|db| db.sessions(0))?;
    let own = sessions.iter().filter(|session| session.agent != TOUR);
    // New work does not belong in another session's worktree.
    let mut dirs =
        own.map(
            |session| if session.worktree.is_some() { &session.project.root } else { &session.dir },
        );
    dirs.find(|dir| Path::new(dir).is_dir()).map(|dir| open(services, dir)).transpose()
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

/// What git says, or nothing where there is no git, no repository or no answer.
fn git(dir: &Path, args: &[&str]) -> Option<String> {
    GIT.run(dir, args).ok().filter(|answer| !answer.is_empty())
}

fn as_text(path: &Path) -> Result<&str> {
    path.to_str().ok_or_else(|| {
        Error::new(format!(
            "The path {} is not valid Unicode, which agents require. Rename the folder.",
            path.display()
        ))
    })
}
