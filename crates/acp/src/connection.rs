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
use tokio::time::{Instant, timeout};

use crate::diagnostics::Diagnostics;
use crate::errors::log_if_unsent;
use crate::frame;
use crate::inbox::Inbox;
use crate::lines::Lines;
use crate::process::{Process, Shutdown};

const UPDATE: &str = "session/update";
const LINE_LIMIT_MIB: usize = 64;
/// How many messages may be read ahead of the inbox. The protocol crate's own queues have no bound.
const READ_AHEAD: usize = 32;
/// How long a stream of updates collects in the pipe. Waking for each costs more than reading it.
const BATCH_DELAY: Duration = Duration::from_millis(4);
/// How long to go on reading after the agent's group has gone, since a process that left the group
/// can hold the pipe open for ever.
const READ_AFTER_EXIT: Duration = Duration::from_secs(1);

#[derive(Clone)]
pub(crate) struct Connection(rpc::ConnectionTo<rpc::Agent>);

impl Connection {
    /// Feeds `inbox` until the process has ended, and then tells it so.
    pub(crate) async fn open(process: Process, inbox: Arc<Inbox>) -> Option<Self> {
        let Process { stdin, stdout, shutdown, status, diagnostics, .. } = process;
        let (ours, theirs) = rpc::Channel::duplex();
        let handler = Handler {
            inbox: inbox.clone(),
            read_ahead: Arc::new(Semaphore::new(READ_AHEAD)),
            updates: Arc::new(Semaphore::new(0)),
        };
        tokio::spawn(write(ours.rx, stdin, shutdown.clone()));
        tokio::spawn(read(stdout, ours.tx, handler.clone(), diagnostics.clone(), shutdown.clone()));

        let (connected, connection) = oneshot::channel();
        tokio::spawn(async move {
            // This skips the crate's version check. The handshake makes its own, with a helpful
            // message.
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
            handler.read_ahead.close();
            handler.updates.close();
            shutdown.stop.cancel();
            let status =
                status.await.unwrap_or_else(|error| format!("could not be watched ({error})"));
            inbox.exited(status, diagnostics.text()).await;
        });
        connection.await.ok()
    }

    /// `answered` runs in order with the agent's other messages. It never runs if the agent exits
    /// without answering.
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
        log_if_unsent(sent);
        Ok(())
    }

    pub(crate) fn notify(&self, notification: impl rpc::JsonRpcNotification) {
        log_if_unsent(self.0.send_notification(notification));
    }
}

#[derive(Clone)]
struct Handler {
    inbox: Arc<Inbox>,
    read_ahead: Arc<Semaphore>,
    /// Gains a permit for each update that has come through the protocol crate.
    updates: Arc<Semaphore>,
}

impl rpc::HandleDispatchFrom<rpc::Agent> for Handler {
    async fn handle_dispatch_from(
        &mut self,
        message: Dispatch,
        _: rpc::ConnectionTo<rpc::Agent>,
    ) -> Result<Handled<Dispatch>, rpc::Error> {
        let is_counted = counts_as_read_ahead(message.method());
        match message {
            Dispatch::Notification(rpc::UntypedMessage { method, params }) => {
                self.inbox.emit(self.inbox.events_of(&method, params)).await;
                self.updates.add_permits((method == UPDATE).into());
            }
            Dispatch::Request(request, responder) => {
                self.inbox.handle_request(request, responder).await
            }
            Dispatch::Response(..) => return Ok(Handled::No { message, retry: false }),
        }
        self.read_ahead.add_permits(is_counted.into());
        Ok(Handled::Yes)
    }

    fn describe_chain(&self) -> impl Debug {
        "inbox"
    }
}

/// The protocol crate may handle a `$/` message itself, and then its permit would never be
/// returned.
fn counts_as_read_ahead(method: &str) -> bool {
    !method.starts_with("$/")
}

async fn read(
    stdout: ChildStdout,
    frames: UnboundedSender<TransportFrame>,
    Handler { inbox, read_ahead, updates }: Handler,
    diagnostics: Arc<Diagnostics>,
    shutdown: Shutdown,
) {
    let mut lines = Lines::new(stdout, LINE_LIMIT_MIB << 20);
    // Only time spent on the pipe counts, so a slow consumer loses nothing.
    let mut time_left = READ_AFTER_EXIT;
    // Updates come by the thousand, so they bypass the protocol crate when it holds no earlier
    // message that they could overtake. That is certain once an update has passed through it.
    let mut follows_update = false;
    let mut batch = Vec::new();
    while !time_left.is_zero() {
        if !batch.is_empty() && !lines.has_next() {
            inbox.emit(batch.drain(..)).await;
            lines = match lines.pause(BATCH_DELAY).await {
                Ok(lines) => lines,
                Err(error) => return tracing::warn!(%error, "could not read from an agent"),
            };
        }
        let line = match shutdown.ended.run_until_cancelled(lines.next()).await {
            Some(line) => line,
            None => {
                let began = Instant::now();
                let line = timeout(time_left, lines.next()).await.ok().flatten();
                time_left = time_left.saturating_sub(began.elapsed());
                line
            }
        };
        let Some(line) = line else { break };
        if follows_update && !line.cut && inbox.add_text(&line.text, &mut batch) {
            continue;
        }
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
                batch.extend(inbox.events_of(UPDATE, params.into()));
            }
            continue;
        }
        inbox.emit(batch.drain(..)).await;
        let is_counted = match &message {
            RawJsonRpcMessage::Request(request) => counts_as_read_ahead(&request.method),
            RawJsonRpcMessage::Notification(notification) => {
                counts_as_read_ahead(&notification.method)
            }
            RawJsonRpcMessage::Response(_) => false,
        };
        let Ok(permit) = read_ahead.acquire_many(is_counted.into()).await else { break };
        permit.forget();
        if frames.unbounded_send(TransportFrame::Single(message)).is_err() {
            break;
        }
        let Ok(handled) = updates.acquire_many(is_update.into()).await else { break };
        handled.forget();
    }
    inbox.emit(batch).await;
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

async fn write(
    mut frames: UnboundedReceiver<TransportFrame>,
    mut stdin: ChildStdin,
    shutdown: Shutdown,
) {
    let writing = async {
        while let Some(frame) = frames.next().await {
            let line = frame.to_json().map_err(std::io::Error::other)? + "\n";
            stdin.write_all(line.as_bytes()).await?;
            stdin.flush().await?;
        }
        std::io::Result::Ok(())
    };
    if let Some(Err(error)) = shutdown.stop.run_until_cancelled(writing).await {
        tracing::debug!(%error, "could not write to an agent");
    }
    drop(stdin);
    shutdown.stop.cancel();
    // Closing the queue would end the connection before it has passed on the agent's last messages.
    while frames.next().await.is_some() {}
}
