//! An agent's errors in words for the user.

use std::time::Duration;

use agent_client_protocol::{self as rpc, ErrorCode};
use model::Error;
use serde_json::Value;

use crate::content::shorten;

/// Gemini passes on the model's HTTP status as its error code.
const UNAUTHORIZED: ErrorCode = ErrorCode::new(401);

#[derive(Clone)]
pub(crate) struct AgentErrors {
    pub agent: String,
}

impl AgentErrors {
    /// `attempt` completes "The agent could not …".
    pub(crate) fn failure(&self, attempt: &str, error: &rpc::Error) -> Error {
        let agent = &self.agent;
        let details = details(error);
        if [ErrorCode::AUTH_REQUIRED, UNAUTHORIZED].contains(&error.code) {
            let details = details.trim_end_matches('.');
            let message = format!(
                "{agent} needs you to sign in ({details}). Sign in from Frond's Settings or with the agent's own program, then try again."
            );
            return Error::coded(model::ErrorCode::SignIn, message).caused_by(error.clone());
        }
        self.refusal(attempt, error)
    }

    pub(crate) fn not_restored(&self, error: &rpc::Error) -> Error {
        let failure = self.failure("restore this session", error);
        if failure.code.is_some() {
            return failure;
        }
        let message = format!(
            "{}. Try again. If it keeps refusing, choose “Go on from a recap” in the window.",
            failure.message.trim_end_matches('.')
        );
        Error::coded(model::ErrorCode::NotRestored, message).caused_by(error.clone())
    }

    pub(crate) fn refusal(&self, attempt: &str, error: &rpc::Error) -> Error {
        Error::new(format!("{} could not {attempt}: {}", self.agent, details(error)))
            .caused_by(error.clone())
    }

    /// `exit` is how the process ended and what it printed, if that is known.
    pub(crate) fn exited_at_start(&self, exit: Option<(String, String)>) -> Error {
        let (status, stderr) = exit.unwrap_or(("ended".into(), String::new()));
        Error::new(format!("{} {status} while starting. {}", self.agent, printed(&stderr)))
    }

    pub(crate) fn timed_out_at_start(&self, limit: Duration, stderr: &str) -> Error {
        Error::new(format!(
            "{} did not answer within {} s of its start. Check that its command speaks ACP, or allow more time with --timeout. {}",
            self.agent,
            limit.as_secs_f64(),
            printed(stderr)
        ))
    }
}

fn printed(stderr: &str) -> String {
    if stderr.is_empty() { "It printed nothing.".into() } else { format!("It printed:\n{stderr}") }
}

/// Whether a refusal to restore says that the agent does not have the session. Only some agents use
/// the protocol's code for that, and the others say it in words.
pub(crate) fn is_session_gone(error: &rpc::Error) -> bool {
    let said = details(error).to_lowercase();
    let says = |phrases: &[&str]| phrases.iter().any(|phrase| said.contains(phrase));
    error.code == ErrorCode::new(-32002)
        || says(&["no rollout found", "no previous sessions", "invalid session", "unknown session"])
        || says(&["session", "thread", "conversation"])
            && says(&["not found", "not loaded", "does not exist"])
}

/// Wraps a failure that the agent did not report as a JSON-RPC error.
pub(crate) fn internal_error(cause: impl ToString) -> rpc::Error {
    rpc::Error::internal_error().data(cause.to_string())
}

fn details(error: &rpc::Error) -> String {
    let message = error.message.trim_start_matches("Internal error").trim_start_matches([':', ' ']);
    let message = plain(message);
    let data = error.data.as_ref().unwrap_or(&Value::Null);
    let more =
        [data, &data["details"], &data["message"]].into_iter().find_map(Value::as_str).map(plain);
    let details = match more.filter(|more| !message.contains(more.as_str())) {
        Some(more) if message.is_empty() => more,
        Some(more) => format!("{message}: {more}"),
        None if !message.is_empty() => message,
        None if data.is_object() => data.to_string(),
        None => format!("it gave no reason (error {})", error.code.value()),
    };
    shorten(&details, 2000)
}

/// Some agents pass on the body of the model's HTTP response.
fn plain(text: &str) -> String {
    let body: Value = serde_json::from_str(text).unwrap_or_default();
    body["error"]["message"].as_str().unwrap_or(text).trim().to_owned()
}

/// Sending fails only once the agent has gone, which `Exited` reports.
pub(crate) fn log_if_unsent(sent: Result<(), rpc::Error>) {
    if let Err(error) = sent {
        tracing::debug!(%error, "a message to an agent was not sent");
    }
}
