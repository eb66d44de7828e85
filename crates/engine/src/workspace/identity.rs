//! Keeps a project the same project while its remotes and folders change.
//!
//! The checkouts of a project share one key, and JFYI keeps its other names as aliases. JFYI is told
//! first, and each of its steps can be repeated, so the next opening finishes what a crash cut short.

use std::path::{Path, PathBuf};

use model::{Context, Project, Result};
use store::{Checkout, Db};

use super::traces::Traces;
use crate::{git::git, services::Services};

pub(super) const ATTEMPT: &str = "Cannot keep the project's rules with it";
pub(super) const LOCK: &str = "projects";

/// The project of the checkout that has these traces. `top` is the working tree that was opened.
pub(super) fn identify(services: &Services, traces: &Traces, top: &str) -> Result<Project> {
    let _lock = services.home.lock(LOCK)?;
    let stored = services.store.read(|db| db.checkouts())?;
    let mut all = stored.clone();
    let Some(index) = recognise(&mut all, traces) else {
        return add(services, &stored, &all, traces, top);
    };
    let before = &stored[index];
    let has_moved = before.project.root != traces.root;
    if has_moved && before.project.key == before.project.root {
        rename(services, &mut all, &before.project.key, &traces.root)?;
    }
    let has_left = match &traces.remote {
        Some(remote) if before.remote.as_ref() != Some(remote) => {
            follow_remote(services, &mut all, index, remote)?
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
    if old.key == old.root {
        rename(services, &mut all, &old.key, &new.key)?;
    } else {
        // The remote is still a project, and may have other clones.
        services.jfyi.copy_project_rules(&old.key, &new.key).context(ATTEMPT)?;
    }
    repair_worktrees(services, new);
    services.store.write(|db| save(db, &stored, &all))
}

/// Which checkout this is, if Frond knows it. One whose place it has taken is marked so.
fn recognise(all: &mut [Checkout], traces: &Traces) -> Option<usize> {
    if let Some(index) = all.iter().position(|it| !it.replaced && it.project.root == traces.root) {
        if !traces.replaces(&all[index]) {
            return Some(index);
        }
        all[index].replaced = true;
    }
    all.iter().rposition(|known| traces.was_moved_from(known))
}

fn add(
    services: &Services,
    stored: &[Checkout],
    all: &[Checkout],
    traces: &Traces,
    top: &str,
) -> Result<Project> {
    let key = match &traces.remote {
        Some(remote) => services.jfyi.current_project_key(remote).context(ATTEMPT)?,
        None => traces.root.clone(),
    };
    set_folders(services, &key, traces, top)?;
    services.store.write(|db| {
        save(db, stored, all)?;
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

/// As a rule the whole project takes the new remote's name. Says whether the checkout has instead
/// left its project, with a copy of the rules, so that two projects do not become one by mistake.
fn follow_remote(
    services: &Services,
    all: &mut [Checkout],
    index: usize,
    remote: &str,
) -> Result<bool> {
    let Checkout { project: Project { id, key, .. }, remote: old_remote, .. } = all[index].clone();
    let target = services.jfyi.current_project_key(remote).context(ATTEMPT)?;
    let others = || all.iter().filter(|other| other.project.id != id);
    let is_named_by_another = others().any(|other| other.remote.as_ref() == Some(&key));
    if target == key {
        if !is_named_by_another {
            rename(services, all, &key, remote)?;
        }
        return Ok(false);
    }
    let joins_another = others().any(|other| other.project.key == target);
    // Clones of one template each go to a remote of their own.
    let diverges = is_named_by_another && old_remote.as_ref() != Some(&key);
    let leaves = old_remote.is_some() && (joins_another || diverges);
    if leaves {
        services.jfyi.copy_project_rules(&key, &target).context(ATTEMPT)?;
        all[index].project.key = target;
    } else {
        rename(services, all, &key, &target)?;
    }
    Ok(leaves)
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

/// Those that give up their path go first, to make room.
fn save(db: &Db, stored: &[Checkout], all: &[Checkout]) -> Result<()> {
    let mut changed: Vec<_> = all.iter().filter(|checkout| !stored.contains(checkout)).collect();
    changed.sort_by_key(|checkout| !checkout.replaced);
    changed.into_iter().try_for_each(|checkout| db.update_checkout(checkout))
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
        && let Err(error) = git(root, &["worktree", "repair"])
    {
        services.report(&error);
    }
}
