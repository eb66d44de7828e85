//! Clients hear of every change to JFYI's data, whoever makes it.

use model::{Event, Topic};
use serde_json::{Value, json};

use crate::{command_line::frond, feed::Screen, rules::add_rule, scene::Scene};

/// Turns are not recorded, so `change` is all that touches the profile.
#[track_caller]
fn assert_announced(steps: Value, change: impl FnOnce(&Scene)) {
    let scene = Scene::new(json!([{"steps": steps}]));
    scene.ask(json!({"type": "setPreference", "key": "observing", "value": false}));
    scene.project();
    let mut screen = Screen::listen(scene.engine());
    change(&scene);
    screen.wait(|screen| screen.log.contains(&Event::Changed { topic: Topic::Profile }));
}

fn add_note() -> Value {
    json!([{"mcp": {"server": "jfyi", "tool": "add_profile_note", "arguments": {"text": "A note."}}}])
}

#[test]
fn a_clients_own_write_is_announced() {
    assert_announced(json!([]), |scene| drop(add_rule(scene, json!({"text": "Use pnpm."}))));
}

#[test]
fn an_agents_note_is_announced() {
    assert_announced(add_note(), |scene| _ = scene.start("Hello"));
}

#[test]
fn a_note_from_another_process_is_announced() {
    assert_announced(add_note(), |scene| {
        assert_eq!(frond(scene, &["run", "--agent", "Test", "Hello"]).0, 0);
    });
}
