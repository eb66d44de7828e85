use std::os::unix::fs::{MetadataExt, PermissionsExt};

use model::{ChangeKind, Doubt, ErrorCode};

use super::*;

fn names(turn: &TurnView) -> Vec<String> {
    let files = turn.changes.clone().unwrap().files.into_iter();
    let name = |file: model::ChangedFile| match file.from {
        Some(from) => format!("{from} -> {}", file.path),
        None => file.path,
    };
    files.map(name).collect()
}

#[test]
fn what_crosses_the_ignore_boundary_is_moved_back() {
    let scene = scene();
    shell(
        &scene,
        "printf '/data/\\n/old/local.db\\n/attic/\\n' > .gitignore; mkdir data old old/empty attic
         echo rows > data/only; echo more > old/local.db; echo a > old/a.py; echo b > b.py
         git init -q old/nested",
    );
    let before = tree(&scene.path("project"));
    let moves = "mkdir src; mv data src/data; mv old new; mv b.py attic/c.py";
    let (_, turn) = play(&scene, "run", || shell(&scene, moves));
    let after = tree(&scene.path("project"));
    assert_eq!(
        names(&turn),
        [
            "b.py -> attic/c.py",
            "old/a.py -> new/a.py",
            "old/local.db -> new/local.db",
            "old/nested/.git -> new/nested/.git",
            "data -> src/data"
        ]
    );

    scene.ask(answer(&turn, &question(&scene, &turn), &[]));
    assert_eq!(tree(&scene.path("project")), before);
    let folders = ["old/empty", "new", "src"].map(|it| scene.path("project").join(it).exists());
    assert_eq!(folders, [true, false, false]);
    scene.ask(json!({"type": "redo", "turn": turn.id, "force": false}));
    assert_eq!(tree(&scene.path("project")), after);
}

#[test]
fn a_file_that_may_exist_nowhere_else_is_named_and_not_ticked() {
    let scene = scene();
    shell(&scene, "echo data/ > .gitignore; mkdir data; echo rows > data/only; echo x > ../far");
    age(&scene);
    let (_, turn) = play(&scene, "run", || shell(&scene, "mv data/only ../far .; echo 1 > made"));

    let refusal = scene.try_ask(undo(&turn, false)).unwrap_err();
    assert_eq!(refusal.code, Some(ErrorCode::Risky));
    assert!(refusal.message.contains("far, only may be all that is left"), "{refusal}");
    let asked = question(&scene, &turn);
    let groups = asked["groups"].as_array().unwrap().iter();
    assert_eq!(
        json!(Vec::from_iter(groups.map(|it| json!([it["ticked"], it["paths"]])))),
        json!([[false, ["far", "only"]], [true, ["made"]]])
    );

    // An answer does not cover what has happened since the question.
    scene.write("project/made", "mine");
    assert!(scene.refusal(answer(&turn, &asked, &["far", "only"])).contains("made changed again"));
    scene.ask(answer(&turn, &question(&scene, &turn), &["far", "only"]));
    let left = tree(&scene.path("project")).into_keys();
    assert_eq!(Vec::from_iter(left), [".gitignore", "far", "only"]);
}

#[test]
fn what_the_user_saves_during_a_turn_without_commands_is_left_alone() {
    let scene = scene();
    scene.write("project/mine.txt", "old");
    let (chat, turn) = play(&scene, "edit", || scene.write("project/mine.txt", "saved"));
    let summary = turn.changes.clone().unwrap();
    assert_eq!((names(&turn), summary.others), (vec!["a.txt".into()], 1));
    let of_session = scene.ask(json!({"type": "review", "session": chat.id}));
    assert_eq!(of_session["files"].as_array().unwrap().len(), 1);

    scene.ask(undo(&turn, false));
    assert_eq!(tree(&scene.path("project")), [("mine.txt".into(), "saved".into())].into());
}

