//! Keeps a project the same project while its remotes and folders change.
//!
//! The checkouts of a project share one key, and JFYI keeps its other names as aliases. JFYI is told
//! first, and each of its steps can be repeated, so the next opening finishes what a crash cut short.

use std::path::Path;

use model::{Project, Result};
use store::{Checkout, Db};

use super::{
    fingerprint::{self, Fingerprint},
    roots::after_move,
};
use crate::{
    context::AppContext,
    environment::GIT,
    profile::{Profile, ProjectKeys},
};

pub(super) const LOCK: &str = "projects";

/// The project of the checkout that has this fingerprint. `top` is the working tree that was opened.
pub(super) fn identify(
    cx: &AppContext,
    keys: ProjectKeys,
    fingerprint: &Fingerprint,
    top: &str,
) -> Result<Project> {
    // Usually nothing has changed, and then there is no need to wait for other projects.
    let known = cx.store.read(|db| db.checkouts())?;
    if let Some(same) = known.into_iter().find(|known| *known == updated(known, fingerprint)) {
        set_folders(keys, &same.project.key, fingerprint, top)?;
        return Ok(same.project);
    }
    let _lock = cx.home.lock(LOCK)?;
    let mut stored = cx.store.read(|db| db.checkouts())?;
    let found = fingerprint.find_in(&stored);
    if let Some(here) = fingerprint.last_seen_here(&stored).filter(|here| Some(*here) != found) {
        stored = give_up_path(cx, keys, &stored, here)?;
    }
    let Some(index) = found else { return add(cx, keys, fingerprint, top) };
    let mut all = stored.clone();
    let before = &stored[index];
    let has_moved = before.project.root != fingerprint.root;
    if (has_moved || before.replaced) && before.remote.is_none() {
        // The path may still be a name of the project that was there before.
        set_folders(keys, &before.project.key, fingerprint, top)?;
        rename(keys, &mut all, &before.project.key, &fingerprint.root)?;
    }
    let has_left = match &fingerprint.remote {
        Some(remote) if before.remote.as_ref() != Some(remote) => {
            follow_remote(keys, &mut all, index, fingerprint, remote)?
        }
        _ => false,
    };
    all[index] = updated(&all[index], fingerprint);
    let project = all[index].project.clone();
    set_folders(keys, &project.key, fingerprint, top)?;
    if all != stored {
        cx.store.write(|db| {
            if has_left {
                db.copy_entry_decisions_to(project.id)?;
            }
            if has_moved {
                move_sessions(db, &before.project, &project.root)?;
            }
            save(db, &stored, &all)
        })?;
    }
    if has_moved {
        repair_worktrees(cx, &project);
    }
    Ok(project)
}

/// Brings the rules of a folder that is gone to the one that the user says is its new place.
pub(crate) fn follow_relink(
    cx: &AppContext,
    profile: &Profile,
    old: &Project,
    new: &Project,
) -> Result<()> {
    let keys = profile.project_keys();
    let _lock = cx.home.lock(LOCK)?;
    let stored = cx.store.read(|db| db.checkouts())?;
    let mut all = stored.clone();
    if stored.iter().any(|it| it.project.id == old.id && it.remote.is_none()) {
        rename(keys, &mut all, &old.key, &new.key)?;
    } else {
        // The remote is still a project, and may have other clones.
        keys.copy_rules(&old.key, &new.key)?;
    }
    repair_worktrees(cx, new);
    cx.store.write(|db| save(db, &stored, &all))
}

/// Marks a checkout as replaced until it turns up again. If its path was its key, it gets another key.
fn give_up_path(
    cx: &AppContext,
    keys: ProjectKeys,
    stored: &[Checkout],
    index: usize,
) -> Result<Vec<Checkout>> {
    let mut all = stored.to_vec();
    let Project { id, root, key, .. } = &stored[index].project;
    if key == root {
        rename(keys, &mut all, key, &format!("{root} (replaced, {id})"))?;
    }
    all[index].replaced = true;
    cx.store.write(|db| save(db, stored, &all))?;
    Ok(all)
}

