//! A project stays the same project while its remotes and folders change.

use std::fs;

use serde_json::{Value, json};

use crate::{
    projects::git,
    scene::{Chat, Scene, text},
};

const OVEN: &str = "example.com/acme/oven";

fn scene() -> Scene {
    Scene::new(json!([{"steps": [{"say": "Done."}]}]))
}

/// With a history that no other folder has.
fn repository(scene: &Scene, dir: &str, remote: Option<&str>) {
    fs::create_dir_all(scene.path(dir)).unwrap();
    git(scene, dir, "init");
    git(scene, dir, &format!("commit --allow-empty --message={dir}-{}", remote.unwrap_or("")));
    remote.inspect(|remote| git(scene, dir, &format!("remote add origin https://{remote}.git")));
}

fn open(scene: &Scene, dir: &str) -> Value {
    scene.ask(json!({"type": "openWorkspace", "dir": scene.path(dir)}))["project"].take()
}

fn rest(scene: &Scene, method: &str, path: &str, body: Value) -> Value {
    let path = format!("/api/profile/rules{path}");
    let mut reply =
        scene.ask(json!({"type": "jfyi", "method": method, "path": path, "body": body}));
    assert!(reply["status"].as_u64().unwrap() < 300, "{reply}");
    reply["body"].take()
}

fn add_rule(scene: &Scene, dir: &str, rule: &str) {
    rest(scene, "POST", "", json!({"text": rule, "project_id": open(scene, dir)["key"]}));
}

fn rules_for(scene: &Scene, project: &str) -> Vec<String> {
    let rules = rest(scene, "GET", &format!("?project_context={project}"), Value::Null);
    rules.as_array().unwrap().iter().map(|rule| text(&rule["text"])).collect()
}

fn rules_in(scene: &Scene, dir: &str) -> Vec<String> {
    rules_for(scene, &text(&open(scene, dir)["key"]))
}

fn add_task(scene: &Scene, dir: &str) {
    let task = json!({"title": "Task", "description": ""});
    scene.ask(json!({"type": "createTask", "project": open(scene, dir)["id"], "text": task}));
}

fn task_count(scene: &Scene, dir: &str) -> usize {
    let lineage = scene.ask(json!({"type": "lineage", "project": open(scene, dir)["id"]}));
    lineage.to_string().matches(r#""title":"Task""#).count()
}

fn start_in<'a>(scene: &'a Scene, dir: &str, worktree: Value) -> Chat<'a> {
    let start = json!({"type": "startSession", "dir": scene.path(dir), "agent": "Test", "text": "Hi", "worktree": worktree});
    let chat = scene.chat(text(&scene.ask(start)).parse().unwrap());
    chat.wait_for_turns(1);
    chat
}

#[test]
fn rules_follow_a_project_that_gains_changes_and_loses_its_remote() {
    let scene = scene();
    repository(&scene, "project", None);
    add_rule(&scene, "project", "Bake with rye");
    rest(&scene, "POST", "", json!({"text": "By name", "project_id": "project"}));
    let first = scene.start("Hello");
    for change in [
        "remote add origin git@example.com:acme/oven.git",
        "remote set-url origin git@example.com:acme/kiln.git",
        "remote remove origin",
    ] {
        git(&scene, "project", change);
        first.send("Again");
        assert_eq!(scene.last_prompt(), "Again", "nothing is withdrawn after {change}");
        scene.start("Hello");
        let told = scene.last_prompt();
        assert!(told.contains("Bake with rye") && told.contains("By name"), "{change}: {told}");
    }
    assert_eq!(first.session().project.key, "example.com/acme/kiln");
    assert_eq!(rest(&scene, "GET", "", Value::Null)[0]["project_id"], "example.com/acme/kiln");
    for name in [OVEN, &first.session().dir, "project"] {
        assert_eq!(rules_for(&scene, name), ["Bake with rye", "By name"], "{name}");
    }
    repository(&scene, "other/project", None);
    assert!(!rules_in(&scene, "other/project").contains(&"Bake with rye".into()));
}

#[test]
fn an_open_session_gets_the_rules_of_the_remote_that_its_folder_gains() {
    let scene = scene();
    repository(&scene, "clone", Some(OVEN));
    add_rule(&scene, "clone", "From the clone");
    repository(&scene, "project", None);
    add_rule(&scene, "project", "From the folder");
    let chat = scene.start("Hello");
    git(&scene, "project", "remote add origin git@example.com:acme/oven.git");
    chat.send("Again");
    assert!(scene.last_prompt().contains("From the clone"));
    assert_eq!(rules_in(&scene, "clone"), ["From the clone", "From the folder"]);
}

#[test]
fn clones_stay_one_project_until_each_has_a_new_remote_of_its_own() {
    let scene = scene();
    repository(&scene, "blog", Some(OVEN));
    repository(&scene, "shop", Some(OVEN));
    add_rule(&scene, "blog", "Shared");
    add_task(&scene, "shop");
    git(&scene, "blog", "remote set-url origin https://example.com/me/blog");
    assert_eq!((task_count(&scene, "blog"), task_count(&scene, "shop")), (1, 1));
    assert_eq!(rules_in(&scene, "shop"), ["Shared"]);

    git(&scene, "shop", "remote set-url origin https://example.com/me/shop");
    add_rule(&scene, "shop", "Sell");
    add_rule(&scene, "blog", "Write");
    assert_eq!(rules_in(&scene, "shop"), ["Shared", "Sell"]);
    assert_eq!(rules_in(&scene, "blog"), ["Shared", "Write"]);
    assert_eq!(task_count(&scene, "shop"), 1);
}

