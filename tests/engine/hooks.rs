//! How the hook gets into a session's agent, and what the user is told when it does not.

use std::{fs, os::unix::fs::PermissionsExt};

use serde_json::{Value, json};

use crate::scene::{FROND, Scene, text};

fn scene(steps: Value) -> Scene {
    Scene::new(json!({"hooks": true, "turns": [{"steps": steps}]}))
}

fn add_guard(scene: &Scene) {
    let body = json!({"text": "Use pnpm.", "guards": [{"kind": "command", "pattern": "npm"}]});
    let request =
        json!({"type": "jfyi", "method": "POST", "path": "/api/profile/rules", "body": body});
    assert_eq!(scene.ask(request)["status"], 201);
}

/// Makes the agent pass for the preset whose program has this name. It saves its variables.
fn disguise(scene: &Scene, program: &str, mut env: Value) {
    let name = format!("bin/{program}");
    scene.write(&name, "#!/bin/sh\nenv > \"$HOME/variables\"\nexec \"$@\"\n");
    fs::set_permissions(scene.path(&name), PermissionsExt::from_mode(0o755)).unwrap();
    fs::create_dir_all(scene.path("user")).unwrap();
    env["HOME"] = json!(scene.path("user"));
    for (variable, folder) in [("CLAUDE_CONFIG_DIR", "user/.claude"), ("CODEX_HOME", "user/.codex")]
    {
        env[variable] = json!(scene.path(folder));
    }
    let args = json!([FROND, "scripted-agent", scene.path("script.json")]);
    let agent = json!({"command": scene.path(&name), "args": args, "env": env});
    scene.write("home/settings.json", &json!({"agent_servers": {"Test": agent}}).to_string());
}

fn variable(scene: &Scene, name: &str) -> String {
    let variables = scene.read("user/variables");
    variables.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix('=')).unwrap().into()
}

fn enforcement(scene: &Scene, agent: &str) -> (bool, String) {
    let all = scene.ask(json!({"type": "enforcement"}));
    let found = all.as_array().unwrap().iter().find(|it| it["agent"] == agent).unwrap();
    (found["stopsBefore"] == true, found["remark"].as_str().unwrap_or_default().into())
}

#[test]
fn a_custom_agent_counts_as_stopped_before_only_while_it_takes_the_hook() {
    let scene = scene(json!([{"say": "Hello."}]));
    assert_eq!(enforcement(&scene, "Gemini"), (false, "It runs no hooks inside Frond.".into()));
    assert!(!enforcement(&scene, "Test").0);
    scene.start("Go");
    assert_eq!(enforcement(&scene, "Test"), (true, String::new()));
    scene.set_script(json!([{"steps": []}]));
    scene.start("Go");
    assert!(!enforcement(&scene, "Test").0);
}

#[test]
fn the_users_own_configuration_is_kept_beside_the_hook() {
    let scene = scene(json!([]));
    let own = json!({"hooks": [{"type": "command", "command": "mine"}]});
    let config = json!({"model": "m", "hooks": {"PreToolUse": [own], "state": {"k": {}}}});
    let assert_merged = |merged: &str, agent: &str| {
        let merged: Value = serde_json::from_str(merged).unwrap();
        let hooks = &merged["hooks"]["PreToolUse"];
        assert_eq!((&merged["model"], &hooks[0]), (&config["model"], &own));
        assert!(text(&hooks[1]["hooks"][0]["command"]).ends_with(&format!(" hook {agent}")));
        merged
    };

    disguise(&scene, "codex-acp", json!({"CODEX_CONFIG": config.to_string()}));
    scene.start("Go");
    let merged = assert_merged(&variable(&scene, "CODEX_CONFIG"), "codex");
    let trusted: Vec<_> = merged["hooks"]["state"].as_object().unwrap().keys().collect();
    assert_eq!(trusted, ["k", "/<session-flags>/config.toml:pre_tool_use:1:0"]);

    let (name, saved) = ("QWEN_CODE_SYSTEM_DEFAULTS_PATH", format!("\u{feff}// Ours\r\n{config}"));
    scene.write("defaults.json", &saved);
    disguise(&scene, "qwen", json!({name: scene.path("defaults.json")}));
    scene.start("Go");
    assert_merged(&fs::read_to_string(variable(&scene, name)).unwrap(), "qwen");
    assert_eq!(scene.read("defaults.json"), saved);

    let name = "OPENCODE_CONFIG_CONTENT";
    disguise(&scene, "opencode", json!({name: r#"{"plugin": ["mine",], /* Ours */}"#}));
    scene.start("Go");
    let plugins = serde_json::from_str::<Value>(&variable(&scene, name)).unwrap()["plugin"].take();
    assert!(plugins[0] == "mine" && text(&plugins[1]).starts_with("file:///"), "{plugins}");
}

#[test]
fn what_keeps_a_hook_from_running_is_named_to_a_user_with_guards() {
    let scene = scene(json!([]));
    disguise(&scene, "opencode", json!({"OPENCODE_PURE": "1"}));
    assert_eq!(scene.start("Go").lines(), ["user: Go"]);

    add_guard(&scene);
    scene.write("user/.claude/settings.json", r#"{"disableAllHooks": true}"#);
    scene.write("user/.codex/config.toml", "[features]\r\nhooks = false # For now\r\n");
    for (program, env, cause) in [
        ("claude-agent-acp", json!({}), "disableAllHooks in"),
        ("codex-acp", json!({}), "features.hooks in"),
        ("qwen", json!({"QWEN_CODE_SAFE_MODE": "true"}), "QWEN_CODE_SAFE_MODE"),
        ("opencode", json!({"OPENCODE_CONFIG_CONTENT": "{"}), "read OPENCODE_CONFIG_CONTENT"),
        ("opencode", json!({"OPENCODE_CONFIG_CONTENT": r#"{"plugin": 1}"#}), "is not a list"),
    ] {
        disguise(&scene, program, env);
        let lines = scene.start("Go").lines().join("\n");
        assert!(lines.contains("Guards cannot stop Test") && lines.contains(cause), "{lines}");
        let (stops_before, remark) = enforcement(&scene, "Test");
        assert!(!stops_before && remark.contains(cause), "{remark}");
    }
}

#[test]
fn a_bad_event_lets_the_call_go_on_and_a_long_command_is_judged() {
    let bash = |command| json!({"hook": {"tool_name": "Bash", "tool_input": {"command": command}}});
    let long = format!("echo {}; npm i", "a".repeat(1_000_000));
    let scene = scene(json!([bash(json!(7)), bash(json!(long))]));
    add_guard(&scene);
    let lines = scene.start("Go").lines().join("\n");

    assert!(lines.contains("not working") && lines.contains("it has no command"), "{lines}");
    let log = scene.agent_log();
    let decisions: Vec<_> = (log.iter().filter(|line| line["hook"].is_object()))
        .map(|line| line["answer"]["hookSpecificOutput"]["permissionDecision"].as_str())
        .collect();
    assert_eq!(decisions, [None, Some("deny")]);
}
