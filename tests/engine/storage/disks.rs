//! Permissions do not bind root and a test cannot fill the disk, so these use util-linux to drop
//! root's privilege and to limit the size of files.

use std::{
    env, fs,
    os::unix::fs::{MetadataExt, PermissionsExt},
    path::Path,
    process::{self, Command},
    sync::mpsc,
    thread,
};

use model::Event;
use serde_json::{Value, json};

use super::{DATABASES, files_under, rest, set_preference};
use crate::scene::{FROND, Scene};

const INSIDE: &str = "FROND_TEST_IN_OWN_PROCESS";

/// A limit binds a whole process, so the calling test is run again in one of its own, where a write
/// past the limit fails as on a full disk instead of raising a signal.
fn is_in_own_process() -> bool {
    if env::var_os(INSIDE).is_some() {
        return true;
    }
    let mut again = Command::new("sh");
    again.args(["-c", r#"trap '' XFSZ; exec "$0" --exact "$1""#]).env(INSIDE, "1");
    again.arg(format!("/proc/{}/exe", process::id())).arg(thread::current().name().unwrap());
    let output = again.output().unwrap();
    let [said, errors] = [&output.stdout, &output.stderr].map(|it| String::from_utf8_lossy(it));
    assert!(said.contains("ok. 1 passed"), "{said}{errors}");
    false
}

fn limit_files(bytes: &str) {
    let limit = [format!("--pid={}", process::id()), format!("--fsize={bytes}:")];
    assert!(Command::new("prlimit").args(limit).status().unwrap().success());
}

#[test]
fn a_full_disk_is_named_and_all_goes_on_once_there_is_room() {
    if !is_in_own_process() {
        return;
    }
    let scene = Scene::new(json!([{"steps": [{"say": "Yes."}]}]));
    let chat = scene.start("Hello");
    let (draft, project) = (format!("draft:{}", chat.id), scene.project());
    set_preference(&scene, &draft, json!("My draft"));
    let entry = |name| {
        json!({"type": "createEntry", "project": project,
        "entry": {"name": name, "description": "A fact", "entryType": "project", "body": "Text"}})
    };
    scene.ask(entry("first"));
    let written = || {
        let files = files_under(&scene.path("project")).into_iter();
        let files = files.chain([scene.path("home/settings.json")]);
        files.map(|file| (fs::read(&file).unwrap(), file)).collect::<Vec<_>>()
    };
    let before = written();

    limit_files("8");
    for (command, cause) in [
        (json!({"type": "send", "session": chat.id, "text": "My draft"}), "may be full"),
        (json!({"type": "setPreference", "key": draft, "value": "My dra"}), "may be full"),
        (json!({"type": "renameSession", "session": chat.id, "title": "New"}), "may be full"),
        (json!({"type": "attach", "name": "a", "data": "A".repeat(40)}), "File too large"),
        (json!({"type": "setEditor", "command": "ed"}), "File too large"),
        (entry("second"), "File too large"),
    ] {
        let refusal = scene.refusal(command.clone());
        assert!(refusal.contains(cause), "{command}: {refusal}");
    }
    let rule = || rest(&scene, "POST /profile/rules", json!({"text": "Use pnpm."}));
    assert!(rule()["detail"].as_str().unwrap().contains("may be full"));
    limit_files("unlimited");

    assert_eq!(written(), before);
    assert_eq!(scene.path("home/attachments").read_dir().unwrap().count(), 0);
    assert_eq!(scene.ask(json!({"type": "preferences"}))[&draft], "My draft");
    assert_eq!(rest(&scene, "GET /profile/rules", Value::Null), json!([]));
    assert_eq!(rule()["text"], "Use pnpm.");
    chat.send("My draft");
    assert_eq!(chat.lines(), ["user: Hello", "agent: Yes.", "user: My draft", "agent: Yes."]);
}

#[test]
fn a_message_queued_behind_a_turn_that_ends_on_a_full_disk_is_sent_once_there_is_room() {
    if !is_in_own_process() {
        return;
    }
    let scene = Scene::new(json!([
        {"word": "long", "steps": [{"say": "Busy."}, {"waitFor": "go"}]},
        {"steps": [{"say": "Yes."}]},
    ]));
    let chat = scene.begin("long");
    chat.wait_for_line("agent: Busy.");
    chat.enqueue("Next");
    let (sender, events) = mpsc::channel();
    scene.engine().listen(move |batch| drop(sender.send(batch))).unwrap();

    limit_files("8");
    scene.write("project/go", "");
    // By the third failure, the turn has tried to save its ending.
    let mut failures = events.iter().flatten().filter(|it| matches!(it, Event::Trouble { .. }));
    assert!(failures.nth(2).is_some());
    limit_files("unlimited");

    chat.wait_for_turns(2);
    assert_eq!(chat.lines(), ["user: long", "agent: Busy.", "user: Next", "agent: Yes."]);
}

#[test]
fn a_queued_message_that_does_not_leave_is_shown() {
    let scene = Scene::new(json!([{"steps": []}]));
    let chat = scene.start("Hello");
    // A message that no driver takes, as when the write that would take it fails.
    let database = rusqlite::Connection::open(scene.path("home/frond.db")).unwrap();
    let message = json!({"text": "Next", "delivery": "waiting"}).to_string();
    let row = [model::ItemId::generate().to_string(), chat.id.to_string(), message];
    database.execute("INSERT INTO queue VALUES (?1, ?2, 0, ?3)", row).unwrap();

    chat.watch(None).wait(|screen| screen.details.as_ref().is_some_and(|it| it.queue.len() == 1));
}

/// What `frond run` says as it fails, started through `wrapper` on a copy of the first release's data.
#[track_caller]
fn refusal(wrapper: &[&str], damage: impl Fn(&Path), database: &str) -> String {
    let scratch = super::fixtures::unpack("1-6");
    let home = scratch.path().join("home");
    damage(&home);
    let before = fs::read(home.join(database)).unwrap();
    let mut frond = Command::new("env");
    frond.args(wrapper).args([FROND, "run", "Hello"]).env("FROND_HOME", &home);
    let output = frond.current_dir(scratch.path()).output().unwrap();
    let said = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(1), "{said}");
    assert!(fs::read(home.join(database)).unwrap() == before, "{database} changed: {said}");
    for folder in [&home, &home.join("jfyi")] {
        fs::set_permissions(folder, PermissionsExt::from_mode(0o700)).unwrap();
    }
    said
}

#[test]
fn a_read_only_folder_or_database_is_named_and_left_alone() {
    let is_root = fs::metadata("/proc/self").unwrap().uid() == 0;
    let unprivileged: &[_] =
        if is_root { &["setpriv", "--bounding-set=-dac_override", "--inh-caps=-all"] } else { &[] };
    for (place, database, cause) in [
        ("", DATABASES[0], "Permission denied"),
        (DATABASES[0], DATABASES[0], "read-only"),
        ("jfyi", DATABASES[1], "Permission denied"),
        (DATABASES[1], DATABASES[1], "read-only"),
    ] {
        let protect = |home: &Path| {
            fs::set_permissions(home.join(place), PermissionsExt::from_mode(0o500)).unwrap()
        };
        let said = refusal(unprivileged, protect, database);
        assert!(said.contains(cause) && said.contains(&format!("home/{place}")), "{said}");
    }
}

#[test]
fn an_upgrade_without_room_for_its_backup_changes_nothing() {
    let cramped = ["sh", "-c", r#"trap '' XFSZ; exec prlimit --fsize=33000 "$0" "$@""#];
    let said = refusal(&cramped, |_| {}, DATABASES[0]);
    assert!(said.contains("its backup failed") && said.contains("may be full"), "{said}");
}

#[test]
fn a_newer_or_damaged_database_of_either_kind_is_named_with_its_backup() {
    const SCHEMA_NUMBER: usize = 63;
    for (database, backup) in DATABASES.into_iter().zip(["frond.db.schema-1", "sqlite3.schema-6"]) {
        for (place, cause) in [(SCHEMA_NUMBER, "a newer version wrote it"), (100, "it is damaged")]
        {
            let damage = |home: &Path| {
                // Upgrades both databases, and then finds no such agent.
                let mut frond = Command::new(FROND);
                frond.args(["run", "--agent", "None", "Hello"]).env("FROND_HOME", home);
                frond.current_dir(home.parent().unwrap()).output().unwrap();
                let closing = rusqlite::Connection::open(home.join(database)).unwrap();
                closing.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)").unwrap();
                drop(closing);
                let mut bytes = fs::read(home.join(database)).unwrap();
                bytes[place] = 200;
                fs::write(home.join(database), bytes).unwrap();
            };
            let said = refusal(&[], damage, database);
            assert!([database, cause, backup].iter().all(|it| said.contains(it)), "{said}");
        }
    }
}

#[test]
fn a_snapshot_that_fills_the_disk_is_removed_and_the_turn_goes_on() {
    if !is_in_own_process() {
        return;
    }
    let scene = Scene::new(json!([{"steps": [{"say": "Yes."}]}]));
    (0..50).for_each(|number| scene.write(&format!("project/{number}"), &number.to_string()));
    scene.write("project/large", &"x".repeat(9_000_000));
    limit_files("8000000");
    let chat = scene.start("Hello");
    assert_eq!(chat.lines(), ["user: Hello", "agent: Yes."]);
    assert!(chat.turn(0).changes.unwrap().gaps.unavailable.unwrap().contains("File too large"));
    assert_eq!(files_under(&scene.path("home/snapshots/contents")).len(), 0);
}