#[test]
fn an_edit_by_the_user_to_the_agent_s_file_is_asked_about() {
    for mine in ["echo mine >> a.txt", "chmod +x a.txt", "mv a.txt b.txt", "rm a.txt"] {
        let scene = scene();
        scene.write("project/a.txt", "by the agent\nnot\n");
        let (_, turn) = play(&scene, "edit", || shell(&scene, mine));
        assert_eq!(turn.changes.clone().unwrap().files[0].doubt, Some(Doubt::AlsoEdited), "{mine}");
        assert!(scene.refusal(undo(&turn, false)).contains(".txt changed in more ways"));
    }
}

#[test]
fn a_copy_of_ignored_data_that_is_gone_is_not_ticked() {
    for work in ["cp -r data store; rm -r data", "cp -r data store; rm -r data; mkdir data"] {
        let scene = scene();
        shell(&scene, "echo data/ > .gitignore; mkdir data; echo rows > data/db");
        age(&scene);
        let (_, turn) = play(&scene, "run", || shell(&scene, work));
        assert_eq!(turn.changes.clone().unwrap().gaps.unrestorable[0].path, "data");
        let group = question(&scene, &turn)["groups"][0].take();
        assert_eq!([&group["ticked"], &group["paths"]], [&json!(false), &json!(["store/db"])]);
    }
}

#[test]
fn a_rename_that_codex_reports_under_its_new_name_alone_is_undone_at_once() {
    let scene = scene();
    let diff = json!({"type": "diff", "path": "new.ts", "oldText": "port = 80\n", "newText": "port = 8080\n"});
    let call = json!({"sessionUpdate": "tool_call", "toolCallId": "1", "title": "Editing files", "kind": "edit", "status": "completed", "content": [diff]});
    scene.set_script(
        json!([{"steps": [{"update": call}, {"say": "Working."}, {"waitFor": "../go"}]}]),
    );
    shell(&scene, "echo 'port = 80' > old.ts; echo mine > notes");
    let (_, turn) =
        play(&scene, "patch", || shell(&scene, "echo 'port = 8080' > new.ts; rm old.ts notes"));
    assert_eq!(names(&turn), ["old.ts -> new.ts"]);
    scene.ask(undo(&turn, false));
    assert_eq!(tree(&scene.path("project")), [("old.ts".into(), "port = 80\n".into())].into());
}

#[test]
fn tracked_files_that_a_nested_repository_ignores_are_restored() {
    let scene = scene();
    shell(
        &scene,
        "git init -q fe; cd fe; echo dist/ > .gitignore; mkdir dist
         echo old > dist/app.js; echo old > app.ts; git add -f .",
    );
    let before = tree(&scene.path("project"));
    let (_, turn) =
        play(&scene, "run", || shell(&scene, "echo new | tee fe/app.ts fe/dist/app.js"));
    assert_eq!(names(&turn), ["fe/app.ts", "fe/dist/app.js"]);
    scene.ask(undo(&turn, true));
    assert_eq!(tree(&scene.path("project")), before);
}

#[test]
fn a_folder_keeps_its_mode_a_rename_is_one_change_and_a_broken_link_is_named() {
    let scene = scene();
    shell(&scene, "mkdir -m 700 keys; echo k > keys/k; seq 50 > old; echo 1 > one; ln one two");
    let work = "rm -r keys; mv old new; sed -i s/^7$/seven/ new; echo 2 >> one";
    let (chat, turn) = play(&scene, "run", || shell(&scene, work));
    assert_eq!(names(&turn), ["keys/k", "old -> new", "one", "two"]);
    let renamed = &turn.changes.clone().unwrap().files[1];
    assert_eq!((renamed.kind, renamed.added, renamed.removed), (ChangeKind::Moved, 1, 1));
    let diff = scene.ask(json!({"type": "fileDiff", "session": chat.id, "path": "new"}));
    assert_eq!(diff["hunks"].as_array().unwrap().len(), 1);
    assert!(scene.refusal(undo(&turn, false)).contains("a copy of its own: one, two."));

    scene.ask(json!({"type": "undo", "turn": turn.id, "path": "new", "hunk": 0, "force": false}));
    assert!(scene.read("project/new").contains("\n7\n"));
    scene.ask(undo(&turn, true));
    let metadata = |path| fs::metadata(scene.path("project").join(path)).unwrap();
    assert_eq!(metadata("keys").permissions().mode() & 0o777, 0o700);
    assert_eq!((metadata("one").nlink(), scene.read("project/two")), (1, "1\n".into()));
    assert!(metadata("old").is_file() && !scene.path("project/new").exists());
}

