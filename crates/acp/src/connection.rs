//! Joins an agent's pipes to the protocol crate, and that to the inbox.

use std::fmt::Debug;
use std::mem;
use std::sync::Arc;
use std::time::Duration;

use agent_client_protocol as rpc;
use futures::StreamExt;
use futures::channel::mpsc::{UnboundedReceiver, UnboundedSender};
use rpc::{Dispatch, Handled, JsonRpcMessage, RawJsonRpcMessage, TransportFrame};
use serde_json::{Value, json};
use tokio::io::AsyncWriteExt;
use tokio::process::{ChildStdin, ChildStdout};
use tokio::sync::{Semaphore, oneshot};
use tokio::time::{Instant, sleep, timeout};

use crate::diagnostics::Diagnostics;
use crate::frame;
use crate::inbox::Inbox;
use crate::lines::Lines;
use crate::process::{Life, Process};

const UPDATE: &str = "session/update";
const LINE_LIMIT_MIB: usize = 64;
/// How many messages may be read ahead of the inbox. The protocol crate's own queues have no bound.
const READ_AHEAD: usize = 32;
/// How long a stream of updates collects in the pipe. Waking for each costs more than reading it.
const GATHER: Duration = Duration::from_millis(1);
/// How long to go on reading after the agent's group has gone, since a process that left the group
/// can hold the pipe open for ever.
const LAST_WORDS: Duration = Duration::from_secs(1);

#[derive(Clone)]
pub(crate) struct Connection(rpc::ConnectionTo<rpc::Agent>);

impl Connection {
    /// Feeds `inbox` until the process has ended, and then tells it so.
    pub(crate) async fn open(process: Process, inbox: Arc<Inbox>) -> Option<Self> {
        let Process { stdin, stdout, life, status, diagnostics, .. } = process;
        let (ours, theirs) = rpc::Channel::duplex();
        let handler = Handler {
            inbox: inbox.clone(),
            room: Arc::new(Semaphore::new(READ_AHEAD)),
            updates: Arc::new(Semaphore::new(0)),
        };
        tokio::spawn(write(ours.rx, stdin, life.clone()));
        tokio::spawn(read(stdout, ours.tx, handler.clone(), diagnostics.clone(), life.clone()));

        let (connected, connection) = oneshot::channel();
        tokio::spawn(async move {
            // Without the crate's version guard: `opening` checks the version, and says what to do.
            let outcome = rpc::Builder::new(rpc::Client)
                .with_handler(handler.clone())
                .connect_with(theirs, async |connection| {
                    if connected.send(Self(connection.clone())).is_ok() {
                        connection.incoming_closed().await;
                    }
                    Ok(())
                })
                .await;
            if let Err(error) = outcome {
                tracing::warn!(%error, "the connection to an agent failed");
            }
            handler.room.close();
            handler.updates.close();
            life.stop.cancel();
            let status =
                status.await.unwrap_or_else(|error| format!("could not be watched ({error})"));
            inbox.exited(status, diagnostics.text()).await;
        });
        connection.await.ok()
    }

    /// `answered` runs after the messages that came before the answer, and holds back those after
    /// it. If the agent goes without answering, it is dropped unrun.
    pub(crate) fn request<F>(
        &self,
        request: &impl JsonRpcMessage,
        answered: impl FnOnce(Result<Value, rpc::Error>) -> F + Send + 'static,
    ) -> Result<(), rpc::Error>
    where
        F: Future<Output = ()> + Send + 'static,
    {
        // Untyped, because the crate's own types refuse an answer with a value they do not know.
        let request = self.0.prepare_request(request.to_untyped_message()?);
        let sent = request.on_receiving_result(async move |answer| {
            let gone = |error| {
                rpc::is_incoming_transport_closed(error) || rpc::is_connection_terminated(error)
            };
            if !answer.as_ref().is_err_and(gone) {
                answered(answer).await;
            }
            Ok(())
        });
        note_unsent(sent);
        Ok(())
    }

    pub(crate) fn notify(&self, notification: impl rpc::JsonRpcNotification) {
        note_unsent(self.0.send_notification(notification));
    }
}

/// Sending fails only once the agent has gone, which `Exited` reports.
pub(crate) fn note_unsent(sent: Result<(), rpc::Error>) {
    if let Err(error) = sent {
        tracing::debug!(%error, "a message to an agent was not sent");
    }
}

#[derive(Clone)]
struct Handler {
    inbox: Arc<Inbox>,
    room: Arc<Semaphore>,
    /// Gains a permit for each update that has come through the protocol crate.
    updates: Arc<Semaphore>,
}

