//! Requests as MCP clients really send them.

use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::TcpStream,
};

use super::*;

impl Service {
    /// Sends exactly these headers, and reads until the server hangs up.
    async fn exchange(&self, path: &str, rest: &str) -> String {
        let address = self.server.url().trim_start_matches("http://");
        let mut stream = TcpStream::connect(address).await.unwrap();
        let token = &self.agent;
        let request = format!(
            "POST {path} HTTP/1.1\r\nHost: {address}\r\nAuthorization: Bearer {token}\r\n{rest}"
        );
        stream.write_all(request.as_bytes()).await.unwrap();
        let mut reply = String::new();
        tokio::time::timeout(DEADLINE, stream.read_to_string(&mut reply)).await.unwrap().unwrap();
        reply
    }
}

#[tokio::test]
async fn any_accept_header_and_a_trailing_slash_are_served() {
    let service = Service::start().await;
    let params = initialize("2025-06-18");
    let body = json!({ "jsonrpc": "2.0", "id": 1, "method": "initialize", "params": params });
    let body = body.to_string();
    for (path, header, expected) in [
        ("/mcp", "", "application/json"),
        ("/mcp", "Accept: application/json\r\n", "application/json"),
        ("/mcp", "Accept: */*\r\nContent-Type: text/plain\r\n", "application/json"),
        ("/mcp/?a=b", "Accept: application/json, text/event-stream\r\n", "application/json"),
        ("/mcp", "Accept: text/event-stream\r\n", "text/event-stream"),
    ] {
        let length = body.len();
        let rest = format!("{header}Connection: close\r\nContent-Length: {length}\r\n\r\n{body}");
        let reply = service.exchange(path, &rest).await;
        assert!(reply.starts_with("HTTP/1.1 200") && reply.contains("serverInfo"), "{reply}");
        assert!(reply.contains(&format!("content-type: {expected}")), "{reply}");
        assert_eq!(reply.contains("\ndata: {"), expected == "text/event-stream");
    }
}

#[tokio::test]
async fn arguments_are_read_by_their_plain_meaning() {
    let service = Service::start().await;
    for fields in [
        json!({ "was_corrected": "true", "num_edits": "3" }),
        json!({ "was_corrected": 1, "num_edits": 3 }),
        json!({ "was_corrected": "1", "num_edits": 3 }),
        json!({ "was_corrected": " True", "num_edits": 3.0, "correction_latency_s": "" }),
        json!({ "was_corrected": true, "num_edits": 3, "correction_latency_s": "300.5", "session_id": 7 }),
    ] {
        assert!(service.record(fields).await.contains("friction_score: 0.56"));
    }
    for (name, value) in [("num_edits", "3.5"), ("num_edits", "-1"), ("was_corrected", "maybe")] {
        let refusal = service.call("record_interaction", interaction(json!({ name: value }))).await;
        assert!(refusal.unwrap_err().contains(name));
    }
    assert_eq!(service.count("interactions"), 5);

    let note = json!({ "tool_name": "add_profile_note", "arguments": r#"{"text": "null"}"# });
    service.call("discover_tools", note).await.unwrap();
    service
        .call("add_profile_note", json!(r#"{"text": "{}", "confidence": "0.5"}"#))
        .await
        .unwrap();
    assert_eq!(column(&service.get("/profile/notes").await, "text"), json!(["{}", "null"]));
    for nothing in [Value::Null, json!("")] {
        assert!(service.call("get_developer_profile", nothing).await.unwrap().contains("No rules"));
    }
    let listed = service.rpc(&service.agent, "tools/list", Value::Null).await;
    assert!(listed["result"]["tools"].is_array(), "{listed}");
}

#[tokio::test]
async fn a_request_that_stalls_is_given_up() {
    let service = Service::start_with(&[("JFYI_REQUEST_TIMEOUT_S", "1")], Router::new()).await;
    let (mcp, rest, headers) = tokio::join!(
        service.exchange("/mcp", "Content-Length: 99\r\n\r\n{"),
        service.exchange("/api/interactions", "Transfer-Encoding: chunked\r\n\r\n1\r\n{\r\n"),
        service.exchange("/mcp", "Content-Le"),
    );
    for reply in [mcp, rest] {
        assert!(reply.starts_with("HTTP/1.1 408") && reply.contains("within 1 s"), "{reply}");
    }
    assert_eq!(headers, "");
}
