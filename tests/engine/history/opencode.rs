use std::fs;

use rusqlite::{Connection, params};
use serde_json::{Value, json};

use super::{import, titled};
use crate::scene::Scene;

const SCHEMA: &str = "PRAGMA journal_mode = WAL;
    CREATE TABLE session (id PRIMARY KEY, parent_id, directory, title, time_updated);
    CREATE TABLE message (id PRIMARY KEY, session_id, time_created, time_updated, data);
    CREATE TABLE part (id PRIMARY KEY, message_id, time_created, time_updated, data);";

#[test]
fn rows_that_change_in_place_are_read_while_opencode_runs_and_after() {
    let scene = Scene::new(json!([]));
    let folder = scene.path("user/open code#1");
    fs::create_dir_all(&folder).unwrap();
    let database = Connection::open(folder.join("opencode.db")).unwrap();
    database.execute_batch(SCHEMA).unwrap();
    let sessions = "INSERT INTO session VALUES ('s', NULL, ?1, 'New session - 2026', 1), ('child', 's', ?1, 'Child', 1)";
    database.execute(sessions, [scene.path("project").to_str()]).unwrap();
    let put = |table: &str, id: &str, parent: &str, at: i64, data: Value| {
        let sql = format!(
            "INSERT INTO {table} VALUES (?1, ?2, ?3, ?3, ?4) ON CONFLICT DO UPDATE SET time_updated = ?3, data = ?4"
        );
        database.execute(&sql, params![id, parent, at, data.to_string()]).unwrap();
    };
    let tool =
        |state: Value| json!({"type": "tool", "tool": "bash", "callID": "c", "state": state});
    put("message", "m1", "s", 10, json!({"role": "user"}));
    put("part", "p1", "m1", 10, json!({"type": "text", "text": "Install it."}));
    put(
        "part",
        "p2",
        "m1",
        11,
        json!({"type": "text", "text": "Called the Read tool", "synthetic": true}),
    );
    put("message", "m2", "s", 20, json!({"role": "assistant"}));
    put("part", "p3", "m2", 21, json!({"type": "text", "text": "On", "time": {"start": 21}}));
    assert_eq!(import(&scene).imported, 1);
    assert_eq!(titled(&scene, "Install it.").lines(), ["user: Install it."]);

    put(
        "part",
        "p3",
        "m2",
        22,
        json!({"type": "text", "text": "On it.", "time": {"start": 21, "end": 22}}),
    );
    let error = "The user rejected permission to use this specific tool call with the following feedback: use pnpm";
    put(
        "part",
        "p4",
        "m2",
        23,
        tool(json!({"status": "error", "input": {"command": "npm i"}, "error": error})),
    );
    put("message", "m2", "s", 24, json!({"role": "assistant", "time": {"completed": 24}}));
    put(
        "message",
        "m3",
        "s",
        30,
        json!({"role": "assistant", "error": {"name": "MessageAbortedError"}}),
    );
    database.execute("UPDATE session SET title = 'Packages' WHERE id = 's'", []).unwrap();
    drop(database);
    let before = fs::read(folder.join("opencode.db")).unwrap();
    assert_eq!(import(&scene).updated, 1);

    let chat = titled(&scene, "Packages");
    assert_eq!(
        chat.lines(),
        [
            "user: Install it.",
            "agent: On it.",
            "tool [failed] [rejected]: npm i",
            "notice: Stopped."
        ]
    );
    assert_eq!(chat.turn(0).corrections[0].words.as_deref(), Some("use pnpm"));
    assert_eq!(
        (fs::read(folder.join("opencode.db")).unwrap(), folder.read_dir().unwrap().count()),
        (before, 1)
    );
}
