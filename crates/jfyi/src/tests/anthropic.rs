//! The real client against a stub of the Messages API on loopback.

use std::time::Instant;

use axum::{
    Json,
    http::{HeaderMap, StatusCode},
    response::{IntoResponse, Response},
    routing::post,
};
use tokio::sync::{mpsc, oneshot};

use super::*;
use crate::service::summarizer::catch_up;

const KEY: &str = "made-up-key";

struct Request {
    headers: HeaderMap,
    body: Value,
    reply: oneshot::Sender<Response>,
}

struct Stub {
    url: String,
    requests: mpsc::UnboundedReceiver<Request>,
}

impl Stub {
    async fn start() -> Self {
        let (sender, requests) = mpsc::unbounded_channel();
        let handle = async move |headers: HeaderMap, Json(body): Json<Value>| {
            let (reply, response) = oneshot::channel();
            sender.send(Request { headers, body, reply }).ok().unwrap();
            response.await.unwrap_or_default()
        };
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}/", listener.local_addr().unwrap());
        tokio::spawn(
            axum::serve(listener, Router::new().route("/v1/messages", post(handle))).into_future(),
        );
        Self { url, requests }
    }

    /// The first of two values for a variable wins.
    fn variables<'a>(&'a self, first: &[(&'a str, &'a str)]) -> Vec<(&'a str, &'a str)> {
        let rest = [
            ("JFYI_ANTHROPIC_API_KEY", KEY),
            ("JFYI_ANTHROPIC_BASE_URL", &self.url),
            NO_SUMMARIZER,
        ];
        [first, &rest].concat()
    }

    /// A service with one session that is due for a summary and good for a brief.
    async fn service(&self, variables: &[(&str, &str)]) -> Service {
        let service = Service::start_with(&self.variables(variables), Router::new()).await;
        service.record_steps("s", 0..3).await;
        service
    }

    async fn next(&mut self) -> Request {
        tokio::time::timeout(DEADLINE, self.requests.recv()).await.unwrap().unwrap()
    }

    /// The result of `work`, which must make exactly one request for each of the replies.
    async fn during<T>(&mut self, replies: Vec<Response>, work: impl Future<Output = T>) -> T {
        let answer = async {
            for reply in replies {
                self.next().await.answer(reply);
            }
        };
        let (result, ()) = tokio::join!(work, answer);
        assert!(self.requests.is_empty());
        result
    }

    async fn brief(&mut self, service: &Service, replies: Vec<Response>) -> Value {
        self.during(replies, service.tool("warm_agent", json!({}))).await
    }
}

impl Request {
    fn answer(self, response: Response) {
        self.reply.send(response).unwrap();
    }
}

fn message(text: &str) -> Response {
    let message = json!({
        "id": "msg_1", "type": "message", "role": "assistant", "stop_reason": "end_turn",
        "content": [{ "type": "thinking", "thinking": "…" }, { "type": "text", "text": text }],
        "usage": { "input_tokens": 4000, "output_tokens": 500 },
    });
    Json(message).into_response()
}

fn error(status: u16, kind: &str, retry_after: &str) -> Response {
    let body =
        json!({ "type": "error", "error": { "type": kind, "message": format!("No, {KEY}") } });
    let status = StatusCode::from_u16(status).unwrap();
    (status, [("retry-after", retry_after)], Json(body)).into_response()
}

#[track_caller]
fn assert_fell_back(brief: &Value, reason: &str) {
    assert!(brief["fallback_reason"].as_str().unwrap().contains(reason), "{brief}");
    assert_eq!(column(&brief["examples"], "prompt"), json!(["Step 2", "Step 1", "Step 0"]));
    assert!(!brief.to_string().contains(KEY), "{brief}");
}