#[test]
fn a_moved_folder_keeps_its_rules_tasks_knowledge_sessions_and_worktrees() {
    let scene = scene();
    repository(&scene, "project", None);
    add_rule(&scene, "project", "Bake with rye");
    add_task(&scene, "project");
    let (plain, apart) = (scene.start("Hello").id, start_in(&scene, "project", json!({})).id);
    let entry =
        json!({"name": "proofing", "description": "D", "entryType": "project", "body": "B"});
    scene.ask(json!({"type": "createEntry", "project": scene.project(), "entry": entry}));

    // First as on one disk, then as from one disk to another.
    fs::rename(scene.path("project"), scene.path("bakery")).unwrap();
    assert_eq!(rules_in(&scene, "bakery"), ["Bake with rye"]);
    fs::create_dir_all(scene.path("disk/bakery")).unwrap();
    for name in ["bakery/.git", "bakery/.frond"] {
        fs::rename(scene.path(name), scene.path("disk").join(name)).unwrap();
    }
    fs::remove_dir_all(scene.path("bakery")).unwrap();
    assert_eq!(rules_in(&scene, "disk/bakery"), ["Bake with rye"]);

    assert_eq!(task_count(&scene, "disk/bakery"), 1);
    scene.chat(plain).send("Again");
    assert_eq!(scene.received("session/resume")[0]["cwd"], open(&scene, "disk/bakery")["root"]);
    assert!(scene.last_prompt().contains("proofing"), "{}", scene.last_prompt());
    assert_eq!(open(&scene, &scene.chat(apart).session().dir), open(&scene, "disk/bakery"));
    fs::create_dir(scene.path("project")).unwrap();
    assert_eq!((rules_in(&scene, "project").len(), task_count(&scene, "project")), (0, 0));
}

#[test]
fn another_repository_at_the_same_path_is_another_project() {
    let scene = scene();
    repository(&scene, "project", Some(OVEN));
    add_rule(&scene, "project", "Bake with rye");
    add_task(&scene, "project");
    fs::remove_dir_all(scene.path("project")).unwrap();
    repository(&scene, "project", Some("example.com/acme/mill"));
    assert_eq!((rules_in(&scene, "project").len(), task_count(&scene, "project")), (0, 0));

    repository(&scene, "again", Some(OVEN));
    assert_eq!((rules_in(&scene, "again").len(), task_count(&scene, "again")), (1, 1));
}

#[test]
fn rules_that_an_earlier_version_stranded_come_back() {
    let mut scene = scene();
    let folders = [("gained", None), ("changed", Some(OVEN)), ("lost", Some("example.com/a/lost"))];
    for (dir, remote) in folders {
        repository(&scene, dir, remote);
        add_rule(&scene, dir, dir);
        start_in(&scene, dir, Value::Null);
    }
    scene.restart();
    git(&scene, "gained", "remote add origin https://example.com/new/gained");
    git(&scene, "changed", "remote set-url origin https://example.com/new/changed");
    git(&scene, "lost", "remote remove origin");
    // That version overwrote the key when it opened a folder, and kept no aliases.
    let run = |file: &str, sql: &str| {
        rusqlite::Connection::open(scene.path(file)).unwrap().execute_batch(sql).unwrap();
    };
    run(
        "home/frond.db",
        "UPDATE projects SET key = iif(name = 'lost', root, 'example.com/new/' || name);
         UPDATE projects SET remote = nullif(key, root), head = NULL, folder_stamp = NULL,
         may_have_stranded_rules = 1",
    );
    run("home/jfyi/profile.sqlite3", "DELETE FROM project_aliases");

    scene.restart();
    assert_eq!(rules_for(&scene, "example.com/new/gained"), ["gained"]);
    for (dir, _) in folders {
        assert_eq!(rules_in(&scene, dir), [dir]);
    }
}

#[test]
fn a_typed_project_is_resolved_or_refused_with_a_hint() {
    let scene = scene();
    repository(&scene, "project", Some(OVEN));
    scene.write("project/src/a", "");
    open(&scene, "project");
    let inside = format!("{}/src/../src/", scene.path("project").display());
    for typed in [&*inside, "https://example.com/acme/oven/tree/main", "'example.com/acme/oven'"] {
        let rule = rest(&scene, "POST", "", json!({"text": typed, "project_id": typed}));
        assert_eq!(rule["project_id"], OVEN, "{typed}");
    }
    rest(&scene, "POST", "", json!({"text": "Short", "project_id": "acme/oven"}));
    assert_eq!(rules_in(&scene, "project").len(), 4);

    for typed in ["~/no/such/folder/of/frond", "./oven", "..", "$HOME/oven", "~ann/oven"] {
        let body = json!({"text": "Rule", "project_id": typed});
        let post =
            json!({"type": "jfyi", "method": "POST", "path": "/api/profile/rules", "body": body});
        let reply = scene.ask(post);
        assert!(text(&reply["body"]["detail"]).contains("Give the folder's full path"), "{reply}");
    }
}
