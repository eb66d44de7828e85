use model::DiffLine;
use serde_json::json;

use crate::{
    cards::plan_steps,
    scene::{Scene, text},
};

#[test]
fn comments_go_as_one_request_and_the_revision_shows_its_changes() {
    let scene = Scene::new(json!([
        {"when": "I request changes", "steps": plan_steps("Keep.\n\nUse a timer.")},
        {"steps": plan_steps("Keep.\n\nSleep 40 ms.")},
    ]));
    let chat = scene.start("Plan");
    let card = chat.item("action");
    let first = chat.open(card);
    assert_eq!(first.changes, None);
    let request = |comments| json!({"type": "requestChanges", "card": card, "hash": first.hash, "comments": comments});
    assert!(
        scene
            .refusal(request(json!([{"passage": "Keep.", "text": " "}])))
            .contains("at least one comment")
    );

    let comments = json!([{"passage": "Sleep\n40 ms.", "text": "No sleeps."}, {"passage": null, "text": "Be brief."}]);
    chat.after_turn(|| [scene.ask(request(comments.clone())), scene.ask(request(comments))]);

    assert_eq!(scene.prompts().len(), 2);
    assert!(
        scene
            .last_prompt()
            .contains("1. On:\n> Sleep\n> 40 ms.\nNo sleeps.\n\n2. On the whole plan:\nBe brief.")
    );
    assert_eq!(chat.export()["items"][2]["reason"], "Changes were requested.");
    let revised = chat.open(chat.item("action [pending]"));
    assert_eq!(revised.key, first.key);
    let changes = revised.changes.unwrap();
    assert_eq!((changes.added, changes.removed), (1, 1));
    assert!(changes.lines.contains(&DiffLine::Added { text: "Use a timer.".into() }));
}

#[test]
fn approval_can_switch_a_read_only_agent_first_even_after_a_restart() {
    let turns = json!([{"when": "I approved", "steps": []}, {"steps": plan_steps("Steps")}]);
    let mut scene = Scene::new(json!({"modes": ["plan", "edit"], "turns": turns}));
    let id = scene.start("Plan").id;
    scene.restart();
    let chat = scene.chat(id);
    let card = chat.item("action");
    let mut screen = chat.watch(None);
    screen.wait(|screen| screen.details.is_some());
    let ways_out = screen.details.clone().unwrap().read_only.unwrap();
    assert_eq!(ways_out.iter().map(|mode| &mode.id).collect::<Vec<_>>(), ["edit"]);

    chat.after_turn(|| scene.ask(json!({"type": "approvePlan", "card": card, "hash": chat.open(card).hash, "mode": "edit"})));

    let methods: Vec<_> = scene
        .agent_log()
        .iter()
        .filter_map(|line| line["method"].as_str().map(String::from))
        .collect();
    assert_eq!(methods[methods.len() - 2..], ["session/set_mode", "session/prompt"]);
    screen.wait(|screen| screen.details.as_ref().unwrap().read_only.is_none());
}

#[test]
fn what_the_agent_was_told_is_kept_word_for_word_and_out_of_the_transcript() {
    let scene = Scene::new(json!({"systemPrompt": true, "turns": [{"steps": []}]}));
    let chat = scene.start("One");
    scene.ask(json!({"type": "jfyi", "method": "POST", "path": "/api/profile/rules", "body": {"text": "Use pnpm."}}));
    chat.send("Two");

    let told = scene.ask(json!({"type": "told", "session": chat.id}));
    assert_eq!(
        told[0]["text"],
        scene.received("session/new")[0]["systemPrompt"]["content"][0]["text"]
    );
    assert_eq!(
        (&told[0]["asSystemPrompt"], &told[1]["asSystemPrompt"]),
        (&json!(true), &json!(false))
    );
    assert_eq!(text(&told[1]["text"]), scene.prompts()[1][0]);
    assert_eq!(chat.lines(), ["user: One", "user: Two"]);
    assert_eq!(scene.archive.sessions(Some("pnpm")).unwrap(), []);
    chat.watch(None).wait(|screen| {
        screen.details.as_ref().is_some_and(|details| details.told.unwrap().rules == 1)
    });
}
