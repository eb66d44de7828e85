//! Work that is stuck for one session holds up no other. A named pipe in the place of a file keeps
//! whoever opens it waiting.

use std::{
    fs::{self, File},
    path::Path,
    process::Command,
    thread,
};

use serde_json::{Value, json};

use crate::{
    projects::git,
    rules::rest,
    scene::{Chat, Scene, text},
};

/// Each turn writes `a.txt`.
fn scene() -> Scene {
    let scene = Scene::new(json!([{"steps": [{"edit": {"path": "a.txt", "text": "new"}}]}]));
    scene.write("other/b.txt", "");
    scene
}

fn make_pipe(path: &Path) {
    assert!(Command::new("mkfifo").arg(path).status().unwrap().success());
}

/// Waits until someone reads the pipe. That reader is stuck until the result is dropped, and later
/// ones find `text`.
fn hold_reader(pipe: &Path, text: &str) -> File {
    let writer = File::options().write(true).open(pipe).unwrap();
    fs::write(pipe.with_extension("next"), text).unwrap();
    fs::rename(pipe.with_extension("next"), pipe).unwrap();
    writer
}

/// Plays two turns in another folder, and undoes the first.
fn work_elsewhere(scene: &Scene) -> Chat<'_> {
    let start =
        json!({"type": "startSession", "dir": scene.path("other"), "agent": "Test", "text": "One"});
    let chat = scene.chat(text(&scene.ask(start)).parse().unwrap());
    chat.wait_for_turns(1);
    chat.send("Two");
    scene.ask(json!({"type": "undo", "turn": chat.turn(0).id, "force": true}));
    assert!(!scene.path("other/a.txt").exists());
    chat
}

#[test]
fn a_driver_that_cannot_start_holds_up_no_other() {
    let mut scene = scene();
    let id = scene.start("Hello").id;
    scene.restart();
    let lock = scene.path(&format!("home/locks/{id}"));
    fs::remove_file(&lock).unwrap();
    make_pipe(&lock);

    thread::scope(|scope| {
        let stuck = scope.spawn(|| scene.chat(id).send("Again"));
        work_elsewhere(&scene);
        assert_eq!(scene.chat(id).turns(), 1);
        let _reader = File::open(&lock).unwrap();
        stuck.join().unwrap();
    });
}

#[test]
fn an_undo_that_waits_for_git_holds_up_no_other_folder() {
    let scene = scene();
    git(&scene, "project", "init");
    let turn = scene.start("Hello").turn(0).id;
    let (head, branch) = (scene.path("project/.git/HEAD"), scene.read("project/.git/HEAD"));
    fs::remove_file(&head).unwrap();
    make_pipe(&head);

    thread::scope(|scope| {
        let stuck = scope.spawn(|| scene.ask(json!({"type": "undo", "turn": turn, "force": true})));
        let _writer = hold_reader(&head, &branch);
        work_elsewhere(&scene);
        assert!(!stuck.is_finished());
    });
    assert!(!scene.path("project/a.txt").exists());
}

#[test]
fn a_session_whose_turn_cannot_be_recorded_waits_alone_and_can_be_stopped() {
    let scene = scene();
    let chat = scene.start("Hello");
    let interactions =
        || rest(&scene, "GET", "/developer/summary", Value::Null)["total_interactions"].take();
    assert_eq!(interactions(), 1);
    // Another process holds this lock while it records the session's turns.
    let lock = File::create(scene.path(&format!("home/locks/recording-{}", chat.id))).unwrap();
    lock.lock().unwrap();
    chat.send("Two");
    chat.enqueue("Three");

    work_elsewhere(&scene);
    assert_eq!(interactions(), 3);
    chat.stop();
    chat.wait_for_line("user [not_sent]: Three");

    chat.enqueue("Four");
    drop(lock);
    chat.wait_for_turns(4);
    assert_eq!(interactions(), 5);
}

#[test]
fn a_folder_that_is_slow_to_list_holds_up_no_other() {
    let scene = scene();
    let find = |dir| scene.ask(json!({"type": "findFiles", "dir": scene.path(dir), "query": "b"}));
    let ignore = scene.path("project/.gitignore");
    make_pipe(&ignore);

    thread::scope(|scope| {
        let stuck = scope.spawn(|| find("project"));
        let _writer = hold_reader(&ignore, "");
        assert_eq!(find("other"), json!(["b.txt"]));
        assert!(!stuck.is_finished());
    });
}
