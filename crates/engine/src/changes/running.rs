//! What a running turn has changed so far.

use std::{path::Path, sync::Arc};

use model::{ChangedFile, Result};
use parking_lot::Mutex;
use snapshots::Snapshot;
use store::Turn;

use super::{
    closing::{self, TurnEnd},
    versions::Versions,
};
use crate::context::AppContext;

/// Keeps the latest comparison, so that each file's diff needs no snapshot of its own.
#[derive(Default)]
pub(crate) struct RunningTurns(Mutex<Option<Arc<Comparison>>>);

pub(super) struct Comparison {
    turn: model::TurnId,
    pub changes: Vec<(ChangedFile, Versions)>,
    /// It keeps the new contents from being pruned.
    _now: Snapshot,
}

impl RunningTurns {
    /// `None` unless the turn has its first snapshot, and has yet to store its changes.
    pub(super) fn compare(&self, cx: &AppContext, turn: &Turn) -> Result<Option<Arc<Comparison>>> {
        let held =
            turn.root.as_ref().map(|root| cx.snapshots.peek(&turn.id.to_string(), Path::new(root)));
        let comparison = held.transpose()?.flatten().map(|before| {
            let now = cx.snapshots.take_again(&before)?;
            let (changes, _) = closing::compare(cx, turn, &before, &now, TurnEnd::Waiting)?;
            Result::<_>::Ok(Arc::new(Comparison { turn: turn.id, changes, _now: now }))
        });
        let comparison = comparison.transpose()?;
        self.0.lock().clone_from(&comparison);
        Ok(comparison)
    }

    /// As [`Self::compare`], but the latest comparison will do.
    pub(super) fn latest(&self, cx: &AppContext, turn: &Turn) -> Result<Option<Arc<Comparison>>> {
        let kept = self.0.lock().clone().filter(|it| it.turn == turn.id);
        kept.map_or_else(|| self.compare(cx, turn), |it| Ok(Some(it)))
    }
}
