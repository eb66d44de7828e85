//! The thread that copies marked turns to JFYI, counts what guards did in terminals, and tells clients
//! when JFYI's data has changed.
//!
//! A copy is an upsert, and a turn's mark is cleared only afterwards, so a crash loses nothing.

use std::{
    sync::{
        Arc,
        mpsc::{self, Receiver, Sender},
    },
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

use jfyi::Jfyi;
use model::{Context, Result, SessionId, Topic};
use tokio::sync::oneshot;

use super::{offers, records};
use crate::{context::AppContext, signals::Inbox, spool};

const RETRY_WHEN_LOCKED: Duration = Duration::from_millis(250);
/// A streaming reply commits dozens of times a second, and few of those commits mark a turn.
const GATHER_COMMITS: Duration = Duration::from_millis(200);
const IMPORTED_TURNS_AT_ONCE: u32 = 1000;
/// As [`lock_name`], for the imported turns of all sessions.
pub(super) const IMPORTS_LOCK: &str = "recording-imports";
const RETRY_AFTER_FAILURE: Duration = Duration::from_secs(5);

pub(super) enum Request {
    /// Reply when this session has no marked turns left, or copying them has failed.
    AwaitSession(SessionId, oneshot::Sender<()>),
    /// Reply when every marked turn has been tried.
    Flush(Sender<()>),
}

/// Dropping it ends the thread.
pub(super) struct Worker {
    requests: Sender<Request>,
    inbox: Arc<Inbox>,
    thread: Option<JoinHandle<()>>,
}

impl Worker {
    pub(super) fn start(cx: Arc<AppContext>, jfyi: Jfyi) -> Result<Self> {
        let ((requests, received), inbox) = (mpsc::channel(), cx.signals.subscribe());
        let state = State {
            revision: revision(&jfyi)?,
            cx,
            jfyi,
            waiting: Vec::new(),
            copy_at: Some(Instant::now()),
            failure: None,
        };
        let news = inbox.clone();
        let thread = thread::Builder::new()
            .name("profile".into())
            .spawn(move || state.run(&news, &received));
        Ok(Self {
            requests,
            inbox,
            thread: Some(thread.context("Cannot start the profile's thread")?),
        })
    }

    pub(super) fn flush(&self) {
        let (reply, flushed) = mpsc::channel();
        self.send(Request::Flush(reply));
        let _done_or_stopped = flushed.recv();
    }

    /// If the thread has ended, the request is dropped, and that releases whoever waits for a reply.
    pub(super) fn send(&self, request: Request) {
        let _stopped = self.requests.send(request);
        self.inbox.wake();
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.inbox.close();
        if self.thread.take().is_some_and(|thread| thread.join().is_err()) {
            tracing::error!("the profile's thread panicked");
        }
    }
}

/// The name of the lock that is held while JFYI's record of a session changes. Without it, another
/// process could overwrite a turn with an older state of it, or bring back a deleted session.
pub(super) fn lock_name(session: SessionId) -> String {
    format!("recording-{session}")
}

struct State {
    cx: Arc<AppContext>,
    jfyi: Jfyi,
    /// JFYI's revision when clients were last told of a change.
    revision: i64,
    waiting: Vec<(SessionId, oneshot::Sender<()>)>,
    /// When to look for marked turns.
    copy_at: Option<Instant>,
    /// The last failure, so that one which lasts is reported once.
    failure: Option<String>,
}

impl State {
    fn run(mut self, inbox: &Inbox, requests: &Receiver<Request>) {
        while let Some(news) = inbox.wait(Instant::now() + GATHER_COMMITS, self.copy_at) {
            let (now, mut flushes) = (Instant::now(), Vec::new());
            // After a failure, a commit does not bring the next try forward.
            if news.committed && self.failure.is_none() {
                self.copy_at = Some(now);
            }
            for request in requests.try_iter() {
                self.copy_at = Some(now);
                match request {
                    Request::AwaitSession(session, reply) => self.waiting.push((session, reply)),
                    Request::Flush(reply) => flushes.push(reply),
                }
            }
            if self.failure.is_none() || self.copy_at.is_some_and(|at| at <= now) {
                self.work();
            }
            flushes.into_iter().for_each(|reply| _ = reply.send(()));
        }
    }

    fn work(&mut self) {
        let copied = self.copy_at.take().map_or(Ok(()), |_| self.copy_marked_turns());
        let outcome = self.announce_changes().and(copied).and(spool::carry_over(&self.cx));
        let Err(error) = outcome else { return self.failure = None };
        self.waiting.clear();
        self.copy_at = Some(Instant::now() + RETRY_AFTER_FAILURE);
        if self.failure.replace(error.message.clone()).as_ref() != Some(&error.message) {
            self.cx.report(&error);
        }
    }

    fn announce_changes(&mut self) -> Result<()> {
        let revision = revision(&self.jfyi)?;
        if std::mem::replace(&mut self.revision, revision) != revision {
            self.cx.signals.changed(Topic::Profile);
        }
        Ok(())
    }

    /// A session that fails or is locked holds up no other, and those that a driver awaits go first.
    fn copy_marked_turns(&mut self) -> Result<()> {
        let mut sessions: Vec<_> = self.waiting.iter().map(|(session, _)| *session).collect();
        sessions
            .extend(self.cx.store.read(|db| db.unrecorded_turns())?.iter().map(|it| it.session));
        sessions
            .extend(self.cx.store.read(|db| db.offer_candidates())?.iter().map(|it| it.session));
        let mut outcome = Ok(());
        while let Some(&session) = sessions.first() {
            sessions.retain(|other| *other != session);
            let Some(lock) = self.cx.home.try_lock(&lock_name(session)).transpose() else {
                self.copy_at = Some(Instant::now() + RETRY_WHEN_LOCKED);
                continue;
            };
            outcome = outcome.and(lock.and_then(|_lock| self.copy_session(session)));
            for (_, reply) in self.waiting.extract_if(.., |(awaited, _)| *awaited == session) {
                let _no_longer_awaited = reply.send(());
            }
        }
        outcome.and(self.copy_imported_turns())
    }

    fn copy_imported_turns(&self) -> Result<()> {
        let store = &self.cx.store;
        while !store.read(|db| db.unrecorded_imports(1))?.is_empty() {
            let _lock = self.cx.home.lock(IMPORTS_LOCK)?;
            let (marked, turns, revision) = store.read(|db| {
                let marked = db.unrecorded_imports(IMPORTED_TURNS_AT_ONCE)?;
                let turns = marked.iter().map(|turn| records::imported_turn(db, turn));
                let turns = turns.collect::<Result<Vec<_>>>()?;
                Ok((marked, turns, db.revision()?))
            })?;
            self.jfyi
                .observe_imported(&turns)
                .context("Cannot record imported turns in your profile")?;
            store.write(|db| {
                marked.iter().try_for_each(|it| db.mark_import_recorded(it.id, revision))
            })?;
            // An import that goes on wakes this thread again, and must not keep it from a session's turn.
            if marked.len() < IMPORTED_TURNS_AT_ONCE as usize {
                break;
            }
        }
        Ok(())
    }

    fn copy_session(&self, session: SessionId) -> Result<()> {
        let store = &self.cx.store;
        let marked = store.read(|db| db.unrecorded_turns())?;
        for id in marked.iter().filter(|turn| turn.session == session).map(|turn| turn.id) {
            let (turn, revision) =
                store.read(|db| Ok((records::turn(db, &db.turn(id)?)?, db.revision()?)))?;
            self.jfyi.observe(&turn).context("Cannot record the turn in your profile")?;
            store.write(|db| db.mark_recorded(id, revision))?;
        }
        offers::review(&self.cx, &self.jfyi, session)
    }
}

fn revision(jfyi: &Jfyi) -> Result<i64> {
    jfyi.revision().context("Cannot read the profile")
}
