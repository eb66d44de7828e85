//! Earlier versions gave a checkout a new key when its remote changed, and left its rules under the
//! old one. The turns of its sessions still show which keys it has had, and git what it was
//! cloned from.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::Path,
};

use model::Result;
use store::Checkout;

use super::{identity::LOCK, roots::git};
use crate::{
    context::AppContext,
    profile::{Profile, project_key},
};

/// Looks once at each checkout that an earlier version recorded.
pub(crate) fn recover_stranded_rules(cx: &AppContext, profile: &Profile) -> Result<()> {
    let (store, keys) = (&cx.store, profile.project_keys());
    if !store.read(|db| db.checkouts())?.iter().any(|it| it.may_have_stranded_rules) {
        return Ok(());
    }
    let _lock = cx.home.lock(LOCK)?;
    let all = store.read(|db| db.checkouts())?;
    let unchecked = || all.iter().filter(|checkout| checkout.may_have_stranded_rules);

    let mut successors_of: BTreeMap<String, BTreeSet<&str>> = BTreeMap::new();
    for Checkout { project, .. } in unchecked() {
        for (session, _) in store.read(|db| db.session_folders(project.id))? {
            for key in keys.of_session(session)? {
                successors_of.entry(key).or_default().insert(&project.key);
            }
        }
    }
    // What is under a checkout's path is that checkout's, even if one of its sessions was relinked.
    successors_of.retain(|former, _| all.iter().all(|checkout| checkout.project.root != *former));
    for (former, successors) in &successors_of {
        let is_shared = successors.len() > 1 || all.iter().any(|it| it.project.key == *former);
        for successor in successors.iter().filter(|successor| *successor != former) {
            if is_shared {
                keys.copy_rules(former, successor)?;
            } else {
                keys.rename(former, successor)?;
            }
        }
    }
    for checkout in unchecked() {
        let project = &checkout.project;
        keys.set_folder(&project.key, &project.root)?;
        // The source may have been only a template, so its rules are copied, and only if it is not
        // in use.
        if let Some(source) = cloned_from(&project.root) {
            let source = keys.current(&source)?;
            if all.iter().all(|it| it.project.key != source && it.project.root != source) {
                keys.copy_rules(&source, &project.key)?;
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
    log.lines().last()?.strip_prefix("clone: from ").map(project_key)
}
