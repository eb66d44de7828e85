//! Renaming, archiving, moving and deleting sessions.

use std::path::Path;

use jiff::Timestamp;
use model::{Body, Context, Error, ItemId, Notice, NoticeLevel, Project, Result, SessionId};
use store::{Flag, Origin};

use super::{Drivers, lock::SessionLock, wiping};
use crate::{
    changes::pruning, corrections::record, files::attachments, quote::one_line, services::Services,
    workspace, worktree,
};

const LONGEST_TITLE: usize = 200;

impl Drivers {
    pub(crate) fn rename(&self, session: SessionId, title: &str) -> Result<()> {
        match one_line(title, LONGEST_TITLE) {
            title if title.is_empty() => Err(Error::new("Give the session a title.")),
            title => self.services.store.write_synced(|db| db.rename_session(session, &title)),
        }
    }

    pub(crate) fn archive(&self, session: SessionId, archived: bool) -> Result<()> {
        let _lock = archived.then(|| self.release(session)).transpose()?;
        self.services.store.write_synced(|db| db.set_flag(session, Flag::Archived, archived))
    }

    pub(crate) fn delete(&self, session: SessionId) -> Result<()> {
        let _lock = self.release(session)?;
        let roots = self.services.store.read(|db| db.own_working_trees(session))?;
        let Services { store, home, jfyi, .. } = &*self.services;
        // So that no turn of it is recorded anew in between.
        let recording = record::lock(&self.services)?;
        jfyi.forget_session(&session.to_string()).context("Cannot update the profile")?;
        let orphans = store.write_synced(|db| {
            let used_before = db.attachments_in_use()?;
            db.delete_session(session)?;
            Ok(&used_before - &db.attachments_in_use()?)
        })?;
        drop(recording);
        // Each is tried even if another fails, and those that make room go first.
        let removed = orphans.into_iter().try_for_each(|id| attachments::remove(home, id));
        let pruned = pruning::after_deletion(&self.services, &roots);
        let scrubbed = wiping::after_deletion(&self.services);
        removed.and(pruned).and(scrubbed).context("The session is deleted, but traces of it remain")
    }

    pub(crate) fn worktree_losses(&self, id: SessionId) -> Result<Vec<String>> {
        let session = self.services.store.read(|db| db.session(id))?;
        let Some(root) = &session.worktree else { return Ok(Vec::new()) };
        Ok(worktree::Losses::find(Path::new(&session.project.root), Path::new(root))?.lines)
    }

    pub(crate) fn remove_worktree(&self, id: SessionId, force: bool) -> Result<()> {
        let store = &self.services.store;
        let session = store.read(|db| db.session(id))?;
        let root = session
            .worktree
            .ok_or_else(|| Error::new("This session has no worktree of its own."))?;
        let (checkout, tree) = (Path::new(&session.project.root), Path::new(&root));
        // No agent is stopped for a removal that would be refused anyway.
        worktree::check_removal(checkout, tree, force)?;
        let inside = store
            .read(|db| db.sessions(0))?
            .into_iter()
            .filter(|it| Path::new(&it.dir).starts_with(&root));
        let locks = inside.map(|session| self.release(session.id)).collect::<Result<Vec<_>>>()?;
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

    pub(crate) fn relink(&self, id: SessionId, dir: &str) -> Result<()> {
        let store = &self.services.store;
        let (session, new) =
            (store.read(|db| db.session(id))?, workspace::open(&self.services, dir)?);
        let old = session.project;
        let project_moved = old.id != new.project.id && !Path::new(&old.root).is_dir();
        let mut moves = vec![(id, new.dir)];
        if project_moved {
            for other in store
                .read(|db| db.sessions(0))?
                .into_iter()
                .filter(|it| it.id != id && it.project.id == old.id)
            {
                let inside = Path::new(&other.dir).strip_prefix(&old.root).map(Path::components);
                let moved = inside.map(|inside| {
                    Path::new(&new.project.root)
                        .components()
                        .chain(inside)
                        .collect::<std::path::PathBuf>()
                });
                moves.push((
                    other.id,
                    moved.map_or(other.dir.clone(), |dir| dir.display().to_string()),
                ));
            }
            workspace::follow_relink(&self.services, &old, &new.project)?;
        }
        let _locks = moves.iter().map(|(id, _)| self.release(*id)).collect::<Result<Vec<_>>>()?;
        store.write_synced(|db| {
            if project_moved {
                db.move_working_trees(old.id, &old.root, &new.project.root)?;
            }
            moves.iter().try_for_each(|(id, dir)| db.move_session(*id, new.project.id, dir))?;
            if project_moved { db.merge_project(old.id, new.project.id) } else { Ok(()) }
        })
    }

    /// Ends the session's agent, and keeps every process from driving it until the result is dropped.
    fn release(&self, session: SessionId) -> Result<SessionLock> {
        self.close_where(|id| id == session);
        SessionLock::acquire(&self.services.home, session)
    }
}
