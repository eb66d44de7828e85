//! Which project's rules hold in a folder that Frond may never have opened. It starts no git and
//! writes nothing.

use std::{
    iter,
    path::{self, Path, PathBuf},
};

use guards::Place;
use model::{Context, Result};

use super::working_tree::WorkingTree;
use crate::{acts, profile::RuleReader};

#[derive(Clone)]
pub(crate) struct Located {
    /// The project's key, or a folder that the profile knows it by.
    pub project: String,
    pub place: Place,
}

/// An agent's folder follows its `cd`, so a subfolder or a submodule belongs to the project around
/// it, unless it is a project of its own.
pub(crate) fn locate(rules: &RuleReader, dir: &Path) -> Result<Located> {
    let cwd = real_path(dir)?;
    let name = |folder: &Path| folder.display().to_string();
    let mut candidates = Vec::new();
    for tree in iter::successors(WorkingTree::around(&cwd), WorkingTree::superproject) {
        // The remote comes first, because another clone may have taken a known folder's place.
        let names = tree.remote().into_iter().chain([tree.main_checkout(), &tree.top].map(name));
        candidates.extend(names.map(|name| (name, tree.top.clone())));
    }
    if candidates.is_empty() {
        candidates.extend(cwd.ancestors().map(|folder| (name(folder), folder.into())));
    }
    let mut chosen = 0;
    for (index, (name, _)) in candidates.iter().enumerate() {
        if rules.knows(name)? {
            chosen = index;
            break;
        }
    }
    let (project, root) = candidates.swap_remove(chosen);
    Ok(Located { project, place: acts::place(root, cwd) })
}

/// An agent's folder may have been deleted under it, so links are followed as far as it exists.
fn real_path(dir: &Path) -> Result<PathBuf> {
    let dir = path::absolute(dir).context(format_args!("Cannot find {}", dir.display()))?;
    let real = dir.ancestors().find_map(|above| {
        let real = dunce::canonicalize(above).ok()?;
        Some(real.components().chain(dir.strip_prefix(above).ok()?.components()).collect())
    });
    Ok(real.unwrap_or(dir))
}
