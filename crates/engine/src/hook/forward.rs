//! Inside a session of Frond's, the hook leaves the decision to the engine that started the agent.

use std::{
    env,
    ffi::OsStr,
    io::{self, ErrorKind, Read, Write},
    net::{SocketAddr, TcpStream},
    time::Duration,
};

use model::{Error, Result};
use serde::{Deserialize, Serialize};

use super::{
    answer::Answer,
    dialect::Dialect,
    event::{Call, Event},
};

pub(crate) const ROUTE: &str = "/frond/hook";
const ADDRESS_VARIABLE: &str = "FROND_HOOK_ADDRESS";
/// Some agents keep variables from their hooks whose names hold a word like TOKEN or KEY.
const TOKEN_VARIABLE: &str = "FROND_HOOK_GRANT";
/// How long before the agent would give up on the hook, and run the call, the hook denies it.
const MARGIN: Duration = Duration::from_secs(5);

/// The body of a request to [`ROUTE`], which replies with an [`Answer`].
#[derive(Serialize, Deserialize)]
pub(crate) enum Forwarded {
    Call(Call),
    /// Why the event could not be read.
    Failure(String),
}

/// What a session's agent must pass on to its hooks.
pub(crate) fn session_variables(server_url: &str, token: &str) -> [(String, String); 2] {
    let address = server_url.trim_start_matches("http://");
    [(ADDRESS_VARIABLE.into(), address.into()), (TOKEN_VARIABLE.into(), token.into())]
}

/// Whether an entry of a process's environment shows that it belongs to a session in Frond.
pub(crate) fn is_session_variable(entry: &OsStr) -> bool {
    entry.as_encoded_bytes().starts_with(ADDRESS_VARIABLE.as_bytes())
}

/// Fails if the agent of a session started this process. One that a guard has stopped may well try
/// to remove the guard.
pub(crate) fn refuse_agents() -> Result<()> {
    if env::var_os(ADDRESS_VARIABLE).is_some_and(|address| !address.is_empty()) {
        return Err(Error::new(
            "Only the user changes rules and hooks, and this command was run from an agent's session. \
             Propose a rule with the `propose-rule` tool, or ask the user to make the change.",
        ));
    }
    Ok(())
}

/// The engine's answer. Returns `None` if no session is named, or if the session is gone.
pub(crate) fn forward(dialect: Dialect, event: &Result<Event>) -> Option<Answer> {
    let address = env::var(ADDRESS_VARIABLE).ok()?.parse().ok();
    let address = address.filter(|address: &SocketAddr| address.ip().is_loopback())?;
    let token = env::var(TOKEN_VARIABLE).ok()?;
    let forwarded = match event {
        Ok(Event::Call(call)) => Forwarded::Call(call.clone()),
        Err(error) => Forwarded::Failure(error.message.clone()),
        // The engine tells its sessions the rules by itself.
        Ok(Event::SessionStart { .. } | Event::Other) => return Some(Answer::Nothing),
    };
    let body = serde_json::to_string(&forwarded).ok()?;
    match post(address, &token, &body, dialect.time_limit() - MARGIN) {
        Ok(response) => serde_json::from_str(response.split_once("\r\n\r\n")?.1).ok(),
        Err(error) if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut) => {
            Some(Answer::Deny(include_str!("unanswered.md").trim_end().into()))
        }
        Err(_) => None,
    }
}

/// An HTTP client would need a runtime before each call. Under HTTP/1.0 the response simply ends
/// with the connection.
fn post(address: SocketAddr, token: &str, body: &str, limit: Duration) -> io::Result<String> {
    let request = format!(
        "POST {ROUTE} HTTP/1.0\r\nHost: {address}\r\nAuthorization: Bearer {token}\r\n\
         Content-Type: application/json\r\nContent-Length: {}\r\n\r\n{body}",
        body.len()
    );
    let mut stream = TcpStream::connect(address)?;
    stream.set_read_timeout(Some(limit))?;
    stream.write_all(request.as_bytes())?;
    let mut response = String::new();
    stream.read_to_string(&mut response)?;
    Ok(response)
}
