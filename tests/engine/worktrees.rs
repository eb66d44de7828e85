//! Worktrees with submodules, and git as the user has set it up.

use std::{fs, path::Path};

use serde_json::json;

use crate::{
    projects::git,
    scene::{Chat, Scene},
    sessions::{in_worktree, repository},
};

const LOCAL: &str = "-c protocol.file.allow=always";

/// `libs/outer` is a submodule, and has the submodule `inner`.
fn with_submodules() -> Scene {
    let scene = repository();
    for name in ["inner", "outer"] {
        scene.write(&format!("{name}/a"), name);
        for command in ["init", "add .", "commit --message=Start"] {
            git(&scene, name, command);
        }
    }
    for (parent, child) in [("outer", "../inner inner"), ("project", "../outer libs/outer")] {
        git(&scene, parent, &format!("{LOCAL} submodule add {child}"));
        git(&scene, parent, "commit --message=Submodule");
    }
    scene
}

fn checked_out(scene: &Scene) -> Chat<'_> {
    in_worktree(scene, &format!("git {LOCAL} submodule update --init --recursive"))
}

fn frond_branches(scene: &Scene) -> usize {
    scene.path("project/.git/refs/heads/frond").read_dir().map_or(0, Iterator::count)
}

#[test]
fn a_clean_worktree_with_submodules_goes_without_force() {
    let scene = with_submodules();
    let chat = checked_out(&scene);
    let dir = chat.session().dir;
    assert!(Path::new(&dir).join("libs/outer/inner/a").exists());
    scene.write("project/.git/info/exclude", "cache/\n");
    scene.write(&format!("{dir}/cache/.git"), "");
    scene.ask(json!({"type": "removeWorktree", "session": chat.id, "force": false}));
    assert!(!Path::new(&dir).exists() && frond_branches(&scene) == 0);
}

#[test]
fn work_in_submodules_and_nested_repositories_is_named_before_it_is_lost() {
    let scene = with_submodules();
    let chat = checked_out(&scene);
    let dir = chat.session().dir;
    let (outer, inner) = (format!("{dir}/libs/outer"), format!("{dir}/libs/outer/inner"));
    // On a branch that is not checked out, so that no status shows it.
    for command in ["switch -c side", "commit --allow-empty --message=Work", "checkout HEAD~"] {
        git(&scene, &outer, command);
    }
    scene.write(&format!("{inner}/a"), "Stashed");
    git(&scene, &inner, "stash");
    scene.write(&format!("{inner}/b"), "New");
    scene.write("project/.git/info/exclude", "vendor/\n");
    git(&scene, &dir, "init vendor");
    git(&scene, &format!("{dir}/vendor"), "commit --allow-empty --message=Work");

    let losses = || scene.ask(json!({"type": "worktreeLosses", "session": chat.id}));
    let in_submodules = [
        "1 commit in libs/outer not pushed, which would be lost",
        "stashed changes in libs/outer/inner, which would be lost",
    ];
    assert_eq!(
        losses(),
        json!([
            "1 changed file not committed, which would be lost (libs/outer/inner/b)",
            "1 commit in vendor not pushed, which would be lost",
            in_submodules[0],
            in_submodules[1],
        ])
    );
    let remove = |force| json!({"type": "removeWorktree", "session": chat.id, "force": force});
    assert!(scene.refusal(remove(false)).contains(in_submodules[0]));

    fs::remove_dir_all(&dir).unwrap();
    assert_eq!(losses(), json!(in_submodules));
    scene.ask(remove(true));
    assert!(!scene.path("project/.git/worktrees").exists());
}

#[test]
fn a_worktree_that_cannot_be_checked_out_leaves_nothing() {
    let scene = repository();
    scene.write("project/.gitattributes", "* filter=broken");
    for command in [
        "add .",
        "commit --message=Filter",
        "config filter.broken.smudge false",
        "config filter.broken.required true",
    ] {
        git(&scene, "project", command);
    }
    let start = json!({"type": "startSession", "dir": scene.path("project"), "agent": "Test", "text": "Hi", "worktree": {}});
    assert!(scene.refusal(start).contains("filter broken failed"));
    assert_eq!(frond_branches(&scene), 0);
    assert_eq!(scene.path("home/worktrees/project").read_dir().unwrap().count(), 0);
}

#[test]
fn a_repository_that_git_distrusts_is_reported_with_the_remedy() {
    let scene = repository();
    let mut run = scene.frond(&["run", "--agent", "Test", "Hello"]);
    // This is how git's own tests stand in for a second user.
    run.env("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1").env("GIT_CONFIG_GLOBAL", "/dev/null");
    let output = run.env("GIT_CONFIG_NOSYSTEM", "1").output().unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && said.contains("--add safe.directory"), "{said}");
}
