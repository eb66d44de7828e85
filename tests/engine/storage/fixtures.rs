//! Data folders of earlier versions, which must open whole. `tests/fixtures/stored` has a README.

use std::{
    env, fs,
    path::{Path, PathBuf},
};

use model::SessionId;
use rusqlite::Connection;
use serde_json::{Value, json};
use tempfile::TempDir;

use super::{DATABASES, attach, files_containing, files_under, rest, set_preference};
use crate::{
    history::{Log, import},
    scene::{FROND, Scene, tag, wait},
};

/// Stands for the scratch folder, so that a fixture has no path of the machine that made it.
const ANYWHERE: &str = "/fixture";

fn fixtures() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/stored")
}

fn copy(from: &Path, to: &Path) {
    for file in files_under(from) {
        let copy = to.join(file.strip_prefix(from).unwrap());
        fs::create_dir_all(copy.parent().unwrap()).unwrap();
        fs::write(copy, fs::read(file).unwrap()).unwrap();
    }
}

fn relocate(database: &Path, from: &str, to: &str) -> Connection {
    let database = Connection::open(database).unwrap();
    let columns = "SELECT format('UPDATE %s SET %s = replace(%s, ?1, ?2) WHERE instr(%s, ?1)',
            t.name, c.name, c.name, c.name)
        FROM pragma_table_list AS t, pragma_table_info(t.name) AS c
        WHERE t.type = 'table' AND t.strict AND c.type = 'TEXT'";
    let updates: rusqlite::Result<Vec<String>> =
        database.prepare(columns).unwrap().query_map([], |row| row.get(0)).unwrap().collect();
    for update in updates.unwrap() {
        database.execute(&update, [from, to]).unwrap();
    }
    database
}

fn real(folder: &Path) -> String {
    folder.canonicalize().unwrap().display().to_string()
}

/// A scratch folder with the fixture as its `home`.
pub(super) fn unpack(name: &str) -> TempDir {
    let scratch = TempDir::new().unwrap();
    let home = scratch.path().join("home");
    copy(&fixtures().join(name).join("home"), &home);
    for database in DATABASES {
        relocate(&home.join(database), ANYWHERE, &real(scratch.path()));
    }
    scratch
}

/// The fixture with its project's files, and an agent under each name that fixtures use.
fn open(name: &str) -> Scene {
    let scene = Scene::within(unpack(name), json!([{"steps": [{"say": "Still here."}]}]));
    let project = fixtures().join(name).join("project");
    if project.exists() {
        copy(&project, &scene.path("project"));
    }
    let agent = json!({"command": FROND, "args": ["scripted-agent", scene.path("script.json")]});
    let settings = json!({"agent_servers": {"Test": agent, "Scripted": agent}});
    scene.write("home/settings.json", &settings.to_string());
    scene
}

/// All that the window and the exports show of the data.
fn visible_data(scene: &Scene) -> Value {
    let sessions = scene.archive.sessions(None).unwrap();
    let exports: Vec<_> = sessions.iter().map(|it| scene.chat(it.id).export()).collect();
    let view = |id: SessionId| {
        let mut screen = scene.chat(id).watch(Some(0));
        screen.wait(|screen| screen.details.is_some() && !screen.items.is_empty());
        let turns: Vec<_> = (0..scene.chat(id).turns()).map(|it| scene.chat(id).turn(it)).collect();
        let files = turns.iter().flat_map(|turn| {
            let files = turn.changes.iter().flat_map(|changes| &changes.files);
            files.map(
                |it| json!({"type": "fileDiff", "session": id, "turn": turn.id, "path": it.path}),
            )
        });
        json!({
            "details": screen.details,
            "diffs": files.map(|command| scene.ask(command)).collect::<Vec<_>>(),
            "turns": turns,
            "told": scene.ask(json!({"type": "told", "session": id})),
        })
    };
    json!({
        "exports": exports,
        "lineage": scene.ask(json!({"type": "lineage", "project": scene.project()})),
        "views": sessions.iter().map(|it| view(it.id)).collect::<Vec<_>>(),
        "preferences": scene.ask(json!({"type": "preferences"})),
        "profile": rest(scene, "GET /export/all", Value::Null),
        "ruleRecords": scene.ask(json!({"type": "ruleRecords"})),
        "recorded": rest(scene, "GET /sessions", Value::Null),
    })
}

