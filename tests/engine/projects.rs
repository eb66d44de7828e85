use std::process::Command;

use serde_json::{Value, json};

use crate::scene::Scene;

pub(crate) fn git(scene: &Scene, dir: &str, args: &str) {
    let identity =
        ["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"];
    let output = Command::new("git")
        .args(identity)
        .args(args.split(' '))
        .current_dir(scene.path(dir))
        .output()
        .unwrap();
    assert!(output.status.success(), "{output:?}");
}

fn open(scene: &Scene, dir: &str) -> Value {
    scene.ask(json!({"type": "openWorkspace", "dir": scene.path(dir)}))
}

#[test]
fn folders_of_one_name_stay_apart_and_a_worktree_shares_its_project() {
    let scene = Scene::new(json!([]));
    scene.write("work/app/src/a", "");
    scene.write("play/app/a", "");
    git(&scene, "work/app", "init --initial-branch=trunk");
    git(&scene, "work/app", "commit --allow-empty --message=Start");
    git(&scene, "work/app", "worktree add ../feature");

    let main = open(&scene, "work/app");
    assert_eq!(main["branch"], "trunk");
    assert_ne!(open(&scene, "play/app")["project"]["key"], main["project"]["key"]);
    assert_eq!(open(&scene, "work/app/src")["project"], main["project"]);
    assert_eq!(open(&scene, "work/feature")["project"], main["project"]);
    assert_eq!(open(&scene, "work/feature")["branch"], "feature");
}

#[test]
fn two_spellings_of_a_remote_are_one_project() {
    let scene = Scene::new(json!([]));
    for (dir, remote) in [
        ("ssh", "git@example.com:team/app.git"),
        ("https", "https://user:secret@example.com/team/app"),
    ] {
        scene.write(&format!("{dir}/a"), "");
        git(&scene, dir, "init");
        git(&scene, dir, &format!("remote add origin {remote}"));
        assert_eq!(open(&scene, dir)["project"]["key"], "example.com/team/app");
    }
}

#[test]
fn broken_settings_are_reported_with_their_line_and_left_alone() {
    let scene = Scene::new(json!([]));
    scene.write("home/settings.json", "{}");
    let presets = scene.ask(json!({"type": "listAgents"}))["agents"].take();
    assert_eq!(presets[0]["name"], "Claude");
    let broken = "{\n  \"agent_servers\": {\n    \"Mine\": {\"command\" \"mine\"}\n  }\n}";
    scene.write("home/settings.json", broken);

    let listed = scene.ask(json!({"type": "listAgents"}));
    assert_eq!(listed["agents"], presets);
    assert!(listed["settingsProblem"].as_str().unwrap().contains("line 3"), "{listed}");
    assert_eq!(scene.read("home/settings.json"), broken);
}

#[test]
fn settings_are_read_as_people_type_them() {
    let scene = Scene::new(json!([]));
    let typed = r#"{"theme": "dark", "agent_servers": {"Test": {
        "command": "sh", "args": ["-c", "echo $0 $ON ${GONE-unset} >&2", 8080], // a port
        "env": {"ON": true, "GONE": null,},
    }}}"#;
    let utf16 = format!("\u{feff}{}", typed.replace('\n', "\r\n"));
    let bytes: Vec<u8> = utf16.encode_utf16().flat_map(u16::to_le_bytes).collect();
    std::fs::write(scene.path("home/settings.json"), bytes).unwrap();

    assert!(scene.start("Hello").lines()[1].ends_with("8080 true unset"));
}
