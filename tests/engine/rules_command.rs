//! `frond rules`, trying guards, and the count of what they did.

use std::{fs, io::Write, process::Stdio};

use model::{Event, Topic};
use serde_json::{Value, json};

use crate::{
    command_line::frond,
    feed::Screen,
    rules::{add_rule, rest},
    scene::{FROND, Scene, wait},
};

const ADD: [&str; 5] = ["rules", "add", "Use pnpm", "--command", "npm install|i"];

fn command(pattern: &str) -> Value {
    json!({"kind": "command", "pattern": pattern, "effect": "deny"})
}

#[track_caller]
fn output(scene: &Scene, args: &[&str]) -> String {
    let (code, stdout, stderr) = frond(scene, args);
    assert_eq!(code, 0, "{stderr}");
    stdout
}

#[track_caller]
fn printed_json(scene: &Scene, args: &[&str]) -> Value {
    serde_json::from_str(&output(scene, &[args, &["--json"]].concat())).unwrap()
}

fn stop_in_a_terminal(scene: &Scene, agent: &str) {
    let event = json!({
        "hook_event_name": "PreToolUse", "cwd": scene.path("project"), "session_id": "s",
        "tool_name": "Bash", "tool_input": {"command": "npm i zod"}, "tool_use_id": "call",
    });
    let mut hook = scene.frond(&["hook", agent]);
    let mut hook = hook.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    hook.stdin.take().unwrap().write_all(event.to_string().as_bytes()).unwrap();
    let answer = String::from_utf8(hook.wait_with_output().unwrap().stdout).unwrap();
    assert!(answer.contains("\"deny\""), "{answer}");
}

fn spooled(scene: &Scene) -> Vec<std::path::PathBuf> {
    scene.path("home/guard-events").read_dir().unwrap().map(|it| it.unwrap().path()).collect()
}

#[test]
fn rules_are_added_listed_tested_and_removed() {
    let scene = Scene::new(json!([]));
    scene.write("project/web/index.js", "");
    scene.write("other/readme", "");
    let added = printed_json(&scene, &ADD);
    assert_eq!(added["guards"], json!([command("npm install|i")]));
    output(
        &scene,
        &["rules", "add", "use PNPM", "--path", "/web/*.lock", "--effect", "ask", "--dir", "web"],
    );
    output(
        &scene,
        &["rules", "add", "Test", "--everywhere", "--run", "make", "--files", "*.c", "--send-back"],
    );
    output(
        &scene,
        &[
            "rules",
            "add",
            "Listing is fine",
            "--everywhere",
            "--command",
            "ls",
            "--effect",
            "allow",
        ],
    );

    let expected = format!(
        "1     Use pnpm
      In {}
      deny command `npm install|i`
      ask path `/web/*.lock`
3     Listing is fine
      Everywhere, not told to agents
      allow command `ls`
2     Test
      Everywhere, sends breaches back
      run `make` after changes to `*.c`
",
        added["project"].as_str().unwrap()
    );
    assert_eq!(output(&scene, &["rules"]), expected);
    assert_eq!(output(&scene, &["rules", "list"]), expected);
    assert_eq!(printed_json(&scene, &["rules", "--dir", "../other"]).as_array().unwrap().len(), 2);
    assert_eq!(scene.ask(json!({"type": "listProjects"})).as_array().unwrap().len(), 1);

    let (code, stdout, _) = frond(&scene, &["rules", "test", "cd web && npm i zod"]);
    assert_eq!((code, stdout.as_str()), (1, "deny  npm i zod\n      Rule 1: Use pnpm\n"));
    assert_eq!(frond(&scene, &["rules", "test", "--", "npm", "-g", "i"]).0, 1);
    for (args, verdict) in [
        (&["ls -l"][..], "allow"),
        (&["echo 'npm i'"], "none"),
        (&["npm i", "--dir", "../other"], "none"),
        (&["--path", "yarn.lock", "--dir", "web"], "ask"),
        (&["--path", "yarn.lock"], "none"),
    ] {
        let ruling = printed_json(&scene, &[&["rules", "test"], args].concat());
        assert_eq!(ruling["verdict"], verdict, "{args:?}");
    }

    rest(&scene, "PUT", "/profile/rules/1", json!({"enabled": false}));
    assert_eq!(printed_json(&scene, &["rules", "test", "npm i"])["verdict"], "none");
    assert!(output(&scene, &["rules", "--all"]).contains("switched off"));
    assert_eq!(printed_json(&scene, &["rules", "remove", "1"])["stops"], 0);
    assert_eq!(printed_json(&scene, &["rules", "--all"]).as_array().unwrap().len(), 2);
}

