use std::sync::Arc;

use rmcp::{
    ServerHandler,
    transport::{
        async_rw::AsyncRwTransport,
        streamable_http_server::{StreamableHttpService, session::local::LocalSessionManager},
    },
};
use tokio::{
    io::{AsyncBufReadExt, AsyncWriteExt, BufReader, DuplexStream, Lines, duplex},
    task::JoinHandle,
    time::timeout,
};

use super::*;
use crate::{base::Caller, mcp};

/// An agent's end of a pair of pipes.
struct Agent {
    input: DuplexStream,
    output: Lines<BufReader<DuplexStream>>,
    peer: JoinHandle<()>,
}

impl Agent {
    fn connect<F>(peer: impl FnOnce(DuplexStream, DuplexStream) -> F) -> Self
    where
        F: Future<Output = ()> + Send + 'static,
    {
        let ((input, stdin), (output, stdout)) = (duplex(1 << 16), duplex(1 << 16));
        Self {
            input,
            output: BufReader::new(output).lines(),
            peer: tokio::spawn(peer(stdin, stdout)),
        }
    }

    fn bridged(service: &Service, path: &str, token: &str) -> Self {
        let (url, token) = (format!("{}{path}", service.server.url()), token.to_owned());
        Self::connect(async move |stdin, stdout| {
            let stdio = AsyncRwTransport::new_server(stdin, stdout);
            mcp::bridge::run(stdio, &url, Some(token)).await.unwrap();
        })
    }

    async fn write(&mut self, message: Value) {
        self.input.write_all(format!("{message}\n").as_bytes()).await.unwrap();
    }

    async fn ask(&mut self, method: &str, params: Value) -> Value {
        let id = uuid::Uuid::new_v4().to_string();
        self.write(json!({ "jsonrpc": "2.0", "id": id, "method": method, "params": params })).await;
        let line = timeout(DEADLINE, self.output.next_line()).await.unwrap().unwrap().unwrap();
        let reply: Value = serde_json::from_str(&line).unwrap();
        assert_eq!(reply["id"], id);
        reply
    }

    async fn handshake(&mut self) {
        let reply = self.ask("initialize", initialize("2025-11-25")).await;
        assert_eq!(reply["result"]["protocolVersion"], "2025-11-25", "{reply}");
        self.write(json!({ "jsonrpc": "2.0", "method": "notifications/initialized" })).await;
    }

    async fn read_profile(&mut self, shape: fn(Value) -> Value) -> String {
        let reply = self.ask("tools/call", shape(json!({ "name": "get_developer_profile" }))).await;
        reply["result"]["content"][0]["text"].as_str().unwrap_or_else(|| panic!("{reply}")).into()
    }

    async fn disconnect(self) {
        drop(self.input);
        timeout(DEADLINE, self.peer).await.unwrap().unwrap();
    }
}

#[tokio::test]
async fn stdio_serves_the_local_user() {
    let service = Service::start().await;
    service.add_rule(json!({ "text": "Be brief" })).await;
    let jfyi = service.jfyi.clone();
    let mut agent = Agent::connect(async move |stdin, stdout| {
        mcp::serve(jfyi, Caller::local(Scope::Agent), (stdin, stdout)).await.unwrap();
    });
    agent.ask("server/discover", self_contained(json!({}))).await;
    agent.handshake().await;
    assert!(agent.read_profile(|params| params).await.contains("- Be brief"));
    agent.disconnect().await;
}

#[tokio::test]
async fn the_bridge_carries_a_session_with_or_without_a_handshake() {
    let service = Service::start().await;
    service.add_rule(json!({ "text": "Use pnpm", "project_id": SHOP })).await;
    let token = service.session("s");

    let mut agent = Agent::bridged(&service, "/mcp", token.secret());
    assert!(agent.ask("server/discover", json!({})).await["error"].is_object());
    agent.handshake().await;
    assert_eq!(agent.ask("prompts/list", json!({})).await["error"]["code"], -32601);
    assert!(agent.read_profile(|params| params).await.contains("- Use pnpm"));
    agent.disconnect().await;

    let mut agent = Agent::bridged(&service, "/mcp", token.secret());
    assert!(agent.ask("server/discover", self_contained(json!({}))).await["result"].is_object());
    assert!(agent.read_profile(self_contained).await.contains("- Use pnpm"));
    agent.disconnect().await;
}

#[tokio::test]
async fn the_bridge_reaches_another_server_that_uses_sessions_and_event_streams() {
    struct Other;
    impl ServerHandler for Other {}

    let sessions = Arc::new(LocalSessionManager::default());
    let other = StreamableHttpService::new(|| Ok(Other), sessions.clone(), Default::default());
    let service = Service::start_with(&[], Router::new().route_service("/other", other)).await;
    let token = service.session("s");
    let mut agent = Agent::bridged(&service, "/other", token.secret());
    agent.handshake().await;
    assert_eq!(agent.ask("ping", json!({})).await["result"], json!({}));

    // As when the server has expired the session of an idle agent.
    sessions.sessions.write().await.clear();
    assert_eq!(agent.ask("ping", json!({})).await["result"], json!({}));
    agent.disconnect().await;
}

#[tokio::test]
async fn the_bridge_answers_a_refused_request_with_an_error() {
    let service = Service::start().await;
    let token = service.session("s");
    let secret = token.secret().to_owned();
    let mut agent = Agent::bridged(&service, "/mcp", &secret);
    agent.handshake().await;
    agent.ask("ping", json!({})).await;
    drop(token);

    for (method, params) in [("tools/list", json!({})), ("initialize", initialize("2025-11-25"))] {
        let reply = agent.ask(method, params).await;
        let message = reply["error"]["message"].as_str().unwrap();
        assert!(message.contains("Auth required") && !message.contains(&secret), "{message}");
    }
    agent.disconnect().await;
}
