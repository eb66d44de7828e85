use std::{fs::File, time::SystemTime};

use serde_json::{Value, json};

use super::{attach, files_containing, files_under, rest, set_preference};
use crate::{
    feed::Screen,
    scene::{Scene, tag, text, wait},
};

/// Three letters, so that it is also one term of the search index, which stores the first letter of
/// a term only if the term before has another. The tail is what is looked for.
const MARK: &str = "𐌰𐌱𐌲";
const TAIL: &str = "𐌱𐌲";
const MARK_IN_BASE64: &str = "8JCMsPCQjLHwkIyy";

fn jfyi(tool: &str, arguments: Value) -> Value {
    json!({"mcp": {"server": "jfyi", "tool": tool, "arguments": arguments}})
}

#[test]
fn no_file_keeps_a_byte_of_a_deleted_session() {
    let long = format!("Some words around {MARK}. ").repeat(400);
    let scene = Scene::new(json!([
        {"when": "work", "steps": [
            {"think": MARK},
            {"say": long, "chunk": 500, "delayMs": 10},
            {"tool": {"title": MARK, "kind": "execute", "output": long}},
            {"agenda": [[MARK, "pending"]]},
            {"edit": {"path": "made.txt", "text": MARK}},
            tag("task.create", json!({"title": MARK})),
            jfyi("store_artifact", json!({"content": MARK, "type": "log", "compiled_view": MARK})),
            jfyi("remember_short_term", json!({"key": "key", "value": MARK})),
        ]},
        {"when": "hang", "steps": [{"say": "Busy."}, {"hang": true}]},
        {"steps": [{"say": "Unrelated words. ", "repeat": 200, "chunk": 2000}]},
    ]));
    let allow_all = |chat: &crate::scene::Chat, turns| {
        let answer = || {
            if let Some(at) = chat
                .lines()
                .iter()
                .position(|line| line.contains("[waiting]") && line.starts_with("tool"))
            {
                scene.ask(json!({"type": "answerPermission", "item": chat.item_at(at), "option": "allow"}));
            }
            chat.turns() >= turns && chat.session().activity == model::Activity::Idle
        };
        wait(answer, || chat.lines());
    };
    let other = scene.start("Keep me");
    let chat = scene.begin(&format!("work {MARK}"));
    allow_all(&chat, 1);
    let turn = chat.turn(0).id;
    scene.ask(json!({"type": "undo", "turn": turn, "force": false}));
    other.send("Keep this too");
    chat.after_turn(|| scene.ask(json!({"type": "correct", "turn": turn, "text": MARK})));
    let file = || json!([attach(&scene, "file.txt", MARK_IN_BASE64)]);
    scene.ask(json!({"type": "send", "session": chat.id, "text": "hang", "attachments": file()}));
    chat.wait_for_line("agent: Busy.");
    scene.ask(json!({"type": "send", "session": chat.id, "text": MARK, "attachments": file()}));
    let (id, card) = (chat.id, chat.item("action"));
    set_preference(&scene, &format!("attachments:{id}"), file());
    for key in [
        format!("draft:{id}"),
        format!("draft:{id}:aside"),
        format!("lineComments:{id}"),
        format!("form:rule:{id}"),
        format!("form:handover:{id}"),
        format!("form:correction:{turn}"),
        format!("form:denial:{card}"),
    ] {
        set_preference(&scene, &key, json!(MARK));
    }
    set_preference(&scene, &format!("draft:{}", other.id), json!("Mine"));
    let before = files_containing(&scene.path("home"), TAIL);
    for place in ["frond.db", "jfyi/profile", "jfyi/artifacts", "attachments", "snapshots"] {
        assert!(before.iter().any(|file| file.starts_with(place)), "{place} is not in {before:?}");
    }

    scene.ask(json!({"type": "deleteSession", "session": id}));

    assert_eq!(files_containing(&scene.path("home"), TAIL), [""; 0]);
    let found = |text| scene.archive.sessions(Some(text)).unwrap().len();
    assert_eq!((found(MARK), found("Keep this"), other.lines().len()), (0, 1, 4));
    let kept = scene.ask(json!({"type": "preferences"}));
    assert_eq!(kept, json!({format!("draft:{}", other.id): "Mine"}));
    let recorded = rest(&scene, "GET /sessions", Value::Null);
    assert_eq!((&recorded[0]["session_id"], &recorded[1]), (&json!(other.id), &Value::Null));
}

