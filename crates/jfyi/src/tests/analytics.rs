use super::*;

#[tokio::test]
async fn no_data_is_not_zero() {
    let service = Service::start().await;
    let expected = json!({
        "total_interactions": 0, "total_corrections": 0,
        "correction_rate": null, "avg_friction": null, "total_rules": 0,
    });
    assert_eq!(service.get("/developer/summary").await, expected);
    for path in ["/analytics/agents", "/analytics/friction-events", "/developer/trend", "/sessions"]
    {
        assert_eq!(service.get(path).await, json!([]));
    }
}

#[tokio::test]
async fn the_figures_add_up() {
    let service = Service::start().await;
    service.add_rule(json!({ "text": "Be brief" })).await;
    for (agent, session, corrected, latency) in [
        ("claude", "a", true, Some(30)),
        ("claude", "a", true, None),
        ("claude", "b", false, None),
        ("codex", "b", true, Some(600)),
        ("codex", "c", false, None),
    ] {
        let fields = json!({
            "agent_name": agent, "session_id": session,
            "was_corrected": corrected, "correction_latency_s": latency,
        });
        service.record(fields).await;
    }
    let agents = service.get("/analytics/agents").await;
    let claude = json!({
        "name": "claude", "model": null, "total_interactions": 3, "total_corrections": 2,
        "correction_rate_pct": 66.7, "avg_correction_latency_s": 30.0, "timed_corrections": 1,
        "avg_friction_score": 0.423, "sessions": 2, "alignment_score": 33.3,
    });
    assert_eq!(agents[1], claude);
    let reply = service.call("get_agent_analytics", json!({})).await.unwrap();
    let best = "agents:\n  - name: codex\n    model: null\n    interactions: 2\n    sessions: 2\n    \
                correction_rate_pct: 50.0\n    avg_friction: 0.25\n    alignment: 50.0\n    \
                avg_correction_latency_s: 600.0\n";
    assert!(reply.starts_with(best), "{reply}");

    let summary = json!({
        "total_interactions": 5, "total_corrections": 3,
        "correction_rate": 0.6, "avg_friction": 0.354, "total_rules": 1,
    });
    assert_eq!(service.get("/developer/summary").await, summary);
    let events = service.get("/analytics/friction-events?limit=2").await;
    assert_eq!(column(&events, "agent_name"), json!(["codex", "claude"]));
    let events = service.get("/analytics/friction-events?session_id=a").await;
    assert_eq!(column(&events, "interaction_id"), json!([2, 1]));
    let sessions = service.get("/sessions?limit=2").await;
    for (field, expected) in [
        ("session_id", json!(["c", "b"])),
        ("agent_name", json!(["codex", "claude, codex"])),
        ("total_interactions", json!([1, 2])),
        ("total_corrections", json!([0, 1])),
    ] {
        assert_eq!(column(&sessions, field), expected);
    }
}

#[tokio::test]
async fn a_latency_on_a_boundary_is_in_the_later_bucket() {
    let service = Service::start().await;
    for latency in [0.0, 9.9, 10.0, 60.0, 119.9, 120.0] {
        service.record(json!({ "was_corrected": true, "correction_latency_s": latency })).await;
    }
    let buckets = service.get("/developer/latency-distribution").await;
    assert_eq!(
        column(&buckets, "bucket"),
        json!(["0-10s", "10-30s", "30-60s", "60-120s", "120s+"])
    );
    assert_eq!(column(&buckets, "count"), json!([2, 1, 0, 2, 1]));
}

#[tokio::test]
async fn the_trend_has_the_days_with_data_in_the_period() {
    let service = Service::start().await;
    service.record(json!({})).await;
    let old = "INSERT INTO interactions
                   (user_id, agent_id, session_id, was_corrected, num_edits, friction, created_at)
               VALUES (1, 1, 'old', 1, 0, 0.5, 1000 * unixepoch('2020-03-01 00:00:00')),
                      (1, 1, 'old', 0, 0, 0, 1000 * unixepoch('2020-03-01 23:59:59'))";
    service.database().execute(old, []).unwrap();
    assert_eq!(column(&service.get("/developer/trend").await, "total"), json!([1]));
    let first = json!({ "day": "2020-03-01", "total": 2, "corrected": 1, "rate": 0.5 });
    assert_eq!(service.get("/developer/trend?days=36500").await[0], first);
}

#[tokio::test]
async fn a_period_holds_for_every_figure() {
    let service = Service::start().await;
    let corrected = |session: &str, latency: u32| json!({ "session_id": session, "was_corrected": true, "correction_latency_s": latency });
    service.record(corrected("new", 30)).await;
    service.record(json!({ "session_id": "new" })).await;
    let paths = [
        "/analytics/agents",
        "/analytics/friction-events",
        "/developer/summary",
        "/developer/latency-distribution",
        "/sessions",
    ];
    let mut recent = Vec::new();
    for path in paths {
        recent.push(service.get(path).await);
    }
    let older = "INSERT INTO agents (id, user_id, name) VALUES (2, 1, 'retired');
        INSERT INTO interactions (user_id, agent_id, session_id, was_corrected,
                                  correction_latency_s, num_edits, friction, created_at)
        SELECT 1, id, 'old', 1, 5, 0, 0.8, 1000 * unixepoch('now', 'start of day', '-6 days') - 1
        FROM agents;
        INSERT INTO friction_events (user_id, agent_id, event_type, description, created_at)
        VALUES (1, 2, 'correction', 'Old', 1000 * unixepoch('now', '-7 days'))";
    service.database().execute_batch(older).unwrap();
    for (path, recent) in paths.into_iter().zip(recent) {
        let all = service.get(path).await;
        assert_ne!(all, recent, "{path}");
        assert_eq!(service.get(&format!("{path}?days=7")).await, recent, "{path}");
        assert_eq!(service.get(&format!("{path}?days=30")).await, all, "{path}");
    }
}

#[tokio::test]
async fn sessions_past_the_first_thousand_are_paged_and_found() {
    let service = Service::start_with(&[NO_SUMMARIZER], Router::new()).await;
    service.record(json!({ "session_id": "latest", "agent_name": "Codex" })).await;
    let sessions = "INSERT INTO agents (id, user_id, name) VALUES (2, 1, 'claude');
        WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 1100)
        INSERT INTO interactions (user_id, agent_id, session_id, project_id, was_corrected,
                                  num_edits, friction, created_at)
        SELECT 1, 2, format('s-%04d', i), iif(i = 7, '/code/Blog', NULL), 0, 0, 0, i FROM n";
    service.database().execute_batch(sessions).unwrap();
    for (query, expected) in [
        ("offset=1099", json!(["s-0002", "s-0001"])),
        ("search=S-000&limit=2&offset=1", json!(["s-0008", "s-0007"])),
        ("search=+codex", json!(["latest"])),
        ("search=blog&also=s-0003,gone", json!(["s-0007", "s-0003"])),
        ("search=%25", json!([])),
    ] {
        let found = service.get(&format!("/sessions?{query}")).await;
        assert_eq!(column(&found, "session_id"), expected, "{query}");
    }
}
