//! Reviews of a running turn, of a branch, and undoing several turns.

use serde_json::{Value, json};

use crate::{
    git::{LINES, commit, edits, git, in_worktree, repository},
    scene::{Chat, Scene, text},
};

fn files(scene: &Scene, chat: &Chat, against: Value) -> Vec<String> {
    let review = scene.ask(json!({"type": "review", "session": chat.id, "against": against}));
    let line = |it: &Value| {
        format!("{} {} +{} -{}", text(&it["kind"]), text(&it["path"]), it["added"], it["removed"])
    };
    review["files"].as_array().unwrap().iter().map(line).collect()
}

#[test]
fn a_running_turns_changes_are_in_the_review_with_their_words_and_colours() {
    let edit =
        json!({"edit": {"path": "a.py", "text": "def f():\n    \"\"\"Größe 😀\n    is big\n"}});
    let scene = Scene::new(json!([{"steps": [edit, {"say": "Busy."}, {"waitFor": "never"}]}]));
    scene.write("project/a.py", "def f():\n    \"\"\"Größe 😀\n    is small\n");
    let chat = scene.begin("Go");
    chat.wait_for_line("agent: Busy.");
    assert_eq!(files(&scene, &chat, Value::Null), ["edited a.py +1 -1"]);
    let diff = scene.ask(json!({"type": "fileDiff", "session": chat.id, "path": "a.py"}));
    assert_eq!(diff["hunks"][0]["words"], json!([[], [], [[7, 12]], [[7, 10]]]));
    let lines = diff["text"].as_array().unwrap();
    let colours = scene
        .ask(json!({"type": "colour", "path": "a.py", "before": lines[..1], "lines": lines[1..]}));
    assert_eq!(colours, json!([[[4, ""], [15, "s"]], [[10, "s"]]]));
}

#[test]
fn a_branchs_review_has_its_commits_and_all_that_is_uncommitted() {
    let scene = repository(edits(&[("Edit", "a", "new\n")]));
    let chat = in_worktree(&scene, "Edit", json!({}));
    commit(&scene, &chat);
    let dir = chat.session().dir;
    git(&scene, &dir, "mv b moved");
    scene.write(&format!("{dir}/dot.png"), "\0");
    scene.write("project/c", "only on main\n");
    git(&scene, "project", "commit --all --message=Mine");
    assert_eq!(
        files(&scene, &chat, json!("base")),
        ["edited a +1 -9", "created dot.png +0 -0", "moved moved +0 -0"]
    );
    let diff = |path: &str| json!({"type": "fileDiff", "session": chat.id, "path": path, "against": "base"});
    assert_eq!(scene.ask(diff("dot.png"))["images"], json!([null, "data:image/png;base64,AA=="]));
    assert_eq!(scene.ask(diff("moved"))["hunks"], json!([]));
    assert!(scene.refusal(diff("../../../../script.json")).contains("not a path in"));
}

#[test]
fn a_session_is_undone_after_one_question_that_names_only_what_is_in_doubt() {
    let (first, mine) = (LINES.replace('1', "first"), |text: &str| text.replace('5', "mine"));
    let second = mine(&first).replace('9', "second");
    let scene = repository(edits(&[
        ("One", "a", &first),
        ("Two", "a", &second),
        ("Add", "new", "1"),
        ("More", "new", "2"),
    ]));
    let chat = scene.start("One");
    scene.write("project/a", &mine(&first));
    ["Two", "Add", "More"].iter().for_each(|it| chat.send(it));
    let undo = |answer: Value| json!({"type": "undoSince", "session": chat.id, "answer": answer});
    assert!(scene.refusal(undo(Value::Null)).starts_with("a also changed between the turns."));
    let question = scene.ask(json!({"type": "undoSinceQuestion", "session": chat.id}));
    assert_eq!([&question["groups"][0]["paths"], &question["others"]], [&json!(["a"]), &json!(1)]);

    scene.ask(undo(json!({"question": question["id"], "leaveOut": []})));
    assert_eq!((scene.read("project/a"), scene.path("project/new").exists()), (mine(LINES), false));
    scene.ask(json!({"type": "redoSession", "session": chat.id, "force": true}));
    assert_eq!(["a", "new"].map(|name| scene.read(&format!("project/{name}"))), [&second, "2"]);
}
