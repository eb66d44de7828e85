//! The changes of a turn, a session or a branch, in the form that the window draws.

use std::{
    hash::{DefaultHasher, Hash, Hasher},
    sync::Arc,
};

use model::{
    Baseline, ChangeSummary, ChangedFile, Error, Extent, FileDiff, Gaps, Redo, Result, Review,
    SessionId, TurnId,
};
use snapshots::Undone;
use store::{Db, Turn};

use super::{
    branch, breaches, file_diff,
    net::{net_change, net_changes},
    running::{Comparison, RunningTurns},
    versions::{Versions, describe},
};
use crate::context::AppContext;

const FILES_NAMED: usize = 5;

#[derive(Clone, Copy)]
pub(crate) enum Scope {
    Turn(TurnId),
    /// The turns from this one on, or all.
    Since(Option<TurnId>),
    Branch,
}

impl Scope {
    pub(crate) fn of(turn: Option<TurnId>, against: Option<Baseline>) -> Self {
        match (turn, against) {
            (Some(turn), _) => Self::Turn(turn),
            (None, Some(Baseline::Base)) => Self::Branch,
            (None, Some(Baseline::Turn(turn))) => Self::Since(Some(turn)),
            (None, None) => Self::Since(None),
        }
    }
}

/// Reads one session's changes.
pub(crate) struct Reviewer<'a> {
    pub cx: &'a AppContext,
    pub running: &'a RunningTurns,
    pub branch: &'a branch::LatestBranch,
    pub session: SessionId,
}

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

/// The folder that the session's paths start from.
pub(super) fn root(db: &Db, session: SessionId) -> Result<String> {
    let latest = db.turns(session, 0..u32::MAX, 0)?.into_iter().rev().find_map(|turn| turn.root);
    latest.map_or_else(|| Ok(db.session(session)?.dir), Ok)
}

pub(super) fn position_of(db: &Db, turn: Option<TurnId>) -> Result<u32> {
    turn.map_or(Ok(0), |turn| Ok(db.turn(turn)?.position))
}

impl Reviewer<'_> {
    pub(crate) fn review(&self, scope: Scope) -> Result<Review> {
        match scope {
            Scope::Turn(turn) => self.of_turn(turn),
            Scope::Since(turn) => self.since(turn),
            Scope::Branch => {
                branch::review(self.branch, &self.cx.store.read(|db| db.session(self.session))?)
            }
        }
    }

    pub(crate) fn file_diff(&self, scope: Scope, path: &str) -> Result<FileDiff> {
        let (cx, session) = (self.cx, self.session);
        let running =
            self.unstored(scope)?.map(|turn| self.running.latest(cx, &turn)).transpose()?.flatten();
        let running = running.as_ref().map_or(&[][..], |it| &it.changes);
        let found = match scope {
            Scope::Turn(turn) => {
                let stored = cx
                    .store
                    .read(|db| db.changes::<Versions>(session, Some(turn), Some(path)))?
                    .pop();
                let change =
                    stored.or_else(|| running.iter().find(|(file, _)| file.path == path).cloned());
                change.map(|(_, versions)| (versions.operation, versions.undone))
            }
            Scope::Since(turn) => {
                let since = cx.store.read(|db| position_of(db, turn))?;
                net_change(cx, session, since, path, running)?.map(|it| (it, Undone::default()))
            }
            Scope::Branch => {
                return branch::file_diff(
                    self.branch,
                    &cx.store.read(|db| db.session(session))?,
                    path,
                );
            }
        };
        let (operation, undone) =
            found.ok_or_else(|| Error::new(format!("No change to {path} is kept here.")))?;
        file_diff::of_operation(&cx.snapshots, &operation, &undone)
    }

    fn of_turn(&self, id: TurnId) -> Result<Review> {
        let running = self.so_far(Scope::Turn(id))?;
        self.cx.store.read(|db| {
            let turn = db.turn(id)?;
            let files = match &running {
                Some(running) => running
                    .changes
                    .iter()
                    .map(|(file, it)| versioned(file.clone(), Some(it)))
                    .collect(),
                None => db
                    .changes_of_turn(id)?
                    .into_iter()
                    .map(|(file, it)| versioned(file, it.as_ref()))
                    .collect(),
            };
            Ok(Review {
                breaches: breaches::of_turn(db, &turn)?,
                root: turn.root.map_or_else(|| db.session(turn.session).map(|it| it.dir), Ok)?,
                files,
                redo: db.redo(id)?,
                running: running.is_some(),
                gaps: turn.gaps,
            })
        })
    }

    fn since(&self, first: Option<TurnId>) -> Result<Review> {
        let (cx, session) = (self.cx, self.session);
        let running = self.so_far(Scope::Since(first))?;
        let (root, turns, mut changes, redo) = cx.store.read(|db| {
            let since = position_of(db, first)?;
            let turns = db.turns(session, since..u32::MAX, 0)?;
            let redos = turns.iter().map(|turn| db.redo(turn.id)).collect::<Result<Vec<_>>>()?;
            let redo = Some(Redo::AgentsChanges).filter(|redo| redos.contains(&Some(*redo)));
            Ok((root(db, session)?, turns, db.changes_since(session, since, None)?, redo))
        })?;
        changes.extend(running.iter().flat_map(|it| it.changes.iter().cloned()));
        let files = net_changes(cx, changes)?.into_values().map(|net| {
            let (file, versions) = describe(&cx.snapshots, net.operation, net.reported, net.doubt)?;
            Ok(versioned(file, Some(&versions)))
        });
        let files = files.collect::<Result<Vec<_>>>()?;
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
        Ok(Review { root, files, redo, breaches: Vec::new(), running: running.is_some(), gaps })
    }

    fn so_far(&self, scope: Scope) -> Result<Option<Arc<Comparison>>> {
        Ok(self
            .unstored(scope)?
            .map(|turn| self.running.compare(self.cx, &turn))
            .transpose()?
            .flatten())
    }

    /// The session's latest turn, if it is in the scope and may have changes that are not stored yet.
    fn unstored(&self, scope: Scope) -> Result<Option<Turn>> {
        self.cx.store.read(|db| {
            let Some(turn) = db.latest_turn(self.session)? else { return Ok(None) };
            let is_in_scope = matches!(scope, Scope::Since(_))
                || matches!(scope, Scope::Turn(id) if id == turn.id);
            let is_busy = db.session(self.session)?.activity != model::Activity::Idle;
            Ok((is_in_scope && is_busy && db.changed_files(turn.id)?.is_empty()).then_some(turn))
        })
    }
}

fn versioned(file: ChangedFile, versions: Option<&Versions>) -> ChangedFile {
    let version = versions.map(|Versions { operation, .. }| {
        let mut hasher = DefaultHasher::new();
        (&operation.change.before, &operation.change.after).hash(&mut hasher);
        format!("{:x}", hasher.finish())
    });
    ChangedFile { version, ..file }
}
