//! The snapshots before and after each turn of one session.

use std::{
    collections::{BTreeSet, HashSet},
    future, mem,
    path::{Path, PathBuf},
    sync::{Arc, Mutex},
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

use model::{
    Body, Context, Error, Gaps, Result, Session, SessionId, SnapshotProgress, ToolCall,
    ToolContent, ToolKind, ToolStatus, TurnId, Unrestorable,
};
use snapshots::{Progress, Snapshot, Taken};
use tokio::sync::oneshot;

use super::{describe, head, lock, pruning};
use crate::{locked, services::Services, workspace};

const PROGRESS_EVERY: Duration = Duration::from_millis(200);

pub(crate) struct Tracker {
    services: Arc<Services>,
    session: SessionId,
    dir: PathBuf,
    state: State,
    /// The latest snapshot that was begun, which the next one profits from.
    worker: Option<JoinHandle<()>>,
}

#[derive(Default)]
enum State {
    #[default]
    Idle,
    Opening(TurnId, oneshot::Receiver<Result<Snapshot>>),
    /// The error says why there is no snapshot.
    Open(TurnId, Result<Snapshot>),
    /// The turn has ended, and these calls have not: Codex lets a command run on after a cancel.
    Lingering(TurnId, Snapshot, HashSet<String>),
}

impl Tracker {
    pub(crate) fn new(services: Arc<Services>, session: &Session) -> Self {
        let dir = session.dir.clone().into();
        Self { services, session: session.id, dir, state: State::Idle, worker: None }
    }

    /// Copies the folder while the user types, so that the first turn need not wait.
    pub(crate) fn warm_up(&mut self) -> Result<()> {
        self.take_in_background(None).map(drop)
    }

    pub(crate) fn open(&mut self, turn: TurnId) -> Result<()> {
        self.stop_waiting()?;
        self.state = State::Opening(turn, self.take_in_background(Some(turn))?);
        Ok(())
    }

    /// While it is, the agent must not be prompted.
    pub(crate) fn is_opening(&self) -> bool {
        matches!(self.state, State::Opening(..))
    }

    /// Cancel-safe, and ready only when an opening snapshot has just been taken.
    pub(crate) async fn opened(&mut self) {
        let State::Opening(turn, taken) = &mut self.state else { return future::pending().await };
        let snapshot = taken.await.context("The snapshot broke off").flatten();
        self.state = State::Open(*turn, snapshot);
    }

    /// For a turn that ended before its message went out.
    pub(crate) fn abandon(&mut self) {
        self.state = State::Idle;
    }

    /// Stores what the turn changed. That is done again when the last of the `running` calls ends.
    pub(crate) fn close(&mut self, running: HashSet<String>) -> Result<()> {
        let State::Open(turn, before) = mem::take(&mut self.state) else { return Ok(()) };
        let compared = before.and_then(|before| {
            self.compare(turn, &before, !running.is_empty())?;
            Ok(before)
        });
        match compared {
            Ok(_) if running.is_empty() => {}
            Ok(before) => self.state = State::Lingering(turn, before, running),
            Err(error) => self.explain(turn, error)?,
        }
        Ok(())
    }

    pub(crate) fn call_ended(&mut self, call_id: &str) -> bool {
        let State::Lingering(_, _, running) = &mut self.state else { return false };
        running.remove(call_id) && running.is_empty()
    }

    /// For when [`Self::call_ended`] has said that it was the last.
    pub(crate) fn close_again(&mut self) -> Result<()> {
        let State::Lingering(turn, before, _) = mem::take(&mut self.state) else { return Ok(()) };
        self.compare(turn, &before, false).or_else(|error| self.explain(turn, error))
    }

    /// Takes no further snapshot: with no word from the call, later changes may be the user's own.
    pub(crate) fn stop_waiting(&mut self) -> Result<()> {
        let State::Lingering(turn, ..) = self.state else { return Ok(()) };
        self.state = State::Idle;
        self.services
            .store
            .write(|db| db.set_gaps(turn, &Gaps { waiting: false, ..db.turn(turn)?.gaps }))
    }

    fn take_in_background(
        &mut self,
        turn: Option<TurnId>,
    ) -> Result<oneshot::Receiver<Result<Snapshot>>> {
        let (services, session, dir) = (self.services.clone(), self.session, self.dir.clone());
        let (earlier, (sender, taken)) = (self.worker.take(), oneshot::channel());
        let work = move || {
            let _panic_was_reported = earlier.map(JoinHandle::join);
            let _no_longer_awaited = sender.send(take_opening(&services, session, &dir, turn));
        };
        let worker = thread::Builder::new().name("snapshot".into()).spawn(work);
        self.worker = Some(worker.context("Cannot start the snapshot")?);
        Ok(taken)
    }

    fn compare(&self, turn: TurnId, before: &Snapshot, waiting: bool) -> Result<()> {
        let services = &self.services;
        let after = snapshot_of(services.snapshots.take(before.root(), |_| {})?)?;
        let comparison = services.snapshots.compare(before, &after);
        let calls = self.calls(turn)?;
        let edited = |calls: &mut dyn Iterator<Item = &ToolCall>| -> BTreeSet<PathBuf> {
            calls.flat_map(edited_paths).map(|path| self.dir.join(path)).collect()
        };
        let reported = edited(&mut calls.iter().filter(|call| !call.was_refused()));
        let done = edited(&mut calls.iter().filter(|call| call.status == ToolStatus::Completed));
        let unseen = done.iter().filter_map(|path| {
            let shown = path.strip_prefix(after.root()).unwrap_or(path).display().to_string();
            Some((shown, after.blind_spot(path)?))
        });
        let mut unrestorable: Vec<_> = comparison
            .unrestorable
            .into_iter()
            .chain(unseen)
            .map(|(path, reason)| Unrestorable { path, reason })
            .collect();
        unrestorable.sort_by(|a, b| a.path.cmp(&b.path));
        unrestorable.dedup_by(|a, b| a.path == b.path);
        let gaps = Gaps { unavailable: None, unrestorable, waiting };
        let changes = comparison.changes.into_iter().map(|change| {
            let is_reported = reported.contains(&after.root().join(&change.path));
            describe(services, change, is_reported)
        });
        let changes = changes.collect::<Result<Vec<_>>>()?;
        if changes.is_empty() && services.store.read(|db| db.turn(turn))?.gaps == gaps {
            return Ok(());
        }
        let _lock = lock(services)?;
        services.store.write(|db| {
            db.put_changes(turn, &changes)?;
            db.set_gaps(turn, &gaps)
        })?;
        pruning::start_if_due(services)
    }

    /// Says why there is nothing to review, on a session's first turn and on those that used tools.
    fn explain(&self, turn: TurnId, why: Error) -> Result<()> {
        let used_tools = self.calls(turn)?.iter().any(|call| call.tool_kind != ToolKind::Read);
        self.services.store.write(|db| {
            if used_tools || db.turn(turn)?.position == 0 {
                db.set_gaps(turn, &Gaps { unavailable: Some(why.message), ..Gaps::default() })?;
            }
            Ok(())
        })
    }

    fn calls(&self, turn: TurnId) -> Result<Vec<ToolCall>> {
        let items = self.services.store.read(|db| db.calls(self.session, turn))?;
        let call = |body| if let Body::Tool(call) = body { Some(call) } else { None };
        Ok(items.into_iter().filter_map(|item| call(item.body)).collect())
    }
}

fn take_opening(
    services: &Services,
    session: SessionId,
    dir: &Path,
    turn: Option<TurnId>,
) -> Result<Snapshot> {
    let (store, root) = (&services.store, workspace::checkout(dir));
    if let Some(turn) = turn {
        let head = head(&root);
        store.write(|db| db.set_working_tree(turn, &root.to_string_lossy(), head.as_deref()))?;
    }
    let (began, shown_at) = (Instant::now(), Mutex::new(None));
    let taken = services.snapshots.take(&root, |Progress { done, total }| {
        let mut shown_at = locked(&shown_at);
        if shown_at.unwrap_or(began).elapsed() > PROGRESS_EVERY {
            *shown_at = Some(Instant::now());
            let progress = Some(SnapshotProgress { done, total });
            if let Err(error) = store.write(|db| db.set_snapshot_progress(session, progress)) {
                tracing::warn!("cannot show the snapshot's progress: {error}");
            }
        }
    });
    if locked(&shown_at).is_some() {
        store.write(|db| db.set_snapshot_progress(session, None))?;
    }
    snapshot_of(taken?)
}

fn snapshot_of(taken: Taken) -> Result<Snapshot> {
    match taken {
        Taken::Snapshot(snapshot) => Ok(snapshot),
        Taken::Skipped(why) => Err(Error::new(why)),
    }
}

fn edited_paths(call: &ToolCall) -> impl Iterator<Item = &str> {
    let edits = matches!(call.tool_kind, ToolKind::Edit | ToolKind::Delete | ToolKind::Move);
    let locations = call.locations.iter().filter(move |_| edits).map(|it| it.path.as_str());
    locations.chain(call.content.iter().filter_map(|content| match content {
        ToolContent::Diff { path, .. } => Some(path.as_str()),
        _ => None,
    }))
}
