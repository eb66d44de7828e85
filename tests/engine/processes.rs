//! Several processes on the same data.

#![cfg(target_os = "linux")]

use std::{
    fs,
    io::{BufRead, BufReader, Write},
    path::Path,
    process::{Command, Stdio},
    sync::Barrier,
    thread,
    time::Duration,
};

use engine::{Run, Target};
use serde_json::{Value, json};

use crate::{
    command_line::frond,
    limits::in_capped_process,
    scene::{Chat, FROND, Scene, wait},
};

const JFYI: &str = env!("CARGO_BIN_EXE_jfyi");
const IDLE_LIMIT: Duration = Duration::from_millis(20);

/// The names of the processes that work in `folder`.
pub(crate) fn running_in(folder: &Path) -> Vec<String> {
    let folder = folder.canonicalize().unwrap();
    let processes = fs::read_dir("/proc").unwrap().flatten().map(|entry| entry.path());
    let inside = processes.filter(|it| it.join("cwd").read_link().is_ok_and(|cwd| cwd == folder));
    inside.filter_map(|it| fs::read_to_string(it.join("comm")).ok()).collect()
}

#[test]
fn writers_that_all_start_at_once_on_new_data_lose_nothing() {
    const EACH: usize = 3;
    const NOTES: usize = 40;
    let scratch = tempfile::tempdir().unwrap();
    let root = scratch.path();
    let home = root.join("home");
    for folder in [&home, &root.join("project")] {
        fs::create_dir(folder).unwrap();
    }
    let note =
        json!({"server": "jfyi", "tool": "add_profile_note", "arguments": {"text": "An agent's."}});
    let steps = json!([{"mcp": note}, {"say": "Word ", "repeat": 100, "delayMs": 3}]);
    fs::write(root.join("script.json"), json!({"turns": [{"steps": steps}]}).to_string()).unwrap();
    let agent = json!({"command": FROND, "args": ["scripted-agent", root.join("script.json")]});
    let settings = json!({"agent_servers": {"Test": agent}});
    fs::write(home.join("settings.json"), settings.to_string()).unwrap();

    let (start, home) = (&Barrier::new(2 * EACH + 1), &home);
    let scene = thread::scope(|scope| {
        for writer in 0..EACH {
            scope.spawn(move || {
                start.wait();
                let mut run = Command::new(FROND);
                run.args(["run", "--agent", "Test", "Hello"]).env("FROND_HOME", home);
                let output = run.current_dir(root.join("project")).output().unwrap();
                let stderr = String::from_utf8_lossy(&output.stderr);
                assert!(output.status.success() && !stderr.contains("locked"), "{stderr}");
            });
            scope.spawn(move || {
                start.wait();
                add_notes(home, (0..NOTES).map(|note| format!("Note {note} of server {writer}.")));
            });
        }
        start.wait();
        let scene = Scene::reopen(root);
        scene.start("Hello");
        scene
    });

    let sessions = scene.archive.sessions(None).unwrap();
    assert_eq!(sessions.len(), EACH + 1);
    for session in sessions {
        assert_eq!(scene.chat(session.id).export()["items"][2]["text"], "Word ".repeat(100));
    }
    scene.engine().close();
    let profile = rusqlite::Connection::open(home.join("jfyi/profile.sqlite3")).unwrap();
    let count = |table: &str| {
        let sql = format!("SELECT count(*) FROM {table}");
        profile.query_row(&sql, [], |row| row.get::<_, u32>(0)).unwrap() as usize
    };
    assert_eq!((count("notes"), count("interactions")), (EACH * NOTES + EACH + 1, EACH + 1));
}

/// Through a `jfyi serve` of its own.
fn add_notes(home: &Path, texts: impl Iterator<Item = String>) {
    let mut server = Command::new(JFYI)
        .args(["serve", "--transport", "stdio", "--data-dir"])
        .arg(home.join("jfyi"))
        .env_clear()
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut input = server.stdin.take().unwrap();
    let mut answers = BufReader::new(server.stdout.take().unwrap()).lines();
    let client = json!({"name": "test", "version": "1"});
    let hello = json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client});
    let calls = texts.map(|text| {
        ("tools/call", json!({"name": "add_profile_note", "arguments": {"text": text}}))
    });
    for (id, (method, params)) in [("initialize", hello)].into_iter().chain(calls).enumerate() {
        let request = json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params});
        writeln!(input, "{request}").unwrap();
        let answer: Value = serde_json::from_str(&answers.next().unwrap().unwrap()).unwrap();
        assert!(answer["result"].is_object() && answer["result"]["isError"] != true, "{answer}");
        if id == 0 {
            let ready = json!({"jsonrpc": "2.0", "method": "notifications/initialized"});
            writeln!(input, "{ready}").unwrap();
        }
    }
    drop(input);
    assert!(server.wait().unwrap().success());
}

fn run_in(scene: &Scene, chat: &Chat) -> (i32, String, String) {
    frond(scene, &["run", "--session", &chat.id.to_string(), "From the terminal."])
}

/// `frond run` waits for the session for many times [`IDLE_LIMIT`].
#[track_caller]
fn assert_still_driven(scene: &Scene, chat: &Chat) {
    let (code, _, stderr) = run_in(scene, chat);
    assert!(code == 1 && stderr.contains("is driving this session"), "{stderr}");
    assert!(!chat.lines().concat().contains("From the terminal."));
}

