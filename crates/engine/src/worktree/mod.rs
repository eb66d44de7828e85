//! Git worktrees that Frond makes for sessions. They live among Frond's data, each on a branch of
//! its own.

mod files;
mod losses;

use std::{fs, path::Path, time::Duration};

use model::{Context, Error, ErrorCode, NewWorktree, Result, SessionId, Workspace};

pub(crate) use self::{
    files::{choices, copy_uncommitted},
    losses::Losses,
};
use crate::{
    environment::GIT,
    home::Home,
    repository::{self, Branches, Repository},
};

/// Checking out a large repository takes long, and Git LFS may download files meanwhile.
const CHECKOUT_LIMIT: Duration = Duration::from_mins(10);

pub(crate) struct Worktree {
    pub root: String,
    /// The session's folder: the one in `root` that stands for the folder that the user picked.
    pub dir: String,
    branch: String,
}

/// Uncommitted changes stay behind.
pub(crate) fn create(
    home: &Home,
    workspace: &Workspace,
    title: &str,
    options: &NewWorktree,
) -> Result<Worktree> {
    let picked = Path::new(&workspace.dir);
    GIT.is_repository(picked)?;
    GIT.run(picked, &["rev-parse", "--verify", "HEAD"]).map_err(|error| {
        Error::new(format!(
            "A worktree needs a git repository with at least one commit, and {} is not in one.",
            workspace.dir
        ))
        .caused_by(error)
    })?;
    let words =
        title.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let unique = SessionId::generate().to_string();
    let name = words
        .take(4)
        .chain([&unique[unique.len() - 6..]])
        .collect::<Vec<_>>()
        .join("-")
        .to_lowercase();
    let parent =
        home.folder(&format!("worktrees/{}", workspace.project.name.replace(['/', '\\'], "-")))?;
    let root = dunce::canonicalize(&parent).unwrap_or(parent).join(&name);
    let inside = GIT.run(picked, &["rev-parse", "--show-prefix"])?;
    let path = root.display().to_string();
    let source = Repository::require(&workspace.dir)?;
    let branches = Branches::of(&source);
    let chosen = options.branch.as_deref().map(str::trim).filter(|name| !name.is_empty());
    let branch =
        chosen.map_or(Ok(format!("frond/{name}")), |it| unused_name(&source, &branches, it))?;
    let (start, base) = match &options.base {
        Some(base) => {
            let missing = || Error::new(format!("There is no branch {base}."));
            (branches.tip(base).ok_or_else(missing)?, Some(base.clone()))
        }
        // Work that starts from another worktree goes where that one's would.
        None => ("HEAD".into(), branches.recorded_base().or(branches.current.clone())),
    };
    let mut made = Worktree { dir: path.clone(), root: path, branch };
    let fill = || {
        GIT.run_checkout(
            CHECKOUT_LIMIT,
            picked,
            &["worktree", "add", "--quiet", "-b", &made.branch, &made.root, &start],
        )?;
        base.map_or(Ok(()), |base| repository::record_base(&source, &made.branch, &base))?;
        files::copy_ignored(&source, &root, options.copy.as_deref().unwrap_or_default())
    };
    fill().map_err(|error| made.roll_back(picked, error))?;
    let dir = root.join(inside.trim_end_matches('/'));
    if !inside.is_empty() && dir.is_dir() {
        made.dir = dir.display().to_string();
    }
    Ok(made)
}

fn unused_name(repository: &Repository, branches: &Branches, name: &str) -> Result<String> {
    if repository.find(&["check-ref-format", "--branch", name]).as_deref() != Some(name) {
        return Err(Error::new(format!(
            "Git does not take “{name}” as a branch's name. Leave out spaces and marks."
        )));
    }
    if branches.tip(name).is_some() {
        return Err(Error::new(format!(
            "There is a branch {name} already. Choose another name, or start from it."
        )));
    }
    Ok(name.into())
}

impl Worktree {
    /// Removes whatever was made before `cause`, and adds to it what could not be removed.
    pub(crate) fn roll_back(&self, checkout: &Path, cause: Error) -> Error {
        let remove = || -> Result<()> {
            // A git that was killed leaves its worktree locked, which takes the second `--force`.
            let remove = ["worktree", "remove", "--force", "--force", &self.root];
            if GIT.run_checkout(CHECKOUT_LIMIT, checkout, &remove).is_err()
                && Path::new(&self.root).exists()
            {
                fs::remove_dir_all(&self.root)
                    .context(format_args!("Cannot remove {}", self.root))?;
            }
            if !GIT.run(checkout, &["branch", "--list", &self.branch])?.is_empty() {
                GIT.run(checkout, &["branch", "-D", &self.branch])?;
            }
            Ok(())
        };
        match remove() {
            Ok(()) => cause,
            Err(left) => {
                Error::new(format!("{cause}\nCleaning up failed too. {left}")).caused_by(cause)
            }
        }
    }
}

/// Fails with `Unmerged` if work would be left behind or lost, unless `force` is set.
pub(crate) fn check_removal(checkout: &Path, root: &Path, force: bool) -> Result<Losses> {
    let losses = Losses::find(checkout, root)?;
    if force || losses.lines.is_empty() {
        return Ok(losses);
    }
    let message = format!("The worktree has {}.", losses.lines.join(", and "));
    Err(Error::coded(ErrorCode::Unmerged, message))
}

/// Checks as [`check_removal`] does. Frond's own branch goes too if its commits are also elsewhere.
pub(crate) fn remove(checkout: &Path, root: &Path, force: bool) -> Result<()> {
    let merged_branch = check_removal(checkout, root, force)?.merged_branch;
    // Without `--force`, git refuses every worktree that has submodules.
    let remove = ["worktree", "remove", "--force", &root.to_string_lossy()];
    GIT.run_checkout(CHECKOUT_LIMIT, checkout, &remove)
        .or_else(|error| if root.exists() { Err(error) } else { Ok(String::new()) })?;
    merged_branch.map_or(Ok(()), |branch| GIT.run(checkout, &["branch", "-D", &branch]).map(drop))
}
