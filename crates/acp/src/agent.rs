use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use agent_client_protocol as rpc;
use agent_client_protocol::v1::schema::{CancelNotification, ContentBlock, PromptRequest};
use model::{Context, ItemId, OptionValue, Result};
use serde_json::{Value, json};
use tokio::sync::mpsc::Receiver;
use tokio::sync::oneshot;
use tokio::time::timeout;
use tokio_util::sync::{CancellationToken, DropGuard};

use crate::connection::Connection;
use crate::errors::{AgentErrors, internal_error, log_if_unsent};
use crate::handshake::{Handshake, OpenError};
use crate::inbox::Inbox;
use crate::process::Process;
use crate::{AgentEvent, Opened, Part, Program, Setup, StopReason, event, group, options};

/// An agent's process with one open session. Dropping it ends the process and all that it started.
pub struct Agent {
    connection: Connection,
    inbox: Arc<Inbox>,
    session: String,
    takes_images: bool,
    errors: AgentErrors,
    stop: DropGuard,
    ended: CancellationToken,
    group_id: Option<u32>,
}

impl Agent {
    /// Starts the agent and opens a session: by resuming, else by loading, else a new one.
    ///
    /// History that the agent replays is never passed on. Only the setup's time limit applies,
    /// since the agent may be downloading. Dropping the future ends the process. The agent's pipe
    /// is read only as fast as the events are.
    pub async fn start(
        mut program: Program,
        setup: Setup,
    ) -> Result<(Self, Opened, Receiver<AgentEvent>)> {
        program.dir =
            std::path::absolute(&program.dir).context("Could not find the agent's folder")?;
        let process = Process::spawn(&program, setup.diagnostics.clone())?;
        let (stop, ended) =
            (process.shutdown.stop.clone().drop_guard(), process.shutdown.ended.clone());
        let group_id = process.group_id;
        let (inbox, events) = Inbox::new();
        let errors = AgentErrors { agent: program.name };

        let (limit, printed) = (setup.limit.unwrap_or(Duration::MAX), setup.diagnostics.clone());
        let opening = async {
            let connection =
                Connection::open(process, inbox.clone()).await.ok_or(OpenError::AgentExited)?;
            let handshake = Handshake { connection: &connection, inbox: &inbox };
            let opened = handshake.open_session(&program.dir, setup).await?;
            Ok((connection, opened))
        };
        let (connection, opened) = match timeout(limit, opening).await {
            Ok(Ok(open)) => open,
            Ok(Err(OpenError::Refused(error))) => {
                return Err(errors.failure("start a session", &error));
            }
            Ok(Err(OpenError::NotRestored(error))) => return Err(errors.not_restored(&error)),
            Ok(Err(OpenError::AgentExited)) => {
                drop(stop);
                return Err(errors.exited_at_start(event::exit(events).await));
            }
            Err(_) => return Err(errors.timed_out_at_start(limit, &printed.text())),
        };
        let (session, takes_images) = (opened.session.clone(), opened.takes_images);
        let agent =
            Self { connection, inbox, session, takes_images, errors, stop, ended, group_id };
        Ok((agent, opened, events))
    }

    /// Whether the program says that it is Gemini CLI, whatever the user calls it.
    pub fn is_gemini(&self) -> bool {
        self.inbox.session().agent == "gemini-cli"
    }

    /// Whether the agent took the setup's hook. Returns `None` if the protocol does not tell.
    pub fn takes_hook(&self) -> Option<bool> {
        self.inbox.session().takes_hook
    }

    /// Begins a turn. It ends in one `TurnEnded`, or else in `Exited`.
    pub fn prompt(&self, parts: Vec<Part>) {
        self.inbox.session().begin_turn();
        let request = PromptRequest::new(self.session.clone(), self.blocks(parts));
        let (inbox, errors) = (self.inbox.clone(), self.errors.clone());
        log_if_unsent(self.connection.request(&request, async move |answer| {
            let system_error = inbox.session().system_error.take();
            let outcome = answer.and_then(|answer| stop_reason(&answer, system_error));
            let outcome = outcome.map_err(|error| errors.failure("finish its turn", &error));
            inbox.emit([AgentEvent::TurnEnded(outcome)]).await;
        }));
    }

