//! `run` guards.

use std::process::Command;

use model::Activity;
use serde_json::{Value, json};

use super::*;
use crate::scene::wait;

const WAIT_FOR_GO: &str = "echo $$ > ../pid; echo begun; until [ -e ../go ]; do sleep 0.05; done";

fn checked(check: Value) -> Scene {
    let scene = Scene::new(json!([
        {"when": "must pass", "steps": [edit("fixed.txt", "")]},
        {"word": "code", "steps": [edit("a.rs", "fn a() {}")]},
        {"steps": [edit("notes.md", "Words")]},
    ]));
    guard(&scene, "Tests pass", check);
    scene
}

fn wait_for_output(chat: &Chat) {
    wait(|| calls(chat).last().is_some_and(|call| call["output"] == "begun\n"), || chat.lines());
}

fn wait_for_the_command_to_end(scene: &Scene) {
    let pid = scene.read("pid");
    let is_gone = || {
        !Command::new("sh")
            .args(["-c", &format!("kill -0 {pid}")])
            .output()
            .unwrap()
            .status
            .success()
    };
    wait(is_gone, || &pid);
}

#[test]
fn a_check_shows_its_output_as_it_runs_and_the_queue_waits_for_it() {
    let scene = checked(json!({"kind": "run", "command": WAIT_FOR_GO, "files": "*.rs"}));
    let chat = scene.begin("code");
    wait_for_output(&chat);
    chat.enqueue("words");
    // The driver answers this only after it has looked at the queue.
    scene.ask(json!({"type": "diagnostics", "session": chat.id}));
    assert_eq!((chat.turns(), chat.session().activity), (1, Activity::Working));

    scene.write("go", "");
    chat.wait_for_turns(2);
    assert_eq!(guard_states(&chat), ["-", "check", "-"]);
    assert_eq!(calls(&chat)[1]["status"], "completed");
    assert!(breaches(&chat).is_empty());
}

#[test]
fn a_failure_is_sent_back_with_its_output_and_tried_again() {
    let command = "echo first; cat fixed.txt || { echo second >&2; exit 3; }";
    let scene = checked(json!({"kind": "run", "command": command, "files": "*.rs"}));
    let chat = scene.start("code");
    assert_eq!(breaches(&chat), [format!("open: {command}")]);

    chat.after_turn(|| {
        scene.ask(json!({"type": "sendBack", "turn": chat.turn(0).id, "breach": 0}))
    });
    assert!(scene.last_prompt().contains("second\nThe command exited with code 3."));
    let statuses: Vec<_> = calls(&chat).iter().map(|call| text(&call["status"])).collect();
    assert_eq!(statuses, ["completed", "failed", "completed", "completed"]);
    assert_eq!(breaches(&chat), [format!("sent_back: {command}")]);
}

#[test]
fn a_check_is_ended_at_its_limit() {
    let scene = checked(json!({"kind": "run", "command": WAIT_FOR_GO, "timeout": 2}));
    let chat = scene.start("code");
    assert!(text(&calls(&chat)[1]["output"]).contains("limit of 2 s"));
    assert_eq!(breaches(&chat).len(), 1);
    wait_for_the_command_to_end(&scene);
}

#[test]
fn stop_ends_a_check_without_a_breach_and_pauses_the_queue() {
    let scene = checked(json!({"kind": "run", "command": WAIT_FOR_GO}));
    let chat = scene.begin("code");
    wait_for_output(&chat);
    chat.enqueue("words");
    chat.stop();
    chat.wait_for_turns(1);

    assert_eq!(calls(&chat)[1]["status"], "cancelled");
    assert!(chat.session().queue_paused && breaches(&chat).is_empty());
    wait_for_the_command_to_end(&scene);
}
