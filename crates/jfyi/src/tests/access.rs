use axum::{Extension, Json, routing::get};

use super::*;

#[tokio::test]
async fn scopes_decide_what_a_token_may_do() {
    let service = Service::start().await;
    let owner = service.jfyi.issue_token("local", Scope::Owner).unwrap();
    let session = service.session("s");
    let post = || service.http(Method::POST, RULES).json(&json!({ "text": "Be brief" }));

    assert_eq!(send(service.http(Method::GET, "/api/health")).await.1["status"], "ok");
    for request in [post(), post().bearer_auth("made-up"), service.http(Method::POST, "/mcp")] {
        let (status, body) = send(request).await;
        assert_eq!(status, 401);
        assert!(body["detail"].as_str().unwrap().contains("jfyi token"));
    }
    assert_eq!(send(post().bearer_auth(&owner)).await.0, 201);
    for token in [&service.agent, session.secret()] {
        for request in [
            post(),
            service.http(Method::PUT, "/api/profile/rules/1").json(&json!({ "enabled": false })),
            service.http(Method::DELETE, "/api/profile/rules/1"),
            service.http(Method::DELETE, "/api/excerpts"),
            service.http(Method::GET, "/api/tokens"),
        ] {
            assert_eq!(send(request.bearer_auth(token)).await.0, 403);
        }
        let (_, rules) = send(service.http(Method::GET, RULES).bearer_auth(token)).await;
        assert_eq!(rules[0]["text"], "Be brief");
    }
}

#[tokio::test]
async fn no_user_sees_the_rows_of_another() {
    let service = Service::start().await;
    service.add_rule(json!({ "text": "Mine" })).await;
    let corrected = interaction(json!({ "session_id": "s", "was_corrected": true }));
    service.call("record_interaction", corrected).await.unwrap();
    let other = service.jfyi.issue_token("guest", Scope::Owner).unwrap();
    let as_other =
        |method, path| send(service.http(method, path).bearer_auth(&other).json(&json!({})));

    assert_eq!(as_other(Method::GET, RULES).await, (200, json!([])));
    assert_eq!(as_other(Method::PUT, "/api/profile/rules/1").await.0, 404);
    assert_eq!(as_other(Method::DELETE, "/api/profile/rules/1").await.0, 404);
    assert_eq!(as_other(Method::DELETE, "/api/excerpts").await.1["deleted"], 0);
    assert_eq!(as_other(Method::GET, "/api/tokens").await.1.as_array().unwrap().len(), 1);
    for session in ["s", "current"] {
        let telemetry = service.telemetry(&other, session).await;
        assert_eq!(telemetry["window_interactions"], 0);
        assert_eq!(telemetry["corrective_hints"], json!([]));
    }
}

#[tokio::test]
async fn a_revoked_token_stops_working() {
    let service = Service::start().await;
    let read = || send(service.http(Method::GET, RULES).bearer_auth(&service.agent));
    assert_eq!(read().await.0, 200);

    let (_, tokens) = service.jfyi.request("GET", "/api/tokens", None).await;
    let path = format!("/api/tokens/{}", tokens[0]["id"].as_str().unwrap());
    assert_eq!(service.jfyi.request("DELETE", &path, None).await, (204, Value::Null));
    assert_eq!(read().await.0, 401);
}

#[tokio::test]
async fn tokens_signed_elsewhere_are_judged_by_their_claims() {
    let service = Service::start_with(&[("JFYI_JWT_SECRET", "shared")], Router::new()).await;
    let now = jiff::Timestamp::now().as_second();
    for (secret, claim, value, expected) in [
        ("shared", "sub", json!("1"), 403),
        ("shared", "scope", json!("owner"), 200),
        ("other", "scope", json!("owner"), 401),
        ("shared", "exp", json!(now - 5), 401),
        ("shared", "iss", json!("other"), 401),
        ("shared", "type", json!("session"), 401),
        ("shared", "sub", json!("7"), 401),
    ] {
        let mut claims =
            json!({ "sub": "1", "iss": "jfyi", "type": "mcp", "iat": now, "exp": now + 600 });
        claims[claim] = value;
        let token = crate::base::jwt::sign(&claims, secret).unwrap();
        let (status, _) = send(service.http(Method::GET, "/api/tokens").bearer_auth(token)).await;
        assert_eq!(status, expected, "{claims}");
    }
}

