//! Rewinding, tries and reviews by another agent. `tests/agents/forks.test.ts` has the agents' own forks.

use std::path::Path;

use serde_json::{Value, json};

use crate::{
    git::{LINES, commit, edits, git, repository},
    scene::{Chat, FROND, Scene, tag, text},
};

fn open<'a>(scene: &'a Scene, id: &Value, turns: usize) -> Chat<'a> {
    let chat = scene.chat(text(id).parse().unwrap());
    chat.wait_for_turns(turns);
    chat
}

fn with_two_agents(script: Value) -> Scene {
    let scene = repository(script);
    let agent = json!({"command": FROND, "args": ["scripted-agent", scene.path("script.json")]});
    scene.write(
        "home/settings.json",
        &json!({"agent_servers": {"Test": agent, "Other": agent}}).to_string(),
    );
    scene
}

#[test]
fn a_rewind_forgets_what_came_after_and_takes_the_files_back() {
    let scene = repository(edits(&[
        ("One", "a", "one\n"),
        ("Wrong", "b", "wrong\n"),
        ("Right", "c", "right\n"),
    ]));
    let old = scene.start("One");
    old.send("Wrong");
    old.enqueue("Hang");
    old.wait_for_line("agent: Busy.");
    let id = scene.ask(
        json!({"type": "rewind", "item": old.item("user: Wrong"), "text": "Right", "undo": true}),
    );
    let new = open(&scene, &id, 2);
    let said: Vec<_> = new.lines().into_iter().filter(|line| !line.starts_with("tool")).collect();
    assert_eq!(
        said,
        [
            "user: One",
            "agent: Did One.",
            "notice: Rewound to here. What came after is kept in the earlier session.",
            "user: Right",
            "notice: Test starts afresh from here, with a recap of the latest messages.",
            "agent: Did Right."
        ]
    );
    assert!(scene.last_prompt().contains("Did One.") && !scene.last_prompt().contains("Wrong"));
    assert_eq!(
        ["a", "b", "c"].map(|name| scene.read(&format!("project/{name}"))),
        ["one\n", LINES, "right\n"]
    );
    assert!(old.session().archived && old.lines().contains(&"agent: Did Wrong.".into()));

    // The fork has all that it needs of the earlier turns.
    scene.ask(json!({"type": "deleteSession", "session": old.id}));
    scene.ask(json!({"type": "undoSince", "session": new.id}));
    assert_eq!(git(&scene, "project", "status --porcelain"), "");
}

#[test]
fn a_rewind_that_would_lose_the_users_edit_asks_first_and_no_card_waits_twice() {
    let scene = repository(
        json!([{"word": "Plan", "steps": [tag("task.create", json!({"title": "T"}))]}, {"steps": [{"edit": {"path": "a", "text": "new"}}]}]),
    );
    let old = scene.start("Plan");
    old.send("Edit");
    scene.write("project/a", "mine");
    let rewind = |undo| json!({"type": "rewind", "item": old.item("user: Edit"), "undo": undo});
    assert!(scene.refusal(rewind(true)).contains("changed again since"));
    assert_eq!(
        (scene.archive.sessions(None).unwrap().len(), scene.read("project/a")),
        (1, "mine".into())
    );
    let new = open(&scene, &scene.ask(rewind(false)), 2);
    assert_eq!([old.session().pending_cards, new.session().pending_cards], [1, 0]);
}

