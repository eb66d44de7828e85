//! Many sessions: attention, archiving, deleting, worktrees and moved folders.

use std::{fs, path::Path};

use model::{Activity, ErrorCode, Event};
use serde_json::json;

use crate::{
    projects::git,
    scene::{Chat, Scene, tag, text},
};

fn edit() -> serde_json::Value {
    json!({"edit": {"path": "a.txt", "text": "new"}, "ask": true})
}

#[test]
fn only_a_session_that_the_user_is_not_looking_at_calls_for_attention() {
    let scene =
        Scene::new(json!([{"when": "edit", "steps": [edit()]}, {"steps": [{"say": "Done."}]}]));
    let (seen, other) = (scene.start("Seen"), scene.start("Other"));
    let mut screen = seen.watch(None);
    screen.wait(|screen| screen.details.is_some());
    let calls = |screen: &crate::feed::Screen| -> Vec<String> {
        let call = |event: &Event| match event {
            Event::Attention { title, text } => Some(format!("{title}: {text}")),
            _ => None,
        };
        screen.log.iter().filter_map(call).collect()
    };

    seen.send("Again");
    other.enqueue("edit");
    screen.wait(|screen| calls(screen) == ["Other: Test needs your answer."]);
    scene.engine().set_focused(false);
    seen.send("Once more");
    screen.wait(|screen| calls(screen)[1..] == ["Seen: Test has ended its turn."]);
    assert!(seen.session().unseen);
    scene.engine().set_focused(true);
    crate::scene::wait(|| !seen.session().unseen, || seen.session());
}

#[test]
fn archiving_ends_the_agent_and_deleting_keeps_the_task() {
    let scene = Scene::new(
        json!([{"when": "edit", "steps": [edit()]}, {"steps": [tag("task.create", json!({"title": "Task"}))]}]),
    );
    let chat = scene.start("Hello");
    scene.ask(json!({"type": "confirmTask", "card": chat.item("action"), "task": {"title": "Task", "description": ""}}));
    chat.enqueue("edit");
    chat.wait_for_line("tool [running] [waiting]");

    scene.ask(json!({"type": "archiveSession", "session": chat.id, "archived": true}));
    assert_eq!((chat.session().archived, chat.session().activity), (true, Activity::Idle));
    chat.send("Back");
    assert!(!chat.session().archived);

    let mut screen = chat.watch(None);
    screen.wait(|screen| screen.details.is_some());
    scene.ask(json!({"type": "deleteSession", "session": chat.id}));
    screen.wait(|screen| screen.log.contains(&Event::SessionsGone { sessions: vec![chat.id] }));
    assert_eq!(scene.archive.sessions(None).unwrap(), []);
    let lineage = scene.ask(json!({"type": "lineage", "project": scene.project()}));
    assert_eq!(
        (&lineage[0]["task"]["title"], &lineage[0]["sessions"]),
        (&json!("Task"), &json!([]))
    );
}

pub(crate) fn in_worktree<'a>(scene: &'a Scene, setup: &str) -> Chat<'a> {
    let start = json!({"type": "startSession", "dir": scene.path("project"), "agent": "Test", "text": "Fix it", "worktree": {"setup": setup}});
    let chat = scene.chat(text(&scene.ask(start)).parse().unwrap());
    chat.wait_for_turns(1);
    chat
}

pub(crate) fn repository() -> Scene {
    let scene = Scene::new(json!([{"steps": [{"say": "Done."}]}]));
    git(&scene, "project", "init");
    git(&scene, "project", "commit --allow-empty --message=Start");
    scene
}

