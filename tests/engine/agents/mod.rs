//! Installing agents, `settings.json` and signing in.

mod quirks;

use std::{fs, os::unix::fs::PermissionsExt, thread};

use serde_json::{Value, json};

use crate::scene::{FROND, Scene, text, wait};

const FAKES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/engine/agents");

fn scene() -> Scene {
    Scene::new(json!([{"steps": [{"say": "Here."}]}]))
}

fn program(scene: &Scene, name: &str, script: &str) {
    let name = format!("bin/{name}");
    scene.write(&name, &format!("#!/bin/sh\n{script}\n"));
    fs::set_permissions(scene.path(&name), fs::Permissions::from_mode(0o755)).unwrap();
}

/// Runs Qwen with a stand-in for npm, and a "Node" that is the scripted agent.
fn run_qwen(scene: &Scene, node: &str, npm_fails: &str) -> (bool, String) {
    let agent = format!("exec '{FROND}' scripted-agent '{}'", scene.path("script.json").display());
    let script =
        format!("[ $1 = --version ] && exec echo {node}\n[ -f $1 -a $2 = --acp ] && {agent}");
    program(scene, "node", &script);
    program(scene, "npm", &format!("PATH=/usr/bin:/bin exec sh '{FAKES}/npm.sh' \"$@\""));
    program(scene, "echo", "echo \"$@\"");
    let mut frond = scene.frond(&["run", "--agent", "qwen", "Hello"]);
    let output = frond.env("PATH", scene.path("bin")).env("NPM_FAILS", npm_fails).output().unwrap();
    (output.status.success(), String::from_utf8(output.stderr).unwrap())
}

#[test]
fn a_run_installs_its_agent_once_and_a_failure_leaves_nothing() {
    let scene = scene();
    let (ran, said) = run_qwen(&scene, "v18.1.0", "");
    assert!(!ran && said.contains("needs Node 22 or newer") && said.contains("18.1.0"), "{said}");
    let (ran, said) = run_qwen(&scene, "v22.0.0", "yes");
    assert!(!ran && said.contains("network is down"), "{said}");
    assert_eq!(fs::read_dir(scene.path("home/agents/qwen")).unwrap().count(), 1);
    let (ran, said) = run_qwen(&scene, "v22.0.0", "");
    assert!(ran && said.contains("Installing Qwen 0.24.4"), "{said}");
    let (ran, said) = run_qwen(&scene, "v22.0.0", "yes");
    assert!(ran && !said.contains("Installing"), "{said}");
}

fn save(section: &str, previous: Option<&str>, name: &str, values: &[&str]) -> Value {
    let entry =
        json!({"name": name, "remote": false, "target": "sh", "args": [], "values": values});
    json!({"type": "saveEntry", "section": section, "previous": previous, "entry": entry})
}

#[test]
fn an_edit_keeps_comments_and_unknown_keys() {
    let scene = scene();
    let written = r#"// Mine.
{
  "theme": "dark",
  "agent_servers": {
    "Old": {
      "type": "custom", // From Zed.
      "command": "sh",
      "env": {
        "PORT": 80, // Not 8080.
        "MODE": "slow",
      },
    },
  },
}
"#;
    scene.write("home/settings.json", written);
    scene.ask(save("agents", Some("Old"), "New", &["PORT=80", "MODE=fast"]));
    assert_eq!(
        scene.read("home/settings.json"),
        written.replace("Old", "New").replace("slow", "fast")
    );
}

#[test]
fn the_first_edit_makes_the_file() {
    let scene = scene();
    fs::remove_file(scene.path("home/settings.json")).unwrap();
    scene.ask(json!({"type": "setEditor", "command": "vi {file}"}));
    let mut remote = save("servers", None, "wiki", &["Authorization: Bearer ${WIKI_TOKEN}"]);
    remote["entry"]["remote"] = json!(true);
    remote["entry"]["target"] = json!("http://127.0.0.1/mcp?token=${WIKI_TOKEN}&team=orchard");
    scene.ask(remote.clone());
    let view = scene.ask(json!({"type": "readSettings"}));
    assert_eq!(view["editor"], "vi {file}");
    assert_eq!(view["servers"][0]["entry"], remote["entry"]);
}

#[test]
fn a_refused_edit_changes_nothing() {
    let scene = scene();
    let before = scene.read("home/settings.json");
    let key = format!("TOKEN=ghp_{}", "a1B2".repeat(9));
    for (command, reason) in [
        (save("servers", None, "issues", &[&key]), "${MY_KEY}"),
        (save("servers", None, "issues", &[&format!("A=${{A:-{}}}", &key[6..])]), "${MY_KEY}"),
        (save("servers", None, "JFYI", &[]), "Frond's own"),
        (save("agents", None, "test", &[]), "is taken"),
        (save("agents", None, "Other", &["no sign"]), "NAME=value"),
    ] {
        let refusal = scene.refusal(command);
        assert!(refusal.contains(reason), "{refusal}");
        assert_eq!(scene.read("home/settings.json"), before);
    }
    scene.write("home/settings.json", "{ broken");
    assert!(scene.refusal(save("agents", None, "Other", &[])).contains("Nothing was saved"));
    assert_eq!(scene.read("home/settings.json"), "{ broken");
}

