use acp::{AgentEvent, PermissionRequest};
use model::{PermissionKind, PermissionOption};
use serde_json::{Value, json};

use crate::fake::*;

fn question(id: u32) -> Value {
    ask(id, json!({ "toolCallId": format!("call{id}") }))
}

fn withdraw(id: u32) -> Value {
    json!({ "send": { "method": "$/cancel_request", "params": { "requestId": id } } })
}

async fn request(running: &mut Running) -> PermissionRequest {
    match running.next().await {
        AgentEvent::Permission(request) => request,
        other => panic!("expected a request, got {other:?}"),
    }
}

/// Sends a cancel behind the answers, to know when the agent has read them all.
async fn outcomes(fake: &Fake, running: &Running) -> Vec<String> {
    running.agent.cancel();
    wait_until(|| fake.received().last().unwrap()["method"] == "session/cancel").await;
    let show = |answer: &Value| {
        let outcome = &answer["result"]["outcome"];
        format!(
            "{} {}",
            answer["id"],
            outcome.get("optionId").unwrap_or(&outcome["outcome"]).as_str().unwrap()
        )
    };
    fake.answers().iter().map(show).collect()
}

#[tokio::test]
async fn a_choice_is_sent_and_a_dropped_reply_cancels() {
    let fake = Fake::replying(
        json!([question(0), question(1), say("meanwhile"), { "expect": 1 }, end_turn()]),
    );
    let mut running = fake.prompted().await;
    let (first, second) = (request(&mut running).await, request(&mut running).await);
    assert_eq!(show(&running.next().await), "says meanwhile");
    first.reply.choose("no");
    drop(second);
    assert_eq!(running.rest().await, ["EndTurn"]);
    assert_eq!(outcomes(&fake, &running).await, ["0 no", "1 cancelled"]);
}

#[tokio::test]
async fn a_stop_cancels_each_request_once_and_a_stale_choice_does_nothing() {
    let cancelled = json!({ "answer": { "stopReason": "cancelled" } });
    let fake = Fake::replying(
        json!([question(0), question(1), { "expect": 0 }, { "expect": 1 }, withdraw(0), cancelled]),
    );
    let mut running = fake.prompted().await;
    let (first, second) = (request(&mut running).await, request(&mut running).await);
    running.agent.cancel();
    assert_eq!(running.rest().await, ["Cancelled"]);
    first.reply.choose("yes");
    drop(second);
    assert_eq!(outcomes(&fake, &running).await, ["0 cancelled", "1 cancelled"]);
}

#[tokio::test]
async fn a_withdrawn_request_is_reported_and_answered() {
    let fake = Fake::replying(json!([question(7), withdraw(7), { "expect": 7 }, end_turn()]));
    let mut running = fake.prompted().await;
    let asked = request(&mut running).await;
    assert_eq!(running.rest().await, [r#"PermissionWithdrawn { call_id: "call7" }"#, "EndTurn"]);
    asked.reply.choose("yes");
    assert_eq!(outcomes(&fake, &running).await, ["7 cancelled"]);
}

#[tokio::test]
async fn options_of_unknown_kinds_are_left_out() {
    let odd = json!({ "optionId": "odd", "name": "On Tuesdays", "kind": "allow_sometimes" });
    let always = json!({ "optionId": "all", "name": "Always", "kind": "allow_always" });
    let call = json!({ "toolCallId": "a" });
    let fake = Fake::replying(json!([
        ask_with(0, call.clone(), json!([odd, always])),
        ask_with(1, call, json!([odd])),
        { "expect": 1 },
        end_turn(),
    ]));
    let mut running = fake.prompted().await;
    let asked = request(&mut running).await;
    assert_eq!(
        asked.options,
        [PermissionOption {
            id: "all".into(),
            name: "Always".into(),
            kind: PermissionKind::AllowAlways
        }]
    );
    let refused = "Warning: The agent asked for permission in a form that Frond cannot show, so it was not given.";
    assert_eq!(running.rest().await, [refused, "EndTurn"]);
    asked.reply.choose("all");
    assert_eq!(outcomes(&fake, &running).await, ["1 cancelled", "0 all"]);
}
