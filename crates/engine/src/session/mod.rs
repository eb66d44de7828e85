//! Live sessions. Each has a driver: one thread that owns its agent and writes its transcript.

mod driver;
mod ending;
mod link;
mod lock;
mod permissions;
mod recorder;
mod recovery;
mod requests;

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    thread::{self, JoinHandle},
};

use model::{Context, Error, ItemId, Result, SessionId};
use tokio::{runtime, sync::mpsc};

use crate::services::Services;
use driver::Driver;
use lock::SessionLock;
pub(crate) use recovery::recover_abandoned;
pub(crate) use requests::{create, user_prompt};

/// Who answers permission requests.
pub(crate) enum Attendance {
    Window,
    /// `frond run`: one turn, with the same answer to every request.
    Unattended {
        allow: bool,
        outcome: std::sync::mpsc::Sender<Result<()>>,
    },
}

enum Request {
    /// The stored queue may hold a message to send.
    Wake,
    Stop,
    Answer {
        item: ItemId,
        option: String,
    },
    Close,
}

/// The way to a session's driver.
#[derive(Clone)]
pub(crate) struct DriverHandle(mpsc::Sender<Request>);

impl DriverHandle {
    pub(crate) fn wake(&self) -> Result<()> {
        self.send(Request::Wake)
    }

    pub(crate) async fn stop(&self) {
        // A driver that is gone has stopped.
        let _gone = self.0.send(Request::Stop).await;
    }

    fn send(&self, request: Request) -> Result<()> {
        self.0.blocking_send(request).map_err(|_| Error::new("The session has closed. Try again."))
    }
}

/// The sessions that this process drives.
pub(crate) struct Drivers {
    services: Arc<Services>,
    runtime: runtime::Handle,
    server_url: String,
    running: Mutex<HashMap<SessionId, (DriverHandle, JoinHandle<()>)>>,
}

impl Drivers {
    pub(crate) fn new(services: Arc<Services>, runtime: runtime::Handle, server_url: &str) -> Self {
        Self { services, runtime, server_url: server_url.into(), running: Mutex::default() }
    }

    /// The session's driver, started if need be. Fails if another process drives the session.
    pub(crate) fn driver(&self, id: SessionId, attendance: Attendance) -> Result<DriverHandle> {
        let mut running = self.running();
        if let Some((handle, thread)) = running.get(&id)
            && !thread.is_finished()
        {
            return Ok(handle.clone());
        }
        let session = self.services.store.read(|db| db.session(id))?;
        let lock = SessionLock::acquire(&self.services.home, id)?;
        recovery::recover(&self.services.store, &lock)?;

        let (sender, requests) = mpsc::channel(64);
        let (services, server_url, runtime) =
            (self.services.clone(), self.server_url.clone(), self.runtime.clone());
        // A thread of its own lets the driver use SQLite and files without holding anyone else up.
        let thread = thread::Builder::new()
            .name("session".into())
            .spawn(move || {
                runtime
                    .block_on(Driver::new(services, session, server_url, attendance).run(requests));
                drop(lock);
            })
            .context("Cannot start the session")?;
        let handle = DriverHandle(sender);
        running.insert(id, (handle.clone(), thread));
        Ok(handle)
    }

    pub(crate) fn close(&self) {
        let running: Vec<_> = self.running().drain().map(|(_, driver)| driver).collect();
        for (handle, _) in &running {
            let _already_closed = handle.send(Request::Close);
        }
        for (_, thread) in running {
            if thread.join().is_err() {
                tracing::error!("a session's thread panicked");
            }
        }
    }

    fn running(&self) -> MutexGuard<'_, HashMap<SessionId, (DriverHandle, JoinHandle<()>)>> {
        self.running.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
