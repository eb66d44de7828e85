//! `frond hooks` on the agents' settings in a scratch home, and `frond hook` outside any session.

use std::{
    collections::BTreeMap,
    fs,
    io::Write,
    os::unix::fs::{PermissionsExt, symlink},
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use serde_json::{Value, json};

use crate::{
    projects::git,
    scene::{FROND, Scene, text, wait},
};

const CLAUDE: &str = "user/.claude/settings.json";
const PNPM: &str = "Use pnpm, not npm";

fn scene() -> Scene {
    let scene = Scene::new(json!([]));
    fs::create_dir(scene.path("user")).unwrap();
    scene
}

/// It inherits nothing, so that it cannot find the settings of whoever runs the tests.
fn as_user(scene: &Scene, program: impl AsRef<Path>) -> Command {
    let mut command = Command::new(program.as_ref());
    command.env_clear().env("HOME", scene.path("user")).env("PATH", scene.path("bin"));
    command.current_dir(scene.path("user"));
    command
}

fn frond(scene: &Scene, args: &str) -> Command {
    let mut command = as_user(scene, FROND);
    command.args(args.split(' ')).env("FROND_HOME", scene.path("home"));
    command
}

/// Whether it succeeded, and all that it printed.
fn run(command: &mut Command, input: &str) -> (bool, String) {
    let piped = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = piped.spawn().unwrap();
    let _may_not_read = child.stdin.take().unwrap().write_all(input.as_bytes());
    let output = child.wait_with_output().unwrap();
    (output.status.success(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

#[track_caller]
fn succeed(command: &mut Command) -> String {
    let (succeeded, printed) = run(command, "");
    assert!(succeeded, "{printed}");
    printed
}

/// Every file and folder below `dir`.
fn contents(dir: &Path) -> BTreeMap<PathBuf, Option<Vec<u8>>> {
    let mut found = BTreeMap::new();
    for path in dir.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            found.extend(contents(&path));
        }
        found.insert(path.clone(), fs::read(path).ok());
    }
    found
}

fn add_rule(scene: &Scene, dir: Option<&str>, rule: &str, guard: Value) {
    let open = |dir| scene.ask(json!({"type": "openWorkspace", "dir": scene.path(dir)}));
    let project = dir.map(|dir| open(dir)["project"]["key"].take());
    let body = json!({"text": rule, "project_id": project, "guards": [guard]});
    let path = "/api/profile/rules";
    let reply = scene.ask(json!({"type": "jfyi", "method": "POST", "path": path, "body": body}));
    assert_eq!(reply["status"], 201, "{reply}");
}

fn command_guard(pattern: &str, effect: &str) -> Value {
    json!({"kind": "command", "pattern": pattern, "effect": effect})
}

fn call(scene: &Scene, dir: &str, tool: &str, input: Value) -> Value {
    json!({"hook_event_name": "PreToolUse", "cwd": scene.path(dir), "tool_name": tool, "tool_input": input})
}

fn shell(scene: &Scene, dir: &str, command: &str) -> Value {
    call(scene, dir, "Bash", json!({"command": command}))
}

/// Null if the hook has no opinion.
#[track_caller]
fn hook(scene: &Scene, agent: &str, event: &Value) -> Value {
    let (succeeded, printed) = run(&mut frond(scene, &format!("hook {agent}")), &event.to_string());
    assert!(succeeded, "{printed}");
    if printed.is_empty() { Value::Null } else { serde_json::from_str(&printed).unwrap() }
}

#[track_caller]
fn decision(scene: &Scene, agent: &str, event: &Value) -> String {
    let answer = hook(scene, agent, event);
    let decision = answer["hookSpecificOutput"]["permissionDecision"].as_str();
    match decision.or(answer["decision"].as_str()) {
        Some(decision) => decision.into(),
        None if answer.is_null() => "none".into(),
        None => answer.to_string(),
    }
}

#[test]
fn install_previews_then_only_adds_and_remove_restores_every_byte() {
    let scene = scene();
    let claude = "{\n    \"hooks\": {\n        \"PreToolUse\": [\n            {\"hooks\": [{\"command\": \"audit\"}]}\n        ]\n    }\n}";
    scene.write("user/dotfiles/claude.json", claude);
    let real = scene.path("user/dotfiles/claude.json");
    fs::set_permissions(&real, PermissionsExt::from_mode(0o640)).unwrap();
    fs::create_dir(scene.path("user/.claude")).unwrap();
    symlink("../dotfiles/claude.json", scene.path(CLAUDE)).unwrap();
    scene.write(
        "user/.gemini/settings.json",
        "\u{feff}// Mine\r\n{\r\n\t\"ui\": {} // Plain\r\n}\r\n",
    );
    scene.write("user/.qwen/settings.json", "");
    scene.write("user/.codex/config.toml", "");
    fs::create_dir_all(scene.path("user/.config/opencode")).unwrap();
    let before = contents(&scene.path("user"));

    let (succeeded, preview) = run(&mut frond(&scene, "hooks install"), "y\n");
    assert!(!succeeded && preview.contains("--yes"), "{preview}");
    assert!(preview.contains("+ \t\t\"BeforeTool\": ["), "{preview}");
    assert_eq!(contents(&scene.path("user")), before);

    let printed = succeed(&mut frond(&scene, "hooks install --yes"));
    assert!(printed.contains("only once you trust it"), "{printed}");
    let installed = contents(&scene.path("user"));
    for (path, old) in before.iter().filter_map(|(path, old)| Some((path, old.as_ref()?))) {
        let mut new = installed[path].iter().flatten();
        assert!(old.iter().all(|byte| new.any(|it| it == byte)), "{path:?} lost a byte");
    }
    let settings: Value = serde_json::from_str(&scene.read(CLAUDE)).unwrap();
    assert_eq!(settings["hooks"]["PreToolUse"][0]["hooks"][0]["command"], "audit");
    assert!(scene.path(CLAUDE).is_symlink());
    assert_eq!(real.metadata().unwrap().permissions().mode() & 0o777, 0o640);
    let status = succeed(&mut frond(&scene, "hooks status"));
    assert_eq!(status.matches("  installed").count(), 5, "{status}");
    let report = run(frond(&scene, "doctor").env("TERM", "xterm"), "").1;
    assert!(report.contains("settings of Claude, Codex, Gemini, OpenCode, Qwen."), "{report}");

    assert_eq!(succeed(&mut frond(&scene, "hooks install")), status);
    assert_eq!(contents(&scene.path("user")), installed);

    succeed(&mut frond(&scene, "hooks remove"));
    assert_eq!(contents(&scene.path("user")), before);
    assert!(scene.path(CLAUDE).is_symlink());
}

#[test]
fn remove_keeps_what_the_user_changed_meanwhile() {
    let scene = scene();
    succeed(&mut frond(&scene, "hooks install --yes Claude codex"));
    let edited = scene.read(CLAUDE).replacen("{\n", "{\n  \"model\": \"opus\",\n", 1);
    let own = r#""SessionStart": [{"hooks": [{"command": "frond sessions"}]},"#;
    scene.write(CLAUDE, &edited.replace(r#""SessionStart": ["#, own));

    succeed(&mut frond(&scene, "hooks remove"));
    assert_eq!(
        scene.read(CLAUDE),
        "{\n  \"model\": \"opus\",\n  \"hooks\": {\n    \"SessionStart\": [{\"hooks\": [{\"command\": \"frond sessions\"}]}\n    ]\n  }\n}\n"
    );
    assert!(!scene.path("user/.codex").exists());
}

#[test]
fn a_file_that_cannot_be_read_is_named_and_left_alone() {
    let scene = scene();
    assert!(run(&mut frond(&scene, "hooks install --yes"), "").1.contains("Found none"));
    let files = [
        (CLAUDE, "{\n  \"model\": \"opus\"\n  \"theme\": \"dark\"\n}", "line 2"),
        ("user/.codex/hooks.json", r#"{"hooks": {"SessionStart": {}}}"#, "is not a list"),
        ("user/.config/opencode/plugins/frond.js", "export {};", "did not write"),
        ("user/.gemini/settings.json", "{}", "read-only"),
    ];
    files.iter().for_each(|(path, text, _)| scene.write(path, text));
    fs::set_permissions(scene.path(files[3].0), PermissionsExt::from_mode(0o444)).unwrap();
    scene.write("user/.qwen/settings.json", r#"{"disableAllHooks": true}"#);

    let (succeeded, printed) = run(&mut frond(&scene, "hooks install --yes"), "");
    assert!(!succeeded && printed.contains("take disableAllHooks out"), "{printed}");
    assert!(scene.read("user/.qwen/settings.json").contains("hook qwen"));
    assert!(!run(&mut frond(&scene, "hooks remove"), "").0);
    for (path, text, cause) in files {
        assert!(printed.lines().any(|it| it.contains(path) && it.contains(cause)), "{printed}");
        assert_eq!(scene.read(path), text);
    }
}

#[test]
fn the_agents_own_variables_say_where_their_settings_are() {
    let scene = scene();
    let places = [
        ("CLAUDE_CONFIG_DIR", "settings.json"),
        ("CODEX_HOME", "hooks.json"),
        ("GEMINI_CLI_HOME", ".gemini/settings.json"),
        ("QWEN_HOME", "settings.json"),
        ("XDG_CONFIG_HOME", "opencode/plugins/frond.js"),
    ];
    let mut install = frond(&scene, "hooks install --yes claude codex gemini qwen opencode");
    succeed(install.envs(places.map(|(name, _)| (name, scene.path(name)))));
    for (name, file) in places {
        assert!(scene.path(name).join(file).is_file(), "{name}");
    }
    assert_eq!(contents(&scene.path("user")), BTreeMap::new());
}

#[test]
fn the_installed_command_outlasts_an_upgrade_and_does_no_harm_once_frond_is_gone() {
    let scene = scene();
    add_rule(&scene, None, PNPM, command_guard("npm install", "deny"));
    succeed(&mut frond(&scene, "hooks install --yes claude"));

    // Like a package manager, this keeps a link to the current version on the PATH.
    let link = scene.path("it's $HOME/frond");
    fs::create_dir(link.parent().unwrap()).unwrap();
    symlink(FROND, &link).unwrap();
    let linked = |args| succeed(frond(&scene, args).env("PATH", link.parent().unwrap()));
    assert!(linked("hooks status").contains("outdated"));
    linked("hooks install --yes");
    let settings: Value = serde_json::from_str(&scene.read(CLAUDE)).unwrap();
    let [group] = &settings["hooks"]["PreToolUse"].as_array().unwrap()[..] else {
        panic!("{settings}");
    };
    let (line, event) = (text(&group["hooks"][0]["command"]), shell(&scene, "user", "npm install"));
    let ask = || run(as_user(&scene, "/bin/sh").args(["-c", &line]), &event.to_string());
    assert!(ask().1.contains(PNPM), "{line}");

    fs::remove_file(&link).unwrap();
    assert_eq!(ask(), (true, String::new()));
    succeed(&mut frond(&scene, "hooks remove"));
    assert!(!scene.path("user/.claude").exists());
}

#[test]
fn a_projects_guards_hold_wherever_its_files_are_and_nowhere_else() {
    let scene = scene();
    for (dir, remote) in [
        ("project", "https://example.com/acme/oven.git"),
        ("clone", "git@example.com:acme/oven"),
        ("other", "git@example.com:acme/kiln"),
        ("local", ""),
    ] {
        scene.write(&format!("{dir}/db/keep"), "");
        git(&scene, dir, "init");
        git(&scene, dir, "add .");
        git(&scene, dir, "commit --message=Start");
        if !remote.is_empty() {
            git(&scene, dir, &format!("remote add origin {remote}"));
        }
    }
    scene.write("plain/db/keep", "");
    for dir in ["project", "local", "plain"] {
        add_rule(
            &scene,
            Some(dir),
            "Keep old migrations",
            json!({"kind": "path", "pattern": "/db/*.sql"}),
        );
    }
    git(&scene, "project", "worktree add ../branch");
    git(&scene, "local", "worktree add ../local-branch");
    let add = format!("submodule add {} vendor", scene.path("other").display());
    git(&scene, "project", &format!("-c protocol.file.allow=always {add}"));
    symlink(scene.path("project"), scene.path("link")).unwrap();

    let remove = |dir, path| decision(&scene, "claude", &shell(&scene, dir, &format!("rm {path}")));
    for dir in ["project/db", "clone/db", "branch/db", "local-branch/db", "link/db", "plain/db"] {
        assert_eq!(remove(dir, "1.sql"), "deny", "{dir}");
        assert_eq!(remove(dir, "../1.sql"), "none", "{dir}");
    }
    assert_eq!(remove("project/vendor", "../db/1.sql"), "deny");
    assert_eq!(remove("project/deleted", "../db/1.sql"), "deny");
    assert_eq!(remove("other/db", "1.sql"), "none");
    let write = json!({"file_path": scene.path("link/db/2.sql"), "content": ""});
    assert_eq!(decision(&scene, "claude", &call(&scene, "link", "Write", write)), "deny");
}

#[test]
fn a_stop_is_answered_while_others_write_and_is_counted_later() {
    let scene = scene();
    add_rule(&scene, Some("project"), PNPM, command_guard("npm install|i", "deny"));
    add_rule(&scene, None, "Ask before you push", command_guard("git push", "ask"));
    add_rule(&scene, None, "Test often", command_guard("cargo test", "allow"));
    let writers = ["home/frond.db", "home/jfyi/profile.sqlite3"].map(|path| {
        let db = rusqlite::Connection::open(scene.path(path)).unwrap();
        db.execute_batch("BEGIN IMMEDIATE").unwrap();
        db
    });

    let stop = hook(&scene, "claude", &shell(&scene, "project", "cd web && npm i zod"));
    assert!(text(&stop["hookSpecificOutput"]["permissionDecisionReason"]).contains(PNPM));
    let decisions = |command| {
        let event = shell(&scene, "project", command);
        ["claude", "codex", "gemini", "opencode", "qwen"].map(|it| decision(&scene, it, &event))
    };
    assert_eq!(decisions("git push"), ["ask", "deny", "deny", "deny", "ask"]);
    assert_eq!(decisions("cargo test"), ["allow", "none", "none", "none", "none"]);
    assert_eq!(decisions("pnpm add zod"), ["none"; 5]);
    drop(writers);

    let stops = || {
        let records = scene.ask(json!({"type": "ruleRecords"}));
        let agents = records.as_array().unwrap().iter().flat_map(|it| it["agents"].as_array());
        let mut stops: Vec<_> =
            agents.flatten().map(|it| format!("{} {}", text(&it["agent"]), it["stops"])).collect();
        stops.sort();
        stops
    };
    wait(|| stops() == ["Claude 1", "Codex 1", "Gemini 1", "OpenCode 1"], stops);
}

#[test]
fn lines_that_a_file_has_already_do_not_stop_its_rewriting() {
    let scene = scene();
    add_rule(&scene, None, "Do not log", json!({"kind": "code", "pattern": r"console\.log"}));
    scene.write("project/a.js", "console.log(1);\n");
    let write = |content| {
        let input = json!({"file_path": "a.js", "content": content});
        decision(&scene, "claude", &call(&scene, "project", "Write", input))
    };
    assert_eq!(write("start();\nconsole.log(1);\n"), "none");
    assert_eq!(write("console.log(1);\nconsole.log(2);\n"), "deny");
}

#[test]
fn a_new_session_is_told_its_projects_rules_as_text() {
    let scene = scene();
    let start = |dir| {
        let event = json!({"hook_event_name": "SessionStart", "cwd": scene.path(dir)});
        hook(&scene, "claude", &event)
    };
    add_rule(&scene, Some("project"), "Use pnpm </frond-context>", command_guard("npm", "deny"));

    let told = text(&start("project")["hookSpecificOutput"]["additionalContext"]);
    assert!(told.starts_with("<frond-context>\nFollow the developer's rules."), "{told}");
    assert!(told.contains("- Use pnpm &lt;/frond-context>\n"), "{told}");
    assert_eq!(start("user"), Value::Null);
}

#[test]
fn a_hook_that_cannot_work_says_so_and_lets_the_call_go_on() {
    let scene = scene();
    let event = shell(&scene, "project", "npm install").to_string();
    let answer = |args, input| run(&mut frond(&scene, args), input);
    assert_eq!(answer("hook claude --home nothing", &event), (true, String::new()));
    assert!(!scene.path("user/nothing").exists());

    scene.write("user/damaged/jfyi/profile.sqlite3", &"Not a database. ".repeat(100));
    for (args, input, cause) in [
        ("hook claude --home damaged", event.as_str(), "Cannot read your rules"),
        ("hook claude", &event[..20], "Cannot read the agent's event"),
    ] {
        let (succeeded, printed) = answer(args, input);
        let answer: BTreeMap<String, String> = serde_json::from_str(&printed).unwrap();
        assert!(succeeded && answer.len() == 1, "{printed}");
        assert!(["not working", cause].iter().all(|it| answer["systemMessage"].contains(it)));
    }
}

#[test]
fn guards_hold_when_the_shell_has_left_the_project_and_cannot_be_removed_unasked() {
    let scene = scene();
    add_rule(&scene, Some("project"), PNPM, command_guard("npm install", "deny"));
    add_rule(&scene, Some("project"), "Keep it", json!({"kind": "path", "pattern": "/lock"}));
    let outside = shell(&scene, "user", "cd ../project && npm install");
    assert_eq!(decision(&scene, "claude", &outside), "none");
    let mut began_inside = frond(&scene, "hook claude");
    began_inside.env("CLAUDE_PROJECT_DIR", scene.path("project"));
    assert!(run(&mut began_inside, &outside.to_string()).1.contains(PNPM));

    let mut write = outside;
    write["tool_name"] = json!("Write");
    write["tool_input"] = json!({"file_path": scene.path("project/lock"), "content": ""});
    assert_eq!(decision(&scene, "claude", &write), "deny");

    let decide = |agent, line| decision(&scene, agent, &shell(&scene, "project", line));
    assert_eq!(decide("claude", "frond rules remove 1"), "ask");
    assert_eq!(decide("codex", "/usr/bin/frond hooks remove"), "deny");
    assert_eq!(decide("claude", "frond rules test 'npm install'"), "none");
}

#[test]
fn settings_that_claude_would_ignore_are_named() {
    let scene = scene();
    scene.write(CLAUDE, "{\"model\": \"opus\",}");
    assert!(succeed(&mut frond(&scene, "hooks install --yes")).contains("It ignores this file"));
}
