//! Keeps the snapshots within their size.

use std::{collections::HashSet, fs, path::Path, time::Duration};

use model::{ChangedFile, Context, Gaps, Result};
use snapshots::{MOST_STORED, Version};

use super::{Versions, lock, steps::Steps};
use crate::services::Services;

/// The other half is for the latest state of each folder.
const MOST_FOR_TURNS: u64 = MOST_STORED / 2;
const PRUNE_EVERY: Duration = Duration::from_hours(1);

pub(super) fn prune_if_due(services: &Services) -> Result<()> {
    let stamp = services.home.folder("locks")?.join("pruned");
    let age = fs::metadata(&stamp)
        .and_then(|it| it.modified())
        .map(|at| at.elapsed().unwrap_or(PRUNE_EVERY));
    if age.is_ok_and(|age| age < PRUNE_EVERY) && !services.snapshots.has_outgrown_last_prune() {
        return Ok(());
    }
    // The job that keeps the store busy looks again when it ends.
    if services.snapshots.is_busy() {
        return Ok(());
    }
    prune(services)?;
    fs::write(&stamp, "\n").context(format_args!("Cannot write {}", stamp.display()))
}

pub(super) fn prune(services: &Services) -> Result<()> {
    // The end of every turn needs the lock that a prune holds, so the waiting is done before.
    services.snapshots.wait_while_busy()?;
    prune_to(services, MOST_FOR_TURNS)
}

/// Deletes the contents that only a deleted session needed. Nobody else has worked in `roots`.
pub(crate) fn after_deletion(services: &Services, roots: &[String]) -> Result<()> {
    roots.iter().try_for_each(|root| services.snapshots.forget(Path::new(root)))?;
    prune(services)
}

/// Keeps the versions of the newest turns, as far as `room` bytes go, and always those of the latest.
fn prune_to(services: &Services, room: u64) -> Result<()> {
    let (_lock, store) = (lock(services)?, &services.store);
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
        size += versions.difference(&keep).map(|it| services.snapshots.size_of(it)).sum::<u64>();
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
    services.snapshots.prune(&keep)
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use jiff::Timestamp;
    use model::{Body, ItemId, Prompt, TurnId};
    use store::Origin;

    use super::*;
    use crate::{
        Home,
        changes::{
            Tracker,
            undo::{Target, undo},
        },
        session::create_draft,
        workspace,
    };

    #[tokio::test]
    async fn the_oldest_turns_make_room_and_say_so() {
        let scratch = tempfile::tempdir().unwrap();
        let (home, dir) = (Home::at(scratch.path().join("home")), scratch.path().join("project"));
        fs::create_dir(&dir).unwrap();
        let services = Arc::new(Services::open(home, "".into()).unwrap());
        let workspace = workspace::open(&services, dir.to_str().unwrap()).unwrap();
        let session = create_draft(&services, &workspace, "Test").unwrap();
        let mut tracker =
            Tracker::new(services.clone(), &services.store.read(|db| db.session(session)).unwrap());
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
            services.store.write(begin).unwrap();
            tracker.open(turn).unwrap();
            tracker.progressed().await;
            fs::write(dir.join(name), name.repeat(1000)).unwrap();
            tracker.close(HashSet::new()).unwrap();
            tracker.finish();
            turns.push(turn);
        }

        prune_to(&services, 2500).unwrap();

        let outcomes = turns.iter().zip(["a", "b", "c"]).map(|(&turn, name)| {
            undo(&services, Target { turn, path: Some(name), hunk: None }, true, None)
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
