use super::*;
use crate::service::summarizer::catch_up;

fn with_long_response(turn: Turn) -> Turn {
    Turn { response: "I used early returns. ".repeat(30), ..turn }
}

impl Service {
    async fn confidence(&self) -> Value {
        self.get("/profile/rules").await[0]["confidence"].take()
    }

    async fn corrections(&self) -> Value {
        self.get("/developer/summary").await["total_corrections"].take()
    }
}

#[tokio::test]
async fn a_correction_is_scored_and_taking_it_back_restores_everything() {
    let service = start().await;
    service.add_rule(json!({ "text": "Prefer early returns" })).await;
    service.observe(&with_long_response(turn(1)));
    let uncorrected = service.get("/export/all").await;
    assert_eq!(service.confidence().await, 0.55);

    let undo = Correction { description: "Undid a.rs".into(), remark: None };
    let corrections = vec![correction(1, "use pnpm"), undo];
    let amended =
        Turn { corrections, latency_s: Some(30.0), edits: 2, ..with_long_response(turn(1)) };
    service.observe(&amended);
    let once = service.get("/export/all").await;
    service.observe(&amended);
    assert_eq!(service.get("/export/all").await, once);
    assert_eq!(column(&once["interactions"], "friction_score"), json!([0.81]));
    assert_eq!(service.hints().await, json!(["Undid a.rs; Said: use pnpm"]));
    assert_eq!(service.confidence().await, 0.5);
    let note = &service.get("/profile/notes").await[0];
    let fields = ["text", "source", "session_id", "place", "project_id"].map(|name| &note[name]);
    assert_eq!(fields, ["use pnpm", "correction", "s", "1", SHOP]);

    service.observe(&with_long_response(turn(1)));
    assert_eq!(service.get("/export/all").await, uncorrected);
    assert_eq!(service.count("interactions WHERE vibe_match"), 1);
}

#[tokio::test]
async fn a_turn_that_grows_is_boosted_once_by_its_latest_text() {
    let service = start().await;
    service.add_rule(json!({ "text": "Prefer early returns" })).await;
    service.observe(&Turn { prompt: String::new(), response: String::new(), ..turn(1) });
    service.observe(&with_long_response(turn(1)));
    service.observe(&Turn { prompt: "Another".into(), ..with_long_response(turn(1)) });
    assert_eq!(service.confidence().await, 0.55);
    service.observe(&turn(1));
    assert_eq!(service.confidence().await, 0.5);
    assert_eq!((service.count("interactions"), service.count("excerpts")), (1, 1));
}

#[tokio::test]
async fn what_the_user_edited_or_deleted_stays_so() {
    let service = start().await;
    let corrections = vec![correction(1, "one"), correction(2, "two"), correction(3, "three")];
    let mut turn = Turn { corrections, ..turn(1) };
    service.observe(&turn);
    service.rest("PUT /profile/notes/1", json!({ "text": "edited" })).await;
    service.rest("DELETE /profile/notes/2", Value::Null).await;
    service.rest("DELETE /excerpts", Value::Null).await;
    turn.corrections.pop();
    service.observe(&turn);
    assert_eq!(service.note_texts().await, json!(["edited"]));
    assert_eq!(service.count("excerpts"), 0);
}

#[tokio::test]
async fn bad_input_is_named_and_an_odd_clock_costs_no_correction() {
    let service = start().await;
    let error = service.jfyi.observe(&Turn { key: " ".into(), ..turn(1) }).unwrap_err();
    assert!(error.to_string().contains("`key`"), "{error}");
    service.observe(&Turn { latency_s: Some(-5.0), ..corrected(1, " ") });
    service.observe(&Turn {
        latency_s: Some(1e12),
        project_key: String::new(),
        ..corrected(2, "")
    });
    assert_eq!((service.corrections().await, service.count("notes")), (json!(2), 0));
}

#[tokio::test]
async fn a_turn_that_its_agent_reports_counts_once_and_keeps_none_of_the_agents_text() {
    let service = start().await;
    service.observe(&turn(1));
    service.observe(&turn(2));
    let quoting = json!({ "prompt": "Sent by the host", "session_id": "made-up" });
    let reply = service.report(3, quoting.clone()).await;
    assert!(reply.starts_with("agent: claude\nsession: s\nfriction_score: 0"), "{reply}");
    catch_up(&service.jfyi).await.unwrap();
    assert_eq!(service.count("episodes"), 0);
    service.observe(&turn(3));
    service.report(3, quoting).await;
    catch_up(&service.jfyi).await.unwrap();

    let agents = service.get("/analytics/agents").await;
    assert_eq!(column(&agents, "name"), json!(["Claude Code"]));
    assert_eq!([&agents[0]["total_interactions"], &agents[0]["sessions"]], [3, 1]);
    assert_eq!(service.count("excerpts WHERE prompt = 'Add the package'"), 3);
    let export = service.get("/export/all").await;
    assert_eq!(column(&export["episodes"], "interactions"), json!([3]));
    assert!(!export.to_string().contains("host"));
}

#[tokio::test]
async fn only_the_sessions_own_token_lands_on_its_running_turn() {
    let service = start().await;
    let (own, other) = (service.session("s"), service.session("other"));
    let post = async |token: &str| {
        let body = interaction(json!({ "session_id": "s" }));
        service.rest_as(token, "POST /interactions", body).await.1["id"].take()
    };
    service.jfyi.set_running_turn("s", Some("turn-1"));
    assert_eq!([post(own.secret()).await, post(own.secret()).await], [1, 1]);
    assert_eq!([post(other.secret()).await, post(&service.agent).await], [2, 3]);
    service.jfyi.set_running_turn("s", None);
    assert_eq!(post(own.secret()).await, 4);
}

#[tokio::test]
async fn a_correction_that_the_agent_reports_counts_unless_the_user_made_it_of_the_turn_before() {
    let admission = || json!({ "was_corrected": true, "correction_reason": "Wrong tool" });
    let service = start().await;
    service.observe(&turn(1));
    service.report(2, admission()).await;
    service.observe(&corrected(2, "use pnpm"));
    assert_eq!(service.hints().await, json!(["Said: use pnpm; Wrong tool"]));

    service.report(3, admission()).await;
    service.observe(&turn(3));
    assert_eq!(service.corrections().await, 1);

    service.observe(&turn(2));
    assert_eq!(service.hints().await, json!(["Wrong tool"]));
    service.observe(&corrected(1, "not that"));
    assert_eq!(service.hints().await, json!(["Said: not that"]));
    assert_eq!(service.corrections().await, 1);
}

#[tokio::test]
async fn hints_come_only_while_the_trend_is_worsening() {
    let service = start().await;
    let hints = || service.jfyi.hints_if_worsening("s").unwrap();
    for turn in [turn(1), turn(2), corrected(3, "use pnpm")] {
        service.observe(&turn);
    }
    assert_eq!(hints(), [""; 0]);
    service.observe(&corrected(4, "I said pnpm"));
    assert_eq!(hints(), ["Said: I said pnpm", "Said: use pnpm"]);
    (5..=8).for_each(|n| service.observe(&turn(n)));
    assert_eq!(hints(), [""; 0]);
}