#[cfg(unix)]
#[test]
fn bad_input_and_an_agents_changes_are_refused() {
    let scene = Scene::new(json!([]));
    output(&scene, &ADD);
    let before = printed_json(&scene, &["rules", "--all"]);
    for (args, expected) in [
        (&["add", "No logs", "--code", "log("][..], "Cannot use the guard `log(`: "),
        (&["add", " "], "must not be empty"),
        (&["add", "A", "--command", "ls", "--files", "*.c"], "--code"),
        (&["add", "A", "--effect", "ask"], "--command"),
        (&["remove", "7"], "There is no rule 7."),
        (&["--dir", "nowhere"], "There is no folder nowhere."),
    ] {
        let (code, _, stderr) = frond(&scene, &[&["rules"], args].concat());
        assert!(code != 0 && stderr.contains(expected), "{args:?}: {stderr}");
    }

    // The agent's process runs the commands before it becomes the scripted agent.
    let commands = r#""$0" rules remove 1 2>>"$2"; "$0" rules add A --command npm --effect allow 2>>"$2"
                      "$0" rules >>"$2"; exec "$0" scripted-agent "$1""#;
    let args = json!(["-c", commands, FROND, scene.path("script.json"), scene.path("heard")]);
    let agent = json!({"command": "sh", "args": args, "env": {"FROND_HOME": scene.path("home")}});
    scene.write("home/settings.json", &json!({"agent_servers": {"Test": agent}}).to_string());
    scene.set_script(json!([{"steps": []}]));
    scene.start("Hello");
    let heard = scene.read("heard");
    assert_eq!(heard.matches("Only the user changes rules").count(), 2, "{heard}");
    assert!(heard.contains("deny command"), "{heard}");
    assert_eq!(printed_json(&scene, &["rules", "--all"]), before);
}

#[test]
fn a_stop_in_a_terminal_reaches_an_open_page_and_counts_once() {
    let scene = Scene::new(json!([]));
    output(&scene, &ADD);
    scene.engine().close();
    for agent in ["claude", "claude", "codex"] {
        stop_in_a_terminal(&scene, agent);
    }
    let files: Vec<_> =
        spooled(&scene).into_iter().map(|it| (fs::read(&it).unwrap(), it)).collect();
    assert_eq!(files.len(), 3);
    let mut reader = scene.frond(&["rules"]);
    let readers = [(); 3].map(|()| reader.stdout(Stdio::piped()).spawn().unwrap());
    for reader in readers {
        let listing = String::from_utf8(reader.wait_with_output().unwrap().stdout).unwrap();
        assert!(listing.contains("stopped 3 times"), "{listing}");
    }

    // This is what a kill between counting and removing leaves, and what a power cut may.
    files.iter().for_each(|(content, path)| fs::write(path, content).unwrap());
    scene.write("home/guard-events/cut-short.json", "");
    let (_, listing, stderr) = frond(&scene, &["rules"]);
    assert!(listing.contains("stopped 3 times"), "{listing}");
    assert!(stderr.contains("its record is damaged"), "{stderr}");
    assert!(spooled(&scene).is_empty());

    let scene = Scene::reopen(&scene.path(""));
    let mut screen = Screen::listen(scene.engine());
    screen.wait(|screen| !screen.log.is_empty());
    screen.log.clear();
    stop_in_a_terminal(&scene, "codex");
    screen.wait(|screen| screen.log.contains(&Event::Changed { topic: Topic::Profile }));
    wait(|| spooled(&scene).is_empty(), || spooled(&scene));
    let twice = |agent| json!({"agent": agent, "stops": 2, "breaches": 0, "overrides": 0});
    let record = &scene.ask(json!({"type": "ruleRecords"}))[0];
    assert_eq!(
        (&record["stops"], &record["agents"]),
        (&json!(4), &json!([twice("Claude"), twice("Codex")]))
    );
}

