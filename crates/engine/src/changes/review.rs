//! Changes in the form that the window draws.

use std::collections::BTreeMap;

use model::{
    ChangeSummary, ChangedFile, Doubt, Error, Extent, FileDiff, Gaps, Hunk, Result, Review,
    SessionId, TurnId,
};
use snapshots::{Operation, Undone};
use store::{Db, Turn};

use super::{
    breaches,
    versions::{Versions, describe},
};
use crate::context::AppContext;

const FILES_NAMED: usize = 5;
const MAX_LINES: usize = 5000;
const MAX_LINE_LENGTH: usize = 2000;

pub(crate) fn summary(db: &Db, turn: &Turn) -> Result<Option<ChangeSummary>> {
    let mut files = db.changed_files(turn.id)?;
    if files.is_empty() && turn.gaps == Gaps::default() {
        return Ok(None);
    }
    let others = files.extract_if(.., |file| !file.is_of_turn()).count() as u32;
    let all_are = |extent| files.iter().all(|file| file.undone == extent);
    Ok(Some(ChangeSummary {
        count: files.len() as u32,
        others,
        added: files.iter().map(|file| file.added).sum(),
        removed: files.iter().map(|file| file.removed).sum(),
        undone: [Extent::Nothing, Extent::All]
            .into_iter()
            .find(|it| all_are(*it))
            .unwrap_or(Extent::Part),
        redo: db.redo(turn.id)?,
        gaps: turn.gaps.clone(),
        files: files.drain(..).take(FILES_NAMED).collect(),
    }))
}

pub(crate) fn of_turn(db: &Db, id: TurnId) -> Result<Review> {
    let turn = db.turn(id)?;
    Ok(Review {
        breaches: breaches::of_turn(db, &turn)?,
        root: turn.root.map_or_else(|| db.session(turn.session).map(|it| it.dir), Ok)?,
        files: db.changed_files(id)?,
        redo: db.redo(id)?,
        gaps: turn.gaps,
    })
}

pub(crate) fn of_session(cx: &AppContext, session: SessionId) -> Result<Review> {
    let (root, turns, stored) = cx.store.read(|db| {
        Ok((
            root(db, session)?,
            db.turns(session, 0..u32::MAX, 0)?,
            db.changes(session, None, None)?,
        ))
    })?;
    let files = net_changes(cx, stored)?
        .into_values()
        .map(|net| Ok(describe(&cx.snapshots, net.operation, net.reported, net.doubt)?.0))
        .collect::<Result<Vec<_>>>()?;
    let mut gaps = Gaps::default();
    for turn in turns {
        gaps.waiting |= turn.gaps.waiting;
        gaps.unrestorable.retain(|known| !turn.gaps.unrestorable.contains(known));
        gaps.unrestorable.extend(turn.gaps.unrestorable);
        gaps.unavailable = match turn.gaps.unavailable {
            Some(why) if !files.is_empty() => Some(format!("Some turns are left out. {why}")),
            why => why.or(gaps.unavailable),
        };
    }
    Ok(Review { root, files, redo: None, breaches: Vec::new(), gaps })
}

/// The folder that the session's paths start from.
pub(super) fn root(db: &Db, session: SessionId) -> Result<String> {
    let latest = db.turns(session, 0..u32::MAX, 0)?.into_iter().rev().find_map(|turn| turn.root);
    latest.map_or_else(|| Ok(db.session(session)?.dir), Ok)
}

pub(crate) fn file_diff(
    cx: &AppContext,
    session: SessionId,
    turn: Option<TurnId>,
    path: &str,
) -> Result<FileDiff> {
    let found = if turn.is_some() {
        let stored = cx.store.read(|db| db.changes::<Versions>(session, turn, Some(path)))?.pop();
        stored.map(|(_, versions)| (versions.operation, versions.undone))
    } else {
        net_change(cx, session, path)?.map(|operation| (operation, Undone::default()))
    };
    let (operation, undone) =
        found.ok_or_else(|| Error::new(format!("No change to {path} is kept here.")))?;
    let difference = cx.snapshots.difference(&operation.change)?;
    let remark = match operation.from {
        Some(_) if operation.moves_omitted() => {
            Some("Snapshots have no copy of it. Undo moves it back as it is.".into())
        }
        Some(_) if operation.change.before == operation.change.after => {
            Some("Only the name changed".into())
        }
        _ => difference.remark,
    };
    let (mut diff, mut room) = (FileDiff { hunks: Vec::new(), remark }, MAX_LINES);
    for (snapshots::Hunk { old_start, new_start, mut lines }, index) in
        difference.hunks.into_iter().zip(0..)
    {
        let is_cut = lines.len() > room;
        lines.truncate(room);
        room -= lines.len();
        lines.iter_mut().for_each(|line| line.shorten(MAX_LINE_LENGTH));
        if !lines.is_empty() {
            let undone = undone.whole || undone.hunks.contains(&index);
            diff.hunks.push(Hunk { old_start, new_start, lines, undone });
        }
        if is_cut {
            diff.remark = Some(format!("Only the first {MAX_LINES} lines of the diff are shown."));
            break;
        }
    }
    Ok(diff)
}

/// A file's change over the whole session, without what has been undone.
struct NetChange {
    operation: Operation,
    /// Whether edit tools reported all of that.
    reported: bool,
    doubt: Option<Doubt>,
}

pub(super) fn net_change(
    cx: &AppContext,
    session: SessionId,
    path: &str,
) -> Result<Option<Operation>> {
    let stored = cx.store.read(|db| {
        let own: Vec<(ChangedFile, Versions)> = db.changes(session, None, Some(path))?;
        // After a move, its earlier changes are under other names.
        let was_moved = own.iter().any(|(file, _)| file.from.is_some());
        if was_moved { db.changes(session, None, None) } else { Ok(own) }
    })?;
    Ok(net_changes(cx, stored)?.remove(path).map(|net| net.operation))
}

/// The result is keyed by each file's latest name.
fn net_changes(
    cx: &AppContext,
    stored: Vec<(ChangedFile, Versions)>,
) -> Result<BTreeMap<String, NetChange>> {
    let mut all: BTreeMap<String, NetChange> = BTreeMap::new();
    for (file, Versions { mut operation, undone, .. }) in stored {
        if undone.whole || !file.is_of_turn() {
            continue;
        }
        operation.change.after = cx.snapshots.version_with(&operation.change, &undone)?;
        let (mut reported, mut doubt) = (file.reported, file.doubt);
        if let Some(earlier) = all.remove(operation.source()) {
            let first_name = earlier.operation.source().to_owned();
            let is_new =
                earlier.operation.change.before.is_none() && earlier.operation.from.is_none();
            if !earlier.operation.moves_omitted() && !operation.moves_omitted() {
                operation.change.before = earlier.operation.change.before;
            }
            operation.from = (!is_new && first_name != file.path).then_some(first_name);
            (reported, doubt) = (reported && earlier.reported, doubt.or(earlier.doubt));
        }
        all.insert(file.path, NetChange { operation, reported, doubt });
    }
    all.retain(|_, NetChange { operation, .. }| {
        operation.from.is_some() || operation.change.before != operation.change.after
    });
    Ok(all)
}
