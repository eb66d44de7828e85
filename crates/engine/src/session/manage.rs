//! Renaming, archiving, moving and deleting sessions, and removing their worktrees.

use std::path::Path;

use jiff::Timestamp;
use model::{Body, Context, Error, ItemId, Notice, NoticeLevel, Project, Result, SessionId};
use store::{Flag, Origin};

use super::{lock::SessionLock, registry::Drivers, scrub};
use crate::{
    changes::pruning, context::AppContext, files::attachments, quote::one_line, workspace, worktree,
};

pub(crate) const MAX_TITLE_LENGTH: usize = 200;

pub(crate) fn rename(cx: &AppContext, session: SessionId, title: &str) -> Result<()> {
    match one_line(title, MAX_TITLE_LENGTH) {
        title if title.is_empty() => Err(Error::new("Give the session a title.")),
        title => cx.store.write_synced(|db| db.rename_session(session, &title)),
    }
}

pub(crate) fn archive(drivers: &Drivers, session: SessionId, archived: bool) -> Result<()> {
    let _lock = archived.then(|| drivers.close_and_lock(session)).transpose()?;
    drivers.cx.store.write_synced(|db| db.set_flag(session, Flag::Archived, archived))
}

pub(crate) fn delete(drivers: &Drivers, session: SessionId) -> Result<()> {
    let _lock = drivers.close_and_lock(session)?;
    let roots = drivers.cx.store.read(|db| db.own_working_trees(session))?;
    let (cx, profile) = (&drivers.cx, &drivers.launcher.profile);
    let orphans = profile.forget_session(session, || {
        cx.store.write_synced(|db| {
            let used_before = db.attachments_in_use()?;
            db.delete_session(session)?;
            Ok(&used_before - &db.attachments_in_use()?)
        })
    })?;
    // Each step is tried even if another fails. Those that free disk space go first.
    let removed = orphans.into_iter().try_for_each(|id| attachments::remove(&cx.home, id));
    let pruned = pruning::after_deletion(cx, &roots);
    let scrubbed = scrub::after_deletion(cx, profile);
    removed.and(pruned).and(scrubbed).context("The session is deleted, but traces of it remain")
}

pub(crate) fn worktree_losses(cx: &AppContext, id: SessionId) -> Result<Vec<String>> {
    let session = cx.store.read(|db| db.session(id))?;
    let Some(root) = &session.worktree else { return Ok(Vec::new()) };
    Ok(worktree::Losses::find(Path::new(&session.project.root), Path::new(root))?.lines)
}

pub(crate) fn remove_worktree(drivers: &Drivers, id: SessionId, force: bool) -> Result<()> {
    let store = &drivers.cx.store;
    let session = store.read(|db| db.session(id))?;
    let root =
        session.worktree.ok_or_else(|| Error::new("This session has no worktree of its own."))?;
    let (checkout, tree) = (Path::new(&session.project.root), Path::new(&root));
    // No agent is stopped for a removal that would be refused anyway.
    worktree::check_removal(checkout, tree, force)?;
    let inside = store
        .read(|db| db.sessions(0))?
        .into_iter()
        .filter(|it| Path::new(&it.dir).starts_with(&root));
    let locks =
        inside.map(|session| drivers.close_and_lock(session.id)).collect::<Result<Vec<_>>>()?;
    worktree::remove(checkout, tree, force)?;
    let Project { id: project, root, .. } = &session.project;
    let notice = Notice::new(
        NoticeLevel::Info,
        format!("The worktree was removed. This session goes on in {root}."),
    );
    store.write_synced(|db| {
        for SessionLock { session, .. } in &locks {
            db.forget_worktree(*session)?;
            db.move_session(*session, *project, root)?;
            let origin = Origin { session: *session, turn: None, at: Timestamp::now() };
            db.put_item(origin, ItemId::generate(), &Body::Notice(notice.clone()))?;
        }
        db.forget_worktree(id)
    })
}

/// Points a session at another folder. If its whole project has moved, the other sessions follow.
pub(crate) fn relink(drivers: &Drivers, id: SessionId, dir: &str) -> Result<()> {
    let (store, profile) = (&drivers.cx.store, &drivers.launcher.profile);
    let (session, new) =
        (store.read(|db| db.session(id))?, workspace::open(&drivers.cx, profile, dir)?);
    let old = session.project;
    let project_moved = old.id != new.project.id && !Path::new(&old.root).is_dir();
    let mut moves = vec![(id, new.dir)];
    if project_moved {
        let sessions = store.read(|db| db.sessions(0))?;
        for other in sessions.into_iter().filter(|it| it.id != id && it.project.id == old.id) {
            let moved = workspace::after_move(&other.dir, &old.root, &new.project.root);
            moves.push((other.id, moved.unwrap_or(other.dir)));
        }
        workspace::follow_relink(&drivers.cx, profile, &old, &new.project)?;
    }
    let _locks =
        moves.iter().map(|(id, _)| drivers.close_and_lock(*id)).collect::<Result<Vec<_>>>()?;
    store.write_synced(|db| {
        if project_moved {
            db.move_working_trees(old.id, &old.root, &new.project.root)?;
        }
        moves.iter().try_for_each(|(id, dir)| db.move_session(*id, new.project.id, dir))?;
        if project_moved { db.merge_project(old.id, new.project.id) } else { Ok(()) }
    })
}
