//! The single requests that come before a session is open.

use std::sync::Arc;

use agent_client_protocol::schema::ProtocolVersion;
use agent_client_protocol::v1::schema::{
    ClientCapabilities, Implementation, InitializeRequest, InitializeResponse,
};
use agent_client_protocol::{self as rpc, JsonRpcMessage, UntypedMessage};
use model::AgentOption;
use serde_json::{Value, json};
use tokio::sync::oneshot;

use crate::Credential;
use crate::connection::Connection;
use crate::errors::internal_error;
use crate::inbox::Inbox;

/// Codex's method. It writes the key to its own store, and wants it wrapped in an object.
pub(crate) const CODEX_KEY: &str = "api-key";

pub(crate) enum OpenError {
    Refused(rpc::Error),
    /// The agent may still have the earlier session, and restore it another time.
    NotRestored(rpc::Error),
    /// The process is ending, and `Exited` will say how.
    AgentExited,
}

impl From<rpc::Error> for OpenError {
    fn from(error: rpc::Error) -> Self {
        Self::Refused(error)
    }
}

pub(crate) struct Handshake<'a> {
    pub connection: &'a Connection,
    pub inbox: &'a Arc<Inbox>,
}

impl Handshake<'_> {
    pub(crate) async fn ask(
        &self,
        request: &(impl JsonRpcMessage + Sync),
    ) -> Result<Value, OpenError> {
        let (sender, answer) = oneshot::channel();
        self.connection.request(request, async |answer| _ = sender.send(answer))?;
        Ok(answer.await.map_err(|_| OpenError::AgentExited)??)
    }

    /// Returns the response both typed and raw, because the typed form drops unknown fields.
    pub(crate) async fn initialize(&self) -> Result<(InitializeResponse, Value), OpenError> {
        // Neither `fs` nor `terminal`: no agent uses the second, and the first breaks Gemini's file creation.
        let abilities = json!({
            "session": {"notices": {}, "compaction": {}, "configOptions": {"boolean": {}}},
            "auth": {"terminal": true},
            "elicitation": {"form": {}},
            "_meta": {"terminal_output": true},
        });
        let abilities: ClientCapabilities =
            serde_json::from_value(abilities).map_err(internal_error)?;
        let request = InitializeRequest::new(ProtocolVersion::V1)
            .client_capabilities(abilities)
            .client_info(Implementation::new("frond", env!("CARGO_PKG_VERSION")).title("Frond"));
        let answer = self.ask(&request).await?;
        let response: InitializeResponse = serde_json::from_value(answer.clone())
            .map_err(|error| internal_error(format!("its greeting is not valid ACP ({error}).")))?;
        if response.protocol_version != ProtocolVersion::V1 {
            let version = response.protocol_version;
            return Err(internal_error(format!(
                "it speaks version {version} of ACP and Frond speaks version 1. Use a release that speaks version 1."
            ))
            .into());
        }
        Ok((response, answer))
    }

    pub(crate) async fn open(
        &self,
        request: &(impl JsonRpcMessage + Sync),
        restoring: Option<String>,
    ) -> Result<(String, Vec<AgentOption>), OpenError> {
        self.inbox.session().begin_opening(restoring.is_some());
        let inbox = self.inbox.clone();
        let (sender, outcome) = oneshot::channel();
        self.connection.request(request, async move |answer| {
            let mut early = Vec::new();
            let outcome = answer.and_then(|answer| {
                let id = restoring.or_else(|| answer["sessionId"].as_str().map(str::to_owned));
                let id = id.ok_or_else(|| internal_error("it gave its session no id."))?;
                let mut session = inbox.session();
                early = session.open(id.clone(), &answer);
                Ok((id, session.options.0.clone()))
            });
            // The outcome is sent first, because there may be more early events than the channel
            // holds.
            if sender.send(outcome).is_ok() {
                inbox.emit(early).await;
            }
        })?;
        Ok(outcome.await.map_err(|_| OpenError::AgentExited)??)
    }

    pub(crate) async fn authenticate(&self, credential: &Credential) -> Result<(), OpenError> {
        let Credential { method, key } = credential;
        let mut params = json!({ "methodId": method });
        if let Some(key) = key {
            let key = if method == CODEX_KEY { json!({ "apiKey": key }) } else { json!(key) };
            params["_meta"] = json!({ "api-key": key });
        }
        match (self.ask(&UntypedMessage::new("authenticate", params)?).await, key) {
            // A refusal may quote the key, and is shown and stored.
            (Err(OpenError::Refused(mut error)), Some(key)) => {
                error.message = error.message.replace(key, "[key]");
                error.data = error.data.filter(|data| !data.to_string().contains(key));
                Err(error.into())
            }
            (answer, _) => answer.map(drop),
        }
    }
}
