use std::fs;

use serde_json::json;

use crate::scene::Scene;

fn doctor(scene: &Scene) -> (bool, String) {
    let output = scene.frond(&["doctor"]).env("PATH", "").env("TERM", "xterm").output().unwrap();
    let printed = String::from_utf8(output.stdout).unwrap();
    let lines = printed.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" "));
    (output.status.success(), lines.collect::<Vec<_>>().join("\n"))
}

#[test]
fn doctor_names_what_is_absent_and_fails_only_for_what_is_broken() {
    let scene = Scene::new(json!([]));
    let (succeeded, report) = doctor(&scene);
    assert!(succeeded && report.contains("ok Test /"), "{report}");
    assert!(report.contains("absent Claude Not installed. Claude needs Node 22"), "{report}");

    scene.write(
        "home/settings.json",
        r#"{"agent_servers": {"Gone": {"command": "no-such-agent"}}}"#,
    );
    let (succeeded, report) = doctor(&scene);
    assert!(
        !succeeded && report.contains("broken Gone") && report.contains("no-such-agent"),
        "{report}"
    );
}

#[test]
fn completions_know_the_subcommands() {
    let output = Scene::new(json!([])).frond(&["completions", "fish"]).output().unwrap();
    assert!(String::from_utf8(output.stdout).unwrap().contains("-a \"doctor\""));
}

#[test]
fn warnings_go_to_the_days_log_and_old_logs_are_removed() {
    let scene = Scene::new(json!([{"steps": [{"update": {"sessionUpdate": "tool_call"}}]}]));
    (10..20).for_each(|day| scene.write(&format!("home/logs/frond.2020-01-{day}.log"), ""));
    assert!(scene.frond(&["run", "--agent", "Test", "Hello"]).output().unwrap().status.success());

    let logs: Vec<String> = fs::read_dir(scene.path("home/logs"))
        .unwrap()
        .map(|entry| fs::read_to_string(entry.unwrap().path()).unwrap())
        .collect();
    assert_eq!(logs.len(), 7);
    assert!(logs.concat().contains("malformed tool call"), "{logs:?}");
}
