//! From uncommitted files to the merge, in real repositories.

mod commit;
mod merge;
mod publish;

use std::{fs, process::Command};

use serde_json::{Value, json};

use crate::scene::{Chat, Scene, text};

pub(crate) const LINES: &str = "1\n2\n3\n4\n5\n6\n7\n8\n9\n";

/// Returns what git prints. `dir` is in the scene, or absolute.
#[track_caller]
pub(crate) fn git(scene: &Scene, dir: &str, args: &str) -> String {
    let output =
        Command::new("git").args(args.split(' ')).current_dir(scene.path(dir)).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap().trim_end().into()
}

/// A turn for each message: the edit that it makes, as a path and a text.
pub(crate) fn edits(turns: &[(&str, &str, &str)]) -> Value {
    let turn = |(word, path, text): &(&str, &str, &str)| json!({"word": word, "steps": [{"edit": {"path": path, "text": text}}, {"say": format!("Did {word}.")}]});
    let others = [
        json!({"word": "Hang", "steps": [{"say": "Busy."}, {"waitFor": "never"}]}),
        json!({"steps": [{"say": "```text\nPace the valves\n```"}]}),
    ];
    turns.iter().map(turn).chain(others).collect()
}

/// A repository without a commit. Its settings outrank those of whoever runs the tests.
fn unborn(script: Value) -> Scene {
    let scene = Scene::new(script);
    git(&scene, "project", "init --initial-branch=main");
    let hooks = format!("core.hooksPath {}", scene.path("hooks").display());
    for setting in [
        "user.name Tester",
        "user.email tester@example.com",
        "commit.gpgsign false",
        "merge.ff true",
        "core.autocrlf false",
        &hooks,
    ] {
        git(&scene, "project", &format!("config {setting}"));
    }
    scene
}

/// `a`, `b` and `c` are committed, and hold [`LINES`].
pub(crate) fn repository(script: Value) -> Scene {
    let scene = unborn(script);
    ["a", "b", "c"].iter().for_each(|name| scene.write(&format!("project/{name}"), LINES));
    git(&scene, "project", "add .");
    git(&scene, "project", "commit --message=Start");
    scene
}

fn script(scene: &Scene, path: &str, body: &str) {
    scene.write(path, &format!("#!/bin/sh\n{body}\n"));
    #[cfg(unix)]
    fs::set_permissions(scene.path(path), std::os::unix::fs::PermissionsExt::from_mode(0o755))
        .unwrap();
}

pub(crate) fn in_worktree<'a>(scene: &'a Scene, message: &str, worktree: Value) -> Chat<'a> {
    let start = json!({"type": "startSession", "dir": scene.path("project"), "agent": "Test", "text": message, "worktree": worktree});
    let chat = scene.chat(text(&scene.ask(start)).parse().unwrap());
    chat.wait_for_turns(1);
    chat
}

/// The command that commits what is ticked at first.
pub(crate) fn commit_of(scene: &Scene, chat: &Chat) -> Value {
    let preview = scene.ask(json!({"type": "previewCommit", "session": chat.id}));
    let ticked = preview["files"].as_array().unwrap().iter().filter(|it| it["ofSession"] == true);
    let paths: Vec<_> = ticked.map(|it| &it["path"]).collect();
    json!({"type": "commit", "session": chat.id, "commit": {"paths": paths, "message": "Work"}})
}

#[track_caller]
pub(crate) fn commit(scene: &Scene, chat: &Chat) {
    assert_eq!(scene.ask(commit_of(scene, chat))["failure"], Value::Null);
}

fn status(scene: &Scene, chat: &Chat) -> Value {
    scene.ask(json!({"type": "branchStatus", "session": chat.id}))
}
