//! Restores an earlier session, and tells one that is gone from a refusal that may be temporary.

use std::path::Path;
use std::time::Duration;

use agent_client_protocol::{self as rpc, JsonRpcMessage};
use model::AgentOption;
use serde_json::json;

use crate::Credential;
use crate::errors::is_session_gone;
use crate::handshake::{Handshake, OpenError};

/// The silence after which a replay that runs past the agent's answer is taken to be over.
const REPLAY_PAUSE: Duration = Duration::from_millis(150);
const REPLAY_PAUSES: usize = 40;
/// Bounds the search through an agent's list of sessions.
const MAX_PAGES: usize = 50;

pub(crate) struct EarlierSession<'a> {
    pub id: &'a str,
    pub dir: &'a Path,
    pub has_history: bool,
    pub sign_in: Option<&'a str>,
    /// The agent offers to list its sessions.
    pub is_listable: bool,
}

impl Handshake<'_> {
    /// Tries the requests in order. `None` means that a new session may replace the earlier one.
    pub(crate) async fn restore_any(
        &self,
        requests: Vec<rpc::UntypedMessage>,
        EarlierSession { id, dir, has_history, sign_in, is_listable }: EarlierSession<'_>,
    ) -> Result<Option<(String, Vec<AgentOption>)>, OpenError> {
        let mut refusals = Vec::new();
        for request in requests {
            match self.restore(&request, id, sign_in).await {
                Err(OpenError::Refused(error)) => {
                    tracing::info!(%error, method = request.method(), "an agent could not restore its session");
                    refusals.push(error);
                }
                session => return session.map(Some),
            }
        }
        refusals.retain(|error| error.code != rpc::Error::method_not_found().code);
        let is_gone = refusals.iter().any(is_session_gone);
        let Some(error) = refusals.pop().filter(|_| has_history && !is_gone) else {
            return Ok(None);
        };
        // An agent that is signed out may list nothing.
        let is_signed_in = error.code != rpc::ErrorCode::AUTH_REQUIRED;
        if is_listable && is_signed_in && self.lacks_session(dir, id).await {
            return Ok(None);
        }
        Err(OpenError::NotRestored(error))
    }

    /// Whether the agent's whole list of sessions lacks this one. OpenCode says so in no other way.
    async fn lacks_session(&self, dir: &Path, id: &str) -> bool {
        let mut params = json!({ "cwd": dir });
        for _ in 0..MAX_PAGES {
            let page =
                async { self.ask(&rpc::UntypedMessage::new("session/list", &params)?).await };
            let Ok(page) = page.await else { return false };
            let sessions = page["sessions"].as_array();
            if sessions.is_none_or(|sessions| sessions.iter().any(|it| it["sessionId"] == id)) {
                return false;
            }
            if page["nextCursor"].is_null() {
                return true;
            }
            params["cursor"] = page["nextCursor"].clone();
        }
        false
    }

    async fn restore(
        &self,
        request: &(impl JsonRpcMessage + Sync),
        id: &str,
        sign_in: Option<&str>,
    ) -> Result<(String, Vec<AgentOption>), OpenError> {
        let session = match (self.open(request, Some(id.to_owned())).await, sign_in) {
            (Err(OpenError::Refused(error)), Some(method))
                if error.code == rpc::ErrorCode::AUTH_REQUIRED =>
            {
                self.authenticate(&Credential { method: method.into(), key: None }).await?;
                self.open(request, Some(id.to_owned())).await?
            }
            (session, _) => session?,
        };
        // Wait for the replay to end, because after a prompt it could not be told from the reply.
        for _ in 0..REPLAY_PAUSES {
            let before = self.inbox.session().replayed;
            tokio::time::sleep(REPLAY_PAUSE).await;
            if self.inbox.session().replayed == before {
                break;
            }
        }
        Ok(session)
    }
}
