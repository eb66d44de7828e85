//! Keeps the snapshots within their size.

use std::{
    collections::HashSet,
    fs::{self, File},
    path::Path,
    time::Duration,
};

use model::{ChangedFile, Context, Gaps, Result};
use snapshots::{MOST_STORED, Version};

use super::{locks, steps::Steps, versions::Versions};
use crate::context::AppContext;

/// The other half is for the latest state of each folder.
const MAX_BYTES_FOR_TURNS: u64 = MOST_STORED / 2;
const PRUNE_EVERY: Duration = Duration::from_hours(1);

pub(super) fn prune_if_due(cx: &AppContext) -> Result<()> {
    let stamp = cx.home.folder("locks")?.join("pruned");
    let age = fs::metadata(&stamp)
        .and_then(|it| it.modified())
        .map(|at| at.elapsed().unwrap_or(PRUNE_EVERY));
    if age.is_ok_and(|age| age < PRUNE_EVERY) && !cx.snapshots.has_outgrown_last_prune() {
        return Ok(());
    }
    // A session must not wait here for another's snapshot or undo. The next job looks again.
    let Some(lock) = cx.home.try_lock(locks::VERSIONS)?.filter(|_| !cx.snapshots.is_busy()) else {
        return Ok(());
    };
    prune_to(cx, lock, MAX_BYTES_FOR_TURNS)?;
    fs::write(&stamp, "\n").context(format_args!("Cannot write {}", stamp.display()))
}

pub(super) fn prune(cx: &AppContext) -> Result<()> {
    // The end of every turn needs the lock that a prune holds, so this waits before it takes the lock.
    cx.snapshots.wait_while_busy()?;
    prune_to(cx, cx.home.lock(locks::VERSIONS)?, MAX_BYTES_FOR_TURNS)
}

/// Deletes the contents that only a deleted session needed. `roots` are the folders that no other
/// session has used.
pub(crate) fn after_deletion(cx: &AppContext, roots: &[String]) -> Result<()> {
    roots.iter().try_for_each(|root| cx.snapshots.forget(Path::new(root)))?;
    prune(cx)
}

/// Keeps the versions of the newest turns, as far as `room` bytes go, and always those of the latest.
fn prune_to(cx: &AppContext, _lock: File, room: u64) -> Result<()> {
    let store = &cx.store;
    let (mut keep, mut size) = (HashSet::new(), 0);
    for id in store.read(|db| db.undoable_turns())? {
        let versions: HashSet<Version> = store.read(|db| {
            let changes: Vec<(ChangedFile, Versions)> =
                db.changes(db.turn(id)?.session, Some(id), None)?;
            let changed = changes
                .into_iter()
                .flat_map(|(_, it)| [it.operation.change.before, it.operation.change.after]);
            let displaced =
                db.undos::<Steps>(id)?.into_iter().flat_map(|undo| undo.steps.versions());
            Ok(changed.flatten().chain(displaced).collect())
        })?;
        size += versions.difference(&keep).map(|it| cx.snapshots.size_of(it)).sum::<u64>();
        if size <= room || keep.is_empty() {
            keep.extend(versions);
            continue;
        }
        let unavailable =
            Some("This turn's snapshots were pruned to make room for newer ones.".into());
        store.write_synced(|db| {
            db.drop_versions(id)?;
            db.set_gaps(id, &Gaps { unavailable, ..Gaps::default() })
        })?;
    }
    cx.snapshots.prune(&keep)
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use jiff::Timestamp;
    use model::{Body, ItemId, Prompt, TurnId};
    use store::{NewSession, Origin};

    use super::*;
    use crate::{
        changes::{
            Tracker,
            undo::{Target, undo},
        },
        home::Home,
    };

    #[tokio::test]
    async fn the_oldest_turns_make_room_and_say_so() {
        let scratch = tempfile::tempdir().unwrap();
        let (home, dir) = (Home::at(scratch.path().join("home")), scratch.path().join("project"));
        fs::create_dir(&dir).unwrap();
        let cx = Arc::new(AppContext::open(home).unwrap());
        let root = dir.to_str().unwrap();
        let create = |db: &store::Db| {
            let project = db.put_project(root, root, "project")?.id;
            let new = NewSession { project, dir: root, agent: "Test", worktree: None, setup: None };
            db.create_session(&new, Timestamp::now())
        };
        let session = cx.store.write(create).unwrap();
        let mut tracker =
            Tracker::new(cx.clone(), &cx.store.read(|db| db.session(session)).unwrap());
        let mut turns = Vec::new();
        for name in ["a", "b", "c"] {
            let (turn, at) = (TurnId::generate(), Timestamp::now());
            let begin = |db: &store::Db| {
                let message = Body::User(Prompt::new(name.into()));
                db.put_item(
                    Origin { session, turn: Some(turn), at },
                    ItemId::generate(),
                    &message,
                )?;
                db.begin_turn(session, turn, at)?;
                db.end_turn(turn, at)
            };
            cx.store.write(begin).unwrap();
            tracker.open(turn).unwrap();
            tracker.progressed().await;
            fs::write(dir.join(name), name.repeat(1000)).unwrap();
            tracker.close(HashSet::new()).unwrap();
            tracker.finish();
            turns.push(turn);
        }

        prune_to(&cx, cx.home.lock(locks::VERSIONS).unwrap(), 2500).unwrap();

        let outcomes = turns.iter().zip(["a", "b", "c"]).map(|(&turn, name)| {
            undo(&cx, Target { turn, path: Some(name), hunk: None }, true, None)
        });
        assert_eq!(
            outcomes.map(|outcome| outcome.err().map(|it| it.message)).collect::<Vec<_>>(),
            [
                Some("This turn's snapshots were pruned to make room for newer ones.".into()),
                None,
                None
            ]
        );
        assert_eq!(["a", "b", "c"].map(|name| dir.join(name).exists()), [true, false, false]);
    }
}