#[test]
fn the_users_servers_reach_the_agent_past_bad_entries() {
    let scene = scene();
    let mut settings: Value = serde_json::from_str(&scene.read("home/settings.json")).unwrap();
    settings["agent_servers"]["claude"] = json!({"default_mode": "plan"});
    settings["context_servers"] = json!({
        "good": {"command": "true", "env": {"TOKEN": "x-${GIVEN}"}},
        "older": {"command": {"path": "true", "args": ["-v"], "env": {
            "A": "$GIVEN/bin:$GIVEN", "B": "ann:$GIVEN", "C": "$GIVEN:/bin", "D": "${NO:-/a:/b}",
        }}},
        "quiet": {"enabled": false, "settings": {}},
        "quiet too": {"command": "true", "disabled": true},
        "gone": {"command": "/no/such/server"},
        "off": {"command": "true", "enabled": false},
        "unset": {"command": "true", "args": ["${NOT_GIVEN}"]},
        "extension": {"settings": {}},
        "frond": {"command": "true"},
    });
    scene.write("home/settings.json", &settings.to_string());
    let output = scene.frond(&["run", "--agent", "Test", "Hi"]).env("GIVEN", "y").output().unwrap();
    let said = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success(), "{said}");
    let doctor = scene.frond(&["doctor"]).env("GIVEN", "y").env("TERM", "xterm").output().unwrap();
    assert!(!doctor.status.success());
    for said in [said, String::from_utf8(doctor.stdout).unwrap()] {
        for reason in ["NOT_GIVEN", "no command or url", "Frond's own", "exist. Check the command"]
        {
            assert!(said.contains(reason) && !said.contains("quiet"), "{said}");
        }
    }
    let servers = scene.received("session/new")[0]["mcpServers"].as_array().unwrap().clone();
    assert_eq!(
        servers.iter().map(|it| text(&it["name"])).collect::<Vec<_>>(),
        ["frond", "jfyi", "good", "older"]
    );
    assert_eq!(servers[2]["env"], json!([{"name": "TOKEN", "value": "x-y"}]));
    let values = servers[3]["env"].as_array().unwrap().iter().map(|it| text(&it["value"]));
    assert_eq!(values.collect::<Vec<_>>(), ["y/bin:y", "ann:$GIVEN", "y:/bin", "/a:/b"]);
    assert_eq!(servers[3]["args"], json!(["-v"]));

    let older = || {
        let view = scene.ask(json!({"type": "readSettings"}));
        view["servers"].as_array().unwrap().iter().find(|it| it["name"] == "older").unwrap()["entry"].clone()
    };
    let entry = older();
    scene.ask(
        json!({"type": "saveEntry", "section": "servers", "previous": "older", "entry": entry}),
    );
    assert_eq!(older(), entry);
    assert_eq!(scene.ask(json!({"type": "listAgents"}))["agents"][0]["name"], "Claude");
}