#[test]
fn a_worktree_is_set_up_first_and_its_work_is_never_dropped_unasked() {
    let scene = repository();
    let chat = in_worktree(&scene, "echo made > made.txt; echo Ready");
    let session = chat.session();
    assert_eq!(chat.lines(), ["user: Fix it", "tool: Set up the worktree", "agent: Done."]);
    assert_eq!(chat.export()["items"][1]["output"], "Ready");
    assert_eq!(json!(session.project.id), scene.project());
    assert_eq!(scene.received("session/new")[0]["cwd"], session.dir);

    let remove =
        |force: bool| json!({"type": "removeWorktree", "session": chat.id, "force": force});
    let refusal = scene.try_ask(remove(false)).unwrap_err();
    assert!(
        refusal.code == Some(ErrorCode::Unmerged) && refusal.message.contains("1 changed file"),
        "{refusal}"
    );
    git(&scene, &session.dir, "add .");
    git(&scene, &session.dir, "commit --message=Work");
    assert!(scene.refusal(remove(false)).contains("1 commit on no other branch"));

    scene.ask(remove(true));
    assert!(!Path::new(&session.dir).exists() && chat.session().worktree.is_none());
    assert_eq!(scene.path("project/.git/refs/heads/frond").read_dir().unwrap().count(), 1);
    chat.send("Go on");
    assert_eq!(scene.received("session/resume")[0]["cwd"], session.project.root);
}

#[test]
fn a_failed_set_up_keeps_the_message_and_a_clean_worktree_goes_with_its_branch() {
    let scene = repository();
    let chat = in_worktree(&scene, "echo Broken >&2; exit 2");
    assert_eq!(
        chat.lines()[..2],
        ["user [not_sent]: Fix it", "tool [failed]: Set up the worktree"]
    );
    chat.after_turn(|| scene.ask(json!({"type": "retry", "session": chat.id})));
    assert_eq!(chat.lines()[3..], ["user: Fix it", "agent: Done."]);

    scene.ask(json!({"type": "removeWorktree", "session": chat.id, "force": false}));
    assert!(
        scene
            .path("project/.git/refs/heads/frond")
            .read_dir()
            .map_or(true, |mut branches| branches.next().is_none())
    );
}

#[test]
fn a_moved_folder_is_relinked_with_its_sessions_tasks_and_rules() {
    let mut scene = Scene::new(json!([{"steps": [{"say": "Done."}]}]));
    let (id, other) = (scene.start("One").id, scene.start("Two").id);
    scene.ask(json!({"type": "createTask", "project": scene.project(), "text": {"title": "Task", "description": ""}}));
    let rule = json!({"text": "Use pnpm.", "scope": "project", "project_id": scene.chat(id).session().project.key});
    scene
        .ask(json!({"type": "jfyi", "method": "POST", "path": "/api/profile/rules", "body": rule}));
    fs::rename(scene.path("project"), scene.path("moved")).unwrap();
    scene.restart();
    let chat = scene.chat(id);
    chat.send("Again");
    assert!(chat.lines()[3].contains("is gone"));

    scene.ask(json!({"type": "relink", "session": id, "dir": scene.path("moved")}));
    chat.after_turn(|| scene.ask(json!({"type": "retry", "session": id})));
    assert_eq!(chat.lines()[4..], ["user: Again", "agent: Done."]);
    assert!(scene.last_prompt().contains("Use pnpm."));
    assert_eq!(scene.chat(other).session().dir, chat.session().dir);
    assert_eq!(
        scene.ask(json!({"type": "lineage", "project": chat.session().project.id}))[0]["task"]["title"],
        "Task"
    );
}

#[test]
fn the_sessions_that_closing_would_stop_are_named() {
    let scene = Scene::new(json!([
        {"word": "long", "steps": [{"say": "Busy."}, {"hang": true}]},
        {"steps": []},
    ]));
    scene.start("Hello");
    let chat = scene.begin("long");
    chat.wait_for_line("agent: Busy.");
    assert_eq!(scene.engine().sessions_in_a_turn().unwrap(), ["long"]);

    chat.stop();
    chat.wait_for_turns(1);
    assert_eq!(scene.engine().sessions_in_a_turn().unwrap(), [""; 0]);
}
