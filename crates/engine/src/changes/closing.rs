//! Finds and stores what a turn changed, also for a turn that ended with its process.

use std::path::Path;

use jiff::{SignedDuration, Timestamp};
use model::{
    Body, ChangedFile, Doubt, Error, Gaps, Result, ToolCall, ToolKind, ToolStatus, TurnId,
    Unrestorable,
};
use snapshots::{History, Snapshot};
use store::Turn;

use super::{
    authorship::{Evidence, Verdict, edited_paths},
    locks, pruning,
    versions::{Versions, describe},
};
use crate::context::AppContext;

const MAX_UNRESTORABLE: usize = 200;
/// If a turn was cut off, changes up to this long after its last item still count as the turn's.
const LAST_WRITES: SignedDuration = SignedDuration::from_secs(5);

#[derive(Clone, Copy, PartialEq)]
pub(super) enum TurnEnd {
    Complete,
    /// A command of the turn still runs.
    Waiting,
    /// The process ended first, and the files are compared only now.
    Interrupted,
}

/// Compares the turns that were left open by a process that has ended. With `near`, it leaves out
/// the turns of unrelated folders.
pub(crate) fn close_interrupted(cx: &AppContext, near: Option<&Path>) -> Result<()> {
    let snapshots = &cx.snapshots;
    for name in snapshots.held()? {
        // The turn may have been deleted with its session.
        let turn = name.parse().ok().and_then(|id| cx.store.read(|db| db.turn(id)).ok());
        let root = turn.as_ref().and_then(|turn| turn.root.as_deref()).map(Path::new);
        // The folder may only have been moved since, and the turn follows it once it is opened.
        if root.is_some_and(|root| !root.is_dir()) {
            continue;
        }
        if root.zip(near).is_some_and(|(root, near)| !locks::overlap(root, near)) {
            continue;
        }
        let Some(held) = snapshots.adopt(&name, root.unwrap_or(Path::new("")))? else { continue };
        if let Some(turn) = turn.as_ref().filter(|_| root.is_some()) {
            close(cx, turn.id, &held.snapshot, TurnEnd::Interrupted)?;
        }
        snapshots.release(held)?;
    }
    Ok(())
}

pub(super) fn close(
    cx: &AppContext,
    turn: TurnId,
    before: &Snapshot,
    ending: TurnEnd,
) -> Result<()> {
    let Err(error) = store_changes(cx, turn, before, ending) else { return Ok(()) };
    // What was copied before the failure may be what has filled the disk.
    pruning::prune(cx).unwrap_or_else(|error| cx.report(&error));
    note_unavailable(cx, turn, error)
}

/// Says why there is nothing to review, on a session's first turn and on those that used tools.
pub(super) fn note_unavailable(cx: &AppContext, turn: TurnId, why: Error) -> Result<()> {
    let used_tools = calls(cx, turn)?.iter().any(|call| call.tool_kind != ToolKind::Read);
    cx.store.write(|db| {
        if used_tools || db.turn(turn)?.position == 0 {
            db.set_gaps(turn, &Gaps { unavailable: Some(why.message), ..Gaps::default() })?;
        }
        Ok(())
    })
}

fn store_changes(cx: &AppContext, id: TurnId, before: &Snapshot, ending: TurnEnd) -> Result<()> {
    let turn = cx.store.read(|db| db.turn(id))?;
    if ending == TurnEnd::Interrupted && !turn.sent {
        return Ok(());
    }
    let after = cx.snapshots.take_again(before)?;
    let (changes, gaps) = compare(cx, &turn, before, &after, ending)?;
    if changes.is_empty() && turn.gaps == gaps {
        return Ok(());
    }
    let _lock =
        locks::working_tree(&cx.home, turn.root.as_deref().map_or(before.root(), Path::new))?;
    cx.store.write(|db| {
        db.put_changes(id, &changes)?;
        db.set_gaps(id, &gaps)
    })
}

pub(super) fn compare(
    cx: &AppContext,
    turn: &Turn,
    before: &Snapshot,
    after: &Snapshot,
    ending: TurnEnd,
) -> Result<(Vec<(ChangedFile, Versions)>, Gaps)> {
    let (store, snapshots, id) = (&cx.store, &cx.snapshots, turn.id);
    let is_interrupted = ending == TurnEnd::Interrupted;
    let mut history = snapshots.history(before, after);
    let (dir, calls) = (store.read(|db| db.session(turn.session))?.dir, calls(cx, id)?);
    let mut evidence = Evidence::of(snapshots, &calls, Path::new(&dir), before);
    // The last calls of such a turn may not have been saved.
    evidence.may_write_anywhere |= is_interrupted;
    let last_item_at = store.read(|db| db.last_item(turn.session, id))?.at;
    let is_later = |path: &str| {
        let changed = after.changed_at(path).and_then(|at| Timestamp::try_from(at).ok());
        is_interrupted && changed.is_some_and(|at| at > last_item_at + LAST_WRITES)
    };

    let mut changes = Vec::new();
    for Verdict { operation, is_reported, doubt } in evidence.judge(&mut history)? {
        let later = (!is_reported && is_later(&operation.change.path)).then_some(Doubt::Later);
        changes.push(describe(snapshots, operation, is_reported, doubt.or(later))?);
    }
    history.unrestorable.retain(|path, _| evidence.may_write_anywhere || evidence.names(path));
    let gaps = Gaps {
        unavailable: None,
        unrestorable: unrestorable(history, &calls, Path::new(&dir), before, after),
        waiting: ending == TurnEnd::Waiting,
        interrupted: is_interrupted && !changes.is_empty(),
    };
    Ok((changes, gaps))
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
    let more = (all.len().checked_sub(MAX_UNRESTORABLE).filter(|more| *more > 0))
        .map(|more| (format!("{more} more"), "They are too many to list".into()));
    let listed = all.into_iter().take(MAX_UNRESTORABLE).chain(more);
    listed.map(|(path, reason)| Unrestorable { path, reason }).collect()
}

pub(super) fn calls(cx: &AppContext, turn: TurnId) -> Result<Vec<ToolCall>> {
    let items = cx.store.read(|db| db.calls(db.turn(turn)?.session, turn))?;
    let call = |body| if let Body::Tool(call) = body { Some(call) } else { None };
    Ok(items.into_iter().filter_map(|item| call(item.body)).collect())
}