/// Later versions may add fields.
fn assert_holds(actual: &Value, expected: &Value, place: &str) {
    match (actual, expected) {
        (Value::Object(_), Value::Object(fields)) => fields
            .iter()
            .for_each(|(key, it)| assert_holds(&actual[key], it, &format!("{place}.{key}"))),
        (Value::Array(ours), Value::Array(theirs)) if ours.len() == theirs.len() => {
            for (index, expected) in theirs.iter().enumerate() {
                assert_holds(&ours[index], expected, &format!("{place}[{index}]"));
            }
        }
        _ => assert_eq!(actual, expected, "{place}"),
    }
}

#[test]
fn the_data_of_every_earlier_version_opens_whole_and_can_be_worked_on() {
    let adding = env::var_os("ADD_FIXTURE").is_some();
    if adding {
        add_todays();
    }
    let folders = fixtures().read_dir().unwrap().map(|it| it.unwrap().path());
    let folders: Vec<_> = folders.filter(|path| path.is_dir()).collect();
    assert!(folders.len() >= 2);
    for folder in folders {
        let name = folder.file_name().unwrap().to_str().unwrap();
        let scene = open(name);
        let actual = visible_data(&scene).to_string().replace(&real(&scene.path("")), ANYWHERE);
        let actual: Value = serde_json::from_str(&actual).unwrap();
        let expected = folder.join("expected.json");
        if adding && !expected.exists() {
            fs::write(&expected, format!("{actual:#}\n")).unwrap();
        }
        assert_holds(&actual, &serde_json::from_slice(&fs::read(expected).unwrap()).unwrap(), name);

        let found = scene.archive.sessions(Some("lighthouse")).unwrap();
        let chat = scene.chat(found[0].id);
        for turn in (0..chat.turns()).map(|index| chat.turn(index)) {
            if turn.changes.is_some_and(|changes| changes.redo.is_some()) {
                scene.ask(json!({"type": "redo", "turn": turn.id, "force": false}));
                assert_eq!(scene.read("project/lamp.txt"), "lit\r\n");
            }
        }
        chat.send("Are you there?");
        assert_eq!(chat.lines().last().unwrap(), "agent: Still here.");
        assert_eq!(scene.received("session/resume").len(), 1);
        assert!(scene.last_prompt().ends_with("Are you there?"));
    }
}

#[test]
fn a_turn_from_the_released_window_is_undone_and_its_rule_still_reaches_agents() {
    let scene = open("3-8-window");
    let turn = scene.chat(scene.archive.sessions(None).unwrap()[0].id).turn(2).id;
    scene.ask(json!({"type": "undo", "turn": turn, "force": false}));
    assert_eq!(scene.read("project/lamp.txt"), "dark\r\n");
    assert!(!scene.path("project/log").exists());
    scene.ask(json!({"type": "redo", "turn": turn, "force": false}));
    assert_eq!(scene.read("project/log/night.txt"), "calm\n");

    scene.start("Hello");
    assert!(scene.last_prompt().contains("Use pnpm, never npm."));
}

#[test]
fn an_upgrade_backs_both_databases_up_and_only_the_backups_keep_what_is_deleted_later() {
    let scene = Scene::within(unpack("1-6"), json!([]));
    let session = scene.archive.sessions(Some("lighthouse")).unwrap()[0].id;
    scene.ask(json!({"type": "deleteSession", "session": session}));
    let mut kept = files_containing(&scene.path("home"), "lighthouse");
    kept.sort();
    assert_eq!(kept, ["backups/frond.db.schema-1", "jfyi/backups/profile.sqlite3.schema-6"]);
}

