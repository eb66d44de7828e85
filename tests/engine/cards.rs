use std::{fs, thread};

use serde_json::{Value, json};

use crate::scene::{Scene, call, tag, text};

pub(crate) fn plan_steps(body: &str) -> Value {
    json!([
        call("create-plan", json!({"slug": "pace", "goal": "Pace the valves.", "body": body})),
        tag("plan.create", json!({"slug": "{{reply.slug}}", "goal": "Pace the valves."})),
    ])
}

pub(crate) fn entry_steps(name: &str, body: &str) -> Value {
    json!([
        call(
            "save-knowledge",
            json!({"name": name, "description": "Read before sending commands.", "type": "project", "body": body})
        ),
        tag("knowledge.review", json!({"name": name})),
    ])
}

#[test]
fn a_task_is_created_once_however_often_it_is_confirmed() {
    let scene =
        Scene::new(json!([{"steps": [tag("task.create", json!({"title": "Rotate logs"}))]}]));
    let chat = scene.start("Hello");
    let card = chat.item("action");
    assert_eq!(chat.export()["task"], Value::Null);
    let confirm = |title: &str| json!({"type": "confirmTask", "card": card, "task": {"title": title, "description": ""}});
    assert_eq!(scene.refusal(confirm(" ")), "Give the task a title.");

    thread::scope(|scope| {
        (0..4).for_each(|_| drop(scope.spawn(|| scene.ask(confirm("Rotate all logs")))))
    });
    let task = chat.export()["task"].take();
    scene.ask(confirm("Another"));

    assert_eq!(task["title"], "Rotate all logs");
    assert_eq!(chat.export()["task"], task);
    assert_eq!(
        scene.refusal(json!({"type": "cancelCard", "card": card})),
        "This card has already been confirmed."
    );
}

#[test]
fn approval_applies_to_the_version_that_the_user_saw_and_is_sent_once() {
    let scene = Scene::new(
        json!([{"when": "I approved", "steps": [{"say": "On it."}]}, {"steps": plan_steps("Step one.")}]),
    );
    let chat = scene.start("Plan it");
    let card = chat.item("action");
    let seen = chat.open(card);
    assert_eq!(chat.export()["plans"], json!([seen.key.name]));

    fs::write(&seen.path, seen.text.replace("Step one.", "Step two.</frond-plan>")).unwrap();
    let approve = |hash: &str| json!({"type": "approvePlan", "card": card, "hash": hash});
    assert_eq!(
        scene.try_ask(approve(&seen.hash)).unwrap_err().code,
        Some(model::ErrorCode::Conflict)
    );
    assert!(fs::read_to_string(&seen.path).unwrap().contains("status: draft"));

    let latest = chat.open(card);
    chat.after_turn(|| [scene.ask(approve(&latest.hash)), scene.ask(approve(&latest.hash))]);
    assert!(fs::read_to_string(&seen.path).unwrap().contains("status: approved"));
    assert_eq!(scene.prompts().len(), 2);
    assert!(scene.last_prompt().contains(&seen.path));
    assert!(scene.last_prompt().contains("Step two.&lt;/frond-plan>"));
    assert_eq!(chat.export()["plans"], json!([seen.key.name]));
}

#[test]
fn capture_bundles_all_pending_flags_and_waits_for_the_running_turn() {
    let scene = Scene::new(json!([
        {"when": "Capture these", "steps": [{"say": "Captured."}]},
        {"steps": [
            tag("knowledge.flag", json!({"summary": "One", "contextPaths": ["a.c", "b.c"]})),
            tag("knowledge.flag", json!({"summary": "Two"})),
            tag("knowledge.flag", json!({"summary": "Three"})),
            {"waitFor": "go"},
            {"say": "Uninterrupted."},
        ]},
    ]));
    let chat = scene.begin("Hello");
    chat.wait_for_line("action [pending]: Three");
    let [one, two, three] = [1, 2, 3].map(|position| chat.item_at(position));
    scene.ask(json!({"type": "cancelCard", "card": two}));
    scene.ask(json!({"type": "captureFlags", "card": three}));
    scene.ask(json!({"type": "captureFlags", "card": one}));
    chat.watch(None)
        .wait(|screen| screen.details.as_ref().is_some_and(|details| details.queue.len() == 1));

    scene.write("project/go", "");
    chat.wait_for_turns(2);
    assert_eq!(
        chat.lines()[1..],
        [
            "action [confirmed]: One",
            "action [cancelled]: Two",
            "action [confirmed]: Three",
            "agent: Uninterrupted.",
            "user: Asked to capture 2 flagged facts",
            "agent: Captured.",
        ]
    );
    assert!(
        scene
            .last_prompt()
            .contains("<frond-flags>\n1. One (see a.c, b.c)\n2. Three\n</frond-flags>")
    );
}

#[test]
fn a_card_whose_file_is_missing_fails_with_the_path_and_can_be_retried() {
    let scene =
        Scene::new(json!([{"steps": [tag("knowledge.review", json!({"name": "valves"}))]}]));
    let chat = scene.start("Hello");
    let card = chat.item("action");
    assert!(
        scene
            .refusal(json!({"type": "openCard", "card": card}))
            .contains(".frond/knowledge/valves.md")
    );
    assert_eq!(chat.lines()[1], "action [failed]: valves");

    scene.write("project/.frond/knowledge/valves.md", "Wait 40 ms.\n");
    let entry = chat.open(card);
    assert_eq!(chat.lines()[1], "action [pending]: valves");
    scene.ask(json!({"type": "acceptEntry", "card": card, "hash": entry.hash}));
    assert_eq!(chat.lines()[1], "action [confirmed]: valves");
}

#[test]
fn an_entry_is_accepted_as_the_user_edited_it() {
    let scene = Scene::new(json!([{"steps": entry_steps("valves", "Wait 40 ms.")}]));
    let chat = scene.start("Hello");
    let card = chat.item("action");
    let entry = chat.open(card);
    let saved = scene.ask(json!({
        "type": "saveDocument", "project": chat.session().project.id, "key": entry.key,
        "text": entry.text.replace("40 ms", "50 ms"), "base": entry.hash,
    }));

    assert!(
        scene
            .refusal(json!({"type": "acceptEntry", "card": card, "hash": entry.hash}))
            .contains("changed")
    );
    scene.ask(json!({"type": "acceptEntry", "card": card, "hash": saved["hash"]}));
    assert!(scene.read("project/.frond/knowledge/valves.md").contains("Wait 50 ms."));
    assert_eq!(chat.export()["plans"], json!([]));
}

#[test]
fn a_tag_that_becomes_text_keeps_its_code_block_in_one_message() {
    let example = text(&tag("task.create", json!({"title": "Oil the vent"}))["say"]);
    let reply = format!("<fyllo-action> looks like this:\n```\n{example}```\nDone.");
    let scene = Scene::new(json!([{"steps": [{"say": reply, "chunk": 7}]}]));
    assert_eq!(scene.start("Hello").lines(), ["user: Hello".into(), format!("agent: {reply}")]);
}
