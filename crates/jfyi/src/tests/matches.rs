use super::*;

const RULE: &str = "Prefer early returns over nested conditionals";

/// A response of `length` characters about the subject of [`RULE`].
fn response(length: usize) -> String {
    format!("{:é<length$}", "I always use early returns, as you prefer. ")
}

impl Service {
    async fn post(&self, fields: Value) -> Value {
        self.rest("POST /interactions", interaction(fields)).await
    }

    async fn amend(&self, id: u32, fields: Value) -> Value {
        self.rest(&format!("PUT /interactions/{id}"), fields).await
    }

    async fn confidences(&self) -> Value {
        column(&self.get("/profile/rules").await, "confidence")
    }
}

#[tokio::test]
async fn a_match_boosts_only_the_similar_rules_in_scope() {
    let service = Service::start().await;
    for rule in [
        json!({ "text": RULE }),
        json!({ "text": RULE, "project_id": SHOP, "category": "style" }),
        json!({ "text": RULE, "category": "style" }),
        json!({ "text": RULE, "project_id": "example.com/team/other" }),
        json!({ "text": RULE, "enabled": false }),
        json!({ "text": "Always prefer to use tabs" }),
    ] {
        service.add_rule(rule).await;
    }
    assert_eq!(service.post(json!({ "response": response(499) })).await["vibe_match"], false);
    let corrected = json!({ "response": response(500), "was_corrected": true });
    assert_eq!(service.post(corrected).await["vibe_match"], false);
    let guest = service.jfyi.issue_token("guest", Scope::Agent).unwrap();
    let long = interaction(json!({ "response": response(500) }));
    service.call_as(&guest, "record_interaction", long.clone()).await.unwrap();
    assert_eq!(service.confidences().await, json!(vec![0.5; 6]));

    service.call_as(service.session("s").secret(), "record_interaction", long).await.unwrap();
    assert_eq!(service.confidences().await, json!([0.55, 0.55, 0.5, 0.5, 0.5, 0.5]));
    let elsewhere =
        json!({ "response": response(500), "project_context": "git@example.com:team/other" });
    assert_eq!(service.post(elsewhere).await["vibe_match"], true);
    assert_eq!(service.confidences().await, json!([0.6, 0.55, 0.55, 0.55, 0.5, 0.5]));
}

#[tokio::test]
async fn an_amendment_takes_back_exactly_its_boost_even_at_the_ceiling() {
    let service = Service::start_with(&[("JFYI_STORE_EXCERPTS", "false")], Router::new()).await;
    service.add_rule(json!({ "text": RULE })).await;
    service.add_rule(json!({ "text": RULE, "confidence": 0.98 })).await;
    for id in [1, 2] {
        assert_eq!(service.post(json!({ "response": response(600) })).await["id"], id);
    }
    for (id, corrected, expected) in [
        (1, false, [0.6, 1.0]),
        (1, true, [0.55, 1.0]),
        (1, true, [0.55, 1.0]),
        (2, true, [0.5, 0.98]),
        (1, false, [0.55, 1.0]),
    ] {
        let reply = service.amend(id, json!({ "was_corrected": corrected })).await;
        assert_eq!(reply["vibe_match"], !corrected);
        assert_eq!(service.confidences().await, json!(expected));
    }

    service.rest("PUT /profile/rules/1", json!({ "enabled": true, "confidence": 0.55 })).await;
    service.rest("PUT /profile/rules/2", json!({ "confidence": 0.3 })).await;
    service.amend(1, json!({ "was_corrected": true })).await;
    assert_eq!(service.confidences().await, json!([0.5, 0.3]), "the user's own value stands");
    service.rest("DELETE /profile/rules/1", Value::Null).await;
    service.amend(2, json!({ "was_corrected": false })).await;
    assert_eq!(service.confidences().await, json!([0.35]));
}

#[tokio::test]
async fn an_amendment_moves_every_figure_and_moves_it_back() {
    let service = Service::start().await;
    service.post(json!({ "session_id": "s", "num_edits": 2 })).await;
    let figures = async || {
        let mut all = Vec::new();
        for path in [
            "/analytics/agents",
            "/analytics/friction-events",
            "/developer/summary",
            "/developer/trend",
            "/developer/latency-distribution",
            "/sessions",
            "/sessions/s/telemetry",
        ] {
            all.push(service.get(path).await);
        }
        all
    };
    let hints = async || service.get("/sessions/s/telemetry").await["corrective_hints"].take();
    let before = figures().await;

    let reply =
        service.amend(1, json!({ "was_corrected": true, "correction_latency_s": 30 })).await;
    assert_eq!(reply["friction_score"], 0.81);
    for (before, after) in before.iter().zip(figures().await) {
        assert_ne!(*before, after);
    }
    service.amend(1, json!({ "correction_latency_s": 5 })).await;
    assert_eq!(hints().await, json!(["Output corrected after 5.0s"]));
    service.amend(1, json!({ "correction_reason": "Too long" })).await;
    service.amend(1, json!({ "correction_latency_s": 70 })).await;
    assert_eq!(hints().await, json!(["Too long"]));

    service.amend(1, json!({ "was_corrected": false })).await;
    assert_eq!(figures().await, before);
}
