//! Frond's tour counts in no figure, whenever it was taken.

use super::*;
use crate::{Remark, Turn, areas::tour, service::summarizer::catch_up};

/// A real session and a tour, as the first release recorded them.
async fn recorded_by_the_first_release() -> Service {
    let service = Service::start_with(&[NO_SUMMARIZER], Router::new()).await;
    service.add_rule(json!({ "text": "Be brief" })).await;
    service.add_rule(json!({ "text": "Use pnpm", "project_id": SHOP })).await;
    let long = "Be brief. ".repeat(60);
    service.record(json!({ "session_id": "real", "response": long })).await;
    for corrected in [false, false, true] {
        let turn = json!({
            "agent_name": "stand-in", "session_id": "tour", "response": long, "was_corrected": corrected,
        });
        service.record(turn).await;
    }
    service.jfyi.note_given("tour", "stand-in", &[1, 2]).unwrap();
    catch_up(&service.jfyi).await.unwrap();
    let rename = "UPDATE agents SET name = 'Scripted tour' WHERE name = 'stand-in';
                  UPDATE deliveries SET agent_name = 'Scripted tour'";
    service.database().execute_batch(rename).unwrap();
    service
}

async fn assert_only_the_real_session_counts(service: &Service) {
    assert_eq!(column(&service.get("/analytics/agents").await, "name"), json!(["claude"]));
    assert_eq!(column(&service.get("/sessions").await, "session_id"), json!(["real"]));
    assert_eq!(column(&service.get("/developer/trend").await, "total"), json!([1]));
    assert_eq!(service.count("friction_events") + service.count("episodes"), 0);
    assert_eq!(service.get("/profile/rules/1/effect").await["total_sessions"], 0);
    assert_eq!(service.get("/profile/rules/2/effect").await["total_sessions"], 1);
}

#[tokio::test]
async fn the_upgrade_takes_out_a_tour_and_the_confidence_that_it_gave() {
    let service = recorded_by_the_first_release().await;
    assert_eq!(service.get("/profile/rules").await[0]["confidence"], 0.65);
    service.database().execute_batch(include_str!("../../migrations/010_tour.sql")).unwrap();
    assert_only_the_real_session_counts(&service).await;
    assert_eq!(service.get("/profile/rules").await[0]["confidence"], 0.55);
}

#[tokio::test]
async fn an_import_does_not_bring_a_tour_back() {
    let export = recorded_by_the_first_release().await.get("/export/all").await;
    let service = Service::start_with(&[NO_SUMMARIZER], Router::new()).await;
    service.rest("POST /import", export).await;
    assert_only_the_real_session_counts(&service).await;
}

#[tokio::test]
async fn a_new_tour_is_given_rules_but_counts_only_for_those_of_its_own_project() {
    let service = Service::start().await;
    service.add_rule(json!({ "text": "Be brief" })).await;
    service.add_rule(json!({ "text": "Use pnpm", "project_id": SHOP })).await;
    service.record(json!({ "session_id": "real" })).await;
    service.jfyi.note_given("tour", tour::AGENT, &[1, 2]).unwrap();
    let token = service.session("tour");
    let rules = service.call_as(token.secret(), "get_developer_profile", json!({})).await;
    assert!(rules.unwrap().contains("Be brief"));
    let turn = Turn {
        key: "turn".into(),
        session_id: "tour".into(),
        project_key: SHOP.into(),
        agent_name: tour::AGENT.into(),
        model: None,
        prompt: "Show me".into(),
        response: "Welcome".into(),
        at: jiff::Timestamp::now(),
        corrections: Vec::new(),
        latency_s: None,
        edits: 0,
    };
    service.jfyi.observe(&turn).unwrap();
    let remark = Remark {
        key: "remark".into(),
        text: "Be brief".into(),
        session_id: turn.session_id,
        place: "1".into(),
        project_key: turn.project_key,
        agent_name: turn.agent_name,
        at: turn.at,
    };
    service.jfyi.make_rule("Be brief", Some(SHOP), &remark).unwrap();
    let global = service.get("/profile/rules/1/effect").await;
    assert_eq!((&global["similar_before"], &global["similar_after"]), (&json!(0), &json!(0)));
    assert_only_the_real_session_counts(&service).await;
    assert_eq!(service.count("fetches"), 0);
}
