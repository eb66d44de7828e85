//! The snapshots before and after each turn of one session. They are taken one after the other on
//! a thread of their own, so that the session can always answer.

use std::{
    collections::HashSet,
    future, mem,
    path::{Path, PathBuf},
    sync::Arc,
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

use model::{Context, Error, Gaps, Result, Session, SessionId, SnapshotProgress, TurnId};
use parking_lot::Mutex;
use snapshots::{Held, Progress, Snapshot, Taken};
use tokio::{sync::oneshot, time};

use super::{
    audit::{Audit, Audited},
    closing::{self, TurnEnd},
    pruning, undo,
};
use crate::{context::AppContext, workspace};

const PROGRESS_EVERY: Duration = Duration::from_millis(200);
/// How long a stopped turn waits for its changes, so that they usually appear together with its end.
const WAIT_AFTER_STOP: Duration = Duration::from_millis(300);

pub(crate) struct Tracker {
    cx: Arc<AppContext>,
    session: SessionId,
    dir: PathBuf,
    state: State,
    closing: Option<Closing>,
    /// The audit of a turn whose calls linger, to be repeated when they end.
    audit: Option<Arc<Audit>>,
    /// The latest job. It waits for the one before it.
    worker: Option<JoinHandle<()>>,
    /// Whether some job stores changes, and so must not be cut off.
    must_finish: bool,
}

#[derive(Default)]
enum State {
    #[default]
    Idle,
    Opening(TurnId, oneshot::Receiver<Result<Held>>),
    /// The error says why there is no snapshot.
    Open(TurnId, Result<Held>),
    /// The turn has ended, and these calls have not: Codex lets a command run on after a cancel.
    Lingering(TurnId, Snapshot, HashSet<String>),
}

/// The comparison that ends a turn, for as long as the session waits for it.
struct Closing {
    done: oneshot::Receiver<()>,
    give_up_at: Option<time::Instant>,
}

impl Tracker {
    pub(crate) fn new(cx: Arc<AppContext>, session: &Session) -> Self {
        let dir = session.dir.clone().into();
        Self {
            cx,
            session: session.id,
            dir,
            state: State::Idle,
            closing: None,
            audit: None,
            worker: None,
            must_finish: false,
        }
    }

    /// Copies the folder while the user types, so that the first turn need not wait.
    pub(crate) fn warm_up(&mut self) -> Result<()> {
        let (session, dir) = (self.session, self.dir.clone());
        // The first turn tries again, and says what is wrong.
        self.in_background(move |cx| _ = take(cx, session, &workspace::checkout(&dir))).map(drop)
    }

    pub(crate) fn open(&mut self, turn: TurnId) -> Result<()> {
        self.stop_waiting()?;
        let (session, dir) = (self.session, self.dir.clone());
        let taken = self.in_background(move |cx| take_opening(cx, session, &dir, turn))?;
        self.state = State::Opening(turn, taken);
        Ok(())
    }

    /// The agent must not be prompted until the opening snapshot is taken.
    pub(crate) fn is_opening(&self) -> bool {
        matches!(self.state, State::Opening(..))
    }

    /// The session counts as busy until the turn's changes are stored.
    pub(crate) fn is_closing(&self) -> bool {
        self.closing.is_some()
    }

    /// This is cancel-safe, and ready only when opening or closing has just ended.
    pub(crate) async fn progressed(&mut self) {
        if let Some(Closing { done, give_up_at }) = &mut self.closing {
            match give_up_at {
                Some(at) => _ = time::timeout_at(*at, done).await,
                None => _ = done.await,
            }
            self.closing = None;
            return;
        }
        let State::Opening(turn, taken) = &mut self.state else { return future::pending().await };
        let held = taken.await.context("The snapshot broke off").flatten();
        self.state = State::Open(*turn, held);
    }

    /// Drops the snapshot of a turn that ended before its message went out.
    pub(crate) fn abandon(&mut self) {
        self.state = State::Idle;
    }

    /// Stores what the turn changed. That is done again when the last of the `running` calls ends.
    pub(crate) fn close(&mut self, running: HashSet<String>) -> Result<()> {
        let State::Open(turn, held) = mem::take(&mut self.state) else { return Ok(()) };
        let ending = if running.is_empty() { TurnEnd::Complete } else { TurnEnd::Waiting };
        if let (Ok(held), TurnEnd::Waiting) = (&held, ending) {
            self.state = State::Lingering(turn, held.snapshot.clone(), running);
        }
        let done = self.report_from_background(move |cx| match held {
            Ok(held) => {
                // If that fails, as on a full disk, the snapshot stays held for another try.
                closing::close(cx, turn, &held.snapshot, ending)?;
                cx.snapshots.release(held)
            }
            Err(why) => closing::note_unavailable(cx, turn, why),
        })?;
        self.closing = Some(Closing { done, give_up_at: None });
        Ok(())
    }

    /// Holds the changes of the turn that was just closed against the guards, once they are stored.
    pub(crate) fn audit(&mut self, audit: Arc<Audit>) -> Result<oneshot::Receiver<Audited>> {
        self.audit = matches!(self.state, State::Lingering(..)).then(|| audit.clone());
        self.must_finish = true;
        self.in_background(move |cx| {
            audit.run(cx).inspect_err(|it| cx.report(it)).unwrap_or_default()
        })
    }

    /// Stops waiting for the changes soon, because the user wants the session back. They still
    /// appear later.
    pub(crate) fn hurry(&mut self) {
        if let Some(closing) = &mut self.closing {
            closing.give_up_at.get_or_insert(time::Instant::now() + WAIT_AFTER_STOP);
        }
    }

    /// Blocks until what the turns changed is stored.
    pub(crate) fn finish(&mut self) {
        // A first snapshot that nobody needs any more is not worth the wait.
        if self.must_finish && !self.is_opening() {
            let _panic_was_reported = self.worker.take().map(JoinHandle::join);
        }
        self.closing = None;
    }

    /// Returns true if it was the last call that outlasted its turn.
    pub(crate) fn call_ended(&mut self, call_id: &str) -> bool {
        let State::Lingering(_, _, running) = &mut self.state else { return false };
        running.remove(call_id) && running.is_empty()
    }

    /// Stores the turn's changes again, once [`Self::call_ended`] has returned true.
    pub(crate) fn close_again(&mut self) -> Result<()> {
        let State::Lingering(turn, before, _) = mem::take(&mut self.state) else { return Ok(()) };
        let audit = self.audit.take();
        let close = move |cx: &AppContext| {
            closing::close(cx, turn, &before, TurnEnd::Complete)?;
            audit.map_or(Ok(()), |audit| audit.run(cx).map(drop))
        };
        self.report_from_background(close).map(drop)
    }

    /// Gives up on calls that outlasted their turn. It takes no further snapshot, because later
    /// changes may be the user's own.
    pub(crate) fn stop_waiting(&mut self) -> Result<()> {
        let State::Lingering(turn, ..) = self.state else { return Ok(()) };
        (self.state, self.audit) = (State::Idle, None);
        let end = move |cx: &AppContext| {
            cx.store.write(|db| db.set_gaps(turn, &Gaps { waiting: false, ..db.turn(turn)?.gaps }))
        };
        self.report_from_background(end).map(drop)
    }

    fn report_from_background(
        &mut self,
        job: impl FnOnce(&AppContext) -> Result<()> + Send + 'static,
    ) -> Result<oneshot::Receiver<()>> {
        self.must_finish = true;
        self.in_background(|cx| job(cx).unwrap_or_else(|it| cx.report(&it)))
    }

    fn in_background<T: Send + 'static>(
        &mut self,
        job: impl FnOnce(&AppContext) -> T + Send + 'static,
    ) -> Result<oneshot::Receiver<T>> {
        let (cx, earlier) = (self.cx.clone(), self.worker.take());
        let (sender, result) = oneshot::channel();
        let work = move || {
            let _panic_was_reported = earlier.map(JoinHandle::join);
            let _no_longer_awaited = sender.send(job(&cx));
            if let Err(error) = pruning::prune_if_due(&cx) {
                cx.report(&error);
            }
        };
        let worker = thread::Builder::new().name("snapshot".into()).spawn(work);
        self.worker = Some(worker.context("Cannot start the snapshot")?);
        Ok(result)
    }
}

fn take_opening(cx: &AppContext, session: SessionId, dir: &Path, turn: TurnId) -> Result<Held> {
    let root = workspace::checkout(dir);
    // Otherwise the work of this turn would be mixed up with what a crash has left half done.
    for outcome in [undo::recover(cx, Some(&root)), closing::close_interrupted(cx, Some(&root))] {
        outcome.unwrap_or_else(|error| cx.report(&error));
    }
    let head = workspace::head(&root);
    cx.store.write(|db| db.set_working_tree(turn, &root.to_string_lossy(), head.as_deref()))?;
    cx.snapshots.hold(&turn.to_string(), take(cx, session, &root)?)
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
