use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use agent_client_protocol as rpc;
use agent_client_protocol::v1::schema::{CancelNotification, PromptRequest};
use model::{Context, OptionValue, Result};
use serde_json::Value;
use tokio::sync::mpsc::Receiver;
use tokio::sync::oneshot;
use tokio::time::timeout;
use tokio_util::sync::{CancellationToken, DropGuard};

use crate::connection::{Connection, note_unsent};
use crate::failure::{Wording, because};
use crate::inbox::Inbox;
use crate::opening::{NotOpened, Opening};
use crate::process::Process;
use crate::{AgentEvent, Opened, Part, Program, Setup, StopReason, group, options};

/// An agent's process with one open session. Dropping it ends the process and all that it started.
pub struct Agent {
    connection: Connection,
    inbox: Arc<Inbox>,
    session: String,
    takes_images: bool,
    wording: Wording,
    stop: DropGuard,
    over: CancellationToken,
    group_id: Option<u32>,
}

impl Agent {
    /// Starts the agent and opens a session: by resuming, else by loading, else a new one.
    ///
    /// History that the agent replays is never passed on. There is no time-out but the setup's,
    /// since the agent may be downloading; dropping the future ends the process. While the events
    /// are not read, neither is the agent's pipe.
    pub async fn start(
        mut program: Program,
        setup: Setup,
    ) -> Result<(Self, Opened, Receiver<AgentEvent>)> {
        program.dir =
            std::path::absolute(&program.dir).context("Could not find the agent's folder")?;
        let process = Process::spawn(&program, setup.diagnostics.clone())?;
        let (stop, over) = (process.life.stop.clone().drop_guard(), process.life.over.clone());
        let group_id = process.group_id;
        let (inbox, mut events) = Inbox::new();
        let inbox = Arc::new(inbox);
        let wording = Wording { agent: program.name };

        if let Some(connection) = Connection::open(process, inbox.clone()).await {
            let opening = Opening { connection: &connection, inbox: &inbox };
            let (limit, printed) =
                (setup.limit.unwrap_or(Duration::MAX), setup.diagnostics.clone());
            let Ok(opened) = timeout(limit, opening.run(&program.dir, setup)).await else {
                return Err(wording.silence_at_start(limit, &printed.text()));
            };
            match opened {
                Ok(opened) => {
                    let (session, takes_images) = (opened.session.clone(), opened.takes_images);
                    return Ok((
                        Self {
                            connection,
                            inbox,
                            session,
                            takes_images,
                            wording,
                            stop,
                            over,
                            group_id,
                        },
                        opened,
                        events,
                    ));
                }
                Err(NotOpened::Refused(error)) => {
                    return Err(wording.failure("start a session", &error));
                }
                Err(NotOpened::NotRestored(error)) => return Err(wording.not_restored(&error)),
                Err(NotOpened::Gone) => {}
            }
        }
        drop(stop);
        while let Some(event) = events.recv().await {
            if let AgentEvent::Exited { status, stderr } = event {
                return Err(wording.exit_at_start(&status, &stderr));
            }
        }
        Err(wording.exit_at_start("ended", ""))
    }

    /// Whether the program says that it is Gemini CLI, whatever the user calls it.
    pub fn is_gemini(&self) -> bool {
        self.inbox.session().agent == "gemini-cli"
    }

    /// Begins a turn. It ends in one `TurnEnded`, or else in `Exited`.
    pub fn prompt(&self, parts: Vec<Part>) {
        self.inbox.session().begin_turn();
        let raw_links = self.is_gemini();
        let request = PromptRequest::new(
            self.session.clone(),
            parts.into_iter().map(|part| part.into_block(self.takes_images, raw_links)).collect(),
        );
        let (inbox, wording) = (self.inbox.clone(), self.wording.clone());
        note_unsent(self.connection.request(&request, async move |answer| {
            let system_error = inbox.session().take_system_error();
            let outcome = answer.and_then(|answer| stop_reason(&answer, system_error));
            let outcome = outcome.map_err(|error| wording.failure("finish its turn", &error));
            inbox.emit([AgentEvent::TurnEnded(outcome)]).await;
        }));
    }

    /// Asks the agent to end its turn, and answers its open requests with `cancelled`.
    pub fn cancel(&self) {
        self.connection.notify(CancelNotification::new(self.session.clone()));
        self.inbox.requests.cancel_all();
    }

    /// Asks at once. The change arrives as an `Options` event, and the answer comes behind that and
    /// the events before it, so keep reading those while waiting.
    pub fn set_option(
        &self,
        id: String,
        value: OptionValue,
    ) -> impl Future<Output = Result<()>> + Send + use<> {
        let (sender, outcome) = oneshot::channel();
        let asked = self.ask_for_option(id, value, sender);
        let wording = self.wording.clone();
        async move {
            let outcome = match asked {
                Ok(()) => outcome.await.unwrap_or_else(|_| Err(because("it has exited."))),
                Err(error) => Err(error),
            };
            outcome.map_err(|error| wording.failure("change that setting", &error))
        }
    }

    fn ask_for_option(
        &self,
        id: String,
        value: OptionValue,
        outcome: oneshot::Sender<Result<(), rpc::Error>>,
    ) -> Result<(), rpc::Error> {
        if !self.inbox.session().options.offers(&id, &value) {
            return Err(because(format!("it does not offer {}.", serde_json::json!(value))));
        }
        let (method, params) = options::request(&self.session, &id, &value);
        let inbox = self.inbox.clone();
        self.connection.request(&rpc::UntypedMessage::new(method, params)?, async move |answer| {
            let event = answer.as_ref().ok().and_then(|answer| {
                inbox.session().change_options(|options| {
                    options.set(&id, value);
                    options.take_list(answer);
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
        self.over.cancelled().await;
    }
}

fn stop_reason(answer: &Value, system_error: Option<String>) -> Result<StopReason, rpc::Error> {
    let reason = answer["stopReason"]
        .as_str()
        .ok_or_else(|| because("its answer does not say why it stopped."))?;
    match (StopReason::named(reason), system_error) {
        // Codex ends a failed turn like any other.
        (StopReason::EndTurn, Some(said)) if said.is_empty() => {
            Err(because("it reported a system error."))
        }
        (StopReason::EndTurn, Some(said)) => Err(because(said)),
        (reason, _) => Ok(reason),
    }
}
