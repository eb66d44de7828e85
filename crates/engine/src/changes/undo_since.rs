//! Undoes several turns, the latest first, after one question. Each stays an undo of its own turn.

use std::{
    collections::{BTreeMap, HashMap, HashSet},
    path::Path,
};

use model::{ChangedFile, Redo, Result, SessionId, TurnId, UndoAnswer, UndoQuestion};
use store::Turn;

use super::{
    locks,
    question::{Concern, Question},
    review::position_of,
    steps::Step,
    undo,
    versions::Versions,
};
use crate::{context::AppContext, corrections};

/// The turns of a session from `first` on, or all.
#[derive(Clone, Copy)]
pub(crate) struct Since {
    pub session: SessionId,
    pub first: Option<TurnId>,
}

#[derive(Default)]
struct Planned {
    turns: Vec<TurnId>,
    question: Question,
    files: usize,
    /// The files that cannot be restored.
    stuck: HashSet<String>,
}

pub(crate) fn question(cx: &AppContext, since: Since) -> Result<UndoQuestion> {
    let Planned { question, files, .. } = plan(cx, since)?;
    Ok(question.into_view(files, false))
}

pub(crate) fn undo(cx: &AppContext, since: Since, answer: Option<UndoAnswer>) -> Result<()> {
    let Planned { turns, question, stuck: mut left_out, .. } = plan(cx, since)?;
    if !question.is_empty() && answer.as_ref().is_none_or(|it| it.question != question.id()) {
        return Err(question.into_error());
    }
    left_out.extend(answer.into_iter().flat_map(|it| it.leave_out));
    turns.iter().try_for_each(|turn| undo::undo_except(cx, *turn, &left_out))?;
    // It was one decision, which is held against the first of the turns.
    let later = turns.split_last().map(|(_, later)| later).unwrap_or_default();
    cx.store.write(|db| {
        later.iter().try_for_each(|turn| {
            corrections::on_undo(db, *turn, "", 0).and_then(|()| db.set_offer(since.session, None))
        })
    })
}

/// One that is refused as risky can be asked for again, and goes on from there.
pub(crate) fn redo(cx: &AppContext, session: SessionId, force: bool) -> Result<()> {
    for turn in cx.store.read(|db| db.turns(session, 0..u32::MAX, 0))? {
        if cx.store.read(|db| db.redo(turn.id))? == Some(Redo::AgentsChanges) {
            undo::redo(cx, turn.id, force)?;
        }
    }
    Ok(())
}

/// Takes the turns' changes back in a copy of their working tree. The session does not hear of it.
pub(crate) fn undo_in_copy(cx: &AppContext, since: Since, copy: &Path) -> Result<()> {
    let _lock = locks::working_tree(&cx.home, copy)?;
    for turn in latest_first(cx, since)? {
        let plan = |(step, _): (Step, _)| {
            Ok(cx.snapshots.plan_operation(copy, &step.operation)?.operation)
        };
        let steps =
            steps_back(cx, &turn)?.into_iter().filter(|(step, _)| !step.operation.moves_omitted());
        let operations = steps.map(plan).collect::<Result<Vec<_>>>()?;
        cx.snapshots.perform(copy, &operations)?;
    }
    Ok(())
}

fn plan(cx: &AppContext, since: Since) -> Result<Planned> {
    let mut planned = Planned::default();
    // What each file will hold once the later turns are undone, and its most serious concern.
    let (mut contents, mut concerns) = (HashMap::new(), BTreeMap::<String, Option<Concern>>::new());
    for turn in latest_first(cx, since)? {
        if let Some(why) = &turn.gaps.unavailable {
            planned.question.add_reason(format!("Some turns cannot be undone. {why}"));
        }
        let steps = steps_back(cx, &turn)?;
        let Some(root) = turn.root.as_deref().map(Path::new).filter(|_| !steps.is_empty()) else {
            continue;
        };
        let general = cx.store.read(|db| Question::about(db, &turn, root))?;
        general.reasons.into_iter().for_each(|reason| planned.question.add_reason(reason));
        planned.turns.push(turn.id);
        for (step, own) in steps {
            let (operation, path) = (&step.operation, step.path().to_owned());
            let concern = match contents.remove(operation.source()) {
                Some(content) => own
                    .into_iter()
                    .chain((content != operation.change.before).then_some(Concern::EditedBetween))
                    .min(),
                None => match cx.snapshots.plan_operation(root, operation) {
                    Ok(plan) => {
                        planned
                            .question
                            .add_broken_links(plan.breaks_link.then(|| path.clone()).as_slice());
                        Concern::with(own, plan.later_edits)
                    }
                    Err(error) => {
                        planned.question.add_reason(format!("{path} stays as it is. {error}"));
                        planned.stuck.insert(path);
                        continue;
                    }
                },
            };
            contents.insert(operation.change.path.clone(), operation.change.after.clone());
            let worst = concerns.entry(path).or_default();
            *worst = worst.iter().copied().chain(concern).min();
        }
    }
    planned.files = concerns.len();
    for (path, concern) in concerns {
        concern.inspect(|concern| planned.question.add_file(*concern, &path));
    }
    Ok(planned)
}

fn latest_first(cx: &AppContext, Since { session, first }: Since) -> Result<Vec<Turn>> {
    let mut turns = cx.store.read(|db| db.turns(session, position_of(db, first)?..u32::MAX, 0))?;
    turns.reverse();
    Ok(turns)
}

fn steps_back(cx: &AppContext, turn: &Turn) -> Result<Vec<(Step, Option<Concern>)>> {
    let changes: Vec<(ChangedFile, Versions)> =
        cx.store.read(|db| db.changes(turn.session, Some(turn.id), None))?;
    let mut steps = Vec::new();
    for (file, versions) in changes.into_iter().filter(|(file, _)| file.is_of_turn()) {
        let concern = undo::concern_of(&file, &versions);
        steps.extend(undo::step_back(cx, versions, None)?.map(|step| (step, concern)));
    }
    Ok(steps)
}
