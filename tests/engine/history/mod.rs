//! Sessions that agents keep on disk. `tests/agents/history.test.ts` imports those of the real agents.

mod bad_input;
mod continuing;
mod importing;
mod opencode;
mod searching;
mod suggestions;

use std::{fs, io::Write, path::PathBuf};

use jiff::{SignedDuration, Timestamp};
use model::ImportSummary;
use serde_json::{Value, json};

use crate::scene::{Chat, Scene};

/// A session file of Claude's in the scene's folder `user`, which stands for the home folder.
pub(crate) struct Log {
    pub id: String,
    pub path: PathBuf,
    pub dir: PathBuf,
    pub at: Timestamp,
    records: u32,
}

impl Log {
    /// It begins on that day of March 2026.
    pub(crate) fn new(scene: &Scene, day: i32) -> Self {
        let id = model::SessionId::generate().to_string();
        let path = scene.path(&format!("user/.claude/projects/project/{id}.jsonl"));
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        let at = "2026-02-28T12:00:00Z".parse::<Timestamp>().unwrap()
            + SignedDuration::from_hours(24) * day;
        Self { id, path, dir: scene.path("project"), at, records: 0 }
    }

    pub(crate) fn append(&mut self, bytes: impl AsRef<[u8]>) -> &mut Self {
        let mut file = fs::File::options().create(true).append(true).open(&self.path).unwrap();
        file.write_all(bytes.as_ref()).unwrap();
        self
    }

    pub(crate) fn line(&mut self, kind: &str, content: Value) -> String {
        self.records += 1;
        self.at += SignedDuration::from_millis(1);
        let (uuid, message) =
            (format!("{}-{}", self.id, self.records), json!({"content": content}));
        let record = json!({"type": kind, "uuid": uuid, "sessionId": self.id, "cwd": self.dir, "timestamp": self.at, "message": message});
        format!("{record}\n")
    }

    fn add(&mut self, kind: &str, content: Value) -> &mut Self {
        let line = self.line(kind, content);
        self.append(line)
    }

    pub(crate) fn prompt(&mut self, text: &str) -> &mut Self {
        self.add("user", json!(text))
    }

    pub(crate) fn reply(&mut self, text: &str) -> &mut Self {
        self.add("assistant", json!([{"type": "text", "text": text}]))
    }

    pub(crate) fn call(&mut self, tool: &str, input: Value) -> &mut Self {
        self.add(
            "assistant",
            json!([{"type": "tool_use", "id": "call", "name": tool, "input": input}]),
        )
    }

    pub(crate) fn result(&mut self, text: &str, failed: bool) -> &mut Self {
        self.add("user", json!([{"type": "tool_result", "tool_use_id": "call", "content": text, "is_error": failed}]))
    }

    pub(crate) fn run(&mut self, command: &str) -> &mut Self {
        self.call("Bash", json!({"command": command})).result("fine", false)
    }

    pub(crate) fn deny(&mut self, command: &str) -> &mut Self {
        self.call("Bash", json!({"command": command}))
            .result("The user doesn't want to proceed.", true)
    }
}

pub(crate) fn import(scene: &Scene) -> ImportSummary {
    scene.engine().import(&[scene.path("user")], drop).unwrap()
}

/// `frond import`, with `user` as its home folder and nothing else of this machine's.
fn import_command(scene: &Scene, args: &[&str]) -> std::process::Command {
    let mut command = scene.frond(&[&["import"], args].concat());
    command.env_clear().env("HOME", scene.path("user")).env("FROND_HOME", scene.path("home"));
    command.env("PATH", "/usr/bin:/bin");
    command
}

#[track_caller]
fn titled<'a>(scene: &'a Scene, title: &str) -> Chat<'a> {
    let sessions = scene.archive.sessions(None).unwrap();
    let found: Vec<_> = sessions.iter().filter(|session| session.title == title).collect();
    assert_eq!(found.len(), 1, "{title} in {sessions:#?}");
    scene.chat(found[0].id)
}

fn jfyi(scene: &Scene, path: &str) -> Value {
    scene.ask(json!({"type": "jfyi", "method": "GET", "path": path, "body": null}))["body"].take()
}
