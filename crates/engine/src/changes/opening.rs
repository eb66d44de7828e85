//! The snapshot that a turn begins with. The message waits for it, so a large folder is watched
//! between turns, and walked only once the message is on its way.

use std::{
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use model::{Error, Result, SessionId, SnapshotProgress, TurnId};
use parking_lot::Mutex;
use snapshots::{Held, Progress, Snapshot, Taken, Watch};

use super::{closing, pruning, undo};
use crate::{context::AppContext, workspace};

const PROGRESS_EVERY: Duration = Duration::from_millis(200);

/// Its methods block, and run one at a time.
pub(super) struct Opener {
    session: SessionId,
    dir: PathBuf,
    watch: Option<Watch>,
    /// The folder whose opening snapshot came from the watch, until it has been walked.
    unverified: Option<PathBuf>,
    verified: Option<Snapshot>,
}

impl Opener {
    pub(super) fn new(session: SessionId, dir: PathBuf) -> Self {
        Self { session, dir, watch: None, unverified: None, verified: None }
    }

    /// Copies the folder while the user types, so that the first turn need not wait.
    pub(super) fn warm_up(&mut self, cx: &AppContext) {
        // The first turn tries again, and says what is wrong.
        if take(cx, self.session, &workspace::checkout(&self.dir)).is_ok() {
            self.watch(cx);
        }
    }

    pub(super) fn watch(&mut self, cx: &AppContext) {
        self.watch = None;
        let root = workspace::checkout(&self.dir);
        if !documents::lacks_file_events(&root) {
            // Without a watch the next turn walks the folder, and says what is wrong.
            self.watch = cx.snapshots.watch(&root).ok().flatten();
        }
    }

    pub(super) fn open(&mut self, cx: &AppContext, turn: TurnId) -> Result<Held> {
        (self.unverified, self.verified) = (None, None);
        let root = workspace::checkout(&self.dir);
        // Otherwise the work of this turn would be mixed up with what a crash has left half done.
        for outcome in [undo::recover(cx, Some(&root)), closing::close_interrupted(cx, Some(&root))]
        {
            outcome.unwrap_or_else(|error| cx.report(&error));
        }
        let head = workspace::head(&root);
        cx.store.write(|db| db.set_working_tree(turn, &root.to_string_lossy(), head.as_deref()))?;
        let watched = self.watch.as_mut().map(|watch| cx.snapshots.take_watched(watch, &root));
        let snapshot = match watched {
            Some(Ok(Some(snapshot))) => {
                self.unverified = Some(root);
                snapshot
            }
            _ => take(cx, self.session, &root)?,
        };
        cx.snapshots.hold(&turn.to_string(), snapshot)
    }

    /// Walks the folder while the model thinks. If the agent has written nothing by the end of the
    /// walk, the turn is compared with that, which also has what the kernel does not report.
    pub(super) fn verify(&mut self, cx: &AppContext) {
        let (Some(watch), Some(root)) = (self.watch.take(), self.unverified.take()) else { return };
        match cx.snapshots.take(&root, |_| {}) {
            Ok(Taken::Snapshot(walked)) if watch.is_quiet() => self.verified = Some(walked),
            Ok(_) => {}
            Err(error) => tracing::warn!("cannot verify a snapshot: {error}"),
        }
    }

    /// What the turn that was `opened` with that snapshot is to be compared with.
    pub(super) fn before(&self, opened: &Snapshot) -> Snapshot {
        self.verified.as_ref().unwrap_or(opened).clone()
    }

    /// Frees the snapshot of a turn that will not be compared again.
    pub(super) fn forget_turn(&mut self) {
        self.verified = None;
    }
}

fn take(cx: &AppContext, session: SessionId, root: &Path) -> Result<Snapshot> {
    let (store, began, shown_at) = (&cx.store, Instant::now(), Mutex::new(None));
    let taken = cx.snapshots.take(root, |Progress { done, total }| {
        let mut shown_at = shown_at.lock();
        if shown_at.unwrap_or(began).elapsed() > PROGRESS_EVERY {
            *shown_at = Some(Instant::now());
            let progress = Some(SnapshotProgress { done, total });
            if let Err(error) = store.write(|db| db.set_snapshot_progress(session, progress)) {
                tracing::warn!("cannot show the snapshot's progress: {error}");
            }
        }
    });
    // Half a snapshot is of no use, and may be what has filled the disk.
    if taken.is_err() {
        pruning::prune(cx).unwrap_or_else(|error| cx.report(&error));
    }
    if shown_at.lock().is_some() {
        store.write(|db| db.set_snapshot_progress(session, None))?;
    }
    match taken? {
        Taken::Snapshot(snapshot) => Ok(snapshot),
        Taken::Skipped(why) => Err(Error::new(why)),
    }
}
