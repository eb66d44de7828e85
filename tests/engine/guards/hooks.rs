//! The scripted agent runs the real `frond hook`, as Claude does.

use std::process::Command;

use serde_json::{Value, json};

use super::*;

fn hooked(turns: Value) -> Scene {
    Scene::new(json!({"hooks": true, "turns": turns}))
}

fn hook(id: &str, line: &str) -> Value {
    json!({"hook": {"tool_name": "Bash", "tool_input": {"command": line}, "tool_use_id": id}})
}

/// What the agent reports of a command, under its own id.
fn report(id: &str, line: &str, status: &str) -> Value {
    let input = json!({"command": line});
    json!({"update": {"sessionUpdate": "tool_call", "toolCallId": id, "title": line, "kind": "execute", "rawInput": input, "status": status}})
}

/// The reason of each denial, and "" for each call that a hook let through.
fn hook_answers(scene: &Scene) -> Vec<String> {
    let runs = scene.agent_log().into_iter().filter(|line| line["hook"].is_object());
    let reason = |run: Value| {
        run["answer"]["hookSpecificOutput"]["permissionDecisionReason"]
            .as_str()
            .unwrap_or("")
            .into()
    };
    runs.map(reason).collect()
}

#[test]
fn a_rule_made_in_mid_turn_stops_the_very_next_call() {
    let install = command("cd web && npm i zod", false);
    let steps = json!([install, {"waitFor": "../go"}, install, command("pnpm add zod", false)]);
    let scene = hooked(json!([{"steps": steps}]));
    let chat = scene.begin("Add zod");
    chat.wait_for_line("agent: ran");
    forbid_npm(&scene);
    scene.write("go", "");
    chat.wait_for_turns(1);

    assert_eq!(said(&chat), ["ran", "refused", "ran"]);
    assert_eq!(guard_states(&chat), ["-", "stopped", "-"]);
    assert_eq!(calls(&chat)[1]["guard"]["subject"], "npm i zod");
    assert!(hook_answers(&scene)[1].contains(PNPM));
    // The agent has heard why, so no message follows. The first call is found after the turn.
    assert_eq!((chat.turns(), counts(&scene)), (1, [1, 1, 0]));
    assert!(chat.turn(0).corrections.is_empty());
}

#[test]
fn a_call_is_shown_and_counted_once_however_it_arrives() {
    let line = "npm i zod";
    let late = json!({"command": line, "ask": false, "announce": "after"});
    let scene = hooked(json!([
        {"word": "late", "steps": [late]},
        {"word": "twice", "steps": [hook("a", line), hook("a", line), report("a", line, "pending")]},
        {"word": "unreported", "steps": [hook("a", line)]},
        {"word": "renamed", "steps": [hook("x", line), report("b", line, "failed")]},
        {"word": "announced", "steps": [
            report("c", line, "pending"), {"say": "Now."}, {"waitFor": "../go"}, hook("y", line),
        ]},
    ]));
    forbid_npm(&scene);
    let chat = scene.start("late");
    ["twice", "unreported", "renamed"].into_iter().for_each(|word| chat.send(word));
    chat.after_turn(|| {
        chat.enqueue("announced");
        chat.wait_for_line("agent: Now.");
        scene.write("go", "");
    });

    assert_eq!(guard_states(&chat), ["stopped"; 5]);
    assert!(calls(&chat).iter().all(|call| call["status"] == "failed" && call["command"] == line));
    assert_eq!(counts(&scene), [5, 0, 0]);
    assert!(hook_answers(&scene).iter().all(|answer| answer.contains(PNPM)));
}

#[test]
fn an_ask_holds_the_hook_and_is_not_asked_again_by_the_agent() {
    let scene = hooked(json!([{"steps": [command("git push", true)]}]));
    ask_before_push(&scene);
    let chat = scene.begin("Push");
    answer(&scene, &chat, "Allow");
    chat.wait_for_turns(1);
    chat.after_turn(|| {
        chat.enqueue("Push");
        answer(&scene, &chat, "Don't allow");
    });

    assert_eq!(said(&chat), ["ran", "refused"]);
    assert_eq!(guard_states(&chat), ["asked", "asked"]);
    assert!(hook_answers(&scene)[1].contains("Ask before a push"));
    assert_eq!((breaches(&chat).len(), counts(&scene)), (0, [1, 0, 0]));
}

#[test]
fn stop_answers_a_hook_that_waits() {
    let scene = hooked(json!([{"steps": [command("git push", false)]}]));
    ask_before_push(&scene);
    let chat = scene.begin("Push");
    waiting(&chat);
    chat.stop();
    chat.wait_for_turns(1);
    assert_eq!(calls(&chat)[0]["permission"], "cancelled");
    assert!(!said(&chat).contains(&"ran".into()));
}

