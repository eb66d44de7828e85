//! The snapshots before and after each turn of one session. They are taken one after the other on
//! a thread of their own, so that the session can always answer.

use std::{
    collections::HashSet,
    future, mem,
    sync::Arc,
    thread::{self, JoinHandle},
    time::Duration,
};

use model::{Context, Gaps, Result, Session, TurnId};
use parking_lot::Mutex;
use snapshots::{Held, Snapshot};
use tokio::{sync::oneshot, time};

use super::{
    audit::{Audit, Audited},
    closing::{self, TurnEnd},
    opening::Opener,
    pruning,
};
use crate::context::AppContext;

/// How long a stopped turn waits for its changes, so that they usually appear together with its end.
const WAIT_AFTER_STOP: Duration = Duration::from_millis(300);

pub(crate) struct Tracker {
    cx: Arc<AppContext>,
    opener: Arc<Mutex<Opener>>,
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
        Self {
            cx,
            opener: Arc::new(Mutex::new(Opener::new(session.id, session.dir.clone().into()))),
            state: State::Idle,
            closing: None,
            audit: None,
            worker: None,
            must_finish: false,
        }
    }

    pub(crate) fn warm_up(&mut self) -> Result<()> {
        self.with_opener(Opener::warm_up).map(drop)
    }

    /// Prepares for a next turn that is not yet waiting.
    pub(crate) fn watch(&mut self) -> Result<()> {
        self.with_opener(Opener::watch).map(drop)
    }

    /// Call it once the message has left.
    pub(crate) fn verify_opening(&mut self) -> Result<()> {
        self.with_opener(Opener::verify).map(drop)
    }

    pub(crate) fn open(&mut self, turn: TurnId) -> Result<()> {
        self.stop_waiting()?;
        let taken = self.with_opener(move |opener, cx| opener.open(cx, turn))?;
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
        let opener = self.opener.clone();
        let done = self.report_from_background(move |cx| match held {
            Ok(held) => {
                let before = opener.lock().before(&held.snapshot);
                if ending == TurnEnd::Complete {
                    opener.lock().forget_turn();
                }
                // If that fails, as on a full disk, the snapshot stays held for another try.
                closing::close(cx, turn, &before, ending)?;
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
        let (audit, opener) = (self.audit.take(), self.opener.clone());
        let close = move |cx: &AppContext| {
            let before = opener.lock().before(&before);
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

    fn with_opener<T: Send + 'static>(
        &mut self,
        job: impl FnOnce(&mut Opener, &AppContext) -> T + Send + 'static,
    ) -> Result<oneshot::Receiver<T>> {
        let opener = self.opener.clone();
        self.in_background(move |cx| job(&mut opener.lock(), cx))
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
