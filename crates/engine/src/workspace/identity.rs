//! Keeps a project the same project while its remotes and folders change.
//!
//! The checkouts of a project share one key, and JFYI keeps its other names as aliases. JFYI is told
//! first, and each of its steps can be repeated, so the next opening finishes what a crash cut short.

use std::path::{Path, PathBuf};

use model::{Context, Project, Result};
use store::{Checkout, Db};

use super::traces::{self, Traces};
use crate::{environment::GIT, services::Services};

pub(super) const ATTEMPT: &str = "Cannot keep the project's rules with it";
pub(super) const LOCK: &str = "projects";

/// The project of the checkout that has these traces. `top` is the working tree that was opened.
pub(super) fn identify(services: &Services, traces: &Traces, top: &str) -> Result<Project> {
    let _lock = services.home.lock(LOCK)?;
    let mut stored = services.store.read(|db| db.checkouts())?;
    let found = traces.find_in(&stored);
    if let Some(holder) = traces.holder_of_path(&stored).filter(|holder| Some(*holder) != found) {
        stored = give_up_path(services, &stored, holder)?;
    }
    let Some(index) = found else { return add(services, traces, top) };
    let mut all = stored.clone();
    let before = &stored[index];
    let has_moved = before.project.root != traces.root;
    if (has_moved || before.replaced) && before.remote.is_none() {
        // The path may still be a name of the project that was there before.
        set_folders(services, &before.project.key, traces, top)?;
        rename(services, &mut all, &before.project.key, &traces.root)?;
    }
    let has_left = match &traces.remote {
        Some(remote) if before.remote.as_ref() != Some(remote) => {
            follow_remote(services, &mut all, index, traces, remote)?
        }
        _ => false,
    };
    update(&mut all[index], traces);
    let project = all[index].project.clone();
    set_folders(services, &project.key, traces, top)?;
    if all != stored {
        services.store.write(|db| {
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
        repair_worktrees(services, &project);
    }
    Ok(project)
}

/// Brings the rules of a folder that is gone to the one that the user says is its new place.
pub(crate) fn follow_relink(services: &Services, old: &Project, new: &Project) -> Result<()> {
    let _lock = services.home.lock(LOCK)?;
    let stored = services.store.read(|db| db.checkouts())?;
    let mut all = stored.clone();
    if stored.iter().any(|it| it.project.id == old.id && it.remote.is_none()) {
        rename(services, &mut all, &old.key, &new.key)?;
    } else {
        // The remote is still a project, and may have other clones.
        services.jfyi.copy_project_rules(&old.key, &new.key).context(ATTEMPT)?;
    }
    repair_worktrees(services, new);
    services.store.write(|db| save(db, &stored, &all))
}

/// Sets a checkout aside until it turns up again. If its path is its key, it needs another.
fn give_up_path(services: &Services, stored: &[Checkout], index: usize) -> Result<Vec<Checkout>> {
    let mut all = stored.to_vec();
    let Project { id, root, key, .. } = &stored[index].project;
    if key == root {
        rename(services, &mut all, key, &format!("{root} (replaced, {id})"))?;
    }
    all[index].replaced = true;
    services.store.write(|db| save(db, stored, &all))?;
    Ok(all)
}

fn add(services: &Services, traces: &Traces, top: &str) -> Result<Project> {
    let key = match &traces.remote {
        Some(remote) => services.jfyi.current_project_key(remote).context(ATTEMPT)?,
        None => traces.root.clone(),
    };
    set_folders(services, &key, traces, top)?;
    services.store.write(|db| {
        let project = db.put_project(&traces.root, &key, traces.name())?;
        db.update_checkout(&Checkout {
            project: project.clone(),
            remote: traces.remote.clone(),
            head: traces.head.clone(),
            folder_stamp: traces.folder_stamp.clone(),
            replaced: false,
            may_have_stranded_rules: false,
        })?;
        Ok(project)
    })
}

/// A checkout that has lost its remote stays in that remote's project.
fn update(checkout: &mut Checkout, traces: &Traces) {
    checkout.project.root.clone_from(&traces.root);
    checkout.project.name = traces.name().into();
    checkout.remote = traces.remote.clone().or(checkout.remote.take());
    checkout.head = traces.head.clone().or(checkout.head.take());
    checkout.folder_stamp.clone_from(&traces.folder_stamp);
    checkout.replaced = false;
}

/// The last checkout to go to a new remote takes the project with it. Any other leaves with a copy
/// of the rules, and then the answer is true.
fn follow_remote(
    services: &Services,
    all: &mut [Checkout],
    index: usize,
    traces: &Traces,
    remote: &str,
) -> Result<bool> {
    let jfyi = &services.jfyi;
    let checkout = all[index].clone();
    let (id, key) = (checkout.project.id.to_string(), &checkout.project.key);
    if remote == key {
        return Ok(false);
    }
    let named = jfyi.current_project_key(remote).context(ATTEMPT)?;
    let target = if named == *key { remote } else { &named };
    let staying: Vec<_> = all.iter().filter(|other| stays(other, &checkout, remote)).collect();
    if staying.is_empty() {
        if all.iter().any(|other| other.project.key == target) {
            jfyi.note_rule_sides(key, target, &id).context(ATTEMPT)?;
        }
        rename(services, all, key, target)?;
        return Ok(false);
    }
    let is_stranger = !traces.shares_history_with(&staying);
    jfyi.split_project(key, target, &id, is_stranger).context(ATTEMPT)?;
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
    if is_there && traces::remote(root, root).as_deref() == Some(remote) {
        return false;
    }
    if other.remote == leaver.remote {
        // A deleted clone never follows, and its tasks would be left behind.
        return is_there;
    }
    other.remote.as_ref().is_none_or(|remote| remote == key)
}

fn rename(services: &Services, all: &mut [Checkout], old: &str, new: &str) -> Result<()> {
    services.jfyi.rename_project(old, new).context(ATTEMPT)?;
    for checkout in all.iter_mut().filter(|checkout| checkout.project.key == old) {
        checkout.project.key = new.into();
    }
    Ok(())
}

/// Agents in a terminal name a project by the folder that they work in.
fn set_folders(services: &Services, key: &str, traces: &Traces, top: &str) -> Result<()> {
    let set = |folder| services.jfyi.set_project_folder(key, folder).context(ATTEMPT);
    set(&traces.root)?;
    set(top)
}

fn save(db: &Db, stored: &[Checkout], all: &[Checkout]) -> Result<()> {
    let mut changed = all.iter().filter(|checkout| !stored.contains(checkout));
    changed.try_for_each(|checkout| db.update_checkout(checkout))
}

fn move_sessions(db: &Db, old: &Project, root: &str) -> Result<()> {
    for (session, dir) in db.session_folders(old.id)? {
        if let Ok(inside) = Path::new(&dir).strip_prefix(&old.root) {
            let dir: PathBuf = Path::new(root).components().chain(inside.components()).collect();
            db.move_session(session, old.id, &dir.to_string_lossy())?;
        }
    }
    db.move_working_trees(old.id, &old.root, root)
}

/// A worktree names its main checkout by path, and git cannot use it until that is put right.
fn repair_worktrees(services: &Services, project: &Project) {
    let root = Path::new(&project.root);
    if root.join(".git/worktrees").is_dir()
        && let Err(error) = GIT.run(root, &["worktree", "repair"])
    {
        services.report(&error);
    }
}