    /// Offers a message to the running turn. `Steered` says whether the agent took it.
    pub fn steer(&self, message: ItemId, parts: Vec<Part>) {
        // Without this, an agent whose turn has just ended would begin one that no prompt waits for.
        let meta = json!({"steering": {"idleBehavior": "promptRequired"}});
        let params =
            json!({"sessionId": self.session, "prompt": self.blocks(parts), "_meta": meta});
        let inbox = self.inbox.clone();
        let answered = async move |answer: Result<Value, rpc::Error>| {
            let answer = answer
                .inspect_err(|error| tracing::info!(%error, "the agent refused to be steered"));
            let is_taken = answer
                .is_ok_and(|it| it["outcome"] == "injected" || it["outcome"] == "startedNewTurn");
            inbox.emit([AgentEvent::Steered { message, is_taken }]).await;
        };
        let request = rpc::UntypedMessage::new("_session/steering", params);
        log_if_unsent(request.and_then(|request| self.connection.request(&request, answered)));
    }

    fn blocks(&self, parts: Vec<Part>) -> Vec<ContentBlock> {
        let raw_links = self.is_gemini();
        parts.into_iter().map(|part| part.into_block(self.takes_images, raw_links)).collect()
    }

    /// Asks the agent to end its turn, and answers its open requests with `cancelled`.
    pub fn cancel(&self) {
        self.connection.notify(CancelNotification::new(self.session.clone()));
        self.inbox.requests.cancel_all();
    }

    /// Sends the request at once. The change arrives as an `Options` event, and the future resolves
    /// only after that event, so keep reading events while waiting for it.
    pub fn set_option(
        &self,
        id: String,
        value: OptionValue,
    ) -> impl Future<Output = Result<()>> + Send + use<> {
        let (sender, outcome) = oneshot::channel();
        let asked = self.ask_for_option(id, value, sender);
        let errors = self.errors.clone();
        async move {
            let outcome = match asked {
                Ok(()) => outcome.await.unwrap_or_else(|_| Err(internal_error("it has exited."))),
                Err(error) => Err(error),
            };
            outcome.map_err(|error| errors.failure("change that setting", &error))
        }
    }

    fn ask_for_option(
        &self,
        id: String,
        value: OptionValue,
        outcome: oneshot::Sender<Result<(), rpc::Error>>,
    ) -> Result<(), rpc::Error> {
        if !self.inbox.session().options.offers(&id, &value) {
            return Err(internal_error(format!("it does not offer {}.", json!(value))));
        }
        let (method, params) = options::request(&self.session, &id, &value);
        let inbox = self.inbox.clone();
        self.connection.request(&rpc::UntypedMessage::new(method, params)?, async move |answer| {
            let event = answer.as_ref().ok().and_then(|answer| {
                inbox.session().change_options(|options| {
                    options.set(&id, value);
                    options.apply_config_options(answer);
                })
            });
            inbox.emit(event).await;
            // The caller is free not to wait.
            _ = outcome.send(answer.map(drop));
        })
    }

    /// The ids of the agent's process and of all that it has started, where the system lists them.
    pub fn processes(&self) -> Option<HashSet<u32>> {
        group::members(self.group_id?)
    }

    /// Closes stdin, then sends the group SIGTERM and SIGKILL, each after up to a second. It does
    /// not depend on the events being read.
    pub async fn shutdown(self) {
        drop(self.stop);
        self.ended.cancelled().await;
    }
}

fn stop_reason(answer: &Value, system_error: Option<String>) -> Result<StopReason, rpc::Error> {
    let reason = answer["stopReason"]
        .as_str()
        .ok_or_else(|| internal_error("its answer does not say why it stopped."))?;
    match (StopReason::named(reason), system_error) {
        // Codex ends a failed turn like any other.
        (StopReason::EndTurn, Some(said)) if said.is_empty() => {
            Err(internal_error("it reported a system error."))
        }
        (StopReason::EndTurn, Some(said)) => Err(internal_error(said)),
        (reason, _) => Ok(reason),
    }
}