impl rpc::HandleDispatchFrom<rpc::Agent> for Handler {
    async fn handle_dispatch_from(
        &mut self,
        message: Dispatch,
        _: rpc::ConnectionTo<rpc::Agent>,
    ) -> Result<Handled<Dispatch>, rpc::Error> {
        let took_room = takes_room(message.method());
        match message {
            Dispatch::Notification(notification) => {
                let is_update = notification.method == UPDATE;
                self.inbox.notified(notification).await;
                self.updates.add_permits(is_update.into());
            }
            Dispatch::Request(request, responder) => self.inbox.asked(request, responder).await,
            Dispatch::Response(..) => return Ok(Handled::No { message, retry: false }),
        }
        self.room.add_permits(took_room.into());
        Ok(Handled::Yes)
    }

    fn describe_chain(&self) -> impl Debug {
        "inbox"
    }
}

/// The protocol crate may keep a `$/` message to itself, and its room would never be given back.
fn takes_room(method: &str) -> bool {
    !method.starts_with("$/")
}

async fn read(
    stdout: ChildStdout,
    frames: UnboundedSender<TransportFrame>,
    Handler { inbox, room, updates }: Handler,
    diagnostics: Arc<Diagnostics>,
    life: Life,
) {
    let mut lines = Lines::new(stdout, LINE_LIMIT_MIB << 20);
    // Only time spent on the pipe counts, so a slow consumer loses nothing.
    let mut patience = LAST_WORDS;
    // Updates come by the thousand, so they go round the protocol crate while it holds nothing that
    // they could overtake. That is so once an update has come through it.
    let mut follows_update = false;
    let mut gathered = Vec::new();
    while !patience.is_zero() {
        if !gathered.is_empty() && !lines.has_next() {
            inbox.emit(gathered.drain(..)).await;
            sleep(GATHER).await;
        }
        let line = match life.over.run_until_cancelled(lines.next()).await {
            Some(line) => line,
            None => {
                let began = Instant::now();
                let line = timeout(patience, lines.next()).await.ok().flatten();
                patience = patience.saturating_sub(began.elapsed());
                line
            }
        };
        let Some(line) = line else { break };
        let message = if line.cut { Some(too_long()) } else { frame::parse(&line.text) };
        let message = message.or_else(|| {
            let (stray, answer) = frame::answer_behind_text(&line.text).unzip();
            diagnostics.stdout(stray.unwrap_or(&line.text));
            answer
        });
        let Some(message) = message else { continue };
        let is_update =
            matches!(&message, RawJsonRpcMessage::Notification(it) if &*it.method == UPDATE);
        if mem::replace(&mut follows_update, is_update)
            && is_update
            && let RawJsonRpcMessage::Notification(update) = message
        {
            if let Some(rpc::RawJsonRpcParams::Object(params)) = update.params {
                gathered.extend(inbox.events_of(UPDATE, params.into()));
            }
            continue;
        }
        inbox.emit(gathered.drain(..)).await;
        let needs_room = match &message {
            RawJsonRpcMessage::Request(request) => takes_room(&request.method),
            RawJsonRpcMessage::Notification(notification) => takes_room(&notification.method),
            RawJsonRpcMessage::Response(_) => false,
        };
        let Ok(permit) = room.acquire_many(needs_room.into()).await else { break };
        permit.forget();
        if frames.unbounded_send(TransportFrame::Single(message)).is_err() {
            break;
        }
        let Ok(handled) = updates.acquire_many(is_update.into()).await else { break };
        handled.forget();
    }
    inbox.emit(gathered).await;
}

/// Takes the place of a message that was too long, so that the user learns of it in order.
fn too_long() -> RawJsonRpcMessage {
    let title = format!(
        "The agent sent a message of more than {LINE_LIMIT_MIB} MiB, which Frond skipped. \
         If the turn does not end, press Stop."
    );
    let notice = json!({ "sessionUpdate": "notice", "severity": "warning", "title": title });
    let params =
        rpc::RawJsonRpcParams::Object([("update".to_owned(), notice)].into_iter().collect());
    rpc::RawJsonRpcNotification { method: UPDATE.into(), params: Some(params) }.into()
}

async fn write(mut frames: UnboundedReceiver<TransportFrame>, mut stdin: ChildStdin, life: Life) {
    let writing = async {
        while let Some(frame) = frames.next().await {
            let line = frame.to_json().map_err(std::io::Error::other)? + "\n";
            stdin.write_all(line.as_bytes()).await?;
            stdin.flush().await?;
        }
        std::io::Result::Ok(())
    };
    if let Some(Err(error)) = life.stop.run_until_cancelled(writing).await {
        tracing::debug!(%error, "could not write to an agent");
    }
    drop(stdin);
    life.stop.cancel();
    // Closing the queue would end the connection before it has passed on the agent's last words.
    while frames.next().await.is_some() {}
}
