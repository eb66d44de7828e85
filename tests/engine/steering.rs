//! Messages that join a running turn, and the account's limit.

use serde_json::{Value, json};

use crate::scene::{Chat, Scene, wait};

fn steering(outcome: Value) -> Scene {
    let turns = json!([{"word": "Go", "steps": [{"say": "Busy."}, {"waitFor": "../end"}]}, {"steps": [{"say": "Yes."}]}]);
    Scene::new(json!({"steering": outcome, "turns": turns}))
}

fn steer(scene: &Scene) -> Chat<'_> {
    let chat = scene.begin("Go");
    chat.wait_for_line("agent: Busy.");
    scene.ask(json!({"type": "steer", "session": chat.id, "text": "Gently", "attachments": []}));
    chat
}

#[test]
fn a_message_joins_the_turn_which_can_still_be_interrupted() {
    let scene = steering(json!("injected"));
    let chat = steer(&scene);
    chat.wait_for_line("user: Gently");
    assert_eq!(
        (scene.received("_session/steering")[0]["prompt"][0]["text"].take(), scene.prompts().len()),
        (json!("Gently"), 1)
    );
    assert!(
        scene
            .refusal(json!({"type": "rewind", "item": chat.item("user: Gently"), "undo": false}))
            .contains("began a turn")
    );
    scene.ask(json!({"type": "send", "session": chat.id, "text": "Stop that", "now": true}));
    chat.wait_for_line("agent: Yes.");
}

#[test]
fn a_message_that_is_not_taken_is_the_next_turn() {
    for (outcome, offers) in [(json!("promptRequired"), 1), (Value::Null, 0)] {
        let scene = steering(outcome);
        let chat = steer(&scene);
        wait(|| scene.received("_session/steering").len() == offers, || chat.lines());
        scene.write("end", "");
        chat.wait_for_line("agent: Yes.");
        assert_eq!((scene.prompts().len(), scene.last_prompt().ends_with("Gently")), (2, true));
    }
}

#[test]
fn the_quota_outlasts_reports_that_do_not_name_it() {
    let usage = |meta: Value| json!({"update": {"sessionUpdate": "usage_update", "used": 1, "size": 9, "_meta": meta}});
    let limit = json!({"status": "allowed", "rateLimitType": "five_hour", "utilization": 0.85, "resetsAt": 1_800_000_000});
    let scene = Scene::new(
        json!([{"steps": [usage(json!({"_claude/rateLimit": limit})), usage(json!({}))]}]),
    );
    let mut screen = scene.start("Go").watch(None);
    screen.wait(|screen| screen.details.is_some());
    let quota = json!({"name": "5-hour limit", "used": 0.85, "resetsAt": "2027-01-15T08:00:00Z", "state": "near"});
    assert_eq!(json!(screen.details.unwrap().report.usage)["quota"], quota);
}