#[test]
fn allow_once_passes_that_call_and_only_once() {
    let [zod, other] = ["npm i zod", "npm i zod && npm i other"].map(|line| command(line, false));
    let mut scene = hooked(json!([
        {"when": "I allow this once", "steps": [other, zod, zod]},
        {"steps": [zod]},
    ]));
    forbid_npm(&scene);
    let id = scene.start("Add zod").id;
    // The stop is all that the next driver knows of the call.
    scene.restart();
    let chat = scene.chat(id);
    let allow = json!({"type": "allowOnce", "item": chat.item("tool")});
    chat.after_turn(|| [scene.ask(allow.clone()), scene.ask(allow.clone())]);

    assert_eq!(guard_states(&chat), ["allowed_once", "stopped", "allowed", "stopped"]);
    assert_eq!(said(&chat), ["refused", "refused", "ran", "refused"]);
    assert_eq!((chat.turns(), counts(&scene)), (2, [3, 0, 1]));
    let message = json!({"type": "allowOnce", "item": chat.item("user")});
    assert_eq!(scene.refusal(message), "That item is not a tool call.");
}

#[test]
fn an_edit_is_judged_by_the_lines_that_it_adds_and_what_was_allowed_is_no_breach() {
    let (kept, added) = ("console.log(1)\nlet a\n", "console.log(1)\nconsole.log(2)\n");
    let scene = hooked(json!([
        {"when": "I allow this once", "steps": [edit("a.js", added), edit("old/1.sql", "x")]},
        {"steps": [edit("a.js", kept), edit("a.js", added)]},
    ]));
    scene.write("project/a.js", "console.log(1)\n");
    guard(&scene, "No logging", json!({"kind": "code", "pattern": r"console\.log"}));
    guard(&scene, "Leave old alone", json!({"kind": "path", "pattern": "old/**"}));
    let chat = scene.start("Edit");
    assert_eq!(scene.read("project/a.js"), kept);

    chat.after_turn(|| scene.ask(json!({"type": "allowOnce", "item": chat.item("tool [failed]")})));
    assert_eq!(guard_states(&chat), ["-", "allowed_once", "allowed", "stopped"]);
    assert_eq!(scene.read("project/a.js"), added);
    assert!(!scene.path("project/old").exists() && breaches(&chat).is_empty());
}

#[test]
fn guards_start_from_the_top_of_the_working_tree() {
    let scene = hooked(json!([{"steps": [edit("gen/a.ts", "x"), edit("a.ts", "x")]}]));
    scene.write("project/web/README", "");
    assert!(
        Command::new("git")
            .args(["init", "-q"])
            .arg(scene.path("project"))
            .status()
            .unwrap()
            .success()
    );
    guard(&scene, "It is generated", json!({"kind": "path", "pattern": "/web/gen/**"}));
    let start = json!({"type": "startSession", "dir": scene.path("project/web"), "agent": "Test", "text": "Go"});
    let chat = scene.chat(serde_json::from_value(scene.ask(start)).unwrap());
    chat.wait_for_turns(1);
    assert_eq!(guard_states(&chat), ["stopped", "-"]);
}

#[test]
fn an_agent_that_keeps_hitting_a_guard_is_paused() {
    let [a, b, c] = ["npm i a", "npm i b", "npm i c"].map(|line| command(line, false));
    let steps = json!([{"waitFor": "../go"}, a, b, c, c, c, {"hang": true}]);
    let scene = hooked(json!([{"steps": steps}]));
    forbid_npm(&scene);
    let chat = scene.begin("Add them");
    chat.enqueue("Next");
    scene.write("go", "");
    chat.wait_for_turns(1);

    let last = chat.lines().pop().unwrap();
    assert!(last.starts_with("notice: Test kept running into") && last.contains(PNPM), "{last}");
    assert!(chat.session().queue_paused);
    assert_eq!(counts(&scene), [5, 0, 0]);
}

#[test]
fn an_unreadable_event_goes_on_and_the_user_is_told_once() {
    let bad = json!({"hook": {"tool_name": 7, "tool_input": "npm i"}});
    let scene = hooked(json!([{"steps": [bad, bad, {"say": "Done."}]}]));
    forbid_npm(&scene);
    let chat = scene.start("Go");
    let warnings = chat.lines().into_iter().filter(|it| it.contains("Guards are not working"));
    assert_eq!((warnings.count(), hook_answers(&scene)), (1, vec![String::new(); 2]));
}

#[test]
fn removing_the_queued_message_takes_back_a_pass_and_a_request_to_mend() {
    let (install, hold) = (command("npm i zod", false), json!({"waitFor": "../go"}));
    let ran = report("1", "npm install", "completed");
    let scene = hooked(json!([
        {"word": "first", "steps": [ran]},
        {"word": "second", "steps": [install, hold, install]},
    ]));
    forbid_npm(&scene);
    let chat = scene.start("first");
    chat.enqueue("second");
    chat.wait_for_line("agent: refused");
    scene.ask(json!({"type": "sendBack", "turn": chat.turn(0).id}));
    let stopped = chat.lines().iter().position(|line| line.contains("[rejected]")).unwrap();
    scene.ask(json!({"type": "allowOnce", "item": chat.item_at(stopped)}));
    for queued in crate::queue::queue(&chat, 2) {
        scene.ask(json!({"type": "removeQueued", "item": queued.id}));
    }
    scene.write("go", "");
    chat.wait_for_turns(2);

    assert_eq!(guard_states(&chat), ["-", "stopped", "stopped"]);
    assert_eq!(breaches(&chat), ["open: npm install"]);
    assert_eq!(counts(&scene), [2, 1, 0]);
}
