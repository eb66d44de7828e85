use super::*;

#[tokio::test]
async fn friction_has_the_worked_values() {
    let service = Service::start().await;
    for (corrected, latency, edits, friction) in [
        (false, None, 3, "0.06"),
        (false, Some(10), 25, "0.2"),
        (true, None, 0, "0.5"),
        (true, Some(0), 10, "1.0"),
        (true, Some(30), 2, "0.81"),
        (true, Some(600), 4, "0.58"),
        (true, Some(1), 0, "0.799"),
    ] {
        let fields = json!({ "was_corrected": corrected, "correction_latency_s": latency, "num_edits": edits });
        let reply = service.record(fields).await;
        assert!(reply.contains(&format!("\nfriction_score: {friction}\n")), "{reply}");
    }
    assert_eq!(service.count("(SELECT DISTINCT session_id FROM interactions)"), 7);
    assert_eq!(service.count("friction_events"), 5);

    let fields = json!({ "session_id": "s", "was_corrected": true, "correction_latency_s": 30, "num_edits": 2 });
    assert_eq!(
        service.record(fields).await,
        "agent: claude\nsession: s\nfriction_score: 0.81\nfactors:\n  \
         correction_made: 1.0\n  latency_penalty: 0.9\n  edit_volume: 0.2"
    );
}

#[tokio::test]
async fn telemetry_has_the_worked_values() {
    let service = Service::start().await;
    let empty = service.telemetry(&service.agent, "unknown").await;
    assert_eq!(
        (&empty["alignment_score"], &empty["window_interactions"]),
        (&json!(100.0), &json!(0))
    );

    for (corrected, reason) in
        [(true, None), (true, Some("Too long")), (false, None), (false, None)]
    {
        let fields = json!({
            "session_id": "a b/c", "was_corrected": corrected,
            "correction_latency_s": 0, "correction_reason": reason,
        });
        service.record(fields).await;
    }
    let expected = json!({
        "session_id": "a b/c",
        "alignment_score": 50.0,
        "friction_trend": "improving",
        "recent_corrections": 2,
        "window_interactions": 4,
        "corrective_hints": ["Too long", "Output corrected after 0.0s"],
    });
    assert_eq!(service.telemetry(&service.agent, "a%20b%2Fc").await, expected);
    assert_eq!(service.telemetry(&service.agent, "current").await, expected);
}

#[tokio::test]
async fn the_trend_needs_four_interactions_and_more_than_the_threshold() {
    let service = Service::start().await;
    for (session, edits, trend) in [
        ("short", &[0, 0, 10][..], "stable"),
        ("at", &[1, 2, 4, 4], "stable"),
        ("over", &[1, 2, 4, 5], "worsening"),
        ("odd", &[0, 0, 10, 0, 0], "improving"),
    ] {
        for edits in edits {
            service.record(json!({ "session_id": session, "num_edits": edits })).await;
        }
        assert_eq!(
            service.telemetry(&service.agent, session).await["friction_trend"],
            trend,
            "{session}"
        );
    }
}

#[tokio::test]
async fn telemetry_covers_ten_interactions_and_three_hints() {
    let service = Service::start().await;
    for turn in 0..12 {
        let reason = turn.to_string();
        let fields =
            json!({ "session_id": "s", "was_corrected": turn < 5, "correction_reason": reason });
        service.record(fields).await;
    }
    let telemetry = service.telemetry(&service.agent, "s").await;
    assert_eq!(telemetry["window_interactions"], 10);
    assert_eq!(telemetry["alignment_score"], 70.0);
    assert_eq!(telemetry["corrective_hints"], json!(["4", "3", "2"]));
}

#[tokio::test]
async fn a_session_token_supplies_the_session() {
    let service = Service::start().await;
    let token = service.session("mine");
    let reply = service.call_as(token.secret(), "record_interaction", interaction(json!({}))).await;
    assert!(reply.unwrap().contains("\nsession: mine\n"));
    service.record(json!({ "session_id": "later" })).await;

    assert_eq!(service.telemetry(token.secret(), "current").await["session_id"], "mine");
    assert_eq!(service.telemetry(&service.agent, "current").await["session_id"], "later");
}

