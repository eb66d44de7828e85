//! What a token cannot reach, and how much it may ask for.

use std::collections::BTreeSet;

use regex::Regex;
use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;

use super::*;

#[tokio::test]
async fn every_route_but_health_needs_a_live_token() {
    let service = Service::start().await;
    let ended = service.session("s").secret().to_owned();
    // A router tells its paths only in its debug output.
    let router =
        format!("{:?}", crate::http::server::routes(&service.jfyi, &CancellationToken::new()))
            + &crate::rest::debug_output();
    let paths = Regex::new(r#"RouteId\(\d+\): "(/[^"]+)""#).unwrap();
    let paths: BTreeSet<_> = paths.captures_iter(&router).map(|it| it[1].to_owned()).collect();
    assert!(paths.contains("/mcp/sse") && paths.contains("/api/tokens/{id}"), "{paths:?}");

    let mut open = Vec::new();
    for path in
        paths.iter().filter(|path| !path.contains("__axum") && path.trim_end_matches('/') != "/api")
    {
        for method in [Method::GET, Method::POST, Method::PUT, Method::PATCH, Method::DELETE] {
            let request = || service.http(method.clone(), &path.replace(['{', '}'], ""));
            if ![401, 405].contains(&request().send().await.unwrap().status().as_u16()) {
                open.push(format!("{method} {path}"));
            }
            assert_eq!(send(request().bearer_auth(&ended)).await.0, 401, "{method} {path}");
        }
    }
    assert_eq!(open, ["GET /api/health"]);
}

#[tokio::test]
async fn a_session_token_neither_reads_nor_writes_another_session() {
    let service = Service::start_with(&[NO_SUMMARIZER], Router::new()).await;
    let (theirs, mine) = (service.session("theirs"), service.session("mine"));
    let entry = |value| json!({ "session_id": "theirs", "key": "k", "value": value });
    let corrected = |reason| {
        interaction(
            json!({ "session_id": "theirs", "was_corrected": true, "correction_reason": reason }),
        )
    };
    for (token, text) in [(&theirs, "Private"), (&mine, "Own")] {
        service.call_as(token.secret(), "remember_short_term", entry(text)).await.unwrap();
        service.call_as(token.secret(), "record_interaction", corrected(text)).await.unwrap();
    }

    // An ordinary agent token still reaches any session of its user.
    for (token, seen, unseen) in
        [(mine.secret(), "Own", "Private"), (&service.agent, "Private", "Own")]
    {
        let named = || json!({ "session_id": "theirs" });
        let by_rest = service.rest_as(token, "GET /sessions/theirs/telemetry", Value::Null).await;
        for reply in [
            service.call_as(token, "recall_short_term", named()).await.unwrap(),
            service.telemetry(token, "theirs").await.to_string(),
            by_rest.1.to_string(),
        ] {
            assert!(reply.contains(seen) && !reply.contains(unseen), "{reply}");
        }
        // A session of the same project gives its summaries, but not its corrections.
        let recalled = service.call_as(token, "recall_episodic", named()).await.unwrap();
        assert_eq!(recalled.contains("Private"), token == service.agent, "{recalled}");
    }

    let artifact = service.store_as(theirs.secret(), "Private").await;
    for name in [&artifact, "latest"] {
        let arguments = json!({ "artifact_id": name, "script": "pass" });
        let refusal = service.call_as(mine.secret(), "run_local_script", arguments).await;
        assert!(refusal.unwrap_err().contains("no such artifact"));
    }
}

#[tokio::test]
async fn a_session_that_asks_too_often_holds_up_nobody_else() {
    let service = Service::start_with(&[("JFYI_REQUESTS_PER_MINUTE", "3")], Router::new()).await;
    let (busy, calm) = (service.session("busy"), service.session("calm"));
    let ask = |token| service.http(Method::GET, RULES).bearer_auth(token).send();
    for _ in 0..3 {
        assert_eq!(ask(busy.secret()).await.unwrap().status(), 200);
    }
    let refusal = ask(busy.secret()).await.unwrap();
    assert_eq!(refusal.status(), 429);
    let wait: u32 = refusal.headers()["retry-after"].to_str().unwrap().parse().unwrap();
    assert!((1..=60).contains(&wait));
    assert!(refusal.text().await.unwrap().starts_with(r#"{"detail":"The limit is 3 requests"#));
    for token in [calm.secret(), &service.agent, service.owner()] {
        assert_eq!(ask(token).await.unwrap().status(), 200);
    }
}

#[tokio::test]
async fn deleting_a_session_frees_the_quota_for_artifacts() {
    let service = Service::start_with(&[("JFYI_ARTIFACT_QUOTA_MIB", "1")], Router::new()).await;
    service.store_as(service.session("old").secret(), &"x".repeat(1 << 20)).await;
    let more = || service.call("store_artifact", json!({ "content": "x", "type": "log" }));
    assert!(more().await.unwrap_err().contains("does not fit in the 1 MiB"));
    assert_eq!(service.count("artifacts"), 1);

    service.rest("DELETE /sessions/old", Value::Null).await;
    more().await.unwrap();
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_tool_call_ends_when_its_client_hangs_up() {
    let unsandboxed =
        [("JFYI_SANDBOX_PROGRAM", "/missing"), ("JFYI_ALLOW_UNSANDBOXED_SCRIPTS", "1")];
    let service = Service::start_with(&unsandboxed, Router::new()).await;
    let (asked, mut questions) = mpsc::unbounded_channel();
    service.jfyi.approve_scripts_with(move |_, _| {
        let (answer, answered) = tokio::sync::oneshot::channel();
        asked.send(answer).unwrap();
        Box::pin(async { answered.await.unwrap() })
    });
    let token = service.session("s");
    let artifact = service.store_as(token.secret(), "Text").await;
    let arguments = json!({ "artifact_id": artifact, "script": "pass" });
    let question = tokio::select! {
        reply = service.call_as(token.secret(), "run_local_script", arguments) => panic!("{reply:?}"),
        question = questions.recv() => question.unwrap(),
    };
    until(|| question.is_closed()).await;
}
