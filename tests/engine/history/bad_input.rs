use std::{fs, process::Stdio};

use serde_json::json;

use super::{Log, import, import_command, jfyi, titled};
use crate::scene::{Scene, wait};

#[test]
fn a_bad_line_costs_only_itself_and_is_named() {
    let scene = Scene::new(json!([]));
    let mut log = Log::new(&scene, 1);
    log.prompt("One").append("{\"type\": \"user\", \"mess\n\n{\"type\": \"hologram\"}\n");
    log.append(format!("{{\"type\": \"user\", \"text\": \"{}\"}}\n", "x".repeat(100 << 20)))
        .append(b"\xff\x00\n");
    let (second, third) = (log.line("user", json!("Two")), log.line("user", json!("Three")));
    log.append(second.replace('\n', "\r\n")).append(&third[..30]);
    let summary = import(&scene);
    let messages: Vec<_> = summary.problems.iter().map(|it| it.message.as_str()).collect();
    let expected = [
        "Line 8 is half written. It is read once it is whole.",
        "Lines 2, 6 are not JSON, and were passed over.",
        "Line 5 is over 16 MiB, and was passed over.",
    ];
    assert_eq!(messages, expected);
    assert_eq!(json!(summary.unknown_records), json!({"hologram": 1}));

    log.append(third[30..].trim_end());
    assert_eq!(import(&scene).problems, []);
    log.append("\n").prompt("Four");
    assert_eq!(import(&scene).problems, []);
    assert_eq!(
        titled(&scene, "One").lines(),
        ["user: One", "user: Two", "user: Three", "user: Four"]
    );
}

#[cfg(unix)]
#[test]
fn a_bad_file_or_a_vanished_folder_costs_no_other_session() {
    let scene = Scene::new(json!([]));
    assert!(
        std::process::Command::new("git")
            .args(["init", "-q"])
            .current_dir(scene.path("project"))
            .status()
            .unwrap()
            .success()
    );
    for (title, dir) in
        [("Here", "project"), ("Worktree", "project/.worktrees/gone"), ("Gone", "gone")]
    {
        let mut log = Log::new(&scene, 1);
        log.dir = scene.path(dir);
        log.prompt(title);
    }
    let folder = "user/.claude/projects/project";
    scene.write(&format!("{folder}/notes.jsonl"), "Not a session.\n");
    scene.write(&format!("{folder}/empty.jsonl"), "");
    scene.write(&format!("{folder}/packed.jsonl.zst"), "Not packed.");
    scene.write("user/.local/share/opencode/opencode.db", "Not a database.");
    std::os::unix::fs::symlink("nowhere", scene.path(&format!("{folder}/link.jsonl"))).unwrap();
    assert!(
        std::process::Command::new("mkfifo")
            .arg(scene.path(&format!("{folder}/pipe.jsonl")))
            .status()
            .unwrap()
            .success()
    );

    let output = import_command(&scene, &[]).output().unwrap();
    let printed = String::from_utf8(output.stdout).unwrap();
    assert!(
        output.status.success() && printed.starts_with("Imported 3 sessions: Claude 3."),
        "{printed}"
    );
    for named in [
        "notes.jsonl: It holds no session",
        "packed.jsonl.zst: ",
        "opencode.db: Cannot be read as",
        "link.jsonl: Cannot be read",
        &format!("\n  {}\n", scene.path("gone").display()),
    ] {
        assert!(printed.contains(named), "{named} in {printed}");
    }
    let project = |title| titled(&scene, title).session().project.name;
    assert_eq!(["Here", "Worktree", "Gone"].map(project), ["project", "project", "gone"]);

    let missing = import_command(&scene, &["typo"]).output().unwrap();
    assert!(
        !missing.status.success()
            && String::from_utf8_lossy(&missing.stderr).contains("Cannot read typo")
    );
}

/// Sessions that take five transactions. Returns how many items they have in all.
fn write_long_sessions(scene: &Scene) -> i64 {
    let output = "words ".repeat(8000);
    for day in 1..=10 {
        let mut log = Log::new(scene, day);
        for _ in 0..150 {
            log.prompt("Go on").call("Bash", json!({"command": "make"})).result(&output, false);
        }
    }
    10 * 150 * 2
}

fn count_items(scene: &Scene) -> i64 {
    let database = rusqlite::Connection::open(scene.path("home/frond.db")).unwrap();
    database.query_one("SELECT count(*) FROM items", [], |row| row.get(0)).unwrap()
}

#[test]
fn kills_and_a_second_import_at_once_lose_and_double_nothing() {
    let scene = Scene::new(json!([]));
    let all = write_long_sessions(&scene);
    let start = || import_command(&scene, &[]).stdout(Stdio::null()).spawn().unwrap();
    for _ in 0..2 {
        let (before, mut importing) = (count_items(&scene), start());
        wait(|| count_items(&scene) > before, || before);
        importing.kill().unwrap();
        importing.wait().unwrap();
    }
    assert!(count_items(&scene) < all);
    for mut importing in [start(), start()] {
        assert!(importing.wait().unwrap().success());
    }
    assert_eq!((count_items(&scene), scene.archive.sessions(None).unwrap().len()), (all, 10));
    assert_eq!(
        scene
            .ask(json!({"type": "search", "text": "make", "limit": 9999}))
            .as_array()
            .unwrap()
            .len(),
        1500
    );
    assert_eq!(jfyi(&scene, "/api/developer/summary")["total_interactions"], 1500);
}

#[test]
fn a_cancelled_import_keeps_what_it_has_and_the_next_goes_on() {
    let scene = Scene::new(json!([]));
    let all = write_long_sessions(&scene);
    let cancel = |progress: model::ImportProgress| {
        if progress.done > 0 {
            scene.ask(json!({"type": "cancelImport"}));
        }
    };
    assert!(scene.engine().import(&[scene.path("user")], cancel).unwrap().cancelled);
    assert!((1..all).contains(&count_items(&scene)));
    assert!(!import(&scene).cancelled);
    assert_eq!(count_items(&scene), all);
    fs::remove_dir_all(scene.path("user/.claude")).unwrap();
    assert_eq!((import(&scene), count_items(&scene)), (Default::default(), all));
}
