//! Earlier versions gave a checkout a new key when its remote changed, and left its rules under the
//! old one. The turns of its sessions still show which keys it has had, and git what it was
//! cloned from.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::Path,
};

use model::{Context, Result};
use store::Checkout;

use super::{
    git,
    identity::{ATTEMPT, LOCK},
};
use crate::services::Services;

/// Looks once at each checkout that an earlier version recorded.
pub(crate) fn bring_back_rules(services: &Services) -> Result<()> {
    let Services { store, jfyi, .. } = services;
    if !store.read(|db| db.checkouts())?.iter().any(|it| it.may_have_stranded_rules) {
        return Ok(());
    }
    let _lock = services.home.lock(LOCK)?;
    let all = store.read(|db| db.checkouts())?;
    let unchecked = || all.iter().filter(|checkout| checkout.may_have_stranded_rules);

    let mut heirs_of: BTreeMap<String, BTreeSet<&str>> = BTreeMap::new();
    for Checkout { project, .. } in unchecked() {
        for (session, _) in store.read(|db| db.session_folders(project.id))? {
            for key in jfyi.project_keys_of(&session.to_string()).context(ATTEMPT)? {
                heirs_of.entry(key).or_default().insert(&project.key);
            }
        }
    }
    // What is under a checkout's path is that checkout's, even if one of its sessions was relinked.
    heirs_of.retain(|former, _| all.iter().all(|checkout| checkout.project.root != *former));
    for (former, heirs) in &heirs_of {
        let is_shared = heirs.len() > 1 || all.iter().any(|it| it.project.key == *former);
        for heir in heirs.iter().filter(|heir| *heir != former) {
            if is_shared {
                jfyi.copy_project_rules(former, heir).context(ATTEMPT)?;
            } else {
                jfyi.rename_project(former, heir).context(ATTEMPT)?;
            }
        }
    }
    for checkout in unchecked() {
        let project = &checkout.project;
        jfyi.set_project_folder(&project.key, &project.root).context(ATTEMPT)?;
        // It may have been a mere starter, so it stays a project, and one in use keeps its rules.
        if let Some(source) = cloned_from(&project.root) {
            let source = jfyi.current_project_key(&source).context(ATTEMPT)?;
            if all.iter().all(|it| it.project.key != source && it.project.root != source) {
                jfyi.copy_project_rules(&source, &project.key).context(ATTEMPT)?;
            }
        }
        let checked = Checkout { may_have_stranded_rules: false, ..checkout.clone() };
        store.write(|db| db.update_checkout(&checked))?;
    }
    Ok(())
}

/// Git's log of `HEAD` begins with the clone, until that entry expires.
fn cloned_from(root: &str) -> Option<String> {
    let log = git(Path::new(root), &["--git-dir=.git", "reflog", "--format=%gs"])?;
    log.lines().last()?.strip_prefix("clone: from ").map(jfyi::project_key)
}
