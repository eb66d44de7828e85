//! Quirks of real agents that the protocol does not foresee, played by stand-ins.

use std::{fs, process::Command};

use serde_json::{Value, json};

use super::{FAKES, program};
use crate::scene::{Chat, FROND, Scene, tag, text};

fn usage(used: u64, cost: Option<f64>) -> Value {
    let cost = cost.map(|amount| json!({"amount": amount, "currency": "USD"}));
    json!({"update": {"sessionUpdate": "usage_update", "used": used, "size": 1_000_000, "cost": cost}})
}

/// Has "Test" start a program of a preset's name, with the scene's folder as its home.
fn use_program_named(scene: &Scene, name: &str, script: &str) {
    program(scene, name, script);
    let env = json!({"HOME": scene.path("user")});
    let agent = json!({"command": scene.path(&format!("bin/{name}")), "env": env});
    scene.write("home/settings.json", &json!({"agent_servers": {"Test": agent}}).to_string());
}

fn scripted(scene: &Scene) -> String {
    format!("exec '{FROND}' scripted-agent '{}'", scene.path("script.json").display())
}

fn last_line(chat: &Chat) -> String {
    chat.lines().pop().unwrap()
}

fn retry(scene: &Scene, chat: &Chat) {
    chat.after_turn(|| scene.ask(json!({"type": "retry", "session": chat.id})));
}

#[test]
fn gemini_trusts_a_project_once_the_user_or_its_own_settings_say_so() {
    let scene = Scene::new(json!([]));
    let log = scene.path("trust.log").display().to_string();
    let script = format!(
        "printf %s $GEMINI_CLI_TRUST_WORKSPACE >'{log}'; exec node '{FAKES}/forgetful.mjs'"
    );
    use_program_named(&scene, "gemini", &script);
    let root = scene.path("project").canonicalize().unwrap();
    let set =
        |trusted: Value| scene.ask(json!({"type": "setTrust", "root": root, "trusted": trusted}));

    let chat = scene.start("Hello");
    assert!(last_line(&chat).contains("May Test trust") && chat.lines()[0].contains("not_sent"));
    set(json!(true));
    retry(&scene, &chat);
    assert_eq!(last_line(&scene.start("Again")), "agent: new");
    assert_eq!(scene.read("trust.log"), "true");

    let commit = "git init -q && git -c user.name=Test -c user.email=test@example.com commit -q --allow-empty -m Begin";
    assert!(Command::new("sh").args(["-c", commit]).current_dir(&root).status().unwrap().success());
    let start = json!({"type": "startSession", "dir": root, "agent": "Test", "text": "Apart", "worktree": {"setup": null}});
    let apart = scene.chat(serde_json::from_value(scene.ask(start)).unwrap());
    apart.wait_for_turns(1);
    assert_eq!(apart.lines()[1..], ["agent: new"]);

    set(json!(false));
    let lines = scene.start("Without").lines();
    assert!(lines[1].contains("none of Frond's tools") && lines[2] == "agent: new", "{lines:?}");
    set(Value::Null);

    let run = |flags: &[&str]| {
        let output = scene.frond(&[&["run", "--agent", "Test", "Hi"], flags].concat()).output();
        let advises = String::from_utf8(output.unwrap().stderr).unwrap().contains("--trust");
        assert_eq!(scene.read("trust.log") == "true", !advises);
        !advises
    };
    assert!(!run(&[]));
    let mut rules = json!({root.with_file_name("bin").to_str().unwrap(): "TRUST_PARENT"});
    scene.write("user/.gemini/trustedFolders.json", &format!("// Mine.\n{rules}"));
    assert!(run(&[]));
    rules[root.to_str().unwrap()] = json!("DO_NOT_TRUST");
    scene.write("user/.gemini/trustedFolders.json", &rules.to_string());
    assert!(!run(&[]));
    assert!(run(&["--trust"]) && run(&[]));
}

#[test]
fn a_silent_drop_in_context_brings_the_contract_again() {
    let turn = |word: &str, used| json!({"word": word, "steps": [usage(used, None)]});
    let scene =
        Scene::new(json!([turn("full", 500_000), turn("less", 480_000), turn("short", 90_000)]));
    let chat = scene.start("full");
    for word in ["less", "short", "short", "short"] {
        chat.send(word);
    }
    let briefed: Vec<_> = scene.prompts().iter().map(|it| it[0].contains("fyllo-action")).collect();
    assert_eq!(briefed, [true, false, false, true, false]);
}

#[test]
fn a_retried_reply_and_its_card_show_once() {
    let card = tag("task.create", json!({"title": "Rotate"}));
    let again = json!({"sessionUpdate": "agent_message_chunk", "content": {"type": "text", "text": "Whole.\n"}, "_meta": {"reset": true}});
    let scene = Scene::new(json!([{"steps": [
        {"say": "Before."}, {"tool": {"title": "Look", "kind": "read"}},
        {"say": "Half.\n"}, card, {"say": "<fyllo-action type=\"task.create\">\n{"},
        {"update": again}, card,
    ]}]));
    let mut lines = scene.start("Go").lines();
    assert!(lines.contains(&"thought: Half.".into()), "{lines:?}");
    lines.retain(|line| line.starts_with("agent") || line.starts_with("action"));
    let expected = [
        "agent: Before.",
        "action [cancelled]: Rotate",
        "agent: Whole.",
        "action [pending]: Rotate",
    ];
    assert_eq!(lines, expected);
}