#[test]
fn the_databases_are_not_rewritten_under_a_running_turn_but_after_it() {
    let mut scene = Scene::new(json!([
        {"when": "hang", "steps": [{"say": "Busy."}, {"hang": true}]},
        {"steps": [{"say": MARK}]},
    ]));
    let (deleted, running) = (scene.start(MARK).id, scene.begin("hang"));
    running.wait_for_line("agent: Busy.");
    // SQLite counts each rewrite as a change of the schema.
    let databases = super::DATABASES.map(|name| scene.path("home").join(name));
    let rewrites = || {
        databases.each_ref().map(|path| {
            let database = rusqlite::Connection::open(path).unwrap();
            database.pragma_query_value(None, "schema_version", |row| row.get::<_, u32>(0)).unwrap()
        })
    };
    let before = rewrites();

    scene.ask(json!({"type": "deleteSession", "session": deleted}));
    assert_eq!(rewrites(), before);
    assert_eq!(scene.archive.sessions(Some(MARK)).unwrap(), []);

    scene.restart();
    assert_eq!(rewrites(), before.map(|count| count + 1));
    assert_eq!(files_containing(&scene.path("home"), TAIL), [""; 0]);
}

#[test]
fn an_attachment_stays_for_as_long_as_a_message_or_draft_uses_it() {
    let scene = Scene::new(json!([{"steps": [{"say": "Yes."}]}]));
    let [sent, drafted, dropped] =
        ["sent", "drafted", "dropped"].map(|it| attach(&scene, it, "YQ=="));
    let (chat, other) = (scene.start("One"), scene.start("Two"));
    for (chat, files) in [(&chat, json!([sent, drafted])), (&other, json!([sent]))] {
        let send = json!({"type": "send", "session": chat.id, "text": "See", "attachments": files});
        chat.after_turn(|| scene.ask(send));
    }
    set_preference(&scene, "attachments:new", json!([drafted]));
    scene.ask(json!({"type": "deleteSession", "session": chat.id}));
    attach(&scene, "fresh", "YQ==");
    for old in [sent, drafted, dropped] {
        let folder = File::open(scene.path("home/attachments").join(text(&old["id"]))).unwrap();
        folder.set_modified(SystemTime::UNIX_EPOCH).unwrap();
    }

    let _window = Screen::listen(scene.engine());

    let folders = || scene.path("home/attachments").read_dir().unwrap().count();
    wait(|| folders() < 4, folders);
    let files = files_under(&scene.path("home/attachments"));
    let mut names: Vec<_> = files.iter().map(|file| file.file_name().unwrap()).collect();
    names.sort();
    assert_eq!(names, ["drafted", "fresh", "sent"]);
}

#[test]
fn the_attachments_of_a_database_that_was_moved_away_stay() {
    let mut scene = Scene::new(json!([{"steps": [{"say": "Yes."}]}]));
    let earlier = attach(&scene, "earlier", "YQ==");
    scene.start("One");
    for name in ["frond.db", "frond.db-wal", "frond.db-shm"] {
        std::fs::rename(scene.path("home").join(name), scene.path(name)).unwrap();
    }
    scene.restart();
    let later = attach(&scene, "later", "YQ==");
    let folders = [earlier, later].map(|it| scene.path("home/attachments").join(text(&it["id"])));
    for folder in &folders {
        File::open(folder).unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();
    }

    let _window = Screen::listen(scene.engine());

    wait(|| !folders[1].exists(), || &folders);
    assert!(folders[0].exists());
}
