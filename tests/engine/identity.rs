//! A project stays the same project while its remotes and folders change.

use std::fs;

use serde_json::{Value, json};

use crate::{
    projects::git,
    scene::{Chat, Scene, text},
};

const OVEN: &str = "example.com/acme/oven";
const KILN: &str = "example.com/acme/kiln";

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

/// Frond sees the change at once.
fn set_remote(scene: &Scene, dir: &str, remote: &str) {
    git(scene, dir, &format!("config remote.origin.url https://{remote}.git"));
    open(scene, dir);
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
fn a_clone_leaves_with_a_copy_and_is_joined_by_the_last_that_follows() {
    let scene = scene();
    repository(&scene, "first", Some(OVEN));
    git(&scene, "", "clone first second");
    set_remote(&scene, "second", OVEN);
    add_rule(&scene, "first", "Shared");
    add_task(&scene, "first");
    add_task(&scene, "second");
    set_remote(&scene, "second", KILN);
    add_rule(&scene, "second", "Second");
    add_rule(&scene, "first", "First");
    assert_eq!(open(&scene, "first")["key"], OVEN);
    assert_eq!(rules_in(&scene, "first"), ["Shared", "First"]);
    assert_eq!(rules_in(&scene, "second"), ["Shared", "Second"]);
    assert_eq!((task_count(&scene, "first"), task_count(&scene, "second")), (1, 1));

    set_remote(&scene, "first", KILN);
    for dir in ["first", "second"] {
        assert_eq!(rules_in(&scene, dir), ["Shared", "Second", "First"]);
        assert_eq!(task_count(&scene, dir), 2);
    }
    assert_eq!(rest(&scene, "GET", "", Value::Null).as_array().unwrap().len(), 3);
    assert_eq!(rules_for(&scene, OVEN).len(), 3);

    // A clone that has changed already, or is deleted, holds nothing back.
    git(&scene, "first", "remote set-url origin https://example.com/acme/hearth");
    set_remote(&scene, "second", "example.com/acme/hearth");
    assert_eq!(task_count(&scene, "second"), 2);
    fs::remove_dir_all(scene.path("first")).unwrap();
    set_remote(&scene, "second", OVEN);
    assert_eq!((rules_in(&scene, "second").len(), task_count(&scene, "second")), (3, 2));
}

#[test]
fn a_remote_that_was_set_by_mistake_leaves_no_rules_on_either_side() {
    for (own, has_clone) in [(None, false), (Some(KILN), false), (Some(KILN), true)] {
        let scene = scene();
        repository(&scene, "oven", Some(OVEN));
        repository(&scene, "kiln", own);
        add_rule(&scene, "oven", "Bake");
        add_rule(&scene, "kiln", "Fire");
        add_task(&scene, "kiln");
        if has_clone {
            git(&scene, "", "clone kiln clone");
            set_remote(&scene, "clone", KILN);
        }
        set_remote(&scene, "kiln", OVEN);
        add_rule(&scene, "kiln", "Meanwhile");
        set_remote(&scene, "kiln", KILN);
        assert_eq!(open(&scene, "oven")["key"], OVEN);
        assert_eq!(rules_in(&scene, "oven"), ["Bake", "Meanwhile"]);
        assert_eq!(rules_in(&scene, "kiln"), ["Fire", "Meanwhile"]);
        assert_eq!((task_count(&scene, "oven"), task_count(&scene, "kiln")), (0, 1));
    }
}

#[test]
fn a_clone_with_an_old_address_cannot_take_the_project_elsewhere() {
    let scene = scene();
    repository(&scene, "shop", Some(OVEN));
    add_rule(&scene, "shop", "Shared");
    set_remote(&scene, "shop", "example.com/me/shop");
    repository(&scene, "blog", Some(OVEN));
    assert_eq!(rules_in(&scene, "blog"), ["Shared"]);
    fs::rename(scene.path("shop"), scene.path("away")).unwrap();
    set_remote(&scene, "blog", "example.com/me/blog");
    add_rule(&scene, "blog", "Write");
    add_rule(&scene, "away", "Sell");
    assert_eq!(open(&scene, "away")["key"], "example.com/me/shop");
    assert_eq!(rules_in(&scene, "away"), ["Shared", "Sell"]);
    assert_eq!(rules_in(&scene, "blog"), ["Shared", "Write"]);
}

#[test]
fn a_project_without_a_remote_gives_nothing_to_what_takes_its_path() {
    let scene = scene();
    let rename = |from: &str, to: &str| fs::rename(scene.path(from), scene.path(to)).unwrap();
    let plain = |dir: &str| fs::create_dir(scene.path(dir)).unwrap();
    let local = |dir: &str| repository(&scene, dir, None);
    let cloned = |dir: &str| repository(&scene, dir, Some(OVEN));
    for (dir, make_new) in [("a", &plain as &dyn Fn(&str)), ("b", &local), ("c", &cloned)] {
        let old = &format!("{dir}-old");
        if dir == "a" {
            plain(old);
        } else {
            local(old);
        }
        rename(old, dir);
        add_rule(&scene, dir, old);
        add_task(&scene, dir);
        rename(dir, old);
        make_new(dir);
        assert_eq!((rules_in(&scene, dir).len(), task_count(&scene, dir)), (0, 0), "{dir}");
        add_rule(&scene, dir, dir);
        assert_eq!((rules_in(&scene, old), task_count(&scene, old)), (vec![old.clone()], 1));

        rename(dir, "aside");
        rename(old, dir);
        rename("aside", old);
        assert_eq!(rules_in(&scene, dir), [old.as_str()]);
        assert_eq!(rules_in(&scene, old), [dir]);
    }
}

#[test]
fn a_folder_stays_its_project_through_new_histories_and_backups() {
    let scene = scene();
    let rename = |from: &str, to: &str| fs::rename(scene.path(from), scene.path(to)).unwrap();
    let check = |step: &str| assert_eq!(rules_in(&scene, "mill"), ["Grind"], "{step}");
    scene.write("mill/a", "");
    add_rule(&scene, "mill", "Grind");
    scene.write("backup/a", "");
    fs::remove_dir_all(scene.path("mill")).unwrap();
    rename("backup", "mill");
    check("a plain backup");
    for step in ["init", "commit --allow-empty -m one", "commit --amend --allow-empty -m two"] {
        git(&scene, "mill", step);
        check(step);
    }
    fs::remove_dir_all(scene.path("mill/.git")).unwrap();
    repository(&scene, "mill", None);
    check("a new .git");

    git(&scene, "", "clone mill backup");
    git(&scene, "backup", "remote remove origin");
    git(&scene, "mill", "commit --allow-empty -m later");
    check("a later commit");
    fs::remove_dir_all(scene.path("mill")).unwrap();
    rename("backup", "mill");
    check("an older backup");

    rename("mill", "unmounted");
    fs::create_dir(scene.path("mill")).unwrap();
    open(&scene, "mill");
    fs::remove_dir(scene.path("mill")).unwrap();
    rename("unmounted", "mill");
    check("back after an empty mount point");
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
    // This one has had no turn.
    repository(&scene, "source", None);
    git(&scene, "", "clone source cloned");
    add_rule(&scene, "cloned", "cloned");
    scene.restart();
    git(&scene, "cloned", "remote set-url origin https://example.com/new/cloned");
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
    for dir in ["gained", "changed", "lost", "cloned"] {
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
