use std::sync::Arc;

use agent_client_protocol as rpc;
use agent_client_protocol::v1::schema::{
    CancelNotification, PromptRequest, SessionConfigValueId, SetSessionConfigOptionRequest,
    SetSessionModeRequest,
};
use model::{Context, Result};
use serde_json::Value;
use tokio::sync::mpsc::Receiver;
use tokio::sync::oneshot;
use tokio_util::sync::{CancellationToken, DropGuard};

use crate::connection::{Connection, note_unsent};
use crate::failure::{Wording, because};
use crate::inbox::Inbox;
use crate::modes::ModeOffer;
use crate::opening::{NotOpened, Opening};
use crate::process::Process;
use crate::{AgentEvent, Opened, Program, Setup, StopReason};

/// An agent's process with one open session. Dropping it ends the process and all that it started.
pub struct Agent {
    connection: Connection,
    inbox: Arc<Inbox>,
    session: String,
    wording: Wording,
    stop: DropGuard,
    over: CancellationToken,
}

impl Agent {
    /// Starts the agent and opens a session: by resuming, else by loading, else a new one.
    ///
    /// History that the agent replays is never passed on. There is no time-out, since the agent may
    /// be downloading; dropping the future ends the process. While the events are not read, neither
    /// is the agent's pipe.
    pub async fn start(
        mut program: Program,
        setup: Setup,
    ) -> Result<(Self, Opened, Receiver<AgentEvent>)> {
        program.dir =
            std::path::absolute(&program.dir).context("Could not find the agent's folder")?;
        let process = Process::spawn(&program)?;
        let (stop, over) = (process.life.stop.clone().drop_guard(), process.life.over.clone());
        let (inbox, mut events) = Inbox::new();
        let inbox = Arc::new(inbox);
        let mut wording = Wording::new(program.name);

        if let Some(connection) = Connection::open(process, inbox.clone()).await {
            let opening = Opening { connection: &connection, inbox: &inbox, wording: &mut wording };
            match opening.run(&program.dir, setup).await {
                Ok(opened) => {
                    let session = opened.session.clone();
                    return Ok((
                        Self { connection, inbox, session, wording, stop, over },
                        opened,
                        events,
                    ));
                }
                Err(NotOpened::Refused(error)) => {
                    return Err(wording.failure("start a session", &error));
                }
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

    /// Begins a turn with these text blocks. It ends in one `TurnEnded`, or else in `Exited`.
    pub fn prompt(&self, blocks: Vec<String>) {
        self.inbox.session().begin_turn();
        let request =
            PromptRequest::new(self.session.clone(), blocks.into_iter().map(Into::into).collect());
        let (inbox, wording) = (self.inbox.clone(), self.wording.clone());
        note_unsent(self.connection.request(&request, async move |answer| {
            let system_error = inbox.session().take_system_error();
            let outcome = answer.and_then(|answer| stop_reason(&answer, system_error));
            let outcome = outcome.map_err(|error| wording.failure("finish its turn", &error));
            inbox.emit([AgentEvent::TurnEnded(outcome)]).await;
        }));
    }

    /// Asks the agent to end its turn, and answers its open permission requests with `cancelled`.
    pub fn cancel(&self) {
        self.connection.notify(CancelNotification::new(self.session.clone()));
        self.inbox.permissions.cancel_all();
    }

    /// Asks at once. A change also arrives as a `Modes` event.
    ///
    /// The answer comes behind the events before it, so keep reading those while waiting for it.
    pub fn set_mode(
        &self,
        id: String,
    ) -> impl Future<Output = Result<()>> + Send + 'static + use<> {
        let (sender, outcome) = oneshot::channel();
        let asked = self.ask_for_mode(id, sender);
        let wording = self.wording.clone();
        async move {
            let outcome = match asked {
                Ok(()) => outcome.await.unwrap_or_else(|_| Err(because("it has exited."))),
                Err(error) => Err(error),
            };
            outcome.map_err(|error| wording.failure("change its mode", &error))
        }
    }

    fn ask_for_mode(
        &self,
        id: String,
        outcome: oneshot::Sender<Result<(), rpc::Error>>,
    ) -> Result<(), rpc::Error> {
        let offer = self.inbox.session().modes.clone().filter(|offer| offer.has(&id));
        let offer = offer.ok_or_else(|| because(format!("it has no mode \"{id}\".")))?;
        let (inbox, mode) = (self.inbox.clone(), id.clone());
        let answered = async move |answer: Result<Value, rpc::Error>| {
            let event =
                answer.as_ref().ok().and_then(|answer| match ModeOffer::of_options(answer) {
                    Some(offer) => inbox.session().offer(offer),
                    None => inbox.session().enter_mode(&mode),
                });
            // The caller is free not to wait.
            _ = outcome.send(answer.map(drop));
            inbox.emit(event).await;
        };
        let session = self.session.clone();
        match offer.option {
            Some(option) => {
                let request = SetSessionConfigOptionRequest::new(
                    session,
                    option,
                    SessionConfigValueId::new(id),
                );
                self.connection.request(&request, answered)
            }
            None => self.connection.request(&SetSessionModeRequest::new(session, id), answered),
        }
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
