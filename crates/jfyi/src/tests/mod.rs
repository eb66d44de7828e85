//! The service as its callers see it: real HTTP, real SQLite.

mod access;
mod analytics;
mod anthropic;
mod artifacts;
mod boundaries;
mod bridge;
mod clients;
mod cost;
mod embeddings;
mod guarding;
mod interactions;
mod matches;
mod memory;
mod notes;
mod observing;
mod profile;
mod protocol;
mod routes;
mod rules;
#[cfg(target_os = "linux")]
mod scripts;
mod serving;
mod storage;
mod text;
mod tour;

use std::sync::OnceLock;

use axum::Router;
use reqwest::{Method, RequestBuilder};
use rusqlite::Connection;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::base::{Scope, database};
use crate::{Jfyi, Server, SessionBinding, SessionToken, service::settings::Settings};

const RULES: &str = "/api/profile/rules";
const SHOP: &str = "example.com/team/shop";
/// For tests that run the summarizer themselves.
const NO_SUMMARIZER: (&str, &str) = ("JFYI_SUMMARIZER_ENABLED", "false");
const DEADLINE: std::time::Duration = std::time::Duration::from_secs(60);

struct Service {
    jfyi: Jfyi,
    server: Server,
    /// An agent's token for the local user, bound to no session.
    agent: String,
    owner: OnceLock<String>,
    folder: TempDir,
}

fn settings(variables: &[(&str, &str)]) -> Result<Settings, crate::Error> {
    Settings::read(|name| {
        variables.iter().find(|(key, _)| *key == name).map(|(_, v)| v.to_string())
    })
}

impl Jfyi {
    fn issue_token(&self, user: &str, scope: Scope) -> Result<String, crate::Error> {
        self.issue_named_token(user, scope, None)
    }
}

impl Service {
    async fn start() -> Self {
        Self::start_with(&[], Router::new()).await
    }

    async fn start_with(variables: &[(&str, &str)], extra: Router) -> Self {
        Self::start_from(settings(variables).unwrap(), extra).await
    }

    async fn start_from(settings: Settings, extra: Router) -> Self {
        let folder = TempDir::new().unwrap();
        let jfyi = Jfyi::open_with(folder.path(), settings).unwrap();
        let server = jfyi.embed(extra).await.unwrap();
        let agent = jfyi.issue_token("local", Scope::Agent).unwrap();
        Self { jfyi, server, agent, owner: OnceLock::new(), folder }
    }

    fn session(&self, id: &str) -> SessionToken {
        let binding = SessionBinding { session_id: id.into(), project_key: SHOP.into() };
        self.jfyi.session_token(binding).unwrap()
    }

    fn database(&self) -> Connection {
        Connection::open(self.folder.path().join(database::FILE_NAME)).unwrap()
    }

    fn count(&self, table: &str) -> i64 {
        let query = format!("SELECT count(*) FROM {table}");
        self.database().query_row(&query, [], |row| row.get(0)).unwrap()
    }

    fn http(&self, method: Method, path: &str) -> RequestBuilder {
        let client = crate::base::http_client::local_client().unwrap();
        client
            .request(method, format!("{}{path}", self.server.url()))
            .header("accept", "application/json, text/event-stream")
    }

    async fn rpc(&self, token: &str, method: &str, params: Value) -> Value {
        let message = json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params });
        send(self.http(Method::POST, "/mcp").bearer_auth(token).json(&message)).await.1
    }

    /// The text of a tool's reply, as an error if `isError` is set.
    async fn call_as(&self, token: &str, tool: &str, arguments: Value) -> Result<String, String> {
        let reply =
            self.rpc(token, "tools/call", json!({ "name": tool, "arguments": arguments })).await;
        let text =
            reply["result"]["content"][0]["text"].as_str().unwrap_or_else(|| panic!("{reply}"));
        if reply["result"]["isError"] == true { Err(text.into()) } else { Ok(text.into()) }
    }

    async fn call(&self, tool: &str, arguments: Value) -> Result<String, String> {
        self.call_as(&self.agent, tool, arguments).await
    }

    async fn telemetry(&self, token: &str, session: &str) -> Value {
        let uri = format!("jfyi://sessions/{session}/telemetry");
        let reply = self.rpc(token, "resources/read", json!({ "uri": uri })).await;
        let contents = &reply["result"]["contents"][0];
        assert_eq!(contents["mimeType"], "application/json", "{reply}");
        serde_json::from_str(contents["text"].as_str().unwrap()).unwrap()
    }

    async fn record(&self, fields: Value) -> String {
        self.call("record_interaction", interaction(fields)).await.unwrap()
    }

    /// Calls a route under `/api` over HTTP. `route` is a method and a path.
    async fn rest_as(&self, token: &str, route: &str, body: Value) -> (u16, Value) {
        let (method, path) = route.split_once(' ').unwrap();
        let request = self.http(method.parse().unwrap(), &format!("/api{path}")).bearer_auth(token);
        send(if body.is_null() { request } else { request.json(&body) }).await
    }

    /// The reply to a request of the local owner that has to succeed.
    async fn rest(&self, route: &str, body: Value) -> Value {
        let (status, reply) = self.rest_as(self.owner(), route, body).await;
        assert!(status < 300, "{route}: {status} {reply}");
        reply
    }

    async fn get(&self, path: &str) -> Value {
        self.rest(&format!("GET {path}"), Value::Null).await
    }

    /// A tool's reply as JSON.
    async fn tool(&self, name: &str, arguments: Value) -> Value {
        self.rest(&format!("POST /tools/{name}"), arguments).await["result"].take()
    }

    fn owner(&self) -> &str {
        self.owner.get_or_init(|| self.jfyi.issue_token("local", Scope::Owner).unwrap())
    }

    async fn add_rule(&self, rule: Value) -> Value {
        let (status, rule) = self.jfyi.request("POST", RULES, Some(rule)).await;
        assert_eq!(status, 201, "{rule}");
        rule
    }
}

async fn until(condition: impl Fn() -> bool) {
    let mut poll = tokio::time::interval(std::time::Duration::from_millis(10));
    let met = async {
        while !condition() {
            poll.tick().await;
        }
    };
    tokio::time::timeout(DEADLINE, met).await.unwrap();
}

/// One field of every row.
fn column(rows: &Value, field: &str) -> Value {
    rows.as_array().unwrap().iter().map(|row| row[field].clone()).collect()
}

async fn send(request: RequestBuilder) -> (u16, Value) {
    let response = request.send().await.unwrap();
    let status = response.status().as_u16();
    let body = response.bytes().await.unwrap();
    (status, if body.is_empty() { Value::Null } else { serde_json::from_slice(&body).unwrap() })
}

/// The arguments of `record_interaction`: the required ones, and `fields`.
fn interaction(fields: Value) -> Value {
    let mut all = json!({ "agent_name": "claude", "prompt": "Fix it", "response": "Fixed" });
    all.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    all
}

fn initialize(version: &str) -> Value {
    json!({
        "protocolVersion": version,
        "capabilities": {},
        "clientInfo": { "name": "test", "version": "1" },
    })
}

/// The parameters of a request in the protocol revision that has no `initialize`.
fn self_contained(mut params: Value) -> Value {
    params["_meta"] = json!({
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientInfo": { "name": "test", "version": "1" },
        "io.modelcontextprotocol/clientCapabilities": {},
    });
    params
}
