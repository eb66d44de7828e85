//! Which corrections and messages bring the offer of a rule, and what it holds.

use serde_json::{Value, json};

use crate::{
    corrections::{offer, rest},
    scene::{Chat, Scene},
};

fn scene() -> Scene {
    let run = |when: &str, command: &str| json!({"when": when, "steps": [{"command": command}]});
    Scene::new(json!([
        run("Install", "npm install"),
        run("Add zod", "cd web && npm i zod"),
        run("Publish", "git push"),
        {"when": "Set up", "steps": [{"command": "ls", "ask": false}, {"command": "npm install", "ask": false}]},
        {"when": "Regenerate", "steps": [{"edit": {"path": "api.ts", "text": "new"}}]},
        {"steps": [{"say": "Yes."}]},
    ]))
}

fn asked<'a>(scene: &'a Scene, prompt: &str) -> Chat<'a> {
    let chat = scene.begin(prompt);
    chat.wait_for_line("tool [running] [waiting]");
    chat
}

/// A new session whose command the user has denied with these words, or without any.
fn denied<'a>(scene: &'a Scene, prompt: &str, reason: &str) -> Chat<'a> {
    let chat = asked(scene, prompt);
    let item = chat.item("tool");
    if reason.is_empty() {
        scene.ask(json!({"type": "answerPermission", "item": item, "option": "reject"}));
        chat.wait_for_turns(1);
    } else {
        chat.after_turn(|| {
            scene.ask(json!({"type": "denyWithReason", "item": item, "reason": reason}))
        });
    }
    chat
}

fn undone(scene: &Scene) -> Chat<'_> {
    scene.write("project/api.ts", "old");
    let chat = scene.start("Regenerate");
    scene.ask(json!({"type": "undo", "turn": chat.turn(0).id, "force": true}));
    chat
}

fn accept(scene: &Scene, offer: &Value) {
    let source = json!({"correction": offer["correction"]});
    scene.ask(json!({"type": "makeRule", "source": source, "text": offer["text"], "everywhere": false, "guards": offer["guards"]}));
}

fn stops(scene: &Scene, guards: &Value, command: &str) -> bool {
    let trial = json!({"guards": guards, "command": command});
    crate::rules::rest(scene, "POST", "/guards/try", trial)["verdict"]["effect"] == "deny"
}

#[test]
fn a_denied_command_is_offered_with_a_guard_that_holds_only_once_accepted() {
    let mut scene = scene();
    let id = denied(&scene, "Install", "we use pnpm here").id;
    scene.restart();
    let chat = scene.chat(id);
    let offered = offer(&scene, &chat);
    assert_eq!(offered["text"], "Do not run `npm install`: we use pnpm here");
    assert_eq!(rest(&scene, "/profile/rules"), json!([]));

    accept(&scene, &offered);
    assert_eq!(offer(&scene, &chat), Value::Null);
    assert_eq!(rest(&scene, "/profile/rules")[0]["guards"], offered["guards"]);
    assert!(!stops(&scene, &offered["guards"], "pnpm install"));
    let next = scene.begin("Add zod");
    next.wait_for_line("tool [failed]");
}

#[test]
fn questions_and_steering_are_quiet_but_can_be_made_a_rule_by_hand() {
    let scene = scene();
    for reason in
        ["rebase first", "is this still a problem?", "not yet", "is this still a problem?"]
    {
        assert_eq!(offer(&scene, &denied(&scene, "Publish", reason)), Value::Null, "{reason}");
    }
    let chat = denied(&scene, "Install", "that breaks my setup");
    assert_eq!(offer(&scene, &chat), Value::Null);

    let source = json!({"correction": chat.turn(0).corrections[0].id});
    let draft = scene.ask(json!({"type": "draftRule", "source": source}));
    assert_eq!(draft["text"], "Do not run `npm install`: that breaks my setup");
    assert!(stops(&scene, &draft["guards"], "npm install"));
}

#[test]
fn a_plain_message_is_offered_by_its_standing_sentence() {
    let scene = scene();
    let chat = scene.start("Tidy the branch. And never run `git push --force`. Is that clear?");
    let offered = offer(&scene, &chat);
    assert_eq!(offered["text"], "never run `git push --force`.");
    assert!(stops(&scene, &offered["guards"], "git -C web push origin --force"));
    assert!(!stops(&scene, &offered["guards"], "git push"));
    scene.ask(json!({"type": "dismissOffer", "correction": offered["correction"]}));
    assert_eq!(offer(&scene, &chat), Value::Null);

    chat.send("Always write the changelog in German");
    let offered = offer(&scene, &chat);
    assert_eq!(offered["guards"], json!([]));
    accept(&scene, &offered);
    assert_eq!(rest(&scene, "/profile/rules/1/effect")["evidence"][0]["text"], offered["text"]);

    chat.send("use pnpm, not npm");
    assert!(stops(&scene, &offer(&scene, &chat)["guards"], "npm ci"));
    chat.send("Why does it never finish?");
    assert_eq!(offer(&scene, &chat), Value::Null);
}

