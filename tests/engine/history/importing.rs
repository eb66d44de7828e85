use std::fs;

use serde_json::{Value, json};

use super::{Log, import, import_command, jfyi, titled};
use crate::scene::Scene;

#[test]
fn a_session_keeps_its_times_and_project_and_its_old_tags_stay_text() {
    let scene = Scene::new(json!([]));
    let tag = "<fyllo-action type=\"task.create\">\n{\"title\": \"Old\"}\n</fyllo-action>";
    let mut log = Log::new(&scene, 1);
    log.prompt("Set it up.").run("make").reply(tag);
    let before = fs::read(&log.path).unwrap();
    let output = import_command(&scene, &["--json"]).output().unwrap();
    let summary: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!((&summary["agents"], &summary["toolCalls"]), (&json!({"Claude": 1}), &json!(1)));

    let chat = titled(&scene, "Set it up.");
    assert_eq!(chat.lines(), ["user: Set it up.", "tool: make", &format!("agent: {tag}")]);
    let session = chat.session();
    assert_eq!((session.updated_at, session.pending_cards, session.imported), (log.at, 0, true));
    assert_eq!(json!(session.project.id), scene.project());
    assert_eq!(fs::read(&log.path).unwrap(), before);
}

#[test]
fn only_new_bytes_are_read_and_nothing_is_added_twice() {
    let scene = Scene::new(json!([]));
    let mut log = Log::new(&scene, 1);
    log.prompt("First.").reply("One.").prompt("Second.").call("Bash", json!({"command": "npm i"}));
    assert_eq!(import(&scene).imported, 1);
    assert_eq!(import(&scene), Default::default());
    let chat = titled(&scene, "First.");
    assert_eq!(chat.lines()[3], "tool [cancelled]: npm i");

    // An import that read the start again would report this line.
    let whole = fs::read_to_string(&log.path).unwrap();
    fs::write(&log.path, whole.replacen('{', "?", 1)).unwrap();
    log.result("The user doesn't want to proceed.", true).prompt("use pnpm");
    let summary = import(&scene);
    assert_eq!(
        (summary.updated, summary.prompts, summary.corrections, summary.problems.len()),
        (1, 1, 1, 0)
    );
    let lines = [
        "user: First.",
        "agent: One.",
        "user: Second.",
        "tool [failed] [rejected]: npm i",
        "user: use pnpm",
    ];
    assert_eq!(chat.lines(), lines);
    assert_eq!(chat.turn(1).corrections[0].words.as_deref(), Some("use pnpm"));

    // The same session, as a file that was cut short and as a copy elsewhere.
    fs::write(&log.path, &whole).unwrap();
    scene.write("user/backup/copy.jsonl", &whole);
    assert_eq!(import(&scene), Default::default());
    assert_eq!(chat.lines(), lines);
}

#[test]
fn a_call_that_may_still_run_is_not_shown_as_cancelled() {
    let scene = Scene::new(json!([]));
    let mut log = Log::new(&scene, 1);
    log.at = jiff::Timestamp::now();
    log.prompt("Build.").call("Bash", json!({"command": "make"}));
    import(&scene);
    assert_eq!(titled(&scene, "Build.").lines(), ["user: Build."]);
    log.result("fine", false);
    import(&scene);
    assert_eq!(titled(&scene, "Build.").lines(), ["user: Build.", "tool: make"]);
}

#[test]
fn a_deleted_session_stays_deleted_and_leaves_no_trace() {
    let scene = Scene::new(json!([]));
    let mut log = Log::new(&scene, 1);
    log.prompt("Quince jelly").deny("cat quince.txt").call("Bash", json!({"command": "ls quince"}));
    import(&scene);
    scene.ask(json!({"type": "deleteSession", "session": titled(&scene, "Quince jelly").id}));
    log.prompt("More quince").reply("Yes.");
    assert_eq!((import(&scene).left_out, scene.archive.sessions(None).unwrap().len()), (1, 0));
    assert_eq!(jfyi(&scene, "/api/developer/summary")["total_interactions"], 0);
    for file in ["frond.db", "frond.db-wal", "jfyi/profile.sqlite3"] {
        let bytes = fs::read(scene.path("home").join(file)).unwrap();
        assert!(!bytes.windows(5).any(|it| it == b"uince"), "{file}");
    }
}