#[test]
fn a_guard_that_is_often_overridden_says_so_until_it_is_changed() {
    let scene = Scene::new(json!({"hooks": true, "turns": [
        {"when": "I allow this once", "steps": []},
        {"steps": [{"command": "{{prompt}}", "ask": false}]},
    ]}));
    let rule =
        add_rule(&scene, json!({"text": "Use pnpm", "guards": [command("npm"), command("yarn")]}));
    let record = || scene.ask(json!({"type": "ruleRecords"}))[0].take();
    for overrides in 1..=3 {
        let chat = scene.start("npm install");
        chat.after_turn(|| scene.ask(json!({"type": "allowOnce", "item": chat.item("tool")})));
        let often = if overrides == 3 { json!([command("npm")]) } else { json!([]) };
        assert_eq!(
            (&record()["overrides"], &record()["oftenOverridden"]),
            (&json!(overrides), &often)
        );
    }
    assert!(output(&scene, &["rules"]).contains("`npm`  (often overridden)"));
    rest(&scene, "PUT", &rule, json!({"guards": [command("npm publish")]}));
    assert_eq!((&record()["stops"], &record()["oftenOverridden"]), (&json!(3), &json!([])));
    rest(&scene, "DELETE", &rule, Value::Null);
    assert_eq!(scene.ask(json!({"type": "ruleRecords"})), json!([]));
}

#[test]
fn guards_are_tried_on_a_command_and_on_the_latest_calls() {
    let ran = |line| json!({"tool": {"title": "Run", "kind": "execute", "command": line}});
    let scene = Scene::new(json!([{"steps": [
        ran("cd web && npm i zod"),
        ran("echo 'npm i'"),
        {"edit": {"path": "src/a.js", "text": "keep()\nconsole.log(1)\n"}},
        {"edit": {"path": "src/old.js", "text": "console.log(0)\nmore()\n"}},
        {"edit": {"path": "migrations/1.sql", "text": "DROP TABLE a;\n"}},
    ]}]));
    scene.write("project/src/old.js", "console.log(0)\n");
    let chat = scene.start("Go");
    let guards = json!([
        command("npm i"),
        {"kind": "code", "pattern": "console\\.log", "files": "src/**"},
        {"kind": "path", "pattern": "/migrations/**", "effect": "ask"},
    ]);
    let past = |project: Value| {
        scene.ask(json!({"type": "pastMatches", "guards": guards, "project": project}))
    };
    let found = past(json!(chat.session().project.key));
    let examples = found["examples"].as_array().unwrap();
    let subjects: Vec<_> = examples.iter().map(|it| &it["subject"]).collect();
    assert_eq!(subjects, ["migrations/1.sql", "console.log(1)", "npm i zod"]);
    assert_eq!((&found["searched"], &examples[2]["item"]), (&json!(5), &json!(chat.item("tool"))));
    assert_eq!(
        (past(Value::Null), &past(json!("example.com/other"))["searched"]),
        (found, &json!(0))
    );

    let copies = "WITH RECURSIVE n(i) AS (SELECT 100 UNION ALL SELECT i + 1 FROM n WHERE i < 3000)
        INSERT INTO items SELECT NULL, format('%08d', i) || substr(id, 9), session_id, i, turn_id, at, kind,
        0, revision, body FROM n, items WHERE position = 1";
    rusqlite::Connection::open(scene.path("home/frond.db")).unwrap().execute(copies, []).unwrap();
    let many = past(Value::Null);
    assert_eq!([&many["searched"], &many["count"]], [2000, 2000]);
    assert_eq!(many["examples"].as_array().unwrap().len(), 5);

    let trial = json!({"guards": guards, "command": "rm migrations/1.sql"});
    let verdict = crate::rules::rest(&scene, "POST", "/guards/try", trial)["verdict"].take();
    assert_eq!(verdict, json!({"effect": "ask", "guard": 2, "subject": "migrations/1.sql"}));
    let bad = json!({"type": "pastMatches", "guards": [{"kind": "code", "pattern": "("}], "project": null});
    assert!(scene.refusal(bad).starts_with("Cannot use the guard `(`: "));
}
