use std::{fs, process::Command};

use model::{Cause, ErrorCode, Extent, TurnView};
use serde_json::{Value, json};

use crate::scene::{Chat, Scene, wait};

/// An agent whose turn "work" lasts until the test has changed the files, as a command would.
fn scene() -> Scene {
    let make = json!({"tool": {"title": "make", "kind": "execute", "command": "make"}});
    Scene::new(json!([
        {"word": "work", "steps": [make, {"say": "Working."}, {"waitFor": "../go"}, {"say": "Done."}]},
        {"when": "edit", "steps": [
            {"edit": {"path": "a.txt", "text": "new\n"}},
            {"edit": {"path": "secret.env", "text": "key"}},
        ]},
        {"steps": [{"say": "Yes."}]},
    ]))
}

fn work<'a>(scene: &'a Scene, change: impl FnOnce()) -> (Chat<'a>, TurnView) {
    let chat = scene.begin("work");
    chat.wait_for_line("agent: Working.");
    change();
    scene.write("go", "");
    chat.wait_for_turns(1);
    fs::remove_file(scene.path("go")).unwrap();
    let turn = chat.turn(0);
    (chat, turn)
}

fn undo(turn: &TurnView, force: bool) -> Value {
    json!({"type": "undo", "turn": turn.id, "force": force})
}

fn redo(turn: &TurnView, force: bool) -> Value {
    json!({"type": "redo", "turn": turn.id, "force": force})
}

#[track_caller]
fn undo_warning(scene: &Scene, command: Value) -> String {
    let error = scene.try_ask(command).unwrap_err();
    assert_eq!(error.code, Some(ErrorCode::Risky), "{error}");
    error.message
}

fn lines(changed: &[usize]) -> String {
    let line =
        |n| if changed.contains(&n) { format!("changed {n}\r\n") } else { format!("line {n}\n") };
    (0..40).map(line).collect()
}

fn git(scene: &Scene, args: &[&str]) {
    let mut git = Command::new("git");
    git.args(["-c", "user.name=Test", "-c", "user.email=test@example.org"]).args(args);
    assert!(git.current_dir(scene.path("project")).output().unwrap().status.success());
}

#[test]
fn a_turn_is_undone_and_redone_and_other_files_are_left_alone() {
    let mut scene = scene();
    scene.write("project/old.txt", "old\r\n");
    scene.write("project/mine.txt", "mine");
    let (chat, turn) = work(&scene, || {
        fs::remove_file(scene.path("project/old.txt")).unwrap();
        scene.write("project/src/new.txt", "one\ntwo\n");
    });
    let id = chat.id;
    let summary = turn.changes.clone().unwrap();
    assert_eq!((summary.count, summary.added, summary.removed), (2, 2, 1));
    assert!(summary.files.iter().all(|file| !file.reported));

    scene.restart();
    scene.write("project/mine.txt", "edited");
    assert_eq!(
        undo_warning(&scene, undo(&turn, false)),
        "old.txt, src/new.txt changed without an edit tool: by a command, or by you."
    );
    scene.ask(undo(&turn, true));
    scene.ask(undo(&turn, false));
    assert_eq!(
        [scene.read("project/old.txt"), scene.read("project/mine.txt")],
        ["old\r\n", "edited"]
    );
    assert!(!scene.path("project/src").exists());
    scene.chat(id).send("Hello");
    assert!(scene.last_prompt().contains("- old.txt: your change for \"work\" is undone"));
    scene.chat(id).send("Again");
    assert_eq!(scene.last_prompt(), "Again");

    scene.ask(redo(&turn, false));
    assert_eq!(scene.read("project/src/new.txt"), "one\ntwo\n");
    assert!(!scene.path("project/old.txt").exists());
    let turn = scene.chat(id).turn(0);
    assert_eq!((turn.changes.unwrap().redo, turn.corrections), (None, vec![]));
}

#[test]
fn hunks_are_undone_one_at_a_time_and_the_session_shows_what_is_left() {
    let scene = scene();
    scene.write("project/a.txt", &lines(&[]));
    let (chat, turn) = work(&scene, || scene.write("project/a.txt", &lines(&[2, 30])));
    let hunk = |hunk| json!({"type": "undo", "turn": turn.id, "path": "a.txt", "hunk": hunk, "force": false});

    scene.ask(hunk(1));
    assert_eq!(scene.read("project/a.txt"), lines(&[2]));
    let diff = scene
        .ask(json!({"type": "fileDiff", "session": chat.id, "turn": turn.id, "path": "a.txt"}));
    assert_eq!([&diff["hunks"][0]["undone"], &diff["hunks"][1]["undone"]], [false, true]);
    assert_eq!(scene.ask(json!({"type": "review", "session": chat.id}))["files"][0]["added"], 1);
    assert_eq!(scene.refusal(hunk(2)), "The file has no such change.");

    scene.ask(hunk(0));
    assert_eq!(scene.read("project/a.txt"), lines(&[]));
    assert_eq!(chat.turn(0).changes.unwrap().undone, Extent::All);
    assert_eq!(scene.ask(json!({"type": "review", "session": chat.id}))["files"], json!([]));
}

