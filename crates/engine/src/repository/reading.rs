//! Small questions to git.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
};

use model::{Commit, Error, Result};

use crate::{environment::GIT, workspace};

/// What git leaves in its folder while it is in the middle of something.
const UNFINISHED: [(&str, &str); 6] = [
    ("rebase-merge", "rebase"),
    ("rebase-apply", "rebase"),
    ("MERGE_HEAD", "merge"),
    ("CHERRY_PICK_HEAD", "cherry-pick"),
    ("REVERT_HEAD", "revert"),
    ("BISECT_LOG", "bisect"),
];

pub(crate) struct Repository {
    /// The top of the working tree.
    pub root: PathBuf,
    /// That of this working tree, and not the one that all share.
    pub git_folder: PathBuf,
}

impl Repository {
    pub(crate) fn around(dir: &str) -> Result<Option<Self>> {
        let dir = Path::new(dir);
        if !dir.is_dir() || !GIT.is_repository(dir)? {
            return Ok(None);
        }
        let root = workspace::checkout(dir);
        let git_folder = GIT.run(&root, &["rev-parse", "--absolute-git-dir"])?.into();
        Ok(Some(Self { root, git_folder }))
    }

    pub(crate) fn require(dir: &str) -> Result<Self> {
        Self::around(dir)?.ok_or_else(|| Error::new(format!("{dir} is not in a git repository.")))
    }

    pub(crate) fn run(&self, args: &[&str]) -> Result<String> {
        GIT.run(&self.root, args)
    }

    /// For questions that git answers with a failure if the answer is "none".
    pub(crate) fn find(&self, args: &[&str]) -> Option<String> {
        self.run(args).ok().filter(|answer| !answer.is_empty())
    }

    /// For commands whose entries end in a zero byte.
    pub(crate) fn list(&self, args: &[&str]) -> Result<Vec<String>> {
        Ok(self.run(args)?.split_terminator('\0').map(String::from).collect())
    }

    pub(crate) fn head(&self) -> Option<String> {
        workspace::head(&self.root)
    }

    /// HEAD, or the empty tree before the first commit.
    pub(crate) fn head_or_empty(&self) -> Result<String> {
        self.head().map_or_else(|| self.run(&["hash-object", "-t", "tree", "--stdin"]), Ok)
    }

    pub(crate) fn commit_named(&self, hash: &str) -> Result<Commit> {
        let subject = self.run(&["log", "-1", "--no-show-signature", "--format=%s", hash, "--"])?;
        Ok(Commit { hash: hash.into(), subject })
    }

    pub(crate) fn is_ancestor(&self, older: &str, newer: &str) -> bool {
        self.run(&["merge-base", "--is-ancestor", older, newer]).is_ok()
    }

    pub(crate) fn paths_between(&self, from: &str, to: &str) -> Result<Vec<String>> {
        self.list(&["diff-tree", "-r", "-z", "--name-only", from, to, "--"])
    }

    pub(crate) fn unfinished(&self) -> Option<&'static str> {
        UNFINISHED.iter().find(|(file, _)| self.git_folder.join(file).exists()).map(|it| it.1)
    }

    pub(crate) fn refuse_if_unfinished(&self) -> Result<()> {
        self.unfinished().map_or(Ok(()), |what| {
            Err(Error::new(format!(
                "Git is in the middle of a {what} here. Finish or abort that first."
            )))
        })
    }

    /// A file of a commit as a checkout would write it, with its line ends and filters.
    pub(crate) fn checked_out(&self, commit: &str, path: &str) -> Result<Vec<u8>> {
        GIT.pipe(&self.root, &["cat-file", "--filters", &format!("{commit}:{path}")], &[], None)
    }

    /// The contents of these objects as git stores them. Those that it lacks are left out.
    pub(crate) fn blobs<'a>(
        &self,
        ids: impl Iterator<Item = &'a str>,
    ) -> Result<HashMap<String, Vec<u8>>> {
        let asked: String = ids.flat_map(|id| [id, "\n"]).collect();
        let printed = GIT.pipe(&self.root, &["cat-file", "--batch"], asked.as_bytes(), None)?;
        let (mut blobs, mut rest) = (HashMap::new(), &printed[..]);
        while let Some(end) = rest.iter().position(|byte| *byte == b'\n') {
            let header = String::from_utf8_lossy(&rest[..end]);
            rest = &rest[end + 1..];
            if let [id, _, size] = header.split(' ').collect::<Vec<_>>()[..]
                && let Some((content, after)) =
                    size.parse().ok().and_then(|it| rest.split_at_checked(it))
            {
                blobs.insert(id.into(), content.into());
                rest = after.get(1..).unwrap_or_default();
            }
        }
        Ok(blobs)
    }
}
