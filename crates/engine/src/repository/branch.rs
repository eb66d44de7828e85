//! A working tree's branch, the base that it goes back to, and its remotes.
//!
//! Frond's notes on a branch are in git's settings for it, and so go when the branch does.

use model::{BranchStatus, Error, Result};

use super::reading::Repository;

const BASE: &str = "frondBase";
/// The branch's commit at its latest squash, and the commit that the base got for it.
const SQUASHED: &str = "frondSquashed";
/// The branch's commit at its latest merge or squash.
const MERGED: &str = "frondMerged";
const MAX_SUBJECTS: usize = 50;

pub(crate) struct Branches<'a> {
    repository: &'a Repository,
    /// `None` if HEAD is detached.
    pub current: Option<String>,
    pub base: Option<String>,
}

pub(crate) fn record_base(repository: &Repository, branch: &str, base: &str) -> Result<()> {
    repository.run(&["config", &format!("branch.{branch}.{BASE}"), base]).map(drop)
}

impl<'a> Branches<'a> {
    pub(crate) fn of(repository: &'a Repository) -> Self {
        let current = repository.find(&["branch", "--show-current"]);
        let mut branches = Self { repository, current, base: None };
        let of_remote = repository.find(&["symbolic-ref", "--quiet", "refs/remotes/origin/HEAD"]);
        let of_remote =
            of_remote.and_then(|it| Some(it.strip_prefix("refs/remotes/origin/")?.to_owned()));
        let candidates = match branches.recorded_base() {
            Some(chosen) => vec![chosen],
            None => of_remote.into_iter().chain(["main".into(), "master".into()]).collect(),
        };
        let base = candidates.into_iter().find(|name| branches.tip(name).is_some());
        branches.base = base
            .filter(|base| Some(base) != branches.current.as_ref() && repository.head().is_some());
        branches
    }

    /// Set if Frond made the branch.
    pub(crate) fn recorded_base(&self) -> Option<String> {
        self.setting(BASE)
    }

    pub(crate) fn tip(&self, branch: &str) -> Option<String> {
        self.repository.find(&["show-ref", "--verify", "--hash", &format!("refs/heads/{branch}")])
    }

    pub(super) fn require_current(&self) -> Result<&str> {
        let detached = || Error::new("HEAD is detached. Switch to a branch first.");
        self.current.as_deref().ok_or_else(detached)
    }

    pub(crate) fn require_base(&self) -> Result<&str> {
        self.base.as_deref().ok_or_else(|| Error::new("This branch has no base to go into."))
    }

    /// The folder in which the base is checked out.
    pub(crate) fn base_folder(&self) -> Option<String> {
        let base = format!("refs/heads/{}", self.base.as_ref()?);
        self.repository.find(&["for-each-ref", "--format=%(worktreepath)", &base])
    }

    /// The two commits of [`SQUASHED`], unless the branch or the base has since been rewritten or merged.
    pub(crate) fn squashed(&self) -> Option<[String; 2]> {
        let (noted, base) = (self.setting(SQUASHED)?, self.tip(self.base.as_ref()?)?);
        let (own, theirs) = noted.split_once(' ')?;
        let has = |commit, tip| self.repository.is_ancestor(commit, tip);
        (has(own, "HEAD") && has(theirs, &base) && !has(theirs, "HEAD"))
            .then(|| [own.into(), theirs.into()])
    }

    pub(super) fn record_squash(&self, own: &str, theirs: &str) -> Result<()> {
        self.set(SQUASHED, &format!("{own} {theirs}"))
    }

    pub(super) fn record_merge(&self, own: &str) -> Result<()> {
        self.set(MERGED, own)
    }

    pub(crate) fn set_base(&self, base: &str) -> Result<()> {
        self.tip(base).ok_or_else(|| Error::new(format!("There is no branch {base}.")))?;
        record_base(self.repository, self.require_current()?, base)
    }

    fn set(&self, name: &str, value: &str) -> Result<()> {
        let Some(branch) = &self.current else { return Ok(()) };
        self.repository.run(&["config", &format!("branch.{branch}.{name}"), value]).map(drop)
    }

    /// The latest commit whose work the base has. Without a base, the upstream takes its place.
    pub(crate) fn fork_point(&self) -> Result<String> {
        let other =
            self.base.as_ref().and_then(|base| self.tip(base)).unwrap_or("@{upstream}".into());
        let squashed = self.squashed().map(|[own, _]| own);
        let common = squashed.or_else(|| self.repository.find(&["merge-base", "HEAD", &other]));
        common.map_or_else(|| self.repository.head_or_empty(), Ok)
    }

    /// Without the counts of uncommitted files.
    pub(crate) fn status(&self) -> Result<BranchStatus> {
        let repository = self.repository;
        let remotes = self.remotes()?;
        let unpushed = remotes.first().zip(self.current.as_ref()).and_then(|(remote, branch)| {
            repository.find(&[
                "rev-list",
                "--count",
                &format!("refs/remotes/{remote}/{branch}..HEAD"),
                "--",
            ])
        });
        let mut status = BranchStatus {
            branch: self.current.clone(),
            base: self.base.clone(),
            unfinished: repository.unfinished().map(Into::into),
            lost_base: self.recorded_base().filter(|base| self.tip(base).is_none()),
            remotes,
            unpushed: unpushed.and_then(|count| count.parse().ok()),
            ..BranchStatus::default()
        };
        let Some(base) = self.base.as_ref().and_then(|base| self.tip(base)) else {
            return Ok(status);
        };
        let squashed = self.squashed();
        let only_in = |tip: &str, other: &str| {
            let mut command = vec![
                "rev-list",
                "--reverse",
                "--no-commit-header",
                "--format=-%s",
                tip,
                "--not",
                other,
            ];
            command.extend(squashed.iter().flatten().map(String::as_str).chain(["--"]));
            repository.run(&command)
        };
        let own = only_in("HEAD", &base)?;
        status.subjects = own
            .lines()
            .take(MAX_SUBJECTS)
            .map(|it| it.get(1..).unwrap_or_default().into())
            .collect();
        (status.ahead, status.behind) =
            (own.lines().count() as u32, only_in(&base, "HEAD")?.lines().count() as u32);
        status.merged = status.ahead == 0
            && self.setting(MERGED).is_some_and(|own| Some(own) == repository.head());
        Ok(status)
    }

    pub(super) fn remotes(&self) -> Result<Vec<String>> {
        let chosen = self
            .setting("pushRemote")
            .or_else(|| self.repository.find(&["config", "remote.pushDefault"]));
        let chosen = chosen.or_else(|| self.setting("remote"));
        let mut remotes: Vec<_> =
            self.repository.run(&["remote"])?.lines().map(String::from).collect();
        remotes.sort_by_key(|name| (Some(name) != chosen.as_ref(), name != "origin"));
        Ok(remotes)
    }

    pub(super) fn setting(&self, name: &str) -> Option<String> {
        self.repository.find(&["config", &format!("branch.{}.{name}", self.current.as_ref()?)])
    }
}
