//! Finds and stores what a turn changed, also for a turn that ended with its process.

use std::path::Path;

use jiff::{SignedDuration, Timestamp};
use model::{
    Body, Doubt, Error, Gaps, Result, ToolCall, ToolKind, ToolStatus, TurnId, Unrestorable,
};
use snapshots::{History, Snapshot};

use super::{
    authorship::{Evidence, Verdict, edited_paths},
    describe, lock, pruning,
};
use crate::services::Services;

const MOST_UNRESTORABLE: usize = 200;
/// How long after the last word of a turn that was cut off a change still counts as its own.
const LAST_WRITES: SignedDuration = SignedDuration::from_secs(5);

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Ending {
    Complete,
    /// A command of the turn still runs.
    Waiting,
    /// The process ended first, and the files are compared only now.
    Interrupted,
}

/// Compares the turns that were left open by a process that has ended.
pub(crate) fn close_interrupted(services: &Services) -> Result<()> {
    let snapshots = &services.snapshots;
    for name in snapshots.held()? {
        // The turn may have been deleted with its session.
        let turn = name.parse().ok().and_then(|id| services.store.read(|db| db.turn(id)).ok());
        let root = turn.as_ref().and_then(|turn| turn.root.as_deref()).map(Path::new);
        // The folder may only have been moved since, and the turn follows it once it is opened.
        if root.is_some_and(|root| !root.is_dir()) {
            continue;
        }
        let Some(held) = snapshots.adopt(&name, root.unwrap_or(Path::new("")))? else { continue };
        if let Some(turn) = turn.as_ref().filter(|_| root.is_some()) {
            close(services, turn.id, &held.snapshot, Ending::Interrupted)?;
        }
        snapshots.release(held)?;
    }
    Ok(())
}

pub(super) fn close(
    services: &Services,
    turn: TurnId,
    before: &Snapshot,
    ending: Ending,
) -> Result<()> {
    let Err(error) = store_changes(services, turn, before, ending) else { return Ok(()) };
    // What was copied before the failure may be what has filled the disk.
    pruning::prune(services).unwrap_or_else(|error| services.report(&error));
    explain(services, turn, error)
}

/// Says why there is nothing to review, on a session's first turn and on those that used tools.
pub(super) fn explain(services: &Services, turn: TurnId, why: Error) -> Result<()> {
    let used_tools = calls(services, turn)?.iter().any(|call| call.tool_kind != ToolKind::Read);
    services.store.write(|db| {
        if used_tools || db.turn(turn)?.position == 0 {
            db.set_gaps(turn, &Gaps { unavailable: Some(why.message), ..Gaps::default() })?;
        }
        Ok(())
    })
}

fn store_changes(services: &Services, id: TurnId, before: &Snapshot, ending: Ending) -> Result<()> {
    let (store, snapshots) = (&services.store, &services.snapshots);
    let turn = store.read(|db| db.turn(id))?;
    let is_interrupted = ending == Ending::Interrupted;
    if is_interrupted && !turn.sent {
        return Ok(());
    }
    let after = snapshots.take_again(before)?;
    let mut history = snapshots.history(before, &after);
    let (dir, calls) = (store.read(|db| db.session(turn.session))?.dir, calls(services, id)?);
    let mut evidence = Evidence::of(snapshots, &calls, Path::new(&dir), before);
    // The last calls of such a turn may not have been saved.
    evidence.may_write_anywhere |= is_interrupted;
    let last_word = store.read(|db| db.last_item(turn.session, id))?.at;
    let is_later = |path: &str| {
        let changed = after.changed_at(path).and_then(|at| Timestamp::try_from(at).ok());
        is_interrupted && changed.is_some_and(|at| at > last_word + LAST_WRITES)
    };

    let mut changes = Vec::new();
    for Verdict { operation, is_reported, doubt } in evidence.judge(&mut history)? {
        let later = (!is_reported && is_later(&operation.change.path)).then_some(Doubt::Later);
        changes.push(describe(services, operation, is_reported, doubt.or(later))?);
    }
    history.unrestorable.retain(|path, _| evidence.may_write_anywhere || evidence.names(path));
    let gaps = Gaps {
        unavailable: None,
        unrestorable: unrestorable(history, &calls, Path::new(&dir), before, &after),
        waiting: ending == Ending::Waiting,
        interrupted: is_interrupted && !changes.is_empty(),
    };
    if changes.is_empty() && turn.gaps == gaps {
        return Ok(());
    }
    let _lock = lock(services)?;
    store.write(|db| {
        db.put_changes(id, &changes)?;
        db.set_gaps(id, &gaps)
    })
}

/// What the snapshots saw but cannot restore, and the reported edits that they did not see.
fn unrestorable(
    History { unrestorable: mut all, .. }: History,
    calls: &[ToolCall],
    dir: &Path,
    before: &Snapshot,
    after: &Snapshot,
) -> Vec<Unrestorable> {
    let done = calls.iter().filter(|call| call.status == ToolStatus::Completed);
    for path in done.flat_map(edited_paths).map(|path| before.follow_move(&dir.join(path))) {
        if let Some(reason) = after.blind_spot(&path) {
            let shown = path.strip_prefix(after.root()).unwrap_or(&path).display().to_string();
            all.entry(shown).or_insert(reason);
        }
    }
    let more = (all.len().checked_sub(MOST_UNRESTORABLE).filter(|more| *more > 0))
        .map(|more| (format!("{more} more"), "They are too many to list".into()));
    let listed = all.into_iter().take(MOST_UNRESTORABLE).chain(more);
    listed.map(|(path, reason)| Unrestorable { path, reason }).collect()
}

fn calls(services: &Services, turn: TurnId) -> Result<Vec<ToolCall>> {
    let items = services.store.read(|db| db.calls(db.turn(turn)?.session, turn))?;
    let call = |body| if let Body::Tool(call) = body { Some(call) } else { None };
    Ok(items.into_iter().filter_map(|item| call(item.body)).collect())
}
