//! Starts and ends the drivers of this process.

use std::{
    collections::HashMap,
    sync::Arc,
    thread::{self, JoinHandle},
    time::Duration,
};

use model::{Context, Result, SessionId};
use parking_lot::Mutex;
use store::Db;
use tokio::runtime;

use super::{
    driver::{self, Conversation},
    handle::{DriverHandle, Handles, Request},
    hook_gate::HookGate,
    launch::Launcher,
    lock::SessionLock,
    recovery, scrub,
};
use crate::context::AppContext;

const DEFAULT_IDLE_LIMIT: Duration = Duration::from_mins(10);

/// One session's driver thread. It is locked while that driver starts or ends, which can take long
/// but holds up no other session.
type Slot = Arc<Mutex<Option<JoinHandle<()>>>>;

pub(crate) struct Drivers {
    pub(super) cx: Arc<AppContext>,
    pub(super) launcher: Arc<Launcher>,
    runtime: runtime::Handle,
    handles: Arc<Handles>,
    slots: Mutex<HashMap<SessionId, Slot>>,
    idle_limit: Mutex<Duration>,
}

impl Drivers {
    pub(crate) fn new(launcher: Launcher, runtime: runtime::Handle, gate: &HookGate) -> Self {
        let handles = gate.0.clone();
        let approvers = handles.clone();
        launcher.profile.approve_scripts_with(move |session, script| {
            let driver = session.and_then(|session| approvers.get(session));
            async move {
                let Some(driver) = driver else { return false };
                driver.approve_script(script).await
            }
        });
        Self {
            cx: launcher.cx.clone(),
            launcher: Arc::new(launcher),
            runtime,
            handles,
            slots: Mutex::default(),
            idle_limit: Mutex::new(DEFAULT_IDLE_LIMIT),
        }
    }

    pub(crate) fn set_idle_limit(&self, limit: Duration) {
        *self.idle_limit.lock() = limit;
    }

    pub(super) fn get(&self, session: SessionId) -> Option<DriverHandle> {
        self.handles.get(session)
    }

    pub(super) fn all(&self) -> Vec<DriverHandle> {
        self.handles.all()
    }

    /// Fails if another process drives the session.
    pub(crate) fn get_or_start(&self, session: SessionId) -> Result<DriverHandle> {
        if let Some(handle) = self.get(session) {
            return Ok(handle);
        }
        let slot = self.slot(session);
        let mut thread = slot.lock();
        if let Some(handle) = self.get(session) {
            return Ok(handle);
        }
        // A driver that is ending still holds the session's lock.
        join(thread.take());
        let (handle, started) = self.start(session)?;
        *thread = Some(started);
        self.handles.insert(session, handle.clone());
        Ok(handle)
    }

    /// Commits a change that may queue a message, and has the driver look at the queue. The driver
    /// is started first, so that nothing is queued which no process would send.
    pub(crate) fn change_queue(
        &self,
        session: SessionId,
        change: impl FnOnce(&Db) -> Result<()>,
    ) -> Result<()> {
        let driver = self.get_or_start(session)?;
        self.cx.store.write_synced(change)?;
        driver.send(Request::Wake)
    }

    /// The titles of the sessions whose turn [`Self::close_all`] would stop.
    pub(crate) fn in_a_turn(&self) -> Result<Vec<String>> {
        self.cx.store.read(|db| {
            let busy = db.busy_sessions()?.into_iter().filter(|id| self.get(*id).is_some());
            let sessions = busy.map(|id| db.session(id)).collect::<Result<Vec<_>>>()?;
            let titles = sessions.into_iter().map(|session| session.title);
            // A draft has no title, and no turn yet.
            Ok(titles.filter(|title| !title.is_empty()).collect())
        })
    }

    pub(crate) fn close_all(&self) {
        let sessions: Vec<_> = self.slots.lock().keys().copied().collect();
        self.close(&sessions);
    }

    /// Ends the drivers of these sessions side by side, and waits for them.
    pub(crate) fn close(&self, sessions: &[SessionId]) {
        for &session in sessions {
            let slot = self.slot(session);
            let _not_starting = slot.lock();
            self.handles.remove(session).inspect(DriverHandle::close);
        }
        for &session in sessions {
            let slot = self.slot(session);
            let mut thread = slot.lock();
            // Another command may have started a new driver in the meantime.
            join(thread.take_if(|_| self.get(session).is_none()));
        }
    }

    /// Ends the session's driver, and keeps every process from starting one until the result is
    /// dropped.
    pub(super) fn close_and_lock(&self, session: SessionId) -> Result<SessionLock> {
        self.close(&[session]);
        SessionLock::acquire(&self.cx.home, session)
    }

    fn slot(&self, session: SessionId) -> Slot {
        let mut slots = self.slots.lock();
        slots.retain(|_, slot| {
            Arc::get_mut(slot).is_none_or(|unused| {
                unused.get_mut().as_ref().is_some_and(|thread| !thread.is_finished())
            })
        });
        slots.entry(session).or_default().clone()
    }

    fn start(&self, id: SessionId) -> Result<(DriverHandle, JoinHandle<()>)> {
        let session = self.cx.store.read(|db| db.session(id))?;
        let lock = SessionLock::acquire(&self.cx.home, id)?;
        recovery::recover(&self.cx.store, &lock)?;

        let (handle, requests) = DriverHandle::channel();
        let (launcher, runtime) = (self.launcher.clone(), self.runtime.clone());
        let (handles, idle_limit) = (self.handles.clone(), *self.idle_limit.lock());
        let drive = move || {
            let conversation = Conversation::new(launcher.clone(), session);
            runtime.block_on(driver::run(conversation, requests, &handles, idle_limit));
            drop(lock);
            let Launcher { cx, profile, .. } = &*launcher;
            scrub::finish_if_idle(cx, profile).unwrap_or_else(|error| cx.report(&error));
        };
        // On a thread of its own, the driver can use SQLite and files without blocking other sessions.
        let thread = thread::Builder::new().name("session".into()).spawn(drive);
        Ok((handle, thread.context("Cannot start the session")?))
    }
}

fn join(thread: Option<JoinHandle<()>>) {
    if thread.is_some_and(|thread| thread.join().is_err()) {
        tracing::error!("a session's thread panicked");
    }
}