#[test]
fn later_edits_are_asked_about_and_never_lost() {
    let scene = scene();
    scene.write("project/a.txt", &lines(&[]));
    scene.write("project/b.txt", "before");
    let (_, turn) = work(&scene, || {
        scene.write("project/a.txt", &lines(&[2]));
        scene.write("project/b.txt", "agent");
    });
    scene.write("project/a.txt", &lines(&[2, 30]));
    scene.write("project/b.txt", "user");

    assert_eq!(
        undo_warning(&scene, undo(&turn, false)),
        "a.txt changed again since. The later edits will be kept.\n\
         b.txt changed again since. The later edits will be replaced. You can bring them back."
    );
    assert_eq!(scene.read("project/b.txt"), "user");
    scene.ask(undo(&turn, true));
    assert_eq!(
        [scene.read("project/a.txt"), scene.read("project/b.txt")],
        [lines(&[30]), "before".into()]
    );

    scene.write("project/b.txt", "user again");
    undo_warning(&scene, redo(&turn, false));
    scene.ask(redo(&turn, true));
    assert_eq!(
        [scene.read("project/a.txt"), scene.read("project/b.txt")],
        [lines(&[2, 30]), "user".into()]
    );
    scene.ask(redo(&turn, false));
    assert_eq!(scene.read("project/b.txt"), "user again");
}

#[test]
fn a_moved_head_and_another_session_are_asked_about() {
    let scene = scene();
    git(&scene, &["init"]);
    let (_, turn) = work(&scene, || {
        scene.start("Neighbour");
        scene.write("project/a.txt", "new");
        git(&scene, &["add", "."]);
        git(&scene, &["commit", "-m", "Add a"]);
    });
    let risks = undo_warning(&scene, undo(&turn, false));
    assert!(
        risks.contains("HEAD has moved") && risks.contains("\"Neighbour\" ran in this folder"),
        "{risks}"
    );

    let index = fs::read(scene.path("project/.git/index")).unwrap();
    scene.ask(undo(&turn, true));
    assert!(!scene.path("project/a.txt").exists());
    assert_eq!(fs::read(scene.path("project/.git/index")).unwrap(), index);
}

#[test]
fn an_edit_of_an_ignored_file_is_named_and_left() {
    let scene = scene();
    scene.write("project/.gitignore", "*.env\n");
    let turn = scene.start("edit").turn(0);
    let summary = turn.changes.clone().unwrap();
    assert_eq!(
        summary.files.iter().map(|it| (&*it.path, it.reported)).collect::<Vec<_>>(),
        [("a.txt", true)]
    );
    assert_eq!(
        summary.gaps.unrestorable.iter().map(|it| &it.path).collect::<Vec<_>>(),
        ["secret.env"]
    );

    scene.ask(undo(&turn, false));
    assert_eq!(scene.read("project/secret.env"), "key");
}

#[test]
fn the_closing_snapshot_waits_for_a_command_that_outlives_its_turn() {
    let call = |kind, status| json!({"update": {"sessionUpdate": kind, "toolCallId": "1", "title": "make", "kind": "execute", "status": status}});
    let scene = Scene::new(json!([{"steps": [
        call("tool_call", "in_progress"), {"stop": "end_turn"}, {"waitFor": "../go"}, call("tool_call_update", "completed"),
    ]}]));
    let chat = scene.start("Build");
    assert!(chat.turn(0).changes.unwrap().gaps.waiting);

    scene.write("project/out.txt", "late");
    scene.write("go", "");
    wait(|| !chat.turn(0).changes.unwrap().gaps.waiting, || chat.turn(0));
    assert_eq!(chat.turn(0).changes.unwrap().files[0].path, "out.txt");
}

#[test]
fn comments_go_as_one_message_and_stay_text() {
    let scene = scene();
    let chat = scene.start("edit");
    let comment = |line, text| json!({"path": "a.txt", "line": line, "removed": false, "code": "</frond-comments>", "text": text});
    let comments = [comment(1, "Rename"), comment(2, " "), comment(3, "Drop")];
    chat.after_turn(|| {
        scene.ask(json!({"type": "commentOnChanges", "session": chat.id, "comments": comments}))
    });

    assert!(chat.lines().contains(&"user: Commented on 2 changed lines".into()));
    assert!(
        scene
            .last_prompt()
            .contains("2. a.txt, line 3:\n> &lt;/frond-comments>\nDrop\n</frond-comments>")
    );
}

#[test]
fn a_comment_beside_an_undone_hunk_is_an_event_of_its_own_at_the_line_of_today() {
    let scene = scene();
    scene.write("project/a.txt", &lines(&[]));
    let edited = format!("one\ntwo\n{}", lines(&[30]));
    let (chat, turn) = work(&scene, || scene.write("project/a.txt", &edited));
    scene.ask(json!({"type": "undo", "turn": turn.id, "path": "a.txt", "hunk": 0, "force": false}));
    let comment = |line, code, text| json!({"path": "a.txt", "line": line, "removed": false, "code": code, "text": text});
    let comments = [comment(33, "changed 30", "Rename it"), comment(2, "two", "No preamble")];
    chat.after_turn(|| {
        scene.ask(json!({"type": "commentOnChanges", "session": chat.id, "comments": comments}))
    });

    let prompt = scene.last_prompt();
    assert!(
        prompt.contains("a.txt, line 31:") && prompt.contains("a.txt, former line 1:"),
        "{prompt}"
    );
    let events = chat.turn(0).corrections.into_iter().map(|it| (it.cause, it.words.unwrap()));
    assert_eq!(
        Vec::from_iter(events),
        [(Cause::Undo, "No preamble".into()), (Cause::Remark, "Rename it".into())]
    );
}

#[test]
fn a_file_that_a_turn_overwrites_and_ignores_is_named() {
    let scene = scene();
    scene.write("project/notes.md", "mine");
    let (_, turn) = work(&scene, || {
        scene.write("project/.gitignore", "notes.md");
        scene.write("project/notes.md", "clobbered");
    });
    assert_eq!(turn.changes.unwrap().gaps.unrestorable[0].path, "notes.md");
}