#[tokio::test]
async fn the_model_writes_summaries_and_briefs_from_redacted_text() {
    let mut stub = Stub::start().await;
    let variables =
        stub.variables(&[("JFYI_SUMMARIZER_ENABLED", "true"), ("JFYI_SUMMARIZER_MODEL", "small")]);
    let service = Service::start_with(&variables, Router::new()).await;
    service.record(json!({ "session_id": "s", "prompt": "Mail dev@example.com" })).await;
    service.record_steps("s", 0..2).await;

    let request = stub.next().await;
    assert_eq!(request.headers["x-api-key"], KEY);
    assert_eq!(request.headers["anthropic-version"], "2023-06-01");
    assert_eq!(
        (&request.body["model"], &request.body["max_tokens"]),
        (&json!("small"), &json!(600))
    );
    let sent = request.body["messages"][0]["content"].as_str().unwrap();
    assert!(sent.contains("Mail [REDACTED:email]") && !sent.contains('@'), "{sent}");
    request.answer(message("They wrote to boss@example.com"));
    until(|| service.count("episodes") == 1).await;
    let episode = &service.episodes("s").await[0];
    assert_eq!(episode["summary"], "They wrote to [REDACTED:email]");
    assert_eq!(episode["model"], "small");

    let brief = stub.brief(&service, vec![message("Here:\n- One\n- Two\n- Three")]).await;
    assert_eq!(
        (&brief["source"], &brief["examples"]),
        (&json!("small"), &json!(["One", "Two", "Three"]))
    );
}

#[tokio::test]
async fn nothing_is_sent_without_a_key() {
    let mut stub = Stub::start().await;
    let service = stub.service(&[("JFYI_ANTHROPIC_API_KEY", "")]).await;
    stub.during(vec![], catch_up(&service.jfyi)).await.unwrap();
    assert_eq!(service.count("episodes WHERE model IS NULL AND fallback_reason IS NULL"), 1);
    assert_eq!(stub.brief(&service, vec![]).await["source"], "statistics and excerpts");
}

#[tokio::test]
async fn passing_errors_are_retried_no_sooner_than_asked() {
    let mut stub = Stub::start().await;
    let service = stub.service(&[]).await;
    let started = Instant::now();
    let replies = vec![
        error(429, "rate_limit_error", "1"),
        error(529, "overloaded_error", "0"),
        message("Fine"),
    ];
    assert_eq!(stub.brief(&service, replies).await["examples"], json!(["Fine"]));
    assert!(started.elapsed().as_secs() >= 1);

    let gateway = (StatusCode::BAD_GATEWAY, "<html>").into_response();
    let replies =
        vec![gateway, error(500, "api_error", "0"), error(529, "overloaded_error", "NaN")];
    assert_fell_back(&stub.brief(&service, replies).await, "overloaded_error");
    assert_eq!(service.count("model_usage WHERE tokens > 4500"), 0, "refusals cost nothing");
}

#[tokio::test]
async fn the_api_decides_what_is_retried_and_its_request_id_is_kept() {
    let mut stub = Stub::start().await;
    let service = stub.service(&[]).await;
    let with = |retry: &'static str, reply: Response| {
        ([("x-should-retry", retry), ("request-id", "req_7")], reply).into_response()
    };
    let spent = vec![with("false", error(429, "rate_limit_error", "0"))];
    assert_fell_back(&stub.brief(&service, spent).await, "(rate_limit_error), request req_7");

    let passing = [error(409, "conflict_error", "0"), with("true", error(400, "api_error", "0"))];
    let replies = passing.into_iter().chain([message("Fine")]).collect();
    assert_eq!(stub.brief(&service, replies).await["examples"], json!(["Fine"]));
}

#[tokio::test]
async fn a_reply_that_was_cut_short_is_marked() {
    let mut stub = Stub::start().await;
    let service = stub.service(&[]).await;
    let cut = Json(json!({
        "stop_reason": "max_tokens", "content": [{ "type": "text", "text": "Never use" }],
        "usage": { "input_tokens": 10, "output_tokens": 600 },
    }));
    let brief = stub.brief(&service, vec![cut.into_response()]).await;
    assert_eq!(brief["examples"], json!(["Never use…"]));
}

