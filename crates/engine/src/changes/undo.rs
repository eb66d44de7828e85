//! Undoing a turn's changes, and taking that back.
//!
//! An undo is stored before the files are touched and marked as applied after, so a crash in between
//! loses no version, and the next start finishes it.

use std::{
    collections::HashSet,
    fs::File,
    path::{Path, PathBuf},
    sync::{Arc, mpsc},
    thread,
    time::Duration,
};

use model::{
    ChangeKind, ChangedFile, Context, Error, Extent, Redo, Result, TurnId, UndoAnswer, UndoQuestion,
};
use snapshots::{Change, LaterEdits, Operation, Undone};
use store::{Db, Turn, Undo};

use super::{
    locks,
    question::{Concern, Question},
    steps::{Step, Steps},
    versions::Versions,
};
use crate::{context::AppContext, corrections, quote::name_some};

const FILES_NAMED: usize = 3;
const WAIT_AT_START: Duration = Duration::from_secs(4);

/// A turn, one of its files, or one hunk of that.
#[derive(Clone, Copy)]
pub(crate) struct Target<'a> {
    pub turn: TurnId,
    pub path: Option<&'a str>,
    pub hunk: Option<u32>,
}

/// Steps that fit the files as they are now, and what must be asked before they are taken.
struct Planned {
    turn: Turn,
    steps: Vec<Step>,
    question: Question,
    replaces_later_edits: bool,
}

pub(crate) fn question(cx: &AppContext, target: Target) -> Result<UndoQuestion> {
    let _lock = lock(cx, target.turn)?;
    let Planned { steps, question, .. } = plan_undo(cx, target, &HashSet::new())?;
    Ok(question.into_view(steps.len(), target.path.is_some()))
}

pub(crate) fn undo(
    cx: &AppContext,
    target: Target,
    force: bool,
    answer: Option<UndoAnswer>,
) -> Result<()> {
    let _lock = lock(cx, target.turn)?;
    let Planned { turn, mut steps, question, .. } = plan_undo(cx, target, &HashSet::new())?;
    let is_answered = answer.as_ref().map_or(force, |it| it.question == question.id());
    if !is_answered && !question.is_empty() {
        return Err(question.into_error());
    }
    let left_out: HashSet<String> = answer.into_iter().flat_map(|it| it.leave_out).collect();
    steps.retain(|step| !left_out.contains(step.path()));
    perform(cx, &turn, Steps { files: steps, cancels: None }, Redo::AgentsChanges)
}

/// For a turn about which the user has been asked already.
pub(super) fn undo_except(cx: &AppContext, turn: TurnId, left_out: &HashSet<String>) -> Result<()> {
    let _lock = lock(cx, turn)?;
    let Planned { turn, steps, .. } =
        plan_undo(cx, Target { turn, path: None, hunk: None }, left_out)?;
    perform(cx, &turn, Steps { files: steps, cancels: None }, Redo::AgentsChanges)
}

pub(crate) fn redo(cx: &AppContext, id: TurnId, force: bool) -> Result<()> {
    let _lock = lock(cx, id)?;
    let (turn, mut undos) = cx.store.read(|db| Ok((db.turn(id)?, db.undos::<Steps>(id)?)))?;
    let Some(Undo { number, steps, .. }) = undos.pop() else { return Ok(()) };
    let planned = plan(cx, turn, steps.files.iter().map(|it| (it.reversed(), None)).collect())?;
    if !force && !planned.question.is_empty() {
        return Err(planned.question.into_error());
    }
    // The undo stays on the stack for as long as it holds a version that is nowhere else.
    let is_whole = !planned.replaces_later_edits && planned.steps.len() == steps.files.len();
    let steps = Steps { files: planned.steps, cancels: is_whole.then_some(number) };
    perform(cx, &planned.turn, steps, Redo::LaterEdits)
}

/// Finishes the undos that a crash cut short. If that takes long, it goes on in the background.
pub(crate) fn recover_at_start(cx: &Arc<AppContext>) -> Result<()> {
    let (cx, (sender, done)) = (cx.clone(), mpsc::channel::<()>());
    let work = move || {
        recover(&cx, None).unwrap_or_else(|error| cx.report(&error));
        drop((cx, sender));
    };
    thread::Builder::new().name("undo".into()).spawn(work).context("Cannot finish undos")?;
    let _ended_or_still_working = done.recv_timeout(WAIT_AT_START);
    Ok(())
}

