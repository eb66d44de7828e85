use serde_json::{Value, json};

use crate::scene::{Chat, Scene, wait};

fn scene() -> Scene {
    let edit = json!({"edit": {"path": "a.txt", "text": "new"}, "ask": true, "denied": [{"say": "What then?"}]});
    let record = json!({"mcp": {"server": "jfyi", "tool": "record_interaction",
        "arguments": {"agent_name": "self", "prompt": "p", "response": "r"}}});
    Scene::new(json!([
        {"when": "edit", "steps": [edit]},
        {"when": "long", "steps": [{"say": "Busy."}, {"hang": true}]},
        {"when": "report", "steps": [record]},
        {"steps": [{"say": "Yes."}]},
    ]))
}

pub(crate) fn rest(scene: &Scene, path: &str) -> Value {
    scene.ask(json!({"type": "jfyi", "method": "GET", "path": format!("/api{path}")}))["body"]
        .take()
}

/// Waits until the session has that many interactions, and gives its hints.
#[track_caller]
fn hints(scene: &Scene, chat: &Chat, interactions: u32) -> Value {
    let telemetry = || rest(scene, &format!("/sessions/{}/telemetry", chat.id));
    wait(|| telemetry()["window_interactions"] == interactions, telemetry);
    telemetry()["corrective_hints"].take()
}

pub(crate) fn offer(scene: &Scene, chat: &Chat) -> Value {
    // A request to JFYI waits for the worker that drafts offers.
    rest(scene, "/profile/rules");
    let mut screen = chat.watch(None);
    screen.wait(|screen| screen.details.is_some());
    json!(screen.details.unwrap().offer)
}

fn asked(scene: &Scene) -> Chat<'_> {
    let chat = scene.begin("edit");
    chat.wait_for_line("tool [running] [waiting]");
    chat
}

#[test]
fn a_denial_with_a_reason_becomes_a_rule_that_the_next_session_gets() {
    let scene = scene();
    let chat = asked(&scene);
    chat.after_turn(|| {
        scene
            .ask(json!({"type": "denyWithReason", "item": chat.item("tool"), "reason": "use pnpm"}))
    });

    assert!(chat.lines()[1].contains("[rejected]"), "{:?}", chat.lines());
    assert_eq!(scene.last_prompt().lines().last(), Some("use pnpm"));
    assert_eq!(hints(&scene, &chat, 2), json!(["Denied “Edit a.txt”: use pnpm"]));
    assert_eq!(rest(&scene, "/profile/rules"), json!([]));

    let source = json!({"correction": offer(&scene, &chat)["correction"]});
    let make =
        json!({"type": "makeRule", "source": source, "text": "Use pnpm", "everywhere": false});
    scene.ask(make.clone());
    scene.ask(make);
    assert_eq!(offer(&scene, &chat), Value::Null);
    assert_eq!(rest(&scene, "/profile/rules").as_array().unwrap().len(), 1);
    scene.start("Hello");
    assert!(scene.last_prompt().contains("- Use pnpm\n"));

    let again = asked(&scene);
    again.after_turn(|| {
        scene.ask(
            json!({"type": "denyWithReason", "item": again.item("tool"), "reason": "use pnpm!"}),
        )
    });
    assert_eq!(offer(&scene, &again), Value::Null);
    assert_eq!(rest(&scene, "/profile/rules/1/effect")["similar_after"], 1);
}

#[test]
fn the_message_after_a_plain_denial_is_its_reason_and_it_can_be_taken_back() {
    let scene = scene();
    let chat = asked(&scene);
    scene.ask(json!({"type": "answerPermission", "item": chat.item("tool"), "option": "reject"}));
    chat.wait_for_turns(1);
    assert_eq!(hints(&scene, &chat, 1), json!(["Denied “Edit a.txt”"]));
    chat.send("use pnpm");
    assert_eq!(rest(&scene, "/profile/notes")[0]["text"], "use pnpm");

    scene.ask(json!({"type": "takeBackCorrection", "correction": chat.turn(0).corrections[0].id}));
    assert_eq!(hints(&scene, &chat, 2), json!([]));
    assert_eq!((rest(&scene, "/profile/notes"), offer(&scene, &chat)), (json!([]), Value::Null));
}

