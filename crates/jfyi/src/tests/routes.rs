//! What holds for every route: its scope, its user, and its answer to bad input.

use super::*;
use crate::service::summarizer::catch_up;

/// Each route, with the least scope that may call it and a body that works.
pub(super) fn routes() -> Vec<(&'static str, Scope, Value)> {
    let session = json!({ "session_id": "s" });
    let entry = json!({ "session_id": "s", "key": "k", "value": "v" });
    let long = interaction(json!({ "session_id": "s", "response": "Be brief. ".repeat(50) }));
    vec![
        ("GET /profile/notes", Scope::Owner, Value::Null),
        ("GET /analytics/agents", Scope::Owner, Value::Null),
        ("GET /analytics/friction-events?limit=5", Scope::Owner, Value::Null),
        ("GET /analytics/friction-events?limit=5&session_id=s", Scope::Owner, Value::Null),
        ("GET /developer/summary", Scope::Owner, Value::Null),
        ("GET /developer/trend", Scope::Owner, Value::Null),
        ("GET /developer/latency-distribution", Scope::Owner, Value::Null),
        ("GET /sessions?limit=5", Scope::Owner, Value::Null),
        ("GET /sessions/s/memory", Scope::Owner, Value::Null),
        ("GET /sessions/current/telemetry", Scope::Agent, Value::Null),
        ("GET /settings", Scope::Owner, Value::Null),
        ("GET /settings/excerpts", Scope::Owner, Value::Null),
        ("POST /tools/get_agent_analytics", Scope::Agent, Value::Null),
        ("POST /tools/warm_agent", Scope::Agent, Value::Null),
        ("POST /tools/recall_short_term", Scope::Agent, session.clone()),
        ("POST /tools/recall_episodic", Scope::Agent, session),
        ("POST /tools/remember_short_term", Scope::Agent, entry),
        ("POST /profile/notes", Scope::Agent, json!({ "text": "Seen" })),
        ("POST /interactions", Scope::Agent, long),
        ("POST /tokens", Scope::Owner, json!({ "scope": "owner" })),
        ("PUT /settings", Scope::Owner, json!({ "store_excerpts": false })),
        ("PUT /interactions/1", Scope::Owner, json!({ "was_corrected": false })),
        ("PUT /profile/notes/1", Scope::Owner, json!({ "text": "Changed" })),
        ("DELETE /profile/notes/1", Scope::Owner, Value::Null),
        ("DELETE /sessions/good", Scope::Owner, Value::Null),
    ]
}

impl Service {
    /// Gives the local user something behind every route.
    pub(super) async fn fill(&self) {
        self.add_rule(json!({ "text": "Be brief" })).await;
        for _ in 0..3 {
            self.record(
                json!({ "session_id": "s", "was_corrected": true, "correction_latency_s": 1 }),
            )
            .await;
        }
        self.record(json!({ "session_id": "good" })).await;
        self.tool("add_profile_note", json!({ "text": "Mine" })).await;
        self.tool("remember_short_term", json!({ "session_id": "s", "key": "k", "value": "Mine" }))
            .await;
        catch_up(&self.jfyi).await.unwrap();
    }

    async fn everything_seen_by(&self, token: &str) -> Vec<Value> {
        let mut seen = Vec::new();
        let reads = routes().into_iter().take_while(|(route, ..)| !route.contains("remember"));
        for (route, _, body) in reads {
            seen.push(self.rest_as(token, route, body).await.1);
        }
        seen
    }
}

#[tokio::test]
async fn every_route_needs_its_scope() {
    let service = Service::start_with(&[NO_SUMMARIZER], Router::new()).await;
    service.fill().await;
    for (route, scope, body) in routes() {
        let (method, path) = route.split_once(' ').unwrap();
        let anonymous = service.http(method.parse().unwrap(), &format!("/api{path}"));
        assert_eq!(send(anonymous).await.0, 401, "{route}");
        let (status, _) = service.rest_as(&service.agent, route, body.clone()).await;
        assert!(
            if scope == Scope::Owner { status == 403 } else { status < 300 },
            "{route}: {status}"
        );
        service.rest(route, body).await;
    }
}