/// Python's `hmac` made these signatures.
#[tokio::test]
async fn a_standard_hs256_token_is_accepted_and_no_other_algorithm() {
    let service = Service::start_with(&[("JFYI_JWT_SECRET", "shared")], Router::new()).await;
    let claims =
        "eyJzdWIiOiIxIiwiaXNzIjoiamZ5aSIsInR5cGUiOiJtY3AiLCJpYXQiOjAsImV4cCI6OTk5OTk5OTk5OTl9";
    for (header, signature, expected) in [
        (
            "eyJ0eXAiOiJKV1QiLCJhbGciOiJIUzI1NiJ9",
            "6Ys_lB7AoPo8wd56eLIcW-ywkmCt1MrTxkSTgjBjEqY",
            200,
        ),
        (
            "eyJ0eXAiOiJKV1QiLCJhbGciOiJIUzM4NCJ9",
            "oXj2IkKjT0Phq6pDILui6jHhxZsFJtKfcJfHqLywli3MwuOXv_ypOIkNKSJk_HM1",
            401,
        ),
        ("eyJ0eXAiOiJKV1QiLCJhbGciOiJub25lIn0", "", 401),
    ] {
        let request =
            service.http(Method::GET, RULES).bearer_auth(format!("{header}.{claims}.{signature}"));
        assert_eq!(send(request).await.0, expected, "{header}");
    }
}

#[tokio::test]
async fn extra_routes_need_a_live_session_token() {
    let whose = async |Extension(binding): Extension<SessionBinding>| Json(binding.session_id);
    let service = Service::start_with(&[], Router::new().route("/whose", get(whose))).await;
    let request = || service.http(Method::GET, "/whose");
    let token = service.session("s1");
    let secret = token.secret().to_owned();

    assert_eq!(send(request().bearer_auth(&secret)).await, (200, json!("s1")));
    assert_eq!(send(request().bearer_auth(&secret).header("host", "other.test")).await.0, 403);
    assert_eq!(send(request()).await.0, 401);
    assert_eq!(send(request().bearer_auth(&service.agent)).await.0, 403);
    drop(token);
    assert_eq!(send(request().bearer_auth(&secret)).await.0, 401);
    assert_eq!(
        send(service.http(Method::GET, "/other")).await,
        (404, json!({ "detail": "Not Found" }))
    );
}

#[tokio::test]
async fn a_session_token_knows_which_paths_it_has_reached() {
    let extra = Router::new().route("/extra", get(async || ()).post(async || ()));
    let service = Service::start_with(&[], extra).await;
    let (token, idle) = (service.session("s1"), service.session("s2"));
    let request = |method, path| service.http(method, path).bearer_auth(token.secret());

    assert_eq!(send(request(Method::GET, "/extra")).await.0, 200);
    assert_eq!(send(request(Method::POST, "/mcp")).await.0, 400);
    assert!(!token.has_reached("/extra") && !token.has_reached("/mcp"));

    service.rpc(token.secret(), "initialize", initialize("2025-11-25")).await;
    assert!(token.has_reached("/mcp") && !token.has_reached("/extra"));
    send(request(Method::POST, "/extra")).await;
    assert!(token.has_reached("/extra") && !idle.has_reached("/mcp"));
}

#[tokio::test]
async fn other_hosts_and_origins_are_refused() {
    let service = Service::start().await;
    for (header, value, expected) in [
        ("host", "localhost:1234", 200),
        ("host", "[::1]:1234", 200),
        ("host", "other.test", 403),
        ("host", "127.0.0.1.other.test", 403),
        ("host", "192.0.2.1", 403),
        ("origin", service.server.url(), 200),
        ("origin", "http://127.0.0.1:1", 403),
        ("origin", "https://other.test", 403),
        ("origin", "null", 403),
    ] {
        let ping = json!({ "jsonrpc": "2.0", "id": 1, "method": "ping" });
        let mcp = service.http(Method::POST, "/mcp").bearer_auth(&service.agent).json(&ping);
        for request in [mcp, service.http(Method::GET, "/api/health")] {
            assert_eq!(send(request.header(header, value)).await.0, expected, "{header}: {value}");
        }
    }
}

#[tokio::test]
async fn an_oversized_body_gets_413() {
    let service = Service::start().await;
    let owner = service.jfyi.issue_token("local", Scope::Owner).unwrap();
    for path in ["/mcp", RULES] {
        let request = service.http(Method::POST, path).bearer_auth(&owner);
        let reply = send(request.json(&"x".repeat(crate::base::arguments::BODY_LIMIT - 1))).await;
        assert_eq!(
            reply,
            (413, json!({ "detail": "The request body is over the limit of 4 MiB." }))
        );
    }
}

#[tokio::test]
async fn dropping_the_server_closes_its_connections() {
    use tokio::io::{AsyncReadExt, AsyncWriteExt};

    let service = Service::start().await;
    let address = service.server.url().trim_start_matches("http://");
    let mut stream = tokio::net::TcpStream::connect(address).await.unwrap();
    stream.write_all(b"GET /api/health HTTP/1.1\r\nHost: localhost\r\n\r\n").await.unwrap();
    assert_eq!(stream.read_u8().await.unwrap(), b'H');

    drop(service.server);
    let mut rest = Vec::new();
    tokio::time::timeout(DEADLINE, stream.read_to_end(&mut rest)).await.unwrap().unwrap();
}