#[test]
fn a_stop_is_a_correction_only_if_the_user_redirects() {
    for (next, expected) in [
        ("Ok, continue please.", json!([])),
        ("No, in Rust", json!(["Stopped and redirected: No, in Rust"])),
    ] {
        let scene = scene();
        let chat = scene.begin("long");
        chat.wait_for_line("agent: Busy.");
        chat.stop();
        chat.wait_for_turns(1);
        chat.send(next);
        assert_eq!(hints(&scene, &chat, 2), expected);
    }
}

#[test]
fn correct_tells_the_agent_and_measures_the_latency() {
    let scene = scene();
    let chat = scene.start("Hello");
    chat.after_turn(|| {
        scene.ask(json!({"type": "correct", "turn": chat.turn(0).id, "text": "Be brief"}))
    });

    assert_eq!(scene.last_prompt(), "Be brief");
    assert_eq!(hints(&scene, &chat, 2), json!(["Corrected the reply: Be brief"]));
    let agent = &rest(&scene, "/analytics/agents")[0];
    assert!(
        agent["avg_correction_latency_s"].is_number() && agent["correction_rate_pct"] == 50.0,
        "{agent}"
    );
}

#[test]
fn a_turn_counts_once_when_the_agent_reports_it_too() {
    let scene = scene();
    let chat = scene.start("report");
    chat.send("Hello");
    hints(&scene, &chat, 2);
    assert_eq!(rest(&scene, "/developer/summary")["total_interactions"], 2);
    assert!(scene.tool_results()[0].contains("friction_score"));
}

#[test]
fn a_rejection_by_frond_run_is_no_correction() {
    let scene = scene();
    assert!(scene.frond(&["run", "--agent", "Test", "edit"]).output().unwrap().status.success());
    let chat = scene.chat(scene.archive.sessions(None).unwrap()[0].id);
    assert!(chat.lines()[1].contains("[rejected]"));
    chat.send("Hello");
    assert_eq!(hints(&scene, &chat, 2), json!([]));
}

#[test]
fn nothing_is_recorded_while_observing_is_off() {
    let scene = scene();
    scene.ask(json!({"type": "setPreference", "key": "observing", "value": false}));
    let chat = asked(&scene);
    chat.after_turn(|| {
        scene
            .ask(json!({"type": "denyWithReason", "item": chat.item("tool"), "reason": "use pnpm"}))
    });
    assert_eq!(rest(&scene, "/developer/summary")["total_interactions"], 0);
    assert_eq!((chat.turn(0).corrections, offer(&scene, &chat)), (vec![], Value::Null));
}

#[test]
fn only_the_users_own_message_can_become_a_rule() {
    let scene = scene();
    let chat = scene.begin("long");
    chat.wait_for_line("agent: Busy.");
    chat.after_turn(|| scene.ask(json!({"type": "retry", "session": chat.id})));
    let make = |line| json!({"type": "makeRule", "source": {"message": chat.item(line)}, "text": "A rule", "everywhere": true});

    assert_eq!(
        scene.refusal(make("user: Asked to go on")),
        "Only a message that you wrote can become a rule."
    );
    scene.ask(make("user: long"));
    assert_eq!(rest(&scene, "/profile/rules")[0]["scope"], "global");
}

#[test]
fn a_turn_is_recorded_whatever_its_model_is_called() {
    let model = format!("local\n{}", "long/".repeat(60));
    let option = json!({"id": "model", "name": "Model", "category": "model", "type": "select",
        "currentValue": model, "options": [{"value": model, "name": "Local"}]});
    let scene = Scene::new(json!({"options": [option], "turns": [{"steps": [{"say": "Yes."}]}]}));
    let chat = scene.start("Hello");

    assert_eq!(hints(&scene, &chat, 1), json!([]));
    let agents = rest(&scene, "/analytics/agents").to_string();
    assert!(agents.contains("local long/long/"), "{agents}");
}