#[test]
fn codex_is_titled_from_its_index_and_an_archived_session_is_not_doubled() {
    let scene = Scene::new(json!([]));
    let record = |kind: &str, payload: Value| {
        format!(
            "{}\n",
            json!({"timestamp": "2026-03-01T10:00:00Z", "type": kind, "payload": payload})
        )
    };
    let prompt = |text: &str| record("event_msg", json!({"type": "user_message", "message": text}));
    let meta = json!({"id": "one", "cwd": "/gone/worktree", "git": {"repository_url": "git@example.com:a/b.git"}});
    let rollout = record("session_meta", meta) + &prompt("Hello");
    scene.write("user/.codex/sessions/2026/03/01/rollout-one.jsonl", &rollout);
    let child = record("session_meta", json!({"id": "two", "source": {"subagent": "review"}}))
        + &prompt("Review");
    scene.write("user/.codex/sessions/2026/03/01/rollout-two.jsonl", &child);
    scene.write(
        "user/.codex/session_index.jsonl",
        "{\"id\":\"one\",\"thread_name\":\"Old\"}\n{\"id\":\"one\",\"thread_name\":\"Greeting\"}\n",
    );
    let summary = import(&scene);
    assert_eq!((summary.imported, summary.left_out), (1, 1));
    assert_eq!(titled(&scene, "Greeting").session().project.key, "example.com/a/b");

    let packed = zstd::encode_all((rollout + &prompt("Bye")).as_bytes(), 0).unwrap();
    fs::create_dir(scene.path("user/.codex/archived_sessions")).unwrap();
    fs::write(scene.path("user/.codex/archived_sessions/rollout-one.jsonl.zst"), packed).unwrap();
    assert!(import_command(&scene, &[]).output().unwrap().status.success());
    assert_eq!(titled(&scene, "Greeting").lines(), ["user: Hello", "user: Bye"]);
}

#[test]
fn gemini_finds_its_folder_and_a_resumed_file_joins_its_twin() {
    let scene = Scene::new(json!([]));
    let said = |id: &str| json!({"id": id, "timestamp": "2026-03-01T10:00:00Z", "type": "user", "content": id});
    let registry = json!({"projects": {scene.path("project").to_str().unwrap(): "short"}});
    scene.write("user/.gemini/projects.json", &registry.to_string());
    let old = json!({"sessionId": "one", "messages": [said("Old")]});
    scene.write("user/.gemini/tmp/short/chats/session-1.json", &format!("{old:#}"));
    let header = json!({"sessionId": "one", "projectHash": "abc"});
    scene.write(
        "user/.gemini/tmp/short/chats/session-1.jsonl",
        &format!("{header}\n{}\n{}\n", said("Old"), said("New")),
    );
    let summary = import(&scene);
    assert_eq!((summary.imported, summary.problems), (1, vec![]));
    let chat = titled(&scene, "Old");
    assert_eq!(chat.lines(), ["user: Old", "user: New"]);
    assert_eq!(json!(chat.session().project.id), scene.project());
}

#[test]
fn denials_and_interruptions_count_in_insights_apart_from_own_turns() {
    let scene = Scene::new(json!([{"steps": [{"say": "Hello."}]}]));
    scene.start("Hello");
    let mut log = Log::new(&scene, 1);
    log.prompt("One")
        .deny("npm i")
        .prompt("use pnpm")
        .reply("Well")
        .prompt("[Request interrupted by user]");
    log.prompt("Three").reply("Yes.").prompt("Four").reply("Yes.");
    import(&scene);

    let agents = jfyi(&scene, "/api/analytics/agents");
    let figures = |at: usize| {
        ["name", "imported", "correction_rate_pct", "timed_corrections"]
            .map(|it| agents[at][it].clone())
    };
    assert_eq!(
        json!([figures(0), figures(1)]),
        json!([["Test", null, 0.0, 0], ["Claude (imported)", true, 50.0, 0]])
    );
    let events = jfyi(&scene, "/api/analytics/friction-events");
    assert_eq!(events[1]["description"], "Denied “npm i”: use pnpm");
    assert!(events[1]["created_at"].as_str().unwrap().starts_with("2026-03-01"), "{events}");

    scene.ask(json!({"type": "setPreference", "key": "observing", "value": false}));
    log.prompt("Five").deny("npm i");
    assert_eq!(import(&scene).corrections, 0);
    assert_eq!(jfyi(&scene, "/api/analytics/agents")[1]["total_interactions"], 4);
}

#[test]
fn a_fork_repeats_no_turn_or_correction_in_insights() {
    let scene = Scene::new(json!([]));
    let mut log = Log::new(&scene, 1);
    log.prompt("Set it up").deny("npm i").prompt("use pnpm");
    let mut fork = Log::new(&scene, 2);
    fork.append(fs::read(&log.path).unwrap()).prompt("Try another way");
    let summary = import(&scene);
    assert_eq!((summary.imported, summary.corrections), (2, 1));
    assert_eq!(jfyi(&scene, "/api/developer/summary")["total_interactions"], 3);
}

#[test]
fn work_that_a_slash_command_began_is_a_turn() {
    let scene = Scene::new(json!([]));
    let command = |name: &str| format!("<command-name>/{name}</command-name>");
    let mut log = Log::new(&scene, 1);
    log.prompt(&command("clear")).prompt(&command("deploy")).deny("make deploy");
    log.prompt(&command("review")).reply("Fine.");
    assert_eq!(import(&scene).corrections, 1);
    let summary = jfyi(&scene, "/api/developer/summary");
    assert_eq!([&summary["total_interactions"], &summary["total_corrections"]], [2, 1]);
}
