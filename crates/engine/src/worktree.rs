//! Git worktrees that Frond makes for sessions. They live among Frond's data, each on a branch of its own.

use std::path::Path;

use model::{Error, ErrorCode, Result, SessionId, Workspace};

use crate::{Home, git::git};

pub(crate) struct Worktree {
    pub root: String,
    /// The session's folder: the one in `root` that stands for the folder that the user picked.
    pub dir: String,
}

/// Branches off what the workspace has checked out. Uncommitted changes stay behind.
pub(crate) fn create(home: &Home, workspace: &Workspace, title: &str) -> Result<Worktree> {
    let picked = Path::new(&workspace.dir);
    git(picked, &["rev-parse", "--verify", "HEAD"]).map_err(|_| {
        Error::new(format!(
            "A worktree needs a git repository with at least one commit, and {} is not in one.",
            workspace.dir
        ))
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
    git(
        picked,
        &["worktree", "add", "-b", &format!("frond/{name}"), &root.to_string_lossy(), "HEAD"],
    )?;
    let inside = git(picked, &["rev-parse", "--show-prefix"])?;
    let dir = Some(root.join(inside.trim_end_matches('/')))
        .filter(|dir| !inside.is_empty() && dir.is_dir());
    Ok(Worktree {
        dir: dir.as_ref().unwrap_or(&root).display().to_string(),
        root: root.display().to_string(),
    })
}

pub(crate) struct Removal<'a> {
    checkout: &'a Path,
    root: &'a Path,
    force: bool,
    /// Frond's own branch, if all its commits are also elsewhere.
    merged_branch: Option<String>,
}

impl<'a> Removal<'a> {
    /// Fails with `Unmerged` if work would be left behind or lost, unless `force` is set.
    pub(crate) fn plan(checkout: &'a Path, root: &'a Path, force: bool) -> Result<Self> {
        if !root.exists() {
            return Ok(Self { checkout, root, force, merged_branch: None });
        }
        let branch = git(root, &["branch", "--show-current"])?;
        let changes =
            git(root, &["status", "--porcelain", "--untracked-files=all"])?.lines().count();
        let exclude = format!("--exclude={branch}");
        let commits =
            git(root, &["rev-list", "HEAD", "--not", &exclude, "--branches", "--remotes"])?
                .lines()
                .count();
        let counted = |count: usize, what: &str| {
            format!("{count} {what}{}", if count == 1 { "" } else { "s" })
        };
        let fate = if branch.is_empty() {
            "on no branch, which would be lost".into()
        } else {
            format!("on no other branch, which would stay on {branch}")
        };
        let work = [
            (changes > 0).then(|| {
                format!("{} not committed, which would be lost", counted(changes, "changed file"))
            }),
            (commits > 0).then(|| format!("{} {fate}", counted(commits, "commit"))),
        ];
        let work: Vec<_> = work.into_iter().flatten().collect();
        if !force && !work.is_empty() {
            return Err(Error::coded(
                ErrorCode::Unmerged,
                format!("The worktree has {}.", work.join(", and ")),
            ));
        }
        Ok(Self {
            checkout,
            root,
            force,
            merged_branch: (commits == 0 && branch.starts_with("frond/")).then_some(branch),
        })
    }

    pub(crate) fn carry_out(self) -> Result<()> {
        let root = self.root.to_string_lossy();
        // Without force, git looks once more for changes that came in since the plan.
        let force = if self.force { "--force" } else { "--no-force" };
        git(self.checkout, &["worktree", "remove", force, &root])
            .or_else(|error| if self.root.exists() { Err(error) } else { Ok(String::new()) })?;
        self.merged_branch
            .map_or(Ok(()), |branch| git(self.checkout, &["branch", "-D", &branch]).map(drop))
    }
}