/// Finishes the undos that a crash cut short, and waits for those that are under way. With `near`, it
/// leaves out the undos of unrelated folders.
pub(super) fn recover(cx: &AppContext, near: Option<&Path>) -> Result<()> {
    let unapplied = || cx.store.read(|db| db.unapplied_undos::<Steps>());
    for Undo { number, turn, .. } in unapplied()? {
        let turn = cx.store.read(|db| db.turn(turn))?;
        if root(&turn).is_ok_and(|root| near.is_some_and(|near| !locks::overlap(&root, near))) {
            continue;
        }
        let _lock = lock(cx, turn.id)?;
        // It may have been finished during the wait, and its number given to another.
        let Some(undo) =
            unapplied()?.into_iter().find(|it| (it.number, it.turn) == (number, turn.id))
        else {
            continue;
        };
        let mut steps = undo.steps;
        let resumed = root(&turn).and_then(|it| cx.snapshots.resume(&it, &steps.operations()));
        let message = match resumed {
            Ok(left) if left.is_empty() => None,
            Ok(left) => {
                let places: HashSet<usize> = left.iter().map(|(place, _)| *place).collect();
                let mut each = 0..;
                let alone = steps
                    .files
                    .extract_if(.., |_| each.next().is_some_and(|it| places.contains(&it)));
                let paths: Vec<_> = alone.map(|step| step.path().to_owned()).collect();
                let (paths, cause) = (name_some(&paths, FILES_NAMED), &left[0].1);
                let which = if left.len() == 1 { "one file" } else { &paths };
                Some(format!(
                    "An undo that was cut short is finished now, but for {which}. {cause}"
                ))
            }
            Err(error) => {
                steps.files.clear();
                Some(format!("An undo was cut short and cannot be finished. {error}"))
            }
        };
        // The stored steps stay whole and on the stack, from where Redo reaches all their versions.
        steps.cancels = steps.cancels.filter(|_| message.is_none());
        cx.store.write_synced(|db| finish(db, &turn, number, &steps))?;
        if let Some(message) = message {
            cx.report(&Error::new(message));
        }
    }
    Ok(())
}

fn plan_undo(
    cx: &AppContext,
    Target { turn, path, hunk }: Target,
    left_out: &HashSet<String>,
) -> Result<Planned> {
    let turn = cx.store.read(|db| db.turn(turn))?;
    let changes: Vec<(ChangedFile, Versions)> =
        cx.store.read(|db| db.changes(turn.session, Some(turn.id), path))?;
    if changes.is_empty() || (hunk.is_some() && path.is_none()) {
        let why = turn.gaps.unavailable.unwrap_or_else(|| "The turn made no such change.".into());
        return Err(Error::new(why));
    }
    let mut steps = Vec::new();
    for (file, versions) in changes {
        let concern = match (concern_of(&file, &versions), path) {
            (_, None) if !file.is_of_turn() || left_out.contains(&file.path) => continue,
            // The user has picked this very change, and has seen how it is marked.
            (Some(Concern::Unreported), Some(_)) => None,
            (Some(Concern::AlsoEdited), Some(_)) if hunk.is_some() => None,
            (concern, _) => concern,
        };
        steps.extend(step_back(cx, versions, hunk)?.map(|step| (step, concern)));
    }
    plan(cx, turn, steps)
}

pub(super) fn concern_of(file: &ChangedFile, versions: &Versions) -> Option<Concern> {
    let may_be_moved = file.kind == ChangeKind::Created && versions.operation.predates_moves();
    match Concern::of(file) {
        Some(Concern::Unreported) if may_be_moved => Some(Concern::MovedIn),
        concern => concern,
    }
}

/// Returns `None` if that much is undone already.
pub(super) fn step_back(
    cx: &AppContext,
    versions: Versions,
    hunk: Option<u32>,
) -> Result<Option<Step>> {
    let Versions { operation, hunks, undone: before } = versions;
    let change = &operation.change;
    let version = |undone: &Undone| cx.snapshots.version_with(change, undone);
    let mut after = before.clone();
    match hunk {
        Some(hunk) if hunk >= hunks => return Err(Error::new("The file has no such change.")),
        Some(hunk) if change.before.is_some() && change.after.is_some() => {
            after.hunks.insert(hunk);
            after.whole |= operation.from.is_none() && version(&after)? == change.before;
        }
        _ => after.whole = true,
    }
    if before.whole || after == before {
        return Ok(None);
    }
    let mut back = operation.reversed();
    if !after.whole {
        back = Operation::from(Change { path: change.path.clone(), ..back.change });
    }
    (back.change.before, back.change.after) = (version(&before)?, version(&after)?);
    Ok(Some(Step::new(&change.path, back, before, after)))
}