#[tokio::test]
async fn no_secret_reaches_the_disk() {
    let service = Service::start().await;
    let key = format!("ghp_{}", "Zq7".repeat(12));
    let fields = json!({
        "agent_name": key, "model": key, "session_id": key, "response": key,
        "prompt": format!("{} {key} {}", "é".repeat(485), "x".repeat(900)),
        "was_corrected": true, "correction_reason": key,
    });
    service.record(fields).await;
    let note = json!({ "text": key, "category": key, "agent_name": key });
    service.tool("add_profile_note", note.clone()).await;
    service.rest("PUT /profile/notes/1", note).await;
    service.rest("PUT /interactions/1", json!({ "correction_reason": key })).await;
    service.rest("POST /tokens", json!({ "scope": "agent", "name": key })).await;
    service
        .tool("remember_short_term", json!({ "session_id": key, "key": key, "value": key }))
        .await;
    service
        .add_rule(
            json!({ "text": "x", "category": key, "project_id": format!("https://{key}@{SHOP}") }),
        )
        .await;

    let query = "SELECT length(prompt), response FROM excerpts";
    let stored = service.database().query_row(query, [], |row| <(u32, String)>::try_from(row));
    assert_eq!(stored.unwrap(), (501, "[REDACTED:github_token]".into()));
    for file in std::fs::read_dir(service.folder.path()).unwrap() {
        let bytes = std::fs::read(file.unwrap().path()).unwrap();
        assert!(!String::from_utf8_lossy(&bytes).to_lowercase().contains("zq7zq7"));
    }
}

#[tokio::test]
async fn excerpts_can_be_deleted_or_switched_off() {
    let service = Service::start().await;
    for session in ["a", "b", "b"] {
        service.record(json!({ "session_id": session })).await;
    }
    let delete = |path| service.jfyi.request("DELETE", path, None);
    assert_eq!(delete("/api/excerpts?session=a").await.0, 422);
    assert_eq!(delete("/api/excerpts?session_id=a").await.1["deleted"], 1);
    assert_eq!(delete("/api/excerpts").await.1["deleted"], 2);
    assert_eq!((service.count("interactions"), service.count("excerpts")), (3, 0));

    let service = Service::start_with(&[("JFYI_STORE_EXCERPTS", "false")], Router::new()).await;
    service.record(json!({})).await;
    assert_eq!((service.count("interactions"), service.count("excerpts")), (1, 0));
}

#[tokio::test]
async fn agent_totals_follow_every_change() {
    let service = Service::start().await;
    service.record(json!({ "session_id": "a", "model": "m", "num_edits": 5 })).await;
    service
        .record(json!({ "session_id": "a", "was_corrected": true, "correction_latency_s": 30 }))
        .await;
    service.record(json!({ "session_id": "b", "correction_latency_s": 9 })).await;
    let db = service.database();
    let totals = || -> String {
        let query = "SELECT concat_ws(' ', model, interactions, corrections, sessions,
                                      round(friction_sum, 4), latency_sum, latency_count) FROM agents";
        db.query_row(query, [], |row| row.get(0)).unwrap()
    };
    assert_eq!(totals(), "m 3 1 2 0.87 30.0 1");
    let amend =
        "UPDATE interactions SET was_corrected = 1, correction_latency_s = 60, friction = 0.74
                 WHERE session_id = 'b'";
    db.execute(amend, []).unwrap();
    assert_eq!(totals(), "m 3 2 2 1.61 90.0 2");
    db.execute("DELETE FROM interactions WHERE session_id = 'a'", []).unwrap();
    assert_eq!(totals(), "m 1 1 1 0.74 60.0 1");
}
