//! Stored data: earlier versions, refusals, deletion, and disks that will not take a write.

#[cfg(unix)]
mod deletion;
#[cfg(target_os = "linux")]
mod disks;
#[cfg(unix)]
mod fixtures;

use std::{
    fs,
    path::{Path, PathBuf},
};

use serde_json::{Value, json};

use crate::scene::Scene;

const DATABASES: [&str; 2] = ["frond.db", "jfyi/profile.sqlite3"];

pub(crate) fn files_under(folder: &Path) -> Vec<PathBuf> {
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] }).collect()
}

/// The files under `folder` that have these bytes anywhere.
fn files_containing(folder: &Path, text: &str) -> Vec<String> {
    let holds = |file: &PathBuf| {
        String::from_utf8_lossy(&fs::read(file).unwrap_or_default()).contains(text)
    };
    let name = |file: PathBuf| file.strip_prefix(folder).unwrap().display().to_string();
    files_under(folder).into_iter().filter(holds).map(name).collect()
}

fn rest(scene: &Scene, route: &str, body: Value) -> Value {
    let (method, path) = route.split_once(' ').unwrap();
    let path = format!("/api{path}");
    scene.ask(json!({"type": "jfyi", "method": method, "path": path, "body": body}))["body"].take()
}

fn set_preference(scene: &Scene, key: &str, value: Value) {
    scene.ask(json!({"type": "setPreference", "key": key, "value": value}));
}

fn attach(scene: &Scene, name: &str, base64: &str) -> Value {
    scene.ask(json!({"type": "attach", "name": name, "data": base64}))
}

#[test]
fn each_kind_of_broken_settings_names_its_line_and_survives_a_save() {
    let scene = Scene::new(json!([]));
    for broken in [
        "{\n\n  \"editor\" \"vi\"\n}",
        "{\n\n  \"editor\": 5\n}",
        "{\n\n  \"agent_servers\": [1]\n}",
        "{\n\n  \"editor\": \"vi",
        "{}\n\n{\"editor\": \"vi\"}",
        "// Mine\n\n[{\"Mine\": {\"command\": \"mine\"}}]",
    ] {
        scene.write("home/settings.json", broken);
        let refusal = scene.refusal(json!({"type": "setEditor", "command": "ed"}));
        assert!(refusal.contains("settings.json") && refusal.contains("line 3"), "{refusal}");
        assert_eq!(scene.read("home/settings.json"), broken);
    }
    scene.write("home/settings.json", "{\n\"context_servers\": {\n\"mine\": {\"args\": 1}}}");
    let settings = scene.ask(json!({"type": "readSettings"})).to_string();
    assert!(settings.contains("on line 3"), "{settings}");
}

#[test]
fn settings_that_do_not_decode_are_never_rewritten() {
    let scene = Scene::new(json!([]));
    let (path, latin_1) = (scene.path("home/settings.json"), b"{\n// Gr\xf6\xdfe\n}");
    fs::write(&path, latin_1).unwrap();
    let refusal = scene.refusal(json!({"type": "setEditor", "command": "ed"}));
    assert!(refusal.contains("Cannot save") && refusal.contains("UTF-8"), "{refusal}");
    assert_eq!(fs::read(&path).unwrap(), latin_1);
    assert!(scene.ask(json!({"type": "listAgents"}))["settingsProblem"].is_null());
}
