//! How other threads reach a session's driver.

use std::{collections::HashMap, time::Duration};

use model::{
    Answer, Context, Diagnostics, Error, ItemId, OptionValue, Prompt, Result, SessionId, TurnId,
};
use parking_lot::Mutex;
use tokio::sync::{mpsc, oneshot};

use crate::hook;

pub(super) type Reply<T> = std::sync::mpsc::Sender<T>;

/// How a message runs when no user is watching, as with `frond run`.
pub(crate) struct Unattended {
    /// Whether every permission request of its turn is allowed, or else rejected.
    pub allow: bool,
    /// The id or name of the mode that the turn must run in.
    pub mode: Option<String>,
    /// How long the agent may take to open its session.
    pub start_limit: Duration,
    /// Receives the result of the turn.
    pub outcome: Reply<Result<()>>,
}

/// Why a request is denied.
pub(super) struct Reason {
    pub message: Prompt,
    /// The part of the message that is the user's own.
    pub words: String,
}

/// What the guards say of a call that a hook has forwarded.
pub(super) enum Judgement {
    Pass,
    /// With the reason, for the agent.
    Stop(String),
    /// The user is being asked.
    Ask {
        approval: oneshot::Receiver<bool>,
        refusal: String,
    },
}

pub(super) enum Request {
    /// Start the agent ahead of the first message.
    Prepare,
    /// The stored queue may hold a message to send.
    Wake,
    /// Begin a turn with this message at once, and leave the queue as it is.
    Run {
        prompt: Prompt,
        unattended: Unattended,
        begun: Reply<Result<u32>>,
    },
    /// Add this queued message to the running turn, if the agent takes that.
    Steer(ItemId),
    Stop,
    /// Stop the turn of this message, and go on with the queue.
    Interrupt {
        running: Option<ItemId>,
    },
    Kill(Reply<Result<()>>),
    /// The user has removed this message from the queue.
    Removed {
        message: Prompt,
        done: Reply<Result<()>>,
    },
    Permit {
        item: ItemId,
        option: String,
        done: Reply<Result<()>>,
    },
    /// Reject a permission request, stop the turn, and send the reason as the next message.
    Deny {
        item: ItemId,
        reason: Reason,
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
    Judge {
        call: hook::Call,
        reply: oneshot::Sender<Judgement>,
    },
    /// A hook could not do its work, for this cause.
    HookFailed(String),
    AllowOnce {
        item: ItemId,
        call_id: String,
        done: Reply<Result<()>>,
    },
    /// A new guard may allow requests that wait.
    AllowWaiting,
    SendBack {
        turn: TurnId,
        breach: Option<u32>,
        done: Reply<Result<()>>,
    },
    Diagnose(Reply<Diagnostics>),
    Close,
}

/// Sends requests to a driver. An idle driver does not end while someone holds its handle.
#[derive(Clone)]
pub(crate) struct DriverHandle(mpsc::Sender<Request>);

impl DriverHandle {
    pub(super) fn channel() -> (Self, mpsc::Receiver<Request>) {
        let (sender, requests) = mpsc::channel(64);
        (Self(sender), requests)
    }

    /// Begins a turn, and returns the position of its message in the transcript.
    pub(crate) fn run(&self, prompt: Prompt, unattended: Unattended) -> Result<u32> {
        self.ask(|begun| Request::Run { prompt, unattended, begun })?
    }

    pub(crate) async fn stop(&self) {
        let _already_closed = self.0.send(Request::Stop).await;
    }

    pub(super) async fn approve_script(&self, script: String) -> bool {
        let (reply, approved) = oneshot::channel();
        self.0.send(Request::ApproveScript { script, reply }).await.is_ok()
            && approved.await == Ok(true)
    }

    /// If the driver gives no answer, the agent's own permissions decide.
    pub(super) async fn judge(&self, call: hook::Call) -> Judgement {
        let (reply, judgement) = oneshot::channel();
        let _already_closed = self.0.send(Request::Judge { call, reply }).await.is_err();
        judgement.await.unwrap_or(Judgement::Pass)
    }

    pub(super) async fn report_hook_failure(&self, cause: String) {
        let _already_closed = self.0.send(Request::HookFailed(cause)).await;
    }

    pub(super) fn close(&self) {
        let _already_closed = self.send(Request::Close);
    }

    pub(super) fn send(&self, request: Request) -> Result<()> {
        self.0.blocking_send(request).map_err(|_| Error::new("The session has closed. Try again."))
    }

    /// Sends a request and waits for the driver's reply.
    pub(super) fn ask<T>(&self, request: impl FnOnce(Reply<T>) -> Request) -> Result<T> {
        let (reply, answer) = std::sync::mpsc::channel();
        self.send(request(reply))?;
        answer.recv().context("The session has closed")
    }
}

/// The handles of this process's drivers. Its lock is never held during I/O.
#[derive(Default)]
pub(super) struct Handles(Mutex<HashMap<SessionId, DriverHandle>>);

impl Handles {
    /// Returns `None` unless the session has a driver that still takes requests.
    pub(super) fn get(&self, session: SessionId) -> Option<DriverHandle> {
        self.0.lock().get(&session).filter(|handle| !handle.0.is_closed()).cloned()
    }

    pub(super) fn all(&self) -> Vec<DriverHandle> {
        self.0.lock().values().cloned().collect()
    }

    pub(super) fn insert(&self, session: SessionId, handle: DriverHandle) {
        let mut handles = self.0.lock();
        handles.retain(|_, handle| !handle.0.is_closed());
        handles.insert(session, handle);
    }

    pub(super) fn remove(&self, session: SessionId) -> Option<DriverHandle> {
        self.0.lock().remove(&session)
    }

    /// Closes an idle driver's channel, unless a request has come or may be coming.
    ///
    /// A command holds a handle from before it stores a message until it has woken the driver.
    /// Handles are given out under this lock, so if none is out, no message is on its way.
    pub(super) fn close_if_unused(&self, requests: &mut mpsc::Receiver<Request>) {
        let _no_new_handles = self.0.lock();
        if requests.sender_strong_count() == 1 && requests.is_empty() {
            requests.close();
        }
    }
}