#[test]
fn the_cost_is_that_of_the_whole_session() {
    let turn = |word: &str, cost| json!({"word": word, "steps": [usage(9, Some(cost))]});
    for (name, saved, expected) in [
        ("other", None, [1.0, 2.0, 2.5]),
        ("claude-agent-acp", None, [1.0, 3.0, 3.5]),
        ("claude-agent-acp", Some(0.25), [1.0, 2.75, 3.0]),
    ] {
        let mut scene = Scene::new(json!([turn("one", 1.0), turn("two", 2.0), turn("half", 0.5)]));
        use_program_named(&scene, name, &scripted(&scene));
        let id = scene.start("one").id;
        let costs = [None, Some("two"), Some("half")].map(|word| {
            scene.restart();
            if let Some(cost) = saved {
                let session = text(&scene.received("session/prompt")[0]["sessionId"]);
                let line = json!({"type": "cost-state", "totalCostUSD": cost}).to_string();
                scene.write(&format!("user/.claude/projects/any/{session}.jsonl"), &line);
            }
            word.inspect(|word| scene.chat(id).send(word));
            let mut screen = scene.chat(id).watch(None);
            screen.wait(|screen| screen.details.is_some());
            screen.details.take().unwrap().report.usage.unwrap().cost.unwrap().amount
        });
        assert_eq!(costs, expected, "{name}");
    }
}

#[test]
fn reading_a_plan_or_an_attachment_needs_no_permission_but_a_link_among_the_plans_does() {
    let scene = Scene::new(json!([]));
    scene.write("project/.frond/plans/pace.md", "Pace");
    scene.write("secret", "Mine");
    scene.write("home/attachments/one/pasted.txt", "Long");
    let plans = scene.path("project/.frond/plans");
    std::os::unix::fs::symlink(scene.path("secret"), plans.join("link.md")).unwrap();
    let calls = [
        ("read", "pace.md"),
        ("edit", "pace.md"),
        ("read", "link.md"),
        ("read", "../../../secret"),
        ("read", "../../../home/attachments/one/pasted.txt"),
    ];
    let steps = calls.map(|(kind, file)| {
        let call = json!({"toolCallId": format!("{kind} {file}"), "kind": kind, "locations": [{"path": plans.join(file)}]});
        let options = json!([{"optionId": "y", "kind": "allow_once"}, {"optionId": "n", "kind": "reject_once"}]);
        json!({"request": "session/request_permission", "params": {"toolCall": call, "options": options}})
    });
    scene.set_script(json!([{"steps": steps}]));
    let output = scene.frond(&["run", "--agent", "Test", "--json", "Go"]).output().unwrap();
    let session: Value = serde_json::from_slice(&output.stdout).unwrap();
    let answers = [1, 2, 3, 4, 5].map(|index| &session["items"][index]["permission"]);
    assert_eq!(json!(answers), json!([null, "rejected", "rejected", "rejected", null]));
}

/// A stand-in for Gemini that refuses to load with the error in the file `refusal`.
fn forgetful() -> Scene {
    let scene = Scene::new(json!([]));
    use_program_named(&scene, "gemini", &format!("exec node '{FAKES}/forgetful.mjs'"));
    scene.write(
        "user/.gemini/settings.json",
        r#"{"security": {"folderTrust": {"enabled": false}}}"#,
    );
    scene
}

fn refuse(scene: &mut Scene, code: i32, message: &str) {
    scene.write("user/refusal", &json!({"code": code, "message": message}).to_string());
    scene.restart();
}

#[test]
fn a_refusal_to_restore_costs_the_agents_memory_only_if_it_is_gone_or_the_user_says_so() {
    let mut scene = forgetful();
    let id = scene.start("Hello").id;
    refuse(&mut scene, -32603, "fetch failed");
    let chat = scene.chat(id);
    chat.send("More");
    assert!(last_line(&chat).contains("could not restore this session: fetch failed"));
    fs::remove_file(scene.path("user/refusal")).unwrap();
    retry(&scene, &chat);
    assert_eq!(last_line(&chat), "agent: loaded");

    refuse(&mut scene, -32603, "Damaged");
    let chat = scene.chat(id);
    chat.send("More");
    scene.ask(json!({"type": "forgetAgentSession", "session": id}));
    retry(&scene, &chat);
    assert_eq!(last_line(&chat), "agent: new, with a recap");

    refuse(&mut scene, -32603, "No previous sessions found for this project.");
    scene.chat(id).send("More");
    assert_eq!(last_line(&scene.chat(id)), "agent: new, with a recap");

    scene.write("user/deleted", "");
    refuse(&mut scene, -32603, "Service failure");
    scene.chat(id).send("More");
    assert_eq!(last_line(&scene.chat(id)), "agent: new, with a recap");
}

#[test]
fn gemini_is_told_to_use_its_key_for_a_restore_unless_that_would_delete_a_login() {
    let mut scene = forgetful();
    let id = scene.start("Hello").id;
    refuse(&mut scene, -32000, "Authentication required");
    scene.chat(id).send("More");
    assert_eq!(last_line(&scene.chat(id)), "agent: loaded with gemini-api-key");

    let security =
        json!({"folderTrust": {"enabled": false}, "auth": {"selectedType": "oauth-personal"}});
    scene.write("user/.gemini/settings.json", &json!({"security": security}).to_string());
    scene.restart();
    scene.chat(id).send("More");
    assert!(last_line(&scene.chat(id)).contains("needs you to sign in"));

    let methods = scene.ask(json!({"type": "signInMethods", "agent": "Test"}));
    assert!(methods[0]["warning"].is_null());
    assert!(text(&methods[1]["warning"]).contains("deletes that login"));
}
