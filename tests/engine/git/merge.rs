use serde_json::{Value, json};

use super::{LINES, commit, commit_of, edits, git, in_worktree, repository, script, status};
use crate::scene::{Chat, Scene};

fn merge(scene: &Scene, chat: &Chat, squash: Option<&str>) -> Value {
    scene.ask(json!({"type": "merge", "session": chat.id, "squash": squash}))["failure"].take()
}

fn commit_on_main(scene: &Scene, name: &str, text: &str) {
    scene.write(&format!("project/{name}"), text);
    git(scene, "project", &format!("commit --message=Mine {name}"));
}

fn position(scene: &Scene, chat: &Chat) -> [Value; 3] {
    let status = status(scene, chat);
    ["ahead", "behind", "dirty"].map(|name| status[name].clone())
}

#[test]
fn a_worktree_has_the_chosen_branch_base_and_ignored_files() {
    let scene = repository(edits(&[("Edit", "a", "new\n")]));
    git(&scene, "project", "branch release");
    commit_on_main(&scene, "b", "only on main\n");
    scene.write("project/.git/info/exclude", ".env*\nbuild/\n");
    [".env", ".env.other", "build/out", "draft"]
        .iter()
        .for_each(|name| scene.write(&format!("project/{name}"), "KEY"));
    let choices = scene.ask(json!({"type": "worktreeChoices", "dir": scene.path("project")}));
    assert_eq!(
        [&choices["ignored"], &choices["uncommitted"]],
        [&json!([".env", ".env.other"]), &json!(["draft"])]
    );

    for (branch, cause) in
        [("release", "already"), ("two words", "does not take"), ("-f", "does not take")]
    {
        let start = json!({"type": "startSession", "dir": scene.path("project"), "agent": "Test", "text": "Hi", "worktree": {"branch": branch}});
        assert!(scene.refusal(start).contains(cause));
    }
    let chat = in_worktree(
        &scene,
        "Edit",
        json!({"branch": "fix/a", "base": "release", "copy": [".env", "../script.json", "draft"]}),
    );
    let dir = chat.session().dir;
    assert_eq!(
        git(&scene, &dir, "status --porcelain --ignored --branch"),
        "## fix/a\n M a\n!! .env"
    );
    commit(&scene, &chat);
    // Nobody has the base checked out.
    assert_eq!(merge(&scene, &chat, None), Value::Null);
    assert_eq!(git(&scene, "project", "log --format=%s release"), "Work\nStart");
    scene.ask(json!({"type": "removeWorktree", "session": chat.id, "force": false}));
    assert_eq!(git(&scene, "project", "branch --format=%(refname:short)"), "main\nrelease");
}

#[test]
fn a_merge_keeps_what_is_uncommitted_in_the_base_or_does_not_happen() {
    let scene = repository(edits(&[("Edit", "a", "new\n")]));
    let chat = in_worktree(&scene, "Edit", json!({"branch": "fix"}));
    commit(&scene, &chat);
    commit_on_main(&scene, "b", "moved on\n");
    assert_eq!(position(&scene, &chat), [1, 1, 0]);
    scene.write("project/a", "mine\n");
    scene.write("project/c", "staged\n");
    git(&scene, "project", "add c");
    git(&scene, "project", "config merge.autoStash true");
    assert_eq!(merge(&scene, &chat, None)["output"]["html"], "a");
    assert_eq!(
        (scene.read("project/a"), git(&scene, "project", "log -1 --format=%s")),
        ("mine\n".into(), "Mine".into())
    );

    scene.write("project/a", LINES);
    let other = scene.begin("Hang");
    other.wait_for_line("agent: Busy.");
    assert!(scene.refusal(json!({"type": "merge", "session": chat.id})).contains("is working in"));
    other.stop();
    other.wait_for_turns(1);
    assert_eq!(merge(&scene, &chat, None), Value::Null);
    assert_eq!(
        git(&scene, "project", "log --first-parent --format=%s"),
        "Merge branch 'fix' into main\nMine\nStart"
    );
    assert_eq!(
        (scene.read("project/a"), git(&scene, "project", "status --porcelain")),
        ("new\n".into(), "M  c".into())
    );
}

#[test]
fn a_merge_never_overwrites_an_ignored_file() {
    let scene = repository(edits(&[("Add", ".env", "theirs\n")]));
    let chat = in_worktree(&scene, "Add", json!({}));
    commit(&scene, &chat);
    scene.write("project/.git/info/exclude", ".env\n");
    scene.write("project/.env", "my key\n");
    assert_eq!(
        (merge(&scene, &chat, None)["cause"].take(), scene.read("project/.env")),
        (json!("program"), "my key\n".into())
    );
}

