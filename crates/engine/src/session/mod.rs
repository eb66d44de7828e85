//! Live sessions. Each has a driver: one thread that owns its agent and writes its transcript.

mod driver;
mod ending;
mod forms;
mod handover;
mod keeping;
mod launch;
mod link;
mod lock;
mod message;
mod permissions;
mod questions;
mod recorder;
mod recovery;
mod retirement;
mod starting;
mod talking;
mod usage;
mod wiping;

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, MutexGuard},
    thread::{self, JoinHandle},
    time::Duration,
};

use model::{Answer, Context, Diagnostics, Error, ItemId, OptionValue, Prompt, Result, SessionId};
use tokio::{
    runtime,
    sync::{mpsc, oneshot},
};

use crate::{locked, services::Services};
use driver::Driver;
use lock::SessionLock;
pub(crate) use recovery::recover_abandoned;
use retirement::{Retirement, USUAL_IDLE_LIMIT};
pub(crate) use starting::{Start, create_draft, put_first};
pub(crate) use talking::user_prompt;

type Reply<T> = std::sync::mpsc::Sender<T>;

/// Who answers permission requests.
pub(crate) enum Attendance {
    Window,
    /// `frond run`: one turn, with the same answer to every request.
    Unattended {
        allow: bool,
        /// The id or name of the mode that the turn must run in.
        mode: Option<String>,
        /// How long the agent may take to open its session.
        start_limit: Duration,
        outcome: Reply<Result<()>>,
    },
}

enum Request {
    /// Start the agent ahead of the first message.
    Prepare,
    /// The stored queue may hold a message to send.
    Wake,
    Stop,
    /// Stop the turn of this message, and go on with the queue.
    Interrupt {
        running: Option<ItemId>,
    },
    Kill(Reply<Result<()>>),
    Permit {
        item: ItemId,
        option: String,
    },
    /// Reject a request, and have the reason take the place of the rest of the turn.
    Deny {
        item: ItemId,
        reason: Prompt,
        done: Reply<Result<()>>,
    },
    Answer {
        item: ItemId,
        answer: Answer,
    },
    SetOption {
        option: String,
        value: OptionValue,
    },
    ApproveScript {
        script: String,
        reply: oneshot::Sender<bool>,
    },
    Diagnose(Reply<Diagnostics>),
    Close,
}

/// The way to a session's driver, which does not retire while someone holds one.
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

type Threads = HashMap<SessionId, (DriverHandle, JoinHandle<()>)>;
type Running = Mutex<Threads>;

fn handle_of(running: &Running, id: SessionId) -> Option<DriverHandle> {
    locked(running).get(&id).map(|(handle, _)| handle.clone()).filter(|it| !it.0.is_closed())
}

/// The sessions that this process drives.
pub(crate) struct Drivers {
    services: Arc<Services>,
    runtime: runtime::Handle,
    server_url: String,
    running: Arc<Running>,
    /// The draft whose agent was started while the user types.
    prepared: Mutex<Option<SessionId>>,
    pub idle_limit: Mutex<Duration>,
}

impl Drivers {
    pub(crate) fn new(services: Arc<Services>, runtime: runtime::Handle, server_url: &str) -> Self {
        let running = Arc::<Running>::default();
        let drivers = Arc::downgrade(&running);
        services.jfyi.approve_scripts_with(move |binding, script| {
            let driver = drivers
                .upgrade()
                .and_then(|running| handle_of(&running, binding.session_id.parse().ok()?));
            Box::pin(async move {
                let Some(DriverHandle(driver)) = driver else { return false };
                let (reply, approved) = oneshot::channel();
                driver.send(Request::ApproveScript { script, reply }).await.is_ok()
                    && approved.await == Ok(true)
            })
        });
        Self {
            services,
            runtime,
            server_url: server_url.into(),
            running,
            prepared: Mutex::default(),
            idle_limit: Mutex::new(USUAL_IDLE_LIMIT),
        }
    }

    /// The session's driver, started if need be. Fails if another process drives the session.
    pub(crate) fn driver(&self, id: SessionId, attendance: Attendance) -> Result<DriverHandle> {
        let mut running = self.running_after_retirement(id);
        if let Some((handle, _)) = running.get(&id) {
            return Ok(handle.clone());
        }
        let session = self.services.store.read(|db| db.session(id))?;
        let lock = SessionLock::acquire(&self.services.home, id)?;
        recovery::recover(&self.services.store, &lock)?;

        let (sender, requests) = mpsc::channel(64);
        let (services, server_url, runtime) =
            (self.services.clone(), self.server_url.clone(), self.runtime.clone());
        let retirement =
            Retirement { after: *locked(&self.idle_limit), running: Arc::downgrade(&self.running) };
        // A thread of its own lets the driver use SQLite and files without holding anyone else up.
        let thread = thread::Builder::new()
            .name("session".into())
            .spawn(move || {
                let driver =
                    Driver::new(services.clone(), session, server_url, attendance, retirement);
                runtime.block_on(driver.run(requests));
                drop(lock);
                if let Err(error) = wiping::finish_if_quiet(&services) {
                    services.report(&error);
                }
            })
            .context("Cannot start the session")?;
        let handle = DriverHandle(sender);
        running.insert(id, (handle.clone(), thread));
        Ok(handle)
    }

    /// Waits for the session's driver to end if it is retiring, without holding up other sessions.
    fn running_after_retirement(&self, id: SessionId) -> MutexGuard<'_, Threads> {
        loop {
            let mut running = locked(&self.running);
            running.retain(|_, (_, thread)| !thread.is_finished());
            if running.get(&id).is_none_or(|(handle, _)| !handle.0.is_closed()) {
                return running;
            }
            drop(running);
            thread::sleep(Duration::from_millis(10));
        }
    }

    fn running_driver(&self, id: SessionId) -> Option<DriverHandle> {
        handle_of(&self.running, id)
    }

    /// The titles of the sessions whose turn [`Self::close`] would stop.
    pub(crate) fn in_a_turn(&self) -> Result<Vec<String>> {
        let driven: Vec<SessionId> = locked(&self.running)
            .iter()
            .filter(|(_, (handle, _))| !handle.0.is_closed())
            .map(|(id, _)| *id)
            .collect();
        self.services.store.read(|db| {
            let busy = db.busy_sessions()?.into_iter().filter(|id| driven.contains(id));
            let sessions = busy.map(|id| db.session(id)).collect::<Result<Vec<_>>>()?;
            let titles = sessions.into_iter().map(|session| session.title);
            // A draft has no title, and no turn yet.
            Ok(titles.filter(|title| !title.is_empty()).collect())
        })
    }

    pub(crate) fn close(&self) {
        self.close_where(|_| true);
    }

    fn close_where(&self, which: impl Fn(SessionId) -> bool) {
        let running: Vec<_> = locked(&self.running)
            .extract_if(|id, _| which(*id))
            .map(|(_, driver)| driver)
            .collect();
        for (handle, _) in &running {
            let _already_closed = handle.send(Request::Close);
        }
        for (_, thread) in running {
            if thread.join().is_err() {
                tracing::error!("a session's thread panicked");
            }
        }
    }
}
