use super::*;
use crate::service::summarizer::catch_up;

impl Service {
    pub(super) async fn record_steps(&self, session: &str, steps: std::ops::Range<u32>) {
        for step in steps {
            self.record(json!({ "session_id": session, "prompt": format!("Step {step}") })).await;
        }
    }

    pub(super) async fn episodes(&self, session: &str) -> Value {
        self.get(&format!("/sessions/{session}/memory")).await["episodic"].take()
    }
}

#[tokio::test]
async fn short_term_values_belong_to_a_session_and_expire() {
    let service = Service::start().await;
    let token = service.session("s");
    for (key, value) in [("b", "old"), ("b", " two\nlines "), ("a", "")] {
        let entry = json!({ "key": key, "value": value });
        service.call_as(token.secret(), "remember_short_term", entry).await.unwrap();
    }
    let recall = async |arguments| {
        column(&service.tool("recall_short_term", arguments).await["entries"], "value")
    };
    assert_eq!(recall(json!({ "session_id": "s" })).await, json!(["", " two\nlines "]));
    assert_eq!(recall(json!({ "session_id": "s", "key": "a" })).await, json!([""]));
    assert_eq!(recall(json!({ "session_id": "other" })).await, json!([]));

    let an_hour_passes = "UPDATE short_term SET expires_at = expires_at - 3600000 WHERE key = 'b'";
    service.database().execute(an_hour_passes, []).unwrap();
    assert_eq!(recall(json!({ "session_id": "s", "key": "b" })).await, json!([]));
    assert_eq!(column(&service.get("/sessions/s/memory").await["short_term"], "key"), json!(["a"]));
}

#[tokio::test]
async fn expired_values_are_purged_with_no_further_call() {
    let service = Service::start_with(&[("JFYI_SUMMARIZER_INTERVAL_S", "1")], Router::new()).await;
    for (key, ttl) in [("long", 3600), ("short", 1)] {
        let entry = json!({ "session_id": "s", "key": key, "value": "v", "ttl_seconds": ttl });
        service.tool("remember_short_term", entry).await;
    }
    until(|| service.count("short_term WHERE key = 'short'") == 0).await;
    assert_eq!(service.count("short_term"), 1);
}

#[tokio::test]
async fn three_interactions_are_summarized_in_the_background() {
    let service = Service::start().await;
    service.record_steps("short", 0..2).await;
    service
        .record(
            json!({ "session_id": "s", "was_corrected": true, "correction_reason": "Too long" }),
        )
        .await;
    service.record_steps("s", 0..2).await;
    until(|| service.count("episodes WHERE session_id = 's'") == 1).await;
    assert_eq!(service.count("episodes"), 1);

    let summary = "3 interactions, 1 corrected.\n- Fix it → Fixed\n- Corrected: Too long\n\
                   - Step 0 → Fixed\n- Step 1 → Fixed";
    let recalled = service.tool("recall_episodic", json!({ "session_id": "current" })).await;
    assert_eq!(column(&recalled["entries"], "summary"), json!([summary, "Too long"]));
    let recalled = service.tool("recall_episodic", json!({ "session_id": "s", "limit": 1 })).await;
    assert_eq!(column(&recalled["entries"], "event_type"), json!(["interaction_summary"]));
}

#[tokio::test]
async fn past_ten_episodes_the_oldest_five_become_one() {
    let service = Service::start_with(&[NO_SUMMARIZER], Router::new()).await;
    for round in 0..11 {
        assert_eq!(service.count("episodes"), i64::from(round));
        service.record_steps("s", 2 * round..2 * round + 2).await;
        let reason = format!("Reason {round}");
        service
            .record(
                json!({ "session_id": "s", "was_corrected": true, "correction_reason": reason }),
            )
            .await;
        catch_up(&service.jfyi).await.unwrap();
    }
    let episodes = service.episodes("s").await;
    assert_eq!(column(&episodes, "interactions"), json!([3, 3, 3, 3, 3, 3, 15]));
    assert_eq!(episodes[6]["event_type"], "compacted_summary");
    let summary = episodes[6]["summary"].as_str().unwrap();
    assert!(summary.starts_with("15 interactions, 5 corrected.\n- Step 0 → Fixed\n"), "{summary}");
    assert_eq!((summary.lines().count(), summary.matches("Corrected: Reason").count()), (11, 5));
}

/// Each opener has its own connections, as separate processes do.
#[tokio::test]
async fn several_summarizers_cover_each_interaction_once() {
    let service = Service::start_with(&[NO_SUMMARIZER], Router::new()).await;
    for session in ["a", "b", "c"] {
        service.record_steps(session, 0..23).await;
    }
    let open = |_| Jfyi::open_with(service.folder.path(), settings(&[]).unwrap()).unwrap();
    let others: Vec<Jfyi> = (0..4).map(open).collect();
    futures::future::try_join_all(others.iter().map(catch_up)).await.unwrap();
    for session in ["a", "b", "c"] {
        assert_eq!(column(&service.episodes(session).await, "interactions"), json!([3, 20]));
    }
}