/// A file that cannot be restored is named in the question and left alone. If no file can be, that
/// is an error.
fn plan(cx: &AppContext, turn: Turn, wanted: Vec<(Step, Option<Concern>)>) -> Result<Planned> {
    let root = root(&turn)?;
    let mut planned = Planned {
        turn,
        steps: Vec::new(),
        question: Question::default(),
        replaces_later_edits: false,
    };
    if wanted.is_empty() {
        return Ok(planned);
    }
    if !root.is_dir() && !wanted.iter().any(|(step, _)| step.operation.makes_top_folder()) {
        let root = root.display();
        return Err(Error::new(format!("The folder that this turn worked in is gone: {root}")));
    }
    planned.question = cx.store.read(|db| Question::about(db, &planned.turn, &root))?;
    let (mut refusals, mut broken_links) = (Vec::new(), Vec::new());
    for (mut step, concern) in wanted {
        let plan = match cx.snapshots.plan_operation(&root, &step.operation) {
            Ok(plan) => plan,
            Err(error) => {
                refusals.push((step, error));
                continue;
            }
        };
        if let Some(concern) = Concern::with(concern, plan.later_edits) {
            planned.question.add_file(concern, step.path());
        }
        broken_links.extend(plan.breaks_link.then(|| step.path().to_owned()));
        planned.replaces_later_edits |= plan.later_edits == LaterEdits::Replaced;
        step.operation = plan.operation;
        planned.steps.push(step);
    }
    planned.question.add_broken_links(&broken_links);
    for (step, error) in refusals {
        if planned.steps.is_empty() {
            return Err(error);
        }
        planned.question.reasons.push(format!("{} stays as it is. {error}", step.path()));
    }
    Ok(planned)
}

/// With no steps, as after a double click, it does nothing.
fn perform(cx: &AppContext, turn: &Turn, steps: Steps, redo: Redo) -> Result<()> {
    if steps.files.is_empty() {
        return Ok(());
    }
    let (store, root) = (&cx.store, root(turn)?);
    let number = store.write_synced(|db| db.push_undo(turn.id, redo, &steps))?;
    if let Err(error) = cx.snapshots.perform(&root, &steps.operations()) {
        store.write_synced(|db| db.remove_undo(number))?;
        return Err(error);
    }
    store.write_synced(|db| finish(db, turn, number, &steps))
}

fn finish(db: &Db, turn: &Turn, number: i64, steps: &Steps) -> Result<()> {
    let mut changes: Vec<(ChangedFile, Versions)> =
        db.changes(turn.session, Some(turn.id), None)?;
    for step in &steps.files {
        if let Ok(index) = changes.binary_search_by(|(file, _)| file.path.as_str().cmp(step.path()))
        {
            let (file, versions) = &mut changes[index];
            versions.undone = step.after.clone();
            file.undone = versions.extent();
            db.set_undone(turn.id, file, versions)?;
        }
    }
    match steps.cancels {
        Some(earlier) => db.remove_undo(number).and(db.remove_undo(earlier))?,
        None => db.mark_applied(number)?,
    }
    changes.retain(|(file, _)| file.undone != Extent::Nothing && file.is_of_turn());
    let edits = |Versions { hunks, undone, .. }: &Versions| {
        if undone.whole { (*hunks).max(1) } else { undone.hunks.len() as u32 }
    };
    let paths: Vec<String> = changes.iter().map(|(file, _)| file.path.clone()).collect();
    let edits = changes.iter().map(|(_, versions)| edits(versions)).sum();
    corrections::on_undo(db, turn.id, &name_some(&paths, FILES_NAMED), edits)
}

fn lock(cx: &AppContext, turn: TurnId) -> Result<[File; 2]> {
    let root = cx.store.read(|db| db.turn(turn))?.root.unwrap_or_default();
    locks::working_tree(&cx.home, Path::new(&root))
}

fn root(turn: &Turn) -> Result<PathBuf> {
    let root = turn.root.as_deref().map(PathBuf::from);
    root.ok_or_else(|| Error::new("This turn has no snapshot."))
}
