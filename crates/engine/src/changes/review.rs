//! Changes in the form that the window draws.

use std::collections::BTreeMap;

use model::{
    ChangeSummary, ChangedFile, Error, Extent, FileDiff, Gaps, Hunk, Result, Review, SessionId,
    TurnId,
};
use snapshots::{Change, Undone};
use store::{Db, Turn};

use super::{Versions, describe};
use crate::services::Services;

const FILES_NAMED: usize = 5;
const MOST_LINES: usize = 5000;
const LONGEST_LINE: usize = 2000;

pub(crate) fn summary(db: &Db, turn: &Turn) -> Result<Option<ChangeSummary>> {
    let mut files = db.changed_files(turn.id)?;
    if files.is_empty() && turn.gaps == Gaps::default() {
        return Ok(None);
    }
    let all_are = |extent| files.iter().all(|file| file.undone == extent);
    Ok(Some(ChangeSummary {
        count: files.len() as u32,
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
        root: turn.root.map_or_else(|| db.session(turn.session).map(|it| it.dir), Ok)?,
        files: db.changed_files(id)?,
        redo: db.redo(id)?,
        gaps: turn.gaps,
    })
}

pub(crate) fn of_session(services: &Services, session: SessionId) -> Result<Review> {
    let (dir, turns) = services
        .store
        .read(|db| Ok((db.session(session)?.dir, db.turns(session, 0..u32::MAX, 0)?)))?;
    let files = net_changes(services, session, None)?
        .into_iter()
        .map(|(change, reported)| Ok(describe(services, change, reported)?.0))
        .collect::<Result<Vec<_>>>()?;
    let (mut root, mut gaps) = (dir, Gaps::default());
    for turn in turns {
        root = turn.root.unwrap_or(root);
        gaps.waiting |= turn.gaps.waiting;
        gaps.unrestorable.retain(|known| !turn.gaps.unrestorable.contains(known));
        gaps.unrestorable.extend(turn.gaps.unrestorable);
        gaps.unavailable = match turn.gaps.unavailable {
            Some(why) if !files.is_empty() => Some(format!("Some turns are left out. {why}")),
            why => why.or(gaps.unavailable),
        };
    }
    Ok(Review { root, files, redo: None, gaps })
}

pub(crate) fn file_diff(
    services: &Services,
    session: SessionId,
    turn: Option<TurnId>,
    path: &str,
) -> Result<FileDiff> {
    let found = if turn.is_some() {
        let stored =
            services.store.read(|db| db.changes::<Versions>(session, turn, Some(path)))?.pop();
        stored.map(|(_, versions)| (versions.change, versions.undone))
    } else {
        net_changes(services, session, Some(path))?
            .pop()
            .map(|(change, _)| (change, Undone::default()))
    };
    let (change, undone) =
        found.ok_or_else(|| Error::new(format!("No change to {path} is kept here.")))?;
    let difference = services.snapshots.difference(&change)?;
    let (mut diff, mut room) =
        (FileDiff { hunks: Vec::new(), remark: difference.remark }, MOST_LINES);
    for (snapshots::Hunk { old_start, new_start, mut lines }, index) in
        difference.hunks.into_iter().zip(0..)
    {
        let is_cut = lines.len() > room;
        lines.truncate(room);
        room -= lines.len();
        lines.iter_mut().for_each(|line| line.shorten(LONGEST_LINE));
        if !lines.is_empty() {
            let undone = undone.whole || undone.hunks.contains(&index);
            diff.hunks.push(Hunk { old_start, new_start, lines, undone });
        }
        if is_cut {
            diff.remark = Some(format!("Only the first {MOST_LINES} lines of the diff are shown."));
            break;
        }
    }
    Ok(diff)
}

/// Each file from before the first turn that changed it to what is left of the last, and whether
/// edit tools reported all of that.
fn net_changes(
    services: &Services,
    session: SessionId,
    path: Option<&str>,
) -> Result<Vec<(Change, bool)>> {
    let stored: Vec<(ChangedFile, Versions)> =
        services.store.read(|db| db.changes(session, None, path))?;
    let mut net = BTreeMap::new();
    for (file, Versions { change, undone, .. }) in stored {
        if !undone.whole {
            let after = services.snapshots.version_with(&change, &undone)?;
            let (whole, reported) = net.entry(file.path).or_insert((change, true));
            (whole.after, *reported) = (after, *reported && file.reported);
        }
    }
    Ok(net.into_values().filter(|(change, _)| change.before != change.after).collect())
}