#[tokio::test]
async fn the_claim_of_a_dead_process_lapses() {
    let service = Service::start_with(&[NO_SUMMARIZER], Router::new()).await;
    service.record_steps("s", 0..3).await;
    for (expires_at, episodes) in [(i64::MAX, 0), (1, 1)] {
        let claim =
            "REPLACE INTO summary_claims (user_id, session_id, expires_at) VALUES (1, 's', ?)";
        service.database().execute(claim, [expires_at]).unwrap();
        catch_up(&service.jfyi).await.unwrap();
        assert_eq!(service.count("episodes"), episodes);
    }
}

#[tokio::test]
async fn deleting_a_session_leaves_nothing_of_it() {
    let service = Service::start_with(&[NO_SUMMARIZER], Router::new()).await;
    for session in ["gone", "kept"] {
        let fields = json!({
            "agent_name": session, "session_id": session, "was_corrected": true, "correction_latency_s": 1,
        });
        for _ in 0..3 {
            service.record(fields.clone()).await;
        }
        service
            .tool("remember_short_term", json!({ "session_id": session, "key": "k", "value": "v" }))
            .await;
    }
    catch_up(&service.jfyi).await.unwrap();
    let tables = [
        "interactions",
        "excerpts",
        "friction_events",
        "sessions",
        "agents",
        "episodes",
        "short_term",
    ];
    assert_eq!(tables.map(|table| service.count(table)), [6, 6, 6, 2, 2, 2, 2]);
    service.rest("DELETE /sessions/gone", Value::Null).await;
    assert_eq!(tables.map(|table| service.count(table)), [3, 3, 3, 1, 1, 1, 1]);
    assert_eq!(service.get("/developer/latency-distribution").await[0]["count"], 3);
    assert_eq!(service.rest_as(service.owner(), "DELETE /sessions/gone", Value::Null).await.0, 404);

    service.rest("DELETE /excerpts", Value::Null).await;
    assert_eq!(service.count("episodes"), 0, "summaries quote the excerpts");
}

#[tokio::test]
async fn a_brief_quotes_the_latest_five_sessions_without_a_correction() {
    let service = Service::start_with(&[NO_SUMMARIZER], Router::new()).await;
    service.record(json!({ "session_id": "bad", "was_corrected": true })).await;
    let reply = service.call("warm_agent", json!({})).await.unwrap();
    assert!(reply.starts_with("There is no session without a correction"), "{reply}");

    for session in 0..6 {
        service.record_steps(&session.to_string(), 2 * session..2 * session + 2).await;
    }
    service.record(json!({ "session_id": "bad" })).await;
    let brief = service.tool("warm_agent", json!({ "agent_name": "codex" })).await;
    assert_eq!((&brief["uncorrected_sessions"], &brief["interactions"]), (&json!(5), &json!(10)));
    let prompts = json!(["Step 11", "Step 9", "Step 7", "Step 5", "Step 3"]);
    assert_eq!(column(&brief["examples"], "prompt"), prompts);

    service.rest("DELETE /excerpts", Value::Null).await;
    let brief = service.tool("warm_agent", json!({})).await;
    assert_eq!(column(&brief["examples"], "uncorrected_interactions"), json!(vec![2; 5]));
}

#[tokio::test]
async fn names_that_are_redacted_stay_apart() {
    let service = Service::start().await;
    let names = ["ann@example.com", "bob@example.com"];
    for (session, key, value) in [(0, 0, "one"), (0, 1, "two"), (1, 0, "three")] {
        let entry = json!({ "session_id": names[session], "key": names[key], "value": value });
        service.call("remember_short_term", entry).await.unwrap();
        service.record(json!({ "session_id": names[session], "agent_name": names[key] })).await;
    }
    let wanted = json!({ "session_id": names[0], "key": names[0] });
    let reply = service.call("recall_short_term", wanted).await.unwrap();
    assert!(reply.contains("one") && !reply.contains("three") && !reply.contains('@'), "{reply}");
    assert_eq!(["short_term", "sessions", "agents"].map(|table| service.count(table)), [3, 2, 2]);

    let listed = service.get("/sessions").await[0]["session_id"].take();
    let reply = service.call("recall_short_term", json!({ "session_id": listed })).await.unwrap();
    assert!(reply.contains("three"), "{reply}");
}

#[tokio::test]
async fn a_session_recalls_the_summaries_of_its_own_project() {
    let service = Service::start_with(&[NO_SUMMARIZER], Router::new()).await;
    for (session, project) in [("old", SHOP), ("older", SHOP), ("foreign", "example.com/other")] {
        let correction = json!({
            "session_id": session, "project_context": project, "was_corrected": true,
        });
        service.record(correction).await;
        let summary = "INSERT INTO episodes (user_id, session_id, event_type, summary,
                       interactions, corrections, created_at)
                       VALUES (1, ?1, 'interaction_summary', 'Of ' || ?1, 3, 0, 0)";
        service.database().execute(summary, [session]).unwrap();
    }
    let token = service.session("new");
    service.jfyi.rename_project(SHOP, "example.com/team/store").unwrap();
    for (id, expected) in [
        (Value::Null, json!(["Of older", "Of old"])),
        (json!("old"), json!(["Of old"])),
        (json!("foreign"), json!(["Of older", "Of old"])),
        (json!("current"), json!([])),
    ] {
        let route = "POST /tools/recall_episodic";
        let (_, reply) = service.rest_as(token.secret(), route, json!({ "session_id": id })).await;
        assert_eq!(column(&reply["result"]["entries"], "summary"), expected, "{id}");
    }
}