fn wait_for_agents_to_end(scene: &Scene) {
    let agents = || running_in(&scene.path("project"));
    wait(|| agents().is_empty(), agents);
}

#[test]
fn an_idle_session_gives_up_its_agent_and_lock_and_is_restored_by_the_next_message() {
    let scene = Scene::new(json!([{"steps": [{"waitFor": "../go"}, {"say": "Yes."}]}]));
    scene.engine().set_idle_limit(IDLE_LIMIT);
    let chat = scene.begin("One.");
    assert_still_driven(&scene, &chat);

    scene.write("go", "");
    chat.wait_for_turns(1);
    wait_for_agents_to_end(&scene);
    assert_eq!(run_in(&scene, &chat).1, "Yes.\n");
    chat.send("Three.");

    let turn = |text| [format!("user: {text}"), "agent: Yes.".into()];
    assert_eq!(chat.lines(), ["One.", "From the terminal.", "Three."].map(turn).concat());
    assert_eq!(scene.received("session/new").len(), 1);
    assert_eq!(scene.received("session/resume").len(), 2);
}

#[test]
fn no_message_is_lost_to_a_session_that_is_just_ending_for_idleness() {
    let scene = Scene::new(json!([{"steps": [{"say": "Yes."}]}]));
    scene.engine().set_idle_limit(IDLE_LIMIT);
    let (chat, mut random) = (scene.start("0"), fastrand::Rng::with_seed(1));
    for number in 1..30 {
        thread::sleep(IDLE_LIMIT.mul_f64(2. * random.f64()));
        chat.send(&number.to_string());
    }

    let turn = |number| [format!("user: {number}"), "agent: Yes.".into()];
    assert_eq!(chat.lines(), (0..30).flat_map(turn).collect::<Vec<_>>());
    assert!(!scene.received("session/resume").is_empty());
}

#[test]
fn an_idle_session_is_kept_while_a_command_runs_on_in_the_background() {
    let started = json!({"tool": {"title": "Serve", "kind": "execute", "command": "serve &"}});
    let scene = Scene::new(json!([{"steps": [started, {"waitFor": "../serving"}]}]));
    // The shell stands for an MCP server that is there from the start. Its child is the command.
    let agent = r#"
        (until grep -qs session/prompt ../agent.log; do sleep 0.01; done
         sh -c 'touch ../serving; until [ -e ../stop ]; do sleep 0.01; done'
         exec sleep 600) >/dev/null &
        exec "$0" scripted-agent ../script.json"#;
    let agent = json!({"command": "/bin/sh", "args": ["-c", agent, FROND]});
    scene.write("home/settings.json", &json!({"agent_servers": {"Test": agent}}).to_string());
    scene.engine().set_idle_limit(IDLE_LIMIT);
    let chat = scene.start("Serve.");
    assert_still_driven(&scene, &chat);

    scene.write("stop", "");
    wait_for_agents_to_end(&scene);
    assert_eq!(run_in(&scene, &chat).0, 0);
}

#[test]
fn an_agent_that_would_forget_the_session_is_kept() {
    let scene = Scene::new(json!({"restore": "none", "turns": [{"steps": []}]}));
    scene.engine().set_idle_limit(IDLE_LIMIT);
    assert_still_driven(&scene, &scene.start("Hello."));
}

#[test]
fn a_message_queued_during_a_run_is_kept_for_the_user() {
    // A run takes over Ctrl-C for its whole process.
    in_capped_process(|| {
        let slow = json!([{"say": "Working."}, {"waitFor": "../go"}]);
        let scene = Scene::new(json!([{"when": "slow", "steps": slow}, {"steps": []}]));
        let chat = scene.start("Hello");
        let run = Run { target: Target::Existing(chat.id), prompt: "slow".into(), allow: false };
        thread::scope(|scope| {
            scope.spawn(|| {
                chat.wait_for_line("agent: Working.");
                chat.enqueue("Later");
                scene.write("go", "");
            });
            scene.engine().run(run, |_| {}).unwrap().outcome.unwrap();
        });

        assert_eq!(chat.turns(), 2, "{:?}", chat.lines());
        assert!(chat.session().queue_paused);
    });
}

#[test]
fn a_run_answers_the_requests_of_its_own_message_only() {
    // A run takes over Ctrl-C for its whole process.
    in_capped_process(|| {
        let edit = json!({"edit": {"path": "a.txt", "text": "new"}, "ask": true});
        let scene = Scene::new(json!([{"when": "edit", "steps": [edit]}, {"steps": []}]));
        let chat = scene.start("Hello");
        let run = || {
            let run =
                Run { target: Target::Existing(chat.id), prompt: "edit".into(), allow: false };
            scene.engine().run(run, |_| {}).and_then(|ran| ran.outcome)
        };

        run().unwrap();
        assert!(chat.lines()[2].contains("[rejected]"), "{:?}", chat.lines());
        chat.enqueue("edit");
        chat.wait_for_line("tool [running] [waiting]");

        assert!(run().unwrap_err().message.contains("is in a turn"));
        assert!(chat.lines().last().unwrap().contains("[waiting]"), "{:?}", chat.lines());
    });
}
