//! Event streams: who may hear them, how many there may be, and when they end.

use reqwest::Response;
use tokio::time::timeout;

use super::*;
use crate::mcp::MAX_SESSIONS;

const CURRENT: &str = "jfyi://sessions/current/telemetry";

struct Events {
    response: Response,
    unread: String,
}

impl Events {
    async fn open(request: RequestBuilder) -> Self {
        let response = request.send().await.unwrap();
        assert_eq!(response.status(), 200);
        Self { response, unread: String::new() }
    }

    /// The data of the next event, or `None` when the stream ends.
    async fn data(&mut self) -> Option<String> {
        let next = async {
            loop {
                while let Some(end) = self.unread.find('\n') {
                    let line: String = self.unread.drain(..=end).collect();
                    if let Some(data) = line.strip_prefix("data: ") {
                        return Some(data.trim().to_owned());
                    }
                }
                self.unread += str::from_utf8(&self.response.chunk().await.unwrap()?).unwrap();
            }
        };
        timeout(DEADLINE, next).await.unwrap()
    }

    async fn message(&mut self) -> Value {
        serde_json::from_str(&self.data().await.unwrap()).unwrap()
    }
}

fn rpc(method: &str, params: Value) -> Value {
    json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params })
}

impl Service {
    fn in_session(&self, method: Method, token: &str, id: &str) -> RequestBuilder {
        self.http(method, "/mcp").bearer_auth(token).header("mcp-session-id", id)
    }

    async fn subscribe(&self, token: &str, id: &str, uri: &str) -> Value {
        let request = rpc("resources/subscribe", json!({ "uri": uri }));
        send(self.in_session(Method::POST, token, id).json(&request)).await.1
    }
}

#[tokio::test]
async fn the_newest_protocol_listens_in_one_request() {
    let service = Service::start().await;
    let token = service.session("mine");
    let wanted = json!({ "notifications": { "resourceSubscriptions": [CURRENT, "jfyi://other"] } });
    let request = service
        .http(Method::POST, "/mcp")
        .bearer_auth(token.secret())
        .header("mcp-protocol-version", "2026-07-28")
        .header("mcp-method", "subscriptions/listen")
        .json(&rpc("subscriptions/listen", self_contained(wanted)));
    let mut events = Events::open(request).await;
    let accepted = events.message().await["params"]["notifications"].take();
    assert_eq!(accepted, json!({ "resourceSubscriptions": [CURRENT] }));
    assert_eq!(events.message().await["params"]["uri"], CURRENT);

    service.record(json!({ "session_id": "mine" })).await;
    let update = events.message().await;
    assert_eq!(update["method"], "notifications/resources/updated");
    assert_eq!(update["params"]["_meta"]["io.modelcontextprotocol/subscriptionId"], 1);

    drop(token);
    service.record(json!({ "session_id": "mine" })).await;
    assert_eq!(events.data().await, None);
}

#[tokio::test]
async fn a_session_keeps_updates_for_its_newest_stream_and_from_other_users() {
    let service = Service::start().await;
    let guest = service.jfyi.issue_token("guest", Scope::Agent).unwrap();
    let listen = |token| Events::open(service.in_session(Method::GET, token, "id"));
    assert_eq!(service.subscribe(&service.agent, "id", CURRENT).await["result"], json!({}));
    service.record(json!({})).await;

    let mut guests = listen(&guest).await;
    let mut first = listen(&service.agent).await;
    assert_eq!(first.message().await["params"]["uri"], CURRENT);
    assert_eq!(send(service.in_session(Method::DELETE, &guest, "id")).await.0, 204);
    assert_eq!(guests.data().await, None);

    let mut second = listen(&service.agent).await;
    assert_eq!(first.data().await, None);
    service.record(json!({})).await;
    assert_eq!(second.message().await["params"]["uri"], CURRENT);
    drop(service.server);
    assert_eq!(second.data().await, None);
}

#[tokio::test]
async fn sessions_and_subscriptions_are_bounded_and_tools_still_work() {
    let service = Service::start().await;
    let token = service.session("s");
    let token = token.secret();
    let refusal = service.rpc(token, "resources/subscribe", json!({ "uri": CURRENT })).await;
    assert!(refusal["error"]["message"].as_str().unwrap().contains("Mcp-Session-Id"));
    for count in 0..=100 {
        let uri = format!("jfyi://sessions/{count}/telemetry");
        assert_eq!(service.subscribe(token, "left", &uri).await["error"].is_object(), count == 100);
    }

    // The session above has no stream, so it is dropped to make room for the last of these.
    let mut streams = Vec::new();
    for id in 0..MAX_SESSIONS {
        streams.push(Events::open(service.in_session(Method::GET, token, &id.to_string())).await);
    }
    assert_eq!(send(service.in_session(Method::GET, token, "more")).await.0, 429);
    let ping = service.in_session(Method::POST, token, "more").json(&rpc("ping", json!({})));
    assert_eq!(send(ping).await.0, 200);
    let guest = service.jfyi.issue_token("guest", Scope::Agent).unwrap();
    Events::open(service.in_session(Method::GET, &guest, "more")).await;

    streams.clear();
    let admitted =
        async { while service.subscribe(token, "more", CURRENT).await["error"].is_object() {} };
    timeout(DEADLINE, admitted).await.unwrap();
}

#[tokio::test]
async fn an_sse_connection_takes_messages_only_from_its_holder_and_while_it_is_open() {
    let service = Service::start().await;
    let connect = || service.http(Method::GET, "/mcp/sse");
    let mut events = Events::open(connect().bearer_auth(&service.agent)).await;
    let endpoint = events.data().await.unwrap();
    let hello = rpc("initialize", initialize("2024-11-05"));
    let post = || service.http(Method::POST, &endpoint).json(&hello);

    for request in [connect(), post()] {
        assert_eq!(send(request.try_clone().unwrap()).await.0, 401);
        for (name, value) in [("host", "other.test"), ("origin", "https://other.test")] {
            let request = request.try_clone().unwrap().bearer_auth(&service.agent);
            assert_eq!(send(request.header(name, value)).await.0, 403);
        }
    }
    let guest = service.jfyi.issue_token("guest", Scope::Agent).unwrap();
    assert_eq!(send(post().bearer_auth(guest)).await.0, 404);
    assert_eq!(send(post().bearer_auth(&service.agent).json(&json!([]))).await.0, 422);
    assert_eq!(send(post().bearer_auth(&service.agent)).await.0, 202);
    assert_eq!(events.message().await["result"]["protocolVersion"], "2024-11-05");

    drop(events);
    let forgotten = async { while send(post().bearer_auth(&service.agent)).await.0 != 404 {} };
    timeout(DEADLINE, forgotten).await.unwrap();
}