#[test]
fn a_branch_can_be_squashed_again_and_then_goes_without_a_question() {
    let scene = repository(edits(&[("Edit", "a", "new\n"), ("More", "a", "newer\n")]));
    let chat = in_worktree(&scene, "Edit", json!({}));
    commit(&scene, &chat);
    script(&scene, "hooks/commit-msg", "! grep -q Bad \"$1\"");
    assert_eq!(
        merge(&scene, &chat, Some("Bad"))["summary"],
        "The commit-msg hook refused, so nothing was merged."
    );
    assert_eq!(merge(&scene, &chat, Some("First")), Value::Null);
    assert_eq!(position(&scene, &chat), [0, 0, 0]);
    chat.send("More");
    commit(&scene, &chat);
    assert_eq!(merge(&scene, &chat, Some("Second")), Value::Null);
    assert_eq!(
        (git(&scene, "project", "log --format=%s"), scene.read("project/a")),
        ("Second\nFirst\nStart".into(), "newer\n".into())
    );
    assert_eq!(scene.ask(json!({"type": "worktreeLosses", "session": chat.id})), json!([]));
}

#[test]
fn a_conflict_leaves_the_base_untouched_and_the_agent_resolves_it() {
    let scene = repository(edits(&[("Edit", "a", "theirs\n"), ("Resolve", "a", "both\n")]));
    let chat = in_worktree(&scene, "Edit", json!({}));
    commit(&scene, &chat);
    commit_on_main(&scene, "a", "mine\n");
    commit_on_main(&scene, "b", "mine\n");
    let tip = git(&scene, "project", "rev-parse HEAD");
    assert_eq!(merge(&scene, &chat, None)["cause"], "conflict");
    assert_eq!(
        (git(&scene, "project", "rev-parse HEAD"), git(&scene, "project", "status --porcelain")),
        (tip, String::new())
    );

    chat.after_turn(|| scene.ask(json!({"type": "resolveConflicts", "session": chat.id})));
    assert!(scene.last_prompt().contains("<frond-files>\na\n"));
    assert_eq!(scene.refusal(commit_of(&scene, &chat)), "a still has conflict marks.");
    chat.send("Resolve");
    commit(&scene, &chat);
    assert_eq!(position(&scene, &chat), [2, 0, 0]);
    assert_eq!(merge(&scene, &chat, None), Value::Null);
    assert_eq!(["a", "b"].map(|name| scene.read(&format!("project/{name}"))), ["both\n", "mine\n"]);
}

#[test]
fn a_base_that_is_being_rebased_is_left_alone() {
    let scene = repository(edits(&[("Edit", "a", "new\n")]));
    let chat = in_worktree(&scene, "Edit", json!({}));
    commit(&scene, &chat);
    git(&scene, "project", "-c sequence.editor=sed\t-i\ts/pick/edit/ rebase --interactive --root");
    assert_eq!(merge(&scene, &chat, None)["cause"], "program");
    assert_eq!(git(&scene, "project", "log --format=%s main"), "Start");
}

#[test]
fn only_the_files_in_the_way_are_stashed_and_only_when_asked() {
    let scene = repository(edits(&[("Edit", "[new]", "agent\n")]));
    let chat = in_worktree(&scene, "Edit", json!({}));
    commit(&scene, &chat);
    ["[new]", "n", "b"].iter().for_each(|name| scene.write(&format!("project/{name}"), "mine\n"));
    assert_eq!(merge(&scene, &chat, None)["cause"], "dirty_base");
    let merged = scene.ask(json!({"type": "merge", "session": chat.id, "stash": true}));
    assert_eq!(
        (&merged["failure"], &status(&scene, &chat)["merged"]),
        (&Value::Null, &json!(true))
    );
    assert_eq!(
        ["[new]", "n", "b"].map(|name| scene.read(&format!("project/{name}"))),
        ["agent\n", "mine\n", "mine\n"]
    );
    assert_eq!(git(&scene, "project", "show stash^3:[new]"), "mine");
}

#[test]
fn a_renamed_base_is_chosen_again_and_its_hook_can_refuse() {
    let scene = repository(edits(&[("Edit", "a", "agent\n")]));
    let chat = in_worktree(&scene, "Edit", json!({}));
    commit(&scene, &chat);
    commit_on_main(&scene, "b", "moved\n");
    git(&scene, "project", "branch -m main trunk");
    assert_eq!(status(&scene, &chat)["lostBase"], "main");
    scene.ask(json!({"type": "setBase", "session": chat.id, "base": "trunk"}));
    super::script(&scene, "hooks/pre-merge-commit", "exit 1");
    assert_eq!(
        merge(&scene, &chat, None)["summary"],
        "The pre-merge-commit hook refused, so nothing was merged."
    );
}
