//! What removing a worktree would lose, in it and in every repository inside it.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
};

use model::{Context, Result};

use crate::{
    environment::GIT,
    quote::name_some,
    repository::{Branches, Repository},
};

/// How git's index marks a submodule.
const SUBMODULE_MODE: &str = "160000 ";

#[derive(Default)]
pub(crate) struct Losses {
    /// Each completes a sentence that begins "The worktree has".
    pub lines: Vec<String>,
    /// The worktree's branch, if Frond made it and all its commits are also elsewhere.
    pub(super) merged_branch: Option<String>,
}

/// The git folders that would go, each with the name that the user knows its repository by.
type Repositories = BTreeMap<PathBuf, String>;

impl Losses {
    pub(crate) fn find(checkout: &Path, root: &Path) -> Result<Self> {
        let (mut losses, mut repositories) = (Self::default(), Repositories::new());
        // Git keeps a worktree's submodules here, also after their folders or its own have gone.
        let own = if root.exists() {
            losses.add_files(root, "", &mut repositories)?;
            losses.add_own_commits(root)?;
            git_folder(root)?
        } else if checkout.exists() {
            git_folder(checkout)?.join("worktrees").join(root.file_name().unwrap_or_default())
        } else {
            return Ok(losses);
        };
        add_modules(&own.join("modules"), "", &mut repositories)?;
        // A worktree of some other repository has its commits there.
        repositories.retain(|folder, _| folder.starts_with(root) || folder.starts_with(&own));
        for (folder, name) in &repositories {
            losses.add_unpushed(folder, name)?;
        }
        Ok(losses)
    }

    /// `prefix` is the path of `tree` in the worktree, with a slash at its end unless it is empty.
    fn add_files(&mut self, tree: &Path, prefix: &str, found: &mut Repositories) -> Result<()> {
        let status = ["status", "--porcelain", "-z", "--no-renames", "--untracked-files=all"];
        let status = GIT.run(
            tree,
            &[&status[..], &["--ignored=matching", "--ignore-submodules=dirty"]].concat(),
        )?;
        let listed = || status.split('\0').filter_map(|entry| entry.split_at_checked(3));
        let changed: Vec<String> = listed()
            .filter(|(state, _)| *state != "!! ")
            .map(|(_, path)| format!("{prefix}{path}"))
            .collect();
        if !changed.is_empty() {
            let (count, names) = (counted(changed.len(), "changed file"), name_some(&changed, 3));
            self.lines.push(format!("{count} not committed, which would be lost ({names})"));
        }

        let index = GIT.run(tree, &["ls-files", "--stage", "-z"])?;
        let submodules = index.split('\0').filter(|entry| entry.starts_with(SUBMODULE_MODE));
        let submodules: Vec<&str> =
            submodules.filter_map(|entry| Some(entry.split_once('\t')?.1)).collect();
        let folders = listed().filter_map(|(_, path)| path.strip_suffix('/'));
        for path in submodules.iter().copied().chain(folders) {
            let (inner, name) = (tree.join(path), format!("{prefix}{path}"));
            if inner.is_symlink() {
                continue;
            }
            // Some tools leave a `.git` that is no repository, to keep git out of their folder.
            if let Some(Ok(folder)) = inner.join(".git").exists().then(|| git_folder(&inner)) {
                if found.insert(folder, name.clone()).is_none() {
                    self.add_files(&inner, &format!("{name}/"), found)?;
                }
            } else if submodules.contains(&path)
                && fs::read_dir(&inner).is_ok_and(|mut entries| entries.next().is_some())
            {
                // Git does not look into a submodule that was never checked out.
                self.lines
                    .push(format!("files in {name} that git does not see, which would be lost"));
            }
        }
        Ok(())
    }

    fn add_own_commits(&mut self, root: &Path) -> Result<()> {
        let repository = Repository::require(&root.to_string_lossy())?;
        let branches = Branches::of(&repository);
        let (branch, squashed) =
            (branches.current.clone().unwrap_or_default(), branches.squashed());
        let exclude = format!("--exclude={branch}");
        let mut only_here = vec!["rev-list", "HEAD", "--not", &exclude, "--branches", "--remotes"];
        only_here.extend(squashed.iter().map(|[own, _]| own.as_str()));
        let count = repository.run(&only_here)?.lines().count();
        let commits = counted(count, "commit");
        if count == 0 {
            let is_fronds = branch.starts_with("frond/") || branches.recorded_base().is_some();
            self.merged_branch = is_fronds.then_some(branch);
        } else if branch.is_empty() {
            self.lines.push(format!("{commits} on no branch, which would be lost"));
        } else {
            self.lines.push(format!("{commits} on no other branch, which would stay on {branch}"));
        }
        Ok(())
    }

    fn add_unpushed(&mut self, folder: &Path, name: &str) -> Result<()> {
        // The working tree that its settings name may be gone.
        let count = |args: &[&str]| {
            let listed = GIT.run(folder, &[&["--git-dir=.", "--work-tree=."], args].concat());
            listed.map(|listed| listed.lines().count())
        };
        // A tag may have come with the clone, on a commit that no branch has, so tags do not count.
        let commits = count(&[
            "rev-list",
            "--exclude=refs/stash",
            "--exclude=refs/tags/*",
            "--all",
            "--not",
            "--remotes",
        ])?;
        if commits > 0 {
            let commits = counted(commits, "commit");
            self.lines.push(format!("{commits} in {name} not pushed, which would be lost"));
        }
        if count(&["for-each-ref", "refs/stash"])? > 0 {
            self.lines.push(format!("stashed changes in {name}, which would be lost"));
        }
        Ok(())
    }
}

/// A submodule's name may have slashes, and it may have submodules of its own.
fn add_modules(modules: &Path, prefix: &str, found: &mut Repositories) -> Result<()> {
    if !modules.is_dir() {
        return Ok(());
    }
    let attempt = || format!("Cannot read {}", modules.display());
    for entry in fs::read_dir(modules).context(attempt())? {
        let entry = entry.context(attempt())?;
        let name = format!("{prefix}{}", entry.file_name().to_string_lossy());
        let mut inner = entry.path();
        if inner.join("HEAD").is_file() {
            found.entry(inner.clone()).or_insert_with(|| name.clone());
            inner.push("modules");
        }
        add_modules(&inner, &format!("{name}/"), found)?;
    }
    Ok(())
}

fn git_folder(tree: &Path) -> Result<PathBuf> {
    GIT.run(tree, &["--git-dir=.git", "rev-parse", "--absolute-git-dir"]).map(PathBuf::from)
}

fn counted(count: usize, what: &str) -> String {
    format!("{count} {what}{}", if count == 1 { "" } else { "s" })
}
