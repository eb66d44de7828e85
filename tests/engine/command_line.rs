use std::{fs::File, io, process::Stdio};

use serde_json::{Value, json};

use crate::scene::{Scene, tag, text};

/// Exit code, stdout and stderr.
pub(crate) fn frond(scene: &Scene, args: &[&str]) -> (i32, String, String) {
    let output = scene.frond(args).output().unwrap();
    (
        output.status.code().unwrap(),
        String::from_utf8(output.stdout).unwrap(),
        String::from_utf8(output.stderr).unwrap(),
    )
}

fn frond_json(scene: &Scene, args: &[&str]) -> Value {
    let (code, stdout, stderr) = frond(scene, args);
    assert_eq!(code, 0, "{stderr}");
    serde_json::from_str(&stdout).unwrap()
}

#[test]
fn run_prints_the_reply_and_its_cards_wait_for_the_window() {
    let scene = Scene::new(
        json!([{"steps": [{"say": "Before.\n"}, tag("task.create", json!({"title": "Rotate"})), {"say": "After."}]}]),
    );
    let (code, stdout, stderr) = frond(&scene, &["run", "--agent", "test", "Hello"]);
    assert_eq!((code, stdout.as_str()), (0, "Before.\n\nAfter.\n"));
    assert!(stderr.contains("Card task.create (pending): Rotate"), "{stderr}");

    let id = text(&frond_json(&scene, &["sessions", "--json"])[0]["id"]);
    let card = scene.chat(id.parse().unwrap()).item("action");
    scene.ask(json!({"type": "confirmTask", "card": card, "task": {"title": "Rotate", "description": ""}}));

    let export = frond_json(&scene, &["export", &id, "--json"]);
    assert_eq!(export["task"]["title"], "Rotate");
    assert_eq!(
        export["items"][2],
        json!({"kind": "action", "text": "Rotate", "type": "task.create", "state": "confirmed", "payload": {"title": "Rotate"}, "reason": null})
    );
    let markdown = frond(&scene, &["export", &id]).1;
    assert!(markdown.ends_with("## You\n\nHello\n\n## Test\n\nBefore.\n\n> Card task.create (confirmed): Rotate\n\nAfter.\n"), "{markdown}");
}

#[test]
fn run_rejects_permission_requests_unless_allowed() {
    let scene =
        Scene::new(json!([{"steps": [{"edit": {"path": "a.txt", "text": "new"}, "ask": true}]}]));
    let first = frond_json(&scene, &["run", "--agent", "Test", "--json", "Edit"]);
    assert_eq!(first["items"][1]["permission"], "rejected");
    assert!(!scene.path("project/a.txt").exists());

    let second =
        frond_json(&scene, &["run", "--session", &text(&first["id"]), "--allow", "--json", "Edit"]);
    assert_eq!(second["items"][3]["permission"], "allowed");
    assert_eq!(scene.read("project/a.txt"), "new");
}

#[test]
fn a_failed_turn_exits_non_zero_and_is_still_printed() {
    let scene = Scene::new(
        json!([{"steps": [{"say": "Partly."}, {"fail": {"code": -32603, "message": "Usage limit reached"}}]}]),
    );
    let (code, stdout, stderr) = frond(&scene, &["run", "--agent", "Test", "--json", "Hello"]);
    assert_eq!(code, 1);
    assert!(stderr.contains("Usage limit reached"), "{stderr}");
    assert_eq!(serde_json::from_str::<Value>(&stdout).unwrap()["items"][1]["text"], "Partly.");
}

#[test]
fn bad_arguments_name_their_cause_and_store_nothing() {
    let scene = Scene::new(json!([]));
    let unknown = "01900000-0000-7000-8000-000000000000";
    for (args, cause) in [
        (&["run", "--agent", "Nobody", "Hi"][..], "no agent named \"Nobody\""),
        (&["run", "--agent", "Test", "--dir", "nowhere", "Hi"], "nowhere"),
        (&["run", "--agent", "Test", " "], "empty"),
        (&["run", "--session", unknown, "Hi"], "no session"),
        (&["export", unknown], "no session"),
        (&["actions", "nothing.md"], "nothing.md"),
    ] {
        let (code, stdout, stderr) = frond(&scene, args);
        assert!(code == 1 && stdout.is_empty() && stderr.contains(cause), "{args:?}: {stderr}");
    }
    assert_eq!(frond_json(&scene, &["sessions", "--json"]), json!([]));
}

