//! Finds the files that git tracks although an ignore rule matches them. Snapshots include those.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::Path,
};

use git::Git;

use crate::{
    disk::{Omission, Stat},
    ignores::is_reserved,
    index::{Index, TrackedIgnored, folders_above, path_prefixes},
    repository,
};

impl TrackedIgnored {
    /// Runs git only if its answer can differ from last time.
    pub(crate) fn find(
        git: Git,
        root: &Path,
        omitted: &BTreeMap<String, Omission>,
        last: &Index,
    ) -> Self {
        let index_of = |prefix: &str| {
            let index = repository::git_folder(git::top_folder(&root.join(prefix))?).join("index");
            fs::metadata(index).ok().as_ref().map(Stat::of)
        };
        let is_current = |(prefix, index): (&String, &Option<Stat>)| index_of(prefix) == *index;
        if *omitted == last.omitted && last.tracked_ignored.sources.iter().all(is_current) {
            return last.tracked_ignored.clone();
        }
        let is_ignored = |path: &String| {
            path_prefixes(path).any(|part| omitted.get(part) == Some(&Omission::Ignored))
        };
        // After `git rm`, a file is looked for once more, so that its deletion shows.
        let removed = (last.tracked_ignored.paths.iter())
            .filter(|path| last.files.contains_key(*path) && !root.join(path).exists());
        let mut tracked_ignored = Self {
            paths: removed.filter(|it| is_ignored(it)).cloned().collect(),
            sources: BTreeMap::new(),
        };

        let mut repositories = Vec::from_iter(repositories_that_ignore(omitted));
        while let Some(prefix) = repositories.pop() {
            let index = index_of(&prefix);
            tracked_ignored.sources.insert(prefix.clone(), index);
            let listed = index.map(|_| {
                repository::read_nul_separated(git, &root.join(&prefix), &["ls-files", "-z"])
            });
            let tracked = listed.into_iter().flatten().map(|path| format!("{prefix}{path}"));
            for path in tracked.filter(is_ignored).filter(|it| !it.split('/').any(is_reserved)) {
                let location = root.join(&path);
                if !location.is_symlink() && location.join(".git").exists() {
                    repositories.push(format!("{path}/"));
                } else {
                    tracked_ignored.paths.insert(path);
                }
            }
        }
        tracked_ignored
    }
}

/// For each ignored path, the innermost repository around it, as a prefix of paths.
fn repositories_that_ignore(omitted: &BTreeMap<String, Omission>) -> BTreeSet<String> {
    let nested: BTreeSet<&str> = omitted.keys().filter_map(|it| it.strip_suffix("/.git")).collect();
    let ignored = omitted.iter().filter(|(_, why)| **why == Omission::Ignored);
    ignored
        .map(|(path, _)| folders_above(path).rev().find(|folder| nested.contains(folder)))
        .map(|top| top.map_or(String::new(), |top| format!("{top}/")))
        .collect()
}
