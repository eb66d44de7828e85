use serde_json::{Value, json};

use super::{commit, edits, git, in_worktree, repository, script, status};
use crate::scene::{Chat, Scene, text};

fn with_remote() -> Scene {
    let scene = repository(edits(&[("Edit", "a", "new\n")]));
    git(&scene, "", "init --bare remote");
    git(&scene, "project", &format!("remote add disk {}", scene.path("remote").display()));
    scene
}

fn committed(scene: &Scene) -> Chat<'_> {
    let chat = in_worktree(scene, "Edit", json!({"branch": "fix"}));
    commit(scene, &chat);
    chat
}

#[test]
fn a_push_is_never_forced() {
    let scene = with_remote();
    let chat = committed(&scene);
    let push = || {
        scene.ask(json!({"type": "push", "session": chat.id, "remote": "disk"}))["failure"].take()
    };
    assert_eq!((push(), status(&scene, &chat)["unpushed"].take()), (Value::Null, json!(0)));
    git(&scene, "project", "config remote.disk.push +refs/heads/*:refs/heads/*");
    git(&scene, &chat.session().dir, "commit --amend --message=Rewritten");
    assert!(text(&push()["output"]["html"]).contains("[rejected]"));
    assert_eq!(git(&scene, "remote", "log -1 --format=%s fix"), "Work");
    let request = json!({"type": "openPullRequest", "session": chat.id, "remote": "--mirror", "title": "T", "body": ""});
    assert_eq!(scene.refusal(request), "There is no remote --mirror.");
}

#[test]
fn a_prompt_for_a_password_fails_at_once() {
    let scene = with_remote();
    let chat = committed(&scene);
    script(
        &scene,
        "ssh",
        "read -r password </dev/tty; echo 'Permission denied (publickey).' >&2; exit 255",
    );
    git(&scene, "project", &format!("config core.sshCommand {}", scene.path("ssh").display()));
    git(&scene, "project", "remote set-url disk git@example.invalid:a/b");
    let failure =
        scene.ask(json!({"type": "push", "session": chat.id, "remote": "disk"}))["failure"].take();
    assert!(text(&failure["summary"]).contains("cannot answer a prompt"), "{failure}");
}
