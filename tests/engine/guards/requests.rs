//! The permission requests of an agent that has no hook.

use serde_json::{Value, json};

use super::*;

const REJECTED: &str = "That call was rejected because";

/// A request as the agent words it. Its answer is said.
fn request(call: Value) -> [Value; 2] {
    let options = json!([
        {"optionId": "yes", "name": "Yes", "kind": "allow_once"},
        {"optionId": "no", "name": "No", "kind": "reject_once"},
    ]);
    let params = json!({"toolCall": call, "options": options});
    [
        json!({"request": "session/request_permission", "params": params, "as": "answer"}),
        json!({"if": "{{answer}}", "contains": "yes", "then": [{"say": "ran"}], "else": [{"say": "refused"}]}),
    ]
}

#[test]
fn a_denied_request_needs_no_user_and_the_rule_follows_before_the_queue() {
    let scene = Scene::new(json!([
        {"when": REJECTED, "steps": [{"say": "Using pnpm."}]},
        {"word": "next", "steps": []},
        {"steps": [{"waitFor": "../go"}, command("npm install zod", true)]},
    ]));
    forbid_npm(&scene);
    let chat = scene.begin("Add zod");
    chat.enqueue("Next");
    scene.write("go", "");
    chat.wait_for_turns(3);

    let expected = [
        "user: Add zod",
        "tool [failed] [rejected]: npm install zod",
        "agent: refused",
        &format!("user: Told Test the rule: {PNPM}"),
        "agent: Using pnpm.",
        "user: Next",
    ];
    assert_eq!(chat.lines(), expected);
    assert!(scene.prompts()[1].last().unwrap().contains(PNPM));
    assert!(chat.turn(0).corrections.is_empty());
    assert_eq!(counts(&scene), [1, 0, 0]);
}

#[test]
fn gemini_s_title_and_codex_s_earlier_diff_are_judged() {
    let diff = json!([{"type": "diff", "path": "a.js", "oldText": "", "newText": "debugger\n"}]);
    let announced = json!({"sessionUpdate": "tool_call", "toolCallId": "e", "title": "Edit", "kind": "edit", "content": diff});
    let [ask, say] = request(json!({"toolCallId": "e", "locations": [{"path": "a.js"}]}));
    let scene = Scene::new(json!([
        {"when": REJECTED, "steps": []},
        {"word": "gemini", "steps": request(json!({"toolCallId": "g", "title": "npm i zod", "kind": "execute"}))},
        {"word": "codex", "steps": [{"update": announced}, ask, say, {"stop": "cancelled"}]},
    ]));
    forbid_npm(&scene);
    guard(&scene, "No debugger", json!({"kind": "code", "pattern": "debugger"}));
    let chat = scene.begin("gemini");
    chat.wait_for_turns(2);
    chat.enqueue("codex");
    chat.wait_for_turns(4);

    assert_eq!(said(&chat), ["refused", "refused"]);
    assert!(scene.last_prompt().contains("No debugger"));
    assert!(chat.lines().iter().all(|line| !line.starts_with("notice")), "{:?}", chat.lines());
}

#[test]
fn an_id_that_is_used_again_inherits_no_allowance() {
    let call = |line: &str| {
        request(
            json!({"toolCallId": "1", "title": line, "kind": "execute", "rawInput": {"command": line}}),
        )
    };
    let scene = Scene::new(json!([
        {"when": REJECTED, "steps": []},
        {"steps": ([call("git push"), call("git push"), call("npm i zod")].concat())},
    ]));
    forbid_npm(&scene);
    ask_before_push(&scene);
    let chat = scene.begin("Go");
    answer(&scene, &chat, "Yes");
    chat.wait_for_turns(2);
    assert_eq!(said(&chat).concat(), "ranranrefused");
}

#[test]
fn telling_the_rule_ends_in_a_pause_if_the_agent_will_not_hear_it() {
    let scene = Scene::new(json!([{"steps": [command("npm install", true)]}]));
    forbid_npm(&scene);
    let chat = scene.begin("Install");
    chat.wait_for_line("notice: Test kept running into");
    chat.wait_for_turns(4);
    assert_eq!((chat.turns(), counts(&scene)), (4, [4, 0, 0]));
}

#[test]
fn a_guard_that_asks_offers_no_way_round_it() {
    let scene = Scene::new(json!([{"steps": [command("git push", true)]}]));
    ask_before_push(&scene);
    guard(&scene, "Git is fine", json!({"kind": "command", "pattern": "git", "effect": "allow"}));
    let chat = scene.begin("Push");
    let (item, call) = waiting(&chat);
    let options: Vec<_> = call.permission.unwrap().options.into_iter().map(|it| it.name).collect();
    assert_eq!(options, ["Allow", "Reject"]);
    assert_eq!(scene.ask(json!({"type": "draftAllowance", "item": item})), json!([]));
}

#[test]
fn always_allow_settles_the_matching_requests_of_every_session() {
    let scene = Scene::new(json!([
        {"word": "test", "steps": [command("cargo test", true)]},
        {"steps": [command("cargo test && rm -r src", true)]},
    ]));
    let chats = ["test", "test", "more"].map(|text| scene.begin(text));
    let [(item, _), ..] = chats.each_ref().map(waiting);
    let guards = scene.ask(json!({"type": "draftAllowance", "item": item}));
    let denial = json!([{"kind": "command", "pattern": "cargo"}]);
    assert!(
        scene
            .refusal(json!({"type": "alwaysAllow", "item": item, "guards": denial}))
            .contains("only")
    );
    scene.ask(json!({"type": "alwaysAllow", "item": item, "guards": guards}));

    chats[1].wait_for_turns(1);
    chats[0].wait_for_turns(1);
    chats[0].send("test");
    assert_eq!([said(&chats[0]), said(&chats[1])], [vec!["ran", "ran"], vec!["ran"]]);
    assert_eq!(guard_states(&chats[0]), ["allowed", "allowed"]);
    assert_eq!(calls(&chats[2])[0]["permission"], "waiting");
}

#[test]
fn a_card_says_that_its_call_was_denied_before() {
    let scene = Scene::new(json!([{"steps": [command("make deploy", true)]}]));
    let chat = scene.begin("Deploy");
    assert!(!waiting(&chat).1.denied_before);
    answer(&scene, &chat, "Reject");
    chat.wait_for_turns(1);
    assert!(waiting(&scene.begin("Deploy")).1.denied_before);
}

#[test]
fn when_the_rules_cannot_be_read_the_agent_s_own_question_stands() {
    let install = command("npm install", true);
    let scene =
        Scene::new(json!([{"steps": [{"say": "Now."}, {"waitFor": "../go"}, install, install]}]));
    forbid_npm(&scene);
    let chat = scene.begin("Install");
    chat.wait_for_line("agent: Now.");
    let rules = rusqlite::Connection::open(scene.path("home/jfyi/profile.sqlite3")).unwrap();
    rules.execute_batch("ALTER TABLE rules RENAME TO lost").unwrap();
    scene.write("go", "");
    answer(&scene, &chat, "Allow");
    chat.wait_for_line("agent: ran");
    answer(&scene, &chat, "Allow");
    chat.wait_for_turns(1);
    assert_eq!(chat.lines().iter().filter(|it| it.contains("Guards are not working")).count(), 1);
}