#[tokio::test]
async fn a_pause_longer_than_the_time_out_also_holds_later_requests() {
    let mut stub = Stub::start().await;
    for pause in ["3600", "1e300", "Fri, 01 Jan 2100 00:00:00 GMT"] {
        let service = stub.service(&[]).await;
        let brief = stub.brief(&service, vec![error(429, "rate_limit_error", pause)]).await;
        assert_fell_back(&brief, "429");
        assert_fell_back(&stub.brief(&service, vec![]).await, "pause");
    }
}

#[tokio::test]
async fn other_failures_fall_back_at_once_and_say_why() {
    let mut stub = Stub::start().await;
    let service = stub.service(&[]).await;
    let moved = (StatusCode::FOUND, [("location", "/v1/messages")]).into_response();
    for (reply, reason) in [
        (error(401, "authentication_error", "0"), "authentication_error"),
        (error(402, "billing_error", "0"), "billing_error"),
        (error(403, "permission_error", "0"), "permission_error"),
        (error(404, "not_found_error", "0"), "not_found_error"),
        (error(413, "request_too_large", "0"), "request_too_large"),
        (moved, "302"),
        ("<html>".into_response(), "of no use"),
        (message(" "), "no text"),
    ] {
        assert_fell_back(&stub.brief(&service, vec![reply]).await, reason);
    }
    let refusal = vec![error(400, "invalid_request_error", "0")];
    stub.during(refusal, catch_up(&service.jfyi)).await.unwrap();
    let episode = &service.episodes("s").await[0];
    assert!(episode["summary"].as_str().unwrap().contains("Step 0"));
    assert!(episode["fallback_reason"].as_str().unwrap().contains("400"));

    let https = stub.url.replace("http:", "https:");
    let service = stub.service(&[("JFYI_ANTHROPIC_BASE_URL", &https)]).await;
    assert_fell_back(&stub.brief(&service, vec![]).await, "could not be reached");

    let service = stub.service(&[("JFYI_ANTHROPIC_TIMEOUT_S", "1")]).await;
    assert_fell_back(&service.tool("warm_agent", json!({})).await, "in time");
}

#[tokio::test]
async fn the_daily_cap_holds_across_processes_until_the_next_day() {
    let mut stub = Stub::start().await;
    let cap = [("JFYI_SUMMARIZER_DAILY_TOKEN_CAP", "5000")];
    let service = stub.service(&cap).await;
    let other =
        Jfyi::open_with(service.folder.path(), settings(&stub.variables(&cap)).unwrap()).unwrap();
    stub.during(vec![message("Summary")], catch_up(&other)).await.unwrap();
    assert_fell_back(&stub.brief(&service, vec![]).await, "daily cap of 5000");

    service.database().execute("UPDATE model_usage SET day = day - 1", []).unwrap();
    assert_eq!(stub.brief(&service, vec![message("Fine")]).await["examples"], json!(["Fine"]));
}

#[tokio::test]
async fn text_deleted_while_the_model_writes_does_not_come_back() {
    let mut stub = Stub::start().await;
    for deletion in ["DELETE /sessions/s", "DELETE /excerpts"] {
        let service = stub.service(&[]).await;
        let meanwhile = async {
            let request = stub.next().await;
            // A second summarizer finds the session claimed, and asks nothing.
            catch_up(&service.jfyi).await.unwrap();
            service.rest(deletion, Value::Null).await;
            request.answer(message("Step 0 was taken"));
        };
        tokio::join!(catch_up(&service.jfyi), meanwhile).0.unwrap();
        assert_eq!(service.count("episodes WHERE summary LIKE '%Step%'"), 0);
        assert!(stub.requests.is_empty());
    }
}
