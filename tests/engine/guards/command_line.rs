//! `frond run`.

use serde_json::{Value, json};

use super::*;
use crate::command_line::frond;

fn run(scene: &Scene, flags: &[&str]) -> (i32, Value, String) {
    let args = [&["run", "--agent", "Test", "--json"], flags, &["Go"]].concat();
    let (code, stdout, stderr) = frond(scene, &args);
    (code, serde_json::from_str(&stdout).expect(&stderr), stderr)
}

#[test]
fn allow_does_not_get_past_a_guard_and_a_stop_is_no_failure() {
    let scene = Scene::new(json!([
        {"when": "rejected because", "steps": [command("pnpm install", true)]},
        {"steps": [command("npm install", true), command("git push", true)]},
    ]));
    forbid_npm(&scene);
    ask_before_push(&scene);
    let (code, session, stderr) = run(&scene, &["--allow"]);

    assert_eq!(code, 0, "{stderr}");
    assert!(stderr.contains(&format!("Stopped: npm install (rule: {PNPM})")), "{stderr}");
    let chat = scene.chat(text(&session["id"]).parse().unwrap());
    assert_eq!(said(&chat), ["refused", "refused", "ran"]);
    assert_eq!(session["items"][1]["guard"]["text"], PNPM);
    assert_eq!(session["items"][3]["permission"], "rejected");
    assert!(scene.last_prompt().contains("no user is watching"));
}

#[test]
fn a_guard_that_allows_needs_no_flag() {
    let scene =
        Scene::new(json!([{"steps": [command("cargo test", true), command("cargo run", true)]}]));
    guard(
        &scene,
        "Testing is fine",
        json!({"kind": "command", "pattern": "cargo test", "effect": "allow"}),
    );
    let (_, session, _) = run(&scene, &[]);
    assert_eq!(
        [1, 3].map(|item| text(&session["items"][item]["permission"])),
        ["allowed", "rejected"]
    );
}

#[test]
fn it_waits_for_the_checks_and_fails_if_a_breach_is_left() {
    let scene = Scene::new(json!([{"steps": [edit("a.rs", "fn a() {}")]}]));
    let guards = json!([{"kind": "run", "command": "exit 1"}]);
    add_rule(&scene, json!({"text": "Tests pass", "guards": guards, "send_back": true}));
    let (code, session, stderr) = run(&scene, &[]);

    assert_eq!(code, 1);
    assert!(stderr.contains("Check: exit 1 (failed)"), "{stderr}");
    assert!(stderr.contains("Breach (open): exit 1 (rule: Tests pass)"), "{stderr}");
    let found = session["breaches"].as_array().unwrap();
    let states: Vec<_> = found.iter().map(|breach| text(&breach["state"])).collect();
    assert_eq!(states, ["sent_back", "sent_back", "open"]);
    let message = &session["items"][found[2]["message"].as_u64().unwrap() as usize];
    assert_eq!(message["label"], "Sent back to fix: Tests pass");
    assert!(frond(&scene, &["export", &text(&session["id"])]).1.contains("## Broken rules"));
}