#[test]
fn a_command_that_is_denied_again_in_another_session_is_offered_and_its_card_says_so() {
    let scene = scene();
    let was_denied_before = |chat: &Chat| {
        let mut screen = chat.watch(Some(1));
        screen.wait(|screen| screen.items.contains_key(&1));
        json!(screen.items[&1]).to_string().contains(r#""deniedBefore":true"#)
    };
    let first = denied(&scene, "Install", "");
    assert_eq!((offer(&scene, &first), was_denied_before(&first)), (Value::Null, false));
    assert!(was_denied_before(&asked(&scene, "Install")));
    assert!(!was_denied_before(&asked(&scene, "Publish")));

    let offered = offer(&scene, &denied(&scene, "Add zod", ""));
    assert_eq!(offered["repeated"], true);
    accept(&scene, &offered);
    assert!(stops(&scene, &rest(&scene, "/profile/rules")[0]["guards"], "npm install"));
}

#[test]
fn words_that_repeat_a_correction_are_offered_wherever_they_are_said() {
    let scene = scene();
    let first = scene.start("Hello");
    first.after_turn(|| {
        scene.ask(json!({"type": "correct", "turn": first.turn(0).id, "text": "Shorter answers"}))
    });
    assert_eq!(offer(&scene, &first), Value::Null);
    assert_eq!(offer(&scene, &scene.start("Shorter names")), Value::Null);

    let offered = offer(&scene, &scene.start("shorter answers, please"));
    assert_eq!(
        (&offered["text"], &offered["repeated"]),
        (&json!("shorter answers, please"), &json!(true))
    );
}

#[test]
fn an_undone_file_is_offered_when_the_words_are_about_it_or_it_is_undone_again() {
    let scene = scene();
    let chat = undone(&scene);
    assert_eq!(offer(&scene, &chat), Value::Null);
    chat.send("that file is generated");
    let offered = offer(&scene, &chat);
    assert_eq!(offered["text"], "Do not change `api.ts`: that file is generated");
    assert!(stops(&scene, &offered["guards"], "rm api.ts"));

    let again = undone(&scene);
    assert_eq!(offer(&scene, &again)["text"], "Do not change `api.ts`");
    scene.ask(json!({"type": "takeBackCorrection", "correction": again.turn(0).corrections[0].id}));
    assert_eq!(offer(&scene, &again), Value::Null);
}

#[test]
fn words_like_a_rule_join_it_as_evidence_and_offer_the_guard_that_it_lacks() {
    let scene = scene();
    let rule = json!({"text": "Always use pnpm."});
    scene
        .ask(json!({"type": "jfyi", "method": "POST", "path": "/api/profile/rules", "body": rule}));
    assert_eq!(offer(&scene, &scene.start("never use pnpm"))["rule"], Value::Null);

    let chat = denied(&scene, "Install", "I said pnpm!");
    let offered = offer(&scene, &chat);
    assert_eq!((&offered["rule"], &offered["text"]), (&json!(1), &rule["text"]));
    assert_eq!(rest(&scene, "/profile/rules/1/effect")["evidence"][0]["text"], "I said pnpm!");
    assert_eq!(rest(&scene, "/profile/rules")[0]["guards"], json!([]));

    let source = json!({"correction": offered["correction"]});
    scene.ask(
        json!({"type": "addGuards", "source": source, "rule": 1, "guards": offered["guards"]}),
    );
    assert_eq!(offer(&scene, &chat), Value::Null);
    assert_eq!(offer(&scene, &scene.start("never run `npm install`")), Value::Null);
    let rules = rest(&scene, "/profile/rules");
    assert_eq!((rules.as_array().unwrap().len(), &rules[0]["guards"]), (1, &offered["guards"]));
}

#[test]
fn a_command_that_ran_unasked_is_guarded_if_the_words_ask_for_its_rival() {
    let scene = scene();
    let remarked = scene.start("Set up");
    let remark =
        json!({"type": "correct", "turn": remarked.turn(0).id, "text": "we use pnpm here"});
    remarked.after_turn(|| scene.ask(remark));
    let offered = offer(&scene, &remarked);
    assert_eq!(offered["text"], "Do not run `npm install`: we use pnpm here");
    assert!(stops(&scene, &offered["guards"], "cd web && npm i zod"));

    for (words, is_guarded) in [
        ("Always use yarn", true),
        ("Always use npm", false),
        ("Never use pnpm workspaces", false),
        ("Always use npx for tools", false),
        ("We use tabs here", false),
    ] {
        let chat = scene.start("Set up");
        chat.send(words);
        let offered = offer(&scene, &chat);
        assert_eq!(stops(&scene, &offered["guards"], "npm install"), is_guarded, "{offered}");
    }
}