fn add(
    cx: &AppContext,
    keys: ProjectKeys,
    fingerprint: &Fingerprint,
    top: &str,
) -> Result<Project> {
    let key = match &fingerprint.remote {
        Some(remote) => keys.current(remote)?,
        None => fingerprint.root.clone(),
    };
    set_folders(keys, &key, fingerprint, top)?;
    cx.store.write(|db| {
        let project = db.put_project(&fingerprint.root, &key, fingerprint.name())?;
        db.update_checkout(&Checkout {
            project: project.clone(),
            remote: fingerprint.remote.clone(),
            head: fingerprint.head.clone(),
            folder_stamp: fingerprint.folder_stamp.clone(),
            replaced: false,
            may_have_stranded_rules: false,
        })?;
        Ok(project)
    })
}

/// A checkout that has lost its remote stays in that remote's project.
fn updated(checkout: &Checkout, fingerprint: &Fingerprint) -> Checkout {
    let mut checkout = checkout.clone();
    checkout.project.root.clone_from(&fingerprint.root);
    checkout.project.name = fingerprint.name().into();
    checkout.remote = fingerprint.remote.clone().or(checkout.remote.take());
    checkout.head = fingerprint.head.clone().or(checkout.head.take());
    checkout.folder_stamp.clone_from(&fingerprint.folder_stamp);
    checkout.replaced = false;
    checkout
}

/// The last checkout to go to a new remote takes the project with it. Any other leaves with a copy
/// of the rules, and then this returns true.
fn follow_remote(
    keys: ProjectKeys,
    all: &mut [Checkout],
    index: usize,
    fingerprint: &Fingerprint,
    remote: &str,
) -> Result<bool> {
    let checkout = all[index].clone();
    let (id, key) = (checkout.project.id, &checkout.project.key);
    if remote == key {
        return Ok(false);
    }
    let named = keys.current(remote)?;
    let target = if named == *key { remote } else { &named };
    let staying: Vec<_> = all.iter().filter(|other| stays(other, &checkout, remote)).collect();
    if staying.is_empty() {
        if all.iter().any(|other| other.project.key == target) {
            keys.before_merge(key, target, id)?;
        }
        rename(keys, all, key, target)?;
        return Ok(false);
    }
    let is_unrelated = !fingerprint.shares_history_with(&staying);
    keys.split(key, target, id, is_unrelated)?;
    all[index].project.key = target.into();
    Ok(true)
}

/// Whether `other` keeps the project when `leaver` goes to `remote`.
fn stays(other: &Checkout, leaver: &Checkout, remote: &str) -> bool {
    let Project { id, key, root, .. } = &other.project;
    if *id == leaver.project.id || *key != leaver.project.key || leaver.remote.is_none() {
        return false;
    }
    let root = Path::new(root);
    let is_there = !other.replaced && root.is_dir();
    if is_there && fingerprint::remote(root, root).as_deref() == Some(remote) {
        return false;
    }
    if other.remote == leaver.remote {
        // A deleted clone does not keep the project, because it would never follow and its tasks
        // would be lost.
        return is_there;
    }
    other.remote.as_ref().is_none_or(|remote| remote == key)
}

fn rename(keys: ProjectKeys, all: &mut [Checkout], old: &str, new: &str) -> Result<()> {
    keys.rename(old, new)?;
    for checkout in all.iter_mut().filter(|checkout| checkout.project.key == old) {
        checkout.project.key = new.into();
    }
    Ok(())
}

/// Agents in a terminal name a project by the folder that they work in.
fn set_folders(keys: ProjectKeys, key: &str, fingerprint: &Fingerprint, top: &str) -> Result<()> {
    keys.set_folder(key, &fingerprint.root)?;
    keys.set_folder(key, top)
}

fn save(db: &Db, stored: &[Checkout], all: &[Checkout]) -> Result<()> {
    let mut changed = all.iter().filter(|checkout| !stored.contains(checkout));
    changed.try_for_each(|checkout| db.update_checkout(checkout))
}

fn move_sessions(db: &Db, old: &Project, root: &str) -> Result<()> {
    for (session, dir) in db.session_folders(old.id)? {
        if let Some(dir) = after_move(&dir, &old.root, root) {
            db.move_session(session, old.id, &dir)?;
        }
    }
    db.move_working_trees(old.id, &old.root, root)
}

/// A worktree names its main checkout by path, and git cannot use it until that is put right.
fn repair_worktrees(cx: &AppContext, project: &Project) {
    let root = Path::new(&project.root);
    if root.join(".git/worktrees").is_dir()
        && let Err(error) = GIT.run(root, &["worktree", "repair"])
    {
        cx.report(&error);
    }
}