#[test]
fn tries_begin_from_the_same_files_and_the_kept_one_is_counted() {
    let scene = with_two_agents(edits(&[("One", "a", "one\n"), ("Two", "b", "two\n")]));
    scene.write("project/notes/mine", "untracked");
    std::fs::remove_file(scene.path("project/c")).unwrap();
    let old = scene.start("One");
    old.send("Two");
    let message = json!({"kind": "sent", "item": old.item("user: Two")});
    let try_with = |agents: &[&str]| json!({"type": "tryWith", "message": message, "agents": agents, "worktree": {"setup": "cp b ../seen-$(basename $PWD)"}});
    assert!(scene.refusal(try_with(&["Test"; 4])).contains("between one and 3"));
    let first = scene.ask(try_with(&["Test", "Other"]));
    let compared = || scene.ask(json!({"type": "tries", "session": first}))["tries"].take();
    let [lost, kept] = [0, 1].map(|index| open(&scene, &compared()[index]["session"]["id"], 2));
    for chat in [&lost, &kept] {
        let dir = chat.session().dir;
        assert_eq!(git(&scene, &dir, "status --porcelain"), " M a\n M b\n D c\n?? notes/");
        let seen = Path::new(&dir)
            .with_file_name(format!("seen-{}", Path::new(&dir).file_name().unwrap().display()));
        assert_eq!(std::fs::read_to_string(seen).unwrap(), LINES);
    }
    let review = json!({"type": "review", "session": kept.id, "against": {"turn": compared()[1]["firstTurn"]}});
    assert_eq!(
        (scene.ask(review)["files"][0]["path"].take(), compared()[1]["lastWord"].take()),
        (json!("b"), json!("Did Two."))
    );

    let dir = lost.session().dir;
    scene.ask(json!({"type": "keepTry", "session": kept.id, "removeOthers": true}));
    assert!(lost.session().archived && !Path::new(&dir).exists());
    commit(&scene, &kept);
    assert_eq!(git(&scene, &kept.session().dir, "show --name-only --format="), "a\nb");
    scene.ask(json!({"type": "deleteSession", "session": lost.id}));
    assert_eq!(
        scene.ask(json!({"type": "tryRecords"})),
        json!([{"agent": "Other", "tries": 1, "kept": 1}, {"agent": "Test", "tries": 1, "kept": 0}])
    );
}

#[test]
fn another_agents_findings_become_comments() {
    let findings = "At 10:30 I read it.\n\n- a:1: too short,\n  and vague\n2. **`b:3-4`** — unchanged\n- missing:1: no such file\n- ../script.json:1: outside";
    let scene = with_two_agents(
        json!([{"word": "Edit", "steps": [{"edit": {"path": "a", "text": "new\n"}}]}, {"steps": [{"say": findings}]}]),
    );
    let review = |chat: &Chat| json!({"type": "reviewWith", "session": chat.id, "agent": "Other"});
    let chat = scene.start("Hello");
    assert!(scene.refusal(review(&chat)).contains("nothing to review"));
    chat.send("Edit");
    let reviewer = open(&scene, &scene.ask(review(&chat)), 1);
    assert!(
        scene.last_prompt().contains("- Hello\n- Edit\n")
            && scene.last_prompt().contains("-9\n+new\n")
    );
    let comment = |path, line, code, text| json!({"path": path, "line": line, "removed": false, "code": code, "text": text});
    assert_eq!(
        scene.ask(json!({"type": "findings", "session": reviewer.id})),
        json!([comment("a", 1, "new", "too short, and vague"), comment("b", 3, "3", "unchanged")])
    );
}

#[test]
fn a_rewind_that_keeps_the_files_keeps_them_in_the_review_and_takes_the_queue_along() {
    let scene = repository(edits(&[("Edit", "a", "one\n"), ("More", "new", "two\n")]));
    let chat = scene.start("Edit");
    chat.send("More");
    scene.ask(json!({"type": "send", "session": chat.id, "text": "Hang", "now": false}));
    chat.wait_for_line("agent: Busy.");
    scene.ask(json!({"type": "send", "session": chat.id, "text": "Queued", "now": false}));
    let rewind =
        json!({"type": "rewind", "item": chat.item("user: More"), "text": "Else", "undo": false});
    let new = scene.chat(text(&scene.ask(rewind)).parse().unwrap());
    new.wait_for_line("user: Queued");
    let review = scene.ask(json!({"type": "review", "session": new.id}));
    assert_eq!([&review["files"][0]["path"], &review["files"][1]["path"]], ["a", "new"]);
}