/// Plays a little of everything, and keeps the data unless its schemas have a fixture already.
fn add_todays() {
    let scene = Scene::new(json!([
        {"when": "lighthouse", "steps": [
            {"think": "It needs a lamp."},
            {"agenda": [["Light the lamp", "completed"]]},
            {"tool": {"title": "List", "kind": "execute", "command": "ls", "output": "Nothing"}},
            {"edit": {"path": "lamp.txt", "text": "lit\r\n"}},
            tag("task.create", json!({"title": "Paint the tower"})),
            tag("knowledge.flag", json!({"summary": "Lamps need oil"})),
            tag("task.create", json!({"titel": "Misspelt"})),
        ]},
        {"when": "ask first", "steps": [{"edit": {"path": "lock.txt", "text": "npm"}, "ask": true}]},
        {"when": "package", "steps": [
            {"command": "npm i zod"},
            {"edit": {"path": "notes.txt", "text": "TODO\n"}},
        ]},
        {"steps": [{"say": "Understood, 好的."}]},
    ]));
    rest(&scene, "POST /profile/rules", json!({"text": "Write short commits."}));
    let chat = scene.start("Build a lighthouse");
    let task = json!({"title": "Paint the tower", "description": "Red and white"});
    scene.ask(json!({"type": "confirmTask", "card": chat.item("action"), "task": task}));
    scene.ask(json!({"type": "undo", "turn": chat.turn(0).id, "force": false}));
    let file = attach(&scene, "note.txt", "T2lsIQ==");
    let send =
        json!({"type": "send", "session": chat.id, "text": "Too bright", "attachments": [file]});
    chat.after_turn(|| scene.ask(send));
    set_preference(&scene, &format!("draft:{}", chat.id), json!("Half a thought"));

    let denied = scene.begin("ask first");
    denied.wait_for_line("tool [running] [waiting]");
    let deny = json!({"type": "denyWithReason", "item": denied.item("tool"), "reason": "Use pnpm"});
    denied.after_turn(|| scene.ask(deny));
    let source = json!({"correction": denied.turn(0).corrections[0].id});
    let guards =
        json!([{"kind": "command", "pattern": "npm"}, {"kind": "code", "pattern": "TODO"}]);
    scene.ask(json!({
        "type": "makeRule", "source": source, "text": "Use pnpm.", "everywhere": false, "guards": guards,
    }));
    denied.send("Add a package");
    Log::new(&scene, 1)
        .prompt("Oil the hinges")
        .deny("git push")
        .call("Bash", json!({"command": "ls"}));
    let turns = chat.turns() + denied.turns() + import(&scene).prompts as usize;
    let recorded = || rest(&scene, "GET /developer/summary", Value::Null);
    wait(|| recorded()["total_interactions"] == turns, recorded);
    scene.engine().close();

    let home = scene.path("home");
    let originals = DATABASES.map(|name| Connection::open(home.join(name)).unwrap());
    let schemas = originals.each_ref().map(|database| {
        database.pragma_query_value(None, "user_version", |row| row.get::<_, u32>(0)).unwrap()
    });
    let kept = fixtures().join(format!("{}-{}/home", schemas[0], schemas[1]));
    if kept.exists() {
        return;
    }
    for folder in ["attachments", "snapshots/contents"] {
        copy(&home.join(folder), &kept.join(folder));
    }
    fs::create_dir(kept.join("jfyi")).unwrap();
    for (original, name) in originals.iter().zip(DATABASES) {
        original.execute("VACUUM INTO ?", [kept.join(name).to_str()]).unwrap();
        let shrink = "PRAGMA page_size = 512; VACUUM; PRAGMA journal_mode = WAL";
        relocate(&kept.join(name), &real(&scene.path("")), ANYWHERE).execute_batch(shrink).unwrap();
    }
}