#[test]
fn settings_may_hold_a_tilde_defaults_and_agents_of_the_registry() {
    let scene = scene();
    let agent = format!("exec '{FROND}' scripted-agent '{}'", scene.path("script.json").display());
    program(&scene, "my-agent", &agent);
    program(&scene, "qwen", &format!("[ \"$REGION $2\" = 'north --quiet' ] && {agent}"));
    let args = [
        ("${UNSET:-/srv/gauge}", "/srv/gauge"),
        ("${EMPTY:-a}${GIVEN:-b}${EMPTY}${UNSET:-}", "ay"),
        ("${UNSET:-${GIVEN}/z}", "y/z"),
        ("${UNSET:-~/gauge}", "HOME/gauge"),
        ("${env:GIVEN}", "y"),
        ("$HOME/gauge", "HOME/gauge"),
        ("~", "HOME"),
        ("~other/a~b", "~other/a~b"),
        ("$ecret$GIVEN", "$ecret$GIVEN"),
    ];
    let settings = json!({
        "agent_servers": {
            "mine": {"type": "custom", "command": "~/bin/my-agent"},
            "gemini": {"type": "registry"},
            "qwen-code": {"type": "registry", "args": ["--quiet"], "env": {"REGION": "${UNSET:-north}"}},
        },
        "context_servers": {"gauge": {"command": "~/bin/my-agent", "args": args.map(|it| it.0)}},
    });
    scene.write("home/settings.json", &settings.to_string());
    let home = scene.path("bin").parent().unwrap().display().to_string();
    let frond = |args: &[&str]| {
        let mut frond = scene.frond(args);
        frond.envs([("HOME", &*home), ("GIVEN", "y"), ("EMPTY", ""), ("TERM", "xterm")]);
        let output = frond.env("PATH", scene.path("bin")).output().unwrap();
        let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        (output.status.success(), printed)
    };
    for args in
        [&["doctor"][..], &["run", "--agent", "mine", "Hi"], &["run", "--agent", "qwen-code", "Hi"]]
    {
        let (succeeded, printed) = frond(args);
        assert!(succeeded, "{printed}");
    }
    let gauge = &scene.received("session/new")[0]["mcpServers"][2];
    assert_eq!(gauge["args"], json!(args.map(|it| it.1.replace("HOME", &home))));
    let view = scene.ask(json!({"type": "readSettings"}));
    let listed = scene.ask(json!({"type": "listAgents"}));
    let [presets, custom, all] = [&view["presets"], &view["agents"], &listed["agents"]]
        .map(|it| it.as_array().unwrap().len());
    assert_eq!((custom, all), (1, presets + 1));

    scene.write("home/settings.json", r#"{"agent_servers": {"kiln": {"type": "registry"}}}"#);
    let (succeeded, printed) = frond(&["doctor"]);
    assert!(
        !succeeded && printed.contains("does not know this agent of the registry"),
        "{printed}"
    );
}

#[test]
fn only_fronds_own_tools_on_fronds_own_server_go_unasked() {
    let request = |tool: &str| {
        let call = json!({"toolCallId": tool, "title": tool, "_meta": {"claudeCode": {"toolName": format!("mcp__jfyi__{tool}")}}});
        let options = json!([{"optionId": "y", "name": "Yes", "kind": "allow_once"}, {"optionId": "n", "name": "No", "kind": "reject_once"}]);
        json!({"request": "session/request_permission", "params": {"toolCall": call, "options": options}})
    };
    // Until its `mcp` step the agent has not spoken to Frond's `jfyi`, so it means another.
    let scene = Scene::new(json!([{"steps": [
        request("add_profile_note"),
        {"mcp": {"server": "jfyi", "tool": "get_developer_profile"}},
        request("drop_tables"),
        request("recall_episodic"),
    ]}]));
    let output = scene.frond(&["run", "--agent", "Test", "--json", "Go"]).output().unwrap();
    let session: Value = serde_json::from_slice(&output.stdout).unwrap();
    let answers = [1, 2, 3, 4].map(|index| &session["items"][index]["permission"]);
    assert_eq!(json!(answers), json!(["rejected", null, "rejected", null]));
}

fn guarded() -> Scene {
    let scene = scene();
    let settings = json!({
        "agent_servers": {"Test": {"command": "node", "args": [format!("{FAKES}/guarded.mjs")]}},
        "context_servers": {"wiki": {"url": "http://127.0.0.1/mcp"}},
    });
    scene.write("home/settings.json", &settings.to_string());
    scene
}

fn sign_in(method: &str, key: Option<&str>) -> Value {
    json!({"type": "signIn", "agent": "Test", "method": method, "key": key})
}

#[test]
fn a_key_that_the_agent_forgets_is_held_until_frond_quits() {
    let mut scene = guarded();
    let transcript = |scene: &Scene| scene.start("Hello").lines().join("\n");
    let refusal = scene.refusal(sign_in("gemini-api-key", Some("other-key")));
    assert_eq!(refusal, "Test could not sign you in: [key] is wrong");
    scene.ask(sign_in("api-key", Some("made-up-key")));
    assert!(transcript(&scene).contains("needs you to sign in"));

    scene.ask(sign_in("gemini-api-key", Some("made-up-key")));
    let lines = transcript(&scene);
    assert!(!lines.contains("sign in") && lines.contains("not given wiki"), "{lines}");
    scene.restart();
    assert!(transcript(&scene).contains("needs you to sign in"));
}

#[test]
fn a_terminal_login_is_typed_into_or_cancelled() {
    let scene = guarded();
    let typing = json!({"type": "terminalInput", "agent": "Test", "text": "1234\r"});
    let cancel = json!({"type": "cancelSignIn", "agent": "Test"});
    for (method, action, succeeds) in [("terminal", cancel, false), ("openai", typing, true)] {
        thread::scope(|scope| {
            let login = scope.spawn(|| scene.try_ask(sign_in(method, None)));
            let mut screen = Vec::new();
            let asks_for_code = || {
                let output = scene.ask(json!({"type": "terminalOutput", "agent": "Test"}));
                screen.extend(serde_json::from_value::<Vec<u8>>(output).unwrap());
                String::from_utf8_lossy(&screen).contains("Code:")
            };
            wait(asks_for_code, || method);
            scene.ask(action);
            assert_eq!(login.join().unwrap().is_ok(), succeeds);
        });
    }
}