#[test]
fn many_runs_share_the_data_with_an_open_engine() {
    let scene = Scene::new(json!([{"steps": [{"say": "Word ", "repeat": 400, "chunk": 5}]}]));
    let run = |n: u32| {
        scene
            .frond(&["run", "--agent", "Test", &format!("Don't {n}")])
            .stdout(Stdio::null())
            .spawn()
            .unwrap()
    };
    let runs: Vec<_> = (0..4).map(run).collect();
    scene.start("Mine");
    for mut run in runs {
        assert!(run.wait().unwrap().success());
    }

    let sessions = scene.archive.sessions(None).unwrap();
    assert_eq!(sessions.len(), 5);
    for session in sessions {
        assert_eq!(scene.chat(session.id).export()["items"][1]["text"], "Word ".repeat(400));
    }
    assert_eq!(
        frond_json(&scene, &["sessions", "--search", "don't 2", "--json"])
            .as_array()
            .unwrap()
            .len(),
        1
    );
}

#[test]
fn actions_reads_standard_input_or_a_file() {
    let scene = Scene::new(json!([]));
    scene.write(
        "project/reply.md",
        "<fyllo-action type=task.create>{\"title\": \"A\"}</fyllo-action>",
    );
    let expected = json!([{"type": "task.create", "payload": {"title": "A"}}]);
    assert_eq!(frond_json(&scene, &["actions", "reply.md"]), expected);

    let piped = scene
        .frond(&["actions"])
        .stdin(File::open(scene.path("project/reply.md")).unwrap())
        .output()
        .unwrap();
    assert_eq!(serde_json::from_slice::<Value>(&piped.stdout).unwrap(), expected);
}

#[test]
fn a_reader_that_has_gone_changes_neither_the_work_nor_the_exit_code() {
    let scene = Scene::new(json!([
        {"when": "Fail", "steps": [{"say": "Partly."}, {"fail": {"code": -32603, "message": "No."}}]},
        {"steps": [{"say": "One."}, {"tool": {"title": "Look", "kind": "read"}}, {"say": "Two."}, {"pauseMs": 200}, {"say": " Three."}]},
    ]));
    scene.write("project/broken/.frond/plans/2000-01-01-broken.md", "---\n: [\n---\n");
    for (args, code) in [
        (&["sessions"][..], 0),
        (&["run", "--agent", "Test", "Fail"], 1),
        (&["run", "--agent", "Test", "--json", "Fail"], 1),
        (&["run", "--agent", "Nobody", "Go"], 1),
        (&["check"], 0),
        (&["check", "broken"], 1),
        (&["run", "--agent", "Test", "Go"], 0),
    ] {
        let (_, pipe) = io::pipe().unwrap();
        let status = scene.frond(args).stdout(pipe.try_clone().unwrap()).stderr(pipe).status();
        assert_eq!(status.unwrap().code(), Some(code), "{args:?}");
    }
    let latest = scene.archive.sessions(None).unwrap()[0].id;
    assert_eq!(scene.chat(latest).lines().last().unwrap(), "agent: Two. Three.");
}

#[test]
fn run_names_the_mode_and_sends_nothing_in_another_than_the_one_asked_for() {
    let scene = Scene::new(json!({"modes": ["auto", "plan"], "turns": [{"steps": []}]}));
    let run = |mode: &[&str]| frond(&scene, &[&["run", "--agent", "Test", "Hi"], mode].concat());
    let (code, _, said) = run(&["--mode", "fly"]);
    assert!(code == 1 && said.contains("no mode \"fly\". Its modes are auto, plan."), "{said}");
    assert!(scene.prompts().is_empty());

    for (flags, mode) in [(&["--mode", "Plan"][..], "plan"), (&[], "auto")] {
        let (code, _, said) = run(flags);
        assert!(code == 0 && said.starts_with(&format!("· Test's mode: {mode}\n")), "{said}");
    }
}

#[test]
fn run_gives_up_on_a_start_or_a_turn_that_outlasts_its_timeout() {
    let scene = Scene::new(json!([{"steps": [{"say": "Partly."}, {"hang": "deaf"}]}]));
    let (code, stdout, said) = frond(&scene, &["run", "--agent", "Test", "--timeout", "3", "Hi"]);
    assert!(code == 1 && said.contains("within the --timeout of 3 s"), "{said}");
    assert_eq!(stdout, "Partly.\n");

    let mute = json!({"command": "sh", "args": ["-c", "echo Password: >&2; exec sleep 600"]});
    scene.write("home/settings.json", &json!({"agent_servers": {"Mute": mute}}).to_string());
    let (code, _, said) = frond(&scene, &["run", "--agent", "Mute", "--timeout", "1", "Hi"]);
    assert!(code == 1 && said.contains("Mute did not answer within 1 s"), "{said}");
    assert!(said.contains("Password:"), "{said}");
    assert_eq!(frond(&scene, &["run", "--timeout", "0", "Hi"]).0, 2);
}
