//! JSON-RPC lines on standard output, and the log of what came in.

use std::collections::HashMap;
use std::fmt::Display;
use std::fs::File;
use std::io::{self, Write};
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};

use anyhow::{Context, bail};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tokio::sync::oneshot;

/// A JSON-RPC error object.
#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct RpcError {
    code: i64,
    pub(crate) message: String,
}

impl RpcError {
    pub(crate) fn not_json() -> Self {
        Self { code: -32700, message: "the line is not JSON".into() }
    }

    pub(crate) fn unknown_method(method: &str) -> Self {
        Self { code: -32601, message: format!("this agent does not offer {method}") }
    }

    pub(crate) fn invalid_params(cause: impl Display) -> Self {
        Self { code: -32602, message: cause.to_string() }
    }

    pub(crate) fn internal(cause: &anyhow::Error) -> Self {
        Self { code: -32603, message: format!("{cause:#}") }
    }

    pub(crate) fn unknown_session(id: &str) -> Self {
        Self { code: -32002, message: format!("there is no session {id}") }
    }
}

pub(crate) struct Wire {
    log: Option<File>,
    /// Counts from 0 as real agents do, so that our ids overlap with the client's.
    next_id: AtomicU64,
    waiting: Mutex<HashMap<u64, oneshot::Sender<Value>>>,
}

impl Wire {
    pub(crate) fn open(log: Option<&Path>) -> anyhow::Result<Self> {
        let append = |path: &Path| {
            let file = File::options().create(true).append(true).open(path);
            file.with_context(|| format!("cannot open the log {}", path.display()))
        };
        let log = log.map(append).transpose()?;
        Ok(Self { log, next_id: AtomicU64::new(0), waiting: Mutex::default() })
    }

    /// Appends in one write, so that several agents can share a log.
    pub(crate) fn record(&self, entry: &Value) -> anyhow::Result<()> {
        let Some(mut log) = self.log.as_ref() else { return Ok(()) };
        log.write_all(format!("{entry}\n").as_bytes()).context("cannot write to the log")
    }

    /// Blocks while the client is not reading, and ends the process once the client has gone.
    pub(crate) fn write_line(&self, line: impl Display) {
        if let Err(error) = io::stdout().write_all(format!("{line}\n").as_bytes()) {
            eprintln!("scripted-agent: cannot write to the client: {error}");
            std::process::exit(1);
        }
    }

    pub(crate) fn notify(&self, method: &str, params: Value) {
        self.write_line(json!({"jsonrpc": "2.0", "method": method, "params": params}));
    }

    pub(crate) fn reply(&self, id: &Value, outcome: Result<Value, RpcError>) {
        self.write_line(match outcome {
            Ok(result) => json!({"jsonrpc": "2.0", "id": id, "result": result}),
            Err(error) => json!({"jsonrpc": "2.0", "id": id, "error": error}),
        });
    }

    pub(crate) async fn request(&self, method: &str, params: Value) -> anyhow::Result<Value> {
        let id = self.next_id.fetch_add(1, Ordering::Relaxed);
        let (sender, receiver) = oneshot::channel();
        self.waiting.lock().insert(id, sender);
        self.write_line(json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params}));
        let mut response = receiver.await?;
        if let Some(error) = response.get("error") {
            bail!("the client refused {method}: {error}");
        }
        Ok(response["result"].take())
    }

    /// Hands a response to the request that waits for it.
    pub(crate) fn deliver(&self, response: Value) {
        let mut waiting = self.waiting.lock();
        match response["id"].as_u64().and_then(|id| waiting.remove(&id)) {
            // The turn that asked may have been cancelled since.
            Some(sender) => drop(sender.send(response)),
            None => eprintln!("scripted-agent: a response to no open request: {response}"),
        }
    }
}
