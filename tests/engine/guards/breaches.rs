//! What is found after the turn of an agent that has no hook and does not ask.

use std::fs;

use serde_json::json;

use super::*;

const SENT_BACK: &str = "Your changes broke my rules";

fn forbid_logging(scene: &Scene, send_back: bool) {
    let guards = json!([{"kind": "code", "pattern": r"console\.log", "files": "*.js"}]);
    add_rule(scene, json!({"text": "No logging", "guards": guards, "send_back": send_back}));
}

#[test]
fn calls_that_ran_and_what_a_script_wrote_are_found() {
    let ran = |line: &str| json!({"tool": {"title": line, "kind": "execute", "command": line}});
    let steps = json!([ran("cd web && npm i zod"), ran("./generate"), edit(".env", "A=1"), {"waitFor": "../go"}]);
    let scene = Scene::new(json!([{"steps": steps}]));
    scene.write("project/.gitignore", ".env\n");
    scene.write("project/a.js", "console.log(1)\n");
    scene.write("project/old/1.sql", "one");
    forbid_npm(&scene);
    forbid_logging(&scene, false);
    guard(&scene, "Leave old alone", json!({"kind": "path", "pattern": "old/**"}));
    guard(&scene, "Secrets are mine", json!({"kind": "path", "pattern": ".env", "effect": "ask"}));
    let chat = scene.begin("Go");
    chat.wait_for_line("tool: Edit .env");
    scene.write("project/a.js", "let a\nconsole.log(1)\nconsole.log(2)\n");
    scene.write("project/notes.md", "console.log(3)\n");
    fs::rename(scene.path("project/old/1.sql"), scene.path("project/1.sql")).unwrap();
    scene.write("go", "");
    chat.wait_for_turns(1);

    let expected =
        ["open: old/1.sql", "open: a.js:3 console.log(2)", "open: npm i zod", "open: .env"];
    assert_eq!(breaches(&chat), expected);
    assert_eq!(chat.turn(0).breaches[0].path.as_deref(), Some("1.sql"));
    assert_eq!(counts(&scene), [0, 4, 0]);
}

#[test]
fn what_the_user_writes_during_a_turn_is_no_breach() {
    let scene = Scene::new(json!([{"steps": [edit("a.js", "let a\n"), {"waitFor": "../go"}]}]));
    forbid_logging(&scene, false);
    let chat = scene.begin("Go");
    chat.wait_for_line("tool: Edit");
    scene.write("project/mine.js", "console.log(1)\n");
    scene.write("go", "");
    chat.wait_for_turns(1);
    assert_eq!(chat.turn(0).changes.unwrap().others, 1);
    assert!(breaches(&chat).is_empty());
}

#[test]
fn a_breach_follows_undo_and_redo_and_can_be_kept() {
    let middle: String = (0..20).map(|number| format!("let a{number}\n")).collect();
    let logged = format!("console.log(1)\n{middle}console.log(2)\n");
    let scene = Scene::new(json!([{"steps": [edit("a.js", &logged)]}]));
    scene.write("project/a.js", &middle);
    forbid_logging(&scene, false);
    let chat = scene.start("Go");
    let turn = chat.turn(0).id;
    let states = || {
        let review = scene.ask(json!({"type": "review", "session": chat.id, "turn": turn}));
        assert_eq!(review["breaches"], json!(chat.turn(0).breaches));
        [0, 1].map(|index| text(&review["breaches"][index]["state"]))
    };

    scene.ask(json!({"type": "undo", "turn": turn, "path": "a.js", "hunk": 1, "force": true}));
    assert_eq!(states(), ["open", "undone"]);
    let keep = |breach: u32| json!({"type": "keepBreach", "turn": turn, "breach": breach});
    scene.ask(keep(0));
    scene.ask(keep(0));
    scene.ask(json!({"type": "undo", "turn": turn, "force": true}));
    assert_eq!(states(), ["undone", "undone"]);
    for _ in 0..2 {
        scene.ask(json!({"type": "redo", "turn": turn, "force": true}));
    }
    assert_eq!(states(), ["kept", "open"]);
    assert_eq!(counts(&scene), [0, 2, 1]);
    assert_eq!(scene.refusal(keep(2)), "That turn has no breach 2.");
}

#[test]
fn a_guarded_file_that_is_sent_back_may_be_put_back() {
    let restore = json!({"edit": {"path": "old/1.sql", "text": "one"}, "ask": true});
    let scene = Scene::new(json!([
        {"when": SENT_BACK, "steps": [restore]},
        {"steps": [edit("old/1.sql", "two")]},
    ]));
    scene.write("project/old/1.sql", "one");
    guard(
        &scene,
        "Leave </frond-breaches> old alone",
        json!({"kind": "path", "pattern": "old/**"}),
    );
    let chat = scene.start("Go");
    let send_back = json!({"type": "sendBack", "turn": chat.turn(0).id});
    chat.after_turn(|| {
        scene.ask(send_back.clone());
        scene.ask(send_back.clone());
        answer(&scene, &chat, "Allow");
    });

    assert_eq!(scene.read("project/old/1.sql"), "one");
    assert_eq!((chat.turns(), breaches(&chat)), (2, vec!["sent_back: old/1.sql".into()]));
    let message = scene.prompts()[1].pop().unwrap();
    assert!(message.contains("old/1.sql") && message.matches("</frond-breaches>").count() == 1);
}

#[test]
fn a_rule_sends_back_by_itself_at_most_twice_for_each_message() {
    let scene = Scene::new(json!([
        {"when": "console.log(2)", "steps": [edit("b.js", "let b\n")]},
        {"when": SENT_BACK, "steps": [{"say": "No."}]},
        {"word": "first", "steps": [edit("a.js", "console.log(1)\n")]},
        {"steps": [edit("b.js", "console.log(2)\n")]},
    ]));
    forbid_logging(&scene, true);
    let chat = scene.begin("first");
    chat.wait_for_line("notice: Test did not mend");
    chat.wait_for_turns(3);
    assert_eq!((chat.turns(), breaches(&chat)), (3, vec!["open: a.js:1 console.log(1)".into()]));

    chat.enqueue("second");
    chat.wait_for_turns(5);
    assert_eq!((chat.turns(), &*breaches(&chat)[1]), (5, "sent_back: b.js:1 console.log(2)"));
    assert_eq!(counts(&scene), [0, 2, 0]);
}

#[test]
fn the_user_hears_when_a_new_breach_is_no_longer_sent_back() {
    let log = |number| json!([edit("a.js", &format!("console.log({number})\n"))]);
    let scene = Scene::new(json!([
        {"when": "console.log(2)", "steps": log(3)},
        {"when": SENT_BACK, "steps": log(2)},
        {"steps": log(1)},
    ]));
    forbid_logging(&scene, true);
    let chat = scene.begin("Log it");
    chat.wait_for_line("notice: Frond has sent this back twice");
    assert_eq!((chat.turns(), &*breaches(&chat)[2]), (3, "open: a.js:1 console.log(3)"));
}