#[test]
fn a_turn_that_deletes_the_folder_can_be_undone() {
    let scene = scene();
    shell(&scene, "git init -q; mkdir src; echo a > src/a");
    let (_, turn) = play(&scene, "run", || {
        fs::remove_dir_all(scene.path("project")).unwrap();
        // The agent's way to the file that ends its turn led through the folder.
        let session = scene.archive.sessions(None).unwrap()[0].id;
        scene.chat(session).stop();
        crate::scene::wait(|| scene.chat(session).turn(0).changes.is_some(), || "no changes");
    });
    assert_eq!(turn.changes.clone().unwrap().gaps.unrestorable[0].path, ".git");
    assert!(scene.refusal(undo(&turn, false)).contains("is gone, and will be made again"));
    scene.ask(undo(&turn, true));
    assert_eq!(scene.read("project/src/a"), "a\n");
}

#[test]
fn a_build_past_the_limit_is_named_and_the_rest_can_be_undone() {
    let scene = scene();
    scene.write("project/src/a", "old");
    let build = "echo new > src/a; mkdir out; for n in $(seq 60); do truncate -s 20M out/$n; done";
    let (_, turn) = play(&scene, "run", || shell(&scene, build));
    let gaps = turn.changes.clone().unwrap().gaps;
    assert_eq!((names(&turn), &*gaps.unrestorable[0].path), (vec!["src/a".into()], "out"));
    scene.ask(undo(&turn, true));
    assert_eq!(scene.read("project/src/a"), "old");
}

#[test]
fn a_turn_that_changes_nothing_still_prunes() {
    let scene = scene();
    let stored = || {
        let files = crate::storage::files_under(&scene.path("home/snapshots/contents"));
        files.iter().filter_map(|file| file.metadata().ok()).map(|it| it.len() >> 20).sum::<u64>()
    };
    // Each round makes the copies of the one before useless.
    for round in 0..2 {
        shell(
            &scene,
            &format!("for n in $(seq 7); do echo {round} $n > $n; truncate -s 19M $n; done"),
        );
        play(&scene, "talk", || {});
    }
    crate::scene::wait(|| stored() == 7 * 19, stored);
}

#[test]
fn an_undo_follows_its_folder_to_a_new_place() {
    let scene = scene();
    let (_, turn) = play(&scene, "edit", || {});
    fs::rename(scene.path("project"), scene.path("renamed")).unwrap();
    scene.ask(json!({"type": "openWorkspace", "dir": scene.path("renamed")}));
    scene.ask(undo(&turn, false));
    assert_eq!(tree(&scene.path("renamed")).len(), 0);
}

#[test]
fn a_stop_does_not_wait_for_the_closing_snapshot() {
    let scene = scene();
    let chat = scene.begin("edit");
    chat.wait_for_line("agent: Working.");
    let slow_disk = fs::File::open(scene.path("home/snapshots/lock")).unwrap();
    slow_disk.lock().unwrap();
    chat.stop();
    chat.wait_for_turns(1);
    assert_eq!(chat.turn(0).changes, None);

    slow_disk.unlock().unwrap();
    crate::scene::wait(|| chat.turn(0).changes.is_some(), || chat.lines());
}
