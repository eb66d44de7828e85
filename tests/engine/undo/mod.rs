//! Undo takes back the agent's work, and loses nobody else's.

#![cfg(target_os = "linux")]

mod authorship;
mod kills;
mod property;
mod watched;

use std::{
    collections::BTreeMap,
    env, fs,
    path::Path,
    process::{self, Child, Command, Stdio},
    thread,
};

use model::TurnView;
use serde_json::{Value, json};

use crate::scene::{Chat, Scene};

/// Holds the scene's folder and a command, in the process that a test is going to kill.
const VICTIM: &str = "FROND_UNDO_VICTIM";

/// "run" reports a command, "edit" writes `a.txt` with the edit tool, and "talk" does neither. Each
/// turn lasts until the test has changed the files.
fn scene() -> Scene {
    let run = json!({"tool": {"title": "make", "kind": "execute", "command": "make"}});
    let edit = json!({"edit": {"path": "a.txt", "text": "by the agent\n"}});
    let (say, wait) = (json!({"say": "Working."}), json!({"waitFor": "../go"}));
    Scene::new(json!([
        {"word": "run", "steps": [run, say, wait]},
        {"word": "edit", "steps": [edit, say, wait]},
        {"word": "both", "steps": [edit, run, say, wait]},
        {"word": "talk", "steps": [say, wait]},
    ]))
}

fn play<'a>(scene: &'a Scene, word: &str, meanwhile: impl FnOnce()) -> (Chat<'a>, TurnView) {
    let chat = scene.begin(word);
    chat.wait_for_line("agent: Working.");
    meanwhile();
    scene.write("go", "");
    chat.wait_for_turns(1);
    fs::remove_file(scene.path("go")).unwrap();
    let turn = chat.turn(0);
    (chat, turn)
}

#[track_caller]
fn shell(scene: &Scene, script: &str) {
    let mut shell = Command::new("sh");
    shell.args(["-ec", script]).current_dir(scene.path("project"));
    let output = shell.env("GIT_CONFIG_GLOBAL", "/dev/null").output().unwrap();
    assert!(output.status.success(), "{output:?}");
}

/// Lets the files age past the lag of the clock that stamps them, as any real project's have.
fn age(scene: &Scene) {
    let stamp = || {
        scene.write("clock", "");
        fs::metadata(scene.path("clock")).unwrap().modified().unwrap()
    };
    let start = stamp();
    crate::scene::wait(|| stamp().duration_since(start).unwrap().as_millis() > 30, || "the clock");
}

fn question(scene: &Scene, turn: &TurnView) -> Value {
    scene.ask(json!({"type": "undoQuestion", "turn": turn.id}))
}

fn undo(turn: &TurnView, force: bool) -> Value {
    json!({"type": "undo", "turn": turn.id, "force": force})
}

fn answer(turn: &TurnView, question: &Value, leave_out: &[&str]) -> Value {
    let answer = json!({"question": question["id"], "leaveOut": leave_out});
    json!({"type": "undo", "turn": turn.id, "force": false, "answer": answer})
}

/// The text of every file by its path, without the insides of repositories.
fn tree(folder: &Path) -> BTreeMap<String, String> {
    let mut found = BTreeMap::new();
    // The process that is being watched may remove what has just been listed.
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let (name, path) = (entry.file_name().into_string().unwrap(), entry.path());
        if name == ".git" {
            found.insert(name, "a repository".into());
        } else if path.is_dir() {
            found.extend(tree(&path).into_iter().map(|(at, text)| (format!("{name}/{at}"), text)));
        } else if let Ok(text) = fs::read_to_string(path) {
            found.insert(name, text);
        }
    }
    found
}

/// Runs the calling test again in a process of its own, which sends the command to an engine.
fn start_victim(scene: &Scene, command: &Value) -> Child {
    let mut victim = Command::new(format!("/proc/{}/exe", process::id()));
    victim.args(["--exact", thread::current().name().unwrap(), "--nocapture"]);
    victim.env(VICTIM, json!([scene.path(""), command]).to_string());
    victim.stdin(Stdio::piped()).stdout(Stdio::null()).spawn().unwrap()
}

/// A test that calls [`start_victim`] begins with this.
fn be_victim_if_asked() {
    let Ok(order) = env::var(VICTIM) else { return };
    let (root, command): (String, Value) = serde_json::from_str(&order).unwrap();
    let scene = Scene::reopen(Path::new(&root));
    let _refusal_is_seen_in_the_files = scene.try_ask(command);
    scene.write("asked", "");
    // Waits to be killed, but does not outlive the test.
    let _ = std::io::stdin().lines().count();
    process::exit(1)
}

fn kill(mut victim: Child) {
    victim.kill().unwrap();
    victim.wait().unwrap();
}