#[tokio::test]
async fn no_route_shows_or_changes_what_is_another_users() {
    let service = Service::start_with(&[NO_SUMMARIZER], Router::new()).await;
    let guest = service.jfyi.issue_token("guest", Scope::Owner).unwrap();
    let nothing = service.everything_seen_by(&guest).await;
    service.fill().await;
    assert_eq!(service.everything_seen_by(&guest).await, nothing);

    let mine = service.everything_seen_by(service.owner()).await;
    for (route, _, body) in routes() {
        let names_my_row = route.ends_with("/1") || route.ends_with("/good");
        let (status, _) = service.rest_as(&guest, route, body).await;
        assert!(if names_my_row { status == 404 } else { status < 300 }, "{route}: {status}");
    }
    for route in ["DELETE /excerpts", "DELETE /sessions/s"] {
        assert!(service.rest_as(&guest, route, Value::Null).await.0 < 300);
    }
    assert_eq!(service.everything_seen_by(service.owner()).await, mine);
    assert_eq!(service.count("tokens WHERE user_id != 1"), 2);
}

#[tokio::test]
async fn bad_input_is_named_and_changes_nothing() {
    let service = Service::start_with(&[NO_SUMMARIZER], Router::new()).await;
    service.fill().await;
    let before = service.everything_seen_by(service.owner()).await;
    for (route, argument, value) in [
        ("POST /profile/notes", "text", json!(" ")),
        ("POST /profile/notes", "confidence", json!(1.5)),
        ("PUT /profile/notes/1", "confidence", json!(-1)),
        ("POST /interactions", "num_edits", json!(-1)),
        ("PUT /interactions/1", "correction_latency_s", json!(-1)),
        ("PUT /interactions/1", "prompt", json!("Another")),
        ("POST /tokens", "scope", json!("admin")),
        ("PUT /settings", "store_excerpts", json!("no")),
        ("POST /tools/remember_short_term", "ttl_seconds", json!(0)),
        ("POST /tools/remember_short_term", "session_id", Value::Null),
        ("POST /tools/remember_short_term", "value", json!("x".repeat(100_001))),
        ("POST /tools/recall_episodic", "limit", json!(0)),
        ("GET /sessions?limit=1001", "limit", Value::Null),
        ("GET /analytics/friction-events?limit=-1", "limit", Value::Null),
        ("GET /developer/trend?days=0", "days", Value::Null),
    ] {
        let known = routes().into_iter().find(|(known, ..)| *known == route);
        let body = known.map_or(Value::Null, |(.., mut body)| {
            body[argument] = value;
            body
        });
        let (status, reply) = service.rest_as(service.owner(), route, body).await;
        assert_eq!(status, 422, "{route}");
        assert!(reply["detail"].as_str().unwrap().contains(argument), "{route}: {reply}");
    }
    assert_eq!(service.everything_seen_by(service.owner()).await, before);
    assert_eq!(service.rest_as(service.owner(), "POST /tools/nothing", json!({})).await.0, 404);
}

#[tokio::test]
async fn a_new_token_works_and_is_shown_once() {
    let service = Service::start().await;
    let mut made = service.rest("POST /tokens", json!({ "scope": "agent", "name": "Codex" })).await;
    let token = made.as_object_mut().unwrap().remove("token").unwrap();
    for (route, status) in [("GET /profile/rules", 200), ("GET /tokens", 403)] {
        assert_eq!(service.rest_as(token.as_str().unwrap(), route, Value::Null).await.0, status);
    }
    assert_eq!(made["name"], "Codex");
    assert_eq!(service.get("/tokens").await[2], made);
}

#[tokio::test]
async fn the_stored_switch_stops_excerpts_and_the_variable_overrides_it() {
    let service = Service::start().await;
    for (store, excerpts) in [(false, 0), (true, 1)] {
        let settings = service.rest("PUT /settings", json!({ "store_excerpts": store })).await;
        assert_eq!(settings["store_excerpts"], store);
        service.record(json!({})).await;
        assert_eq!(service.count("excerpts"), excerpts);
    }

    let service = Service::start_with(&[("JFYI_STORE_EXCERPTS", "off")], Router::new()).await;
    let expected =
        json!({ "store_excerpts": false, "store_excerpts_locked": true, "summarizer_model": null });
    let mut settings = service.get("/settings").await;
    settings.as_object_mut().unwrap().retain(|name, _| name != "embeddings" && name != "sandbox");
    assert_eq!(settings, expected);
    assert_eq!(service.get("/settings/excerpts").await, expected);
    let refused =
        service.rest_as(service.owner(), "PUT /settings", json!({ "store_excerpts": true }));
    assert_eq!(refused.await.0, 422);
}
