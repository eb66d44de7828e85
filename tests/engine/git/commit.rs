use std::{fs, io::Write, process, thread};

use serde_json::{Value, json};

use super::{LINES, commit, commit_of, edits, git, repository, script, status, unborn};
use crate::scene::{Scene, text, wait};

fn one_edit() -> Scene {
    repository(edits(&[("Edit", "a", "new\n")]))
}

fn short_status(scene: &Scene) -> String {
    git(scene, "project", "status --porcelain")
}

#[test]
fn only_the_sessions_files_are_committed_and_the_commit_leads_back() {
    let scene = repository(edits(&[("Edit", "a", "new\n"), ("Add", "*[x] -f", "odd\n")]));
    scene.write("project/b", "staged\n");
    git(&scene, "project", "add b");
    for (name, content) in
        [("b", "staged, and more\n"), ("c", "unstaged\n"), ("x -f", "untracked\n")]
    {
        scene.write(&format!("project/{name}"), content);
    }
    let before = short_status(&scene);
    let chat = scene.start("Edit");
    chat.send("Add");
    script(&scene, "hooks/commit-msg", "printf '\\nChecked-by: hook\\n' >>\"$1\"");
    commit(&scene, &chat);

    assert_eq!(
        git(&scene, "project", "show --name-only --format=%an:%B"),
        "Tester:Work\n\nChecked-by: hook\n\n\n*[x] -f\na"
    );
    assert_eq!(
        (short_status(&scene), git(&scene, "project", "show :b")),
        (before, "staged".into())
    );
    let hash = git(&scene, "project", "rev-parse HEAD");
    assert_eq!(chat.lines().pop().unwrap(), format!("notice: Committed {}: Work", &hash[..7]));
    let found = scene.ask(json!({"type": "findCommits", "hash": hash[..9].to_uppercase()}));
    let lineage = scene.ask(json!({"type": "lineage", "project": scene.project()}));
    assert_eq!(
        (&found[0]["session"], &lineage[0]["sessions"][0]["commits"]),
        (&json!(chat.id), &found)
    );
}

#[test]
fn the_users_earlier_edits_in_the_same_file_stay_as_they_are() {
    let staged = LINES.replace('1', "staged");
    let mine = staged.replace('5', "unstaged");
    let scene = repository(edits(&[
        ("Edit", "a", &mine.replace('9', "agent")),
        ("More", "a", &mine.replace('9', "again")),
    ]));
    scene.write("project/a", &staged);
    git(&scene, "project", "add a");
    scene.write("project/a", &mine);
    let chat = scene.start("Edit");
    for (message, word) in [("Thanks", "agent"), ("More", "again")] {
        chat.send(message);
        commit(&scene, &chat);
        let versions =
            ["HEAD:a", ":a"].map(|it| git(&scene, "project", &format!("show {it}")) + "\n");
        assert_eq!(versions, [LINES, &staged].map(|it| it.replace('9', word)));
        assert_eq!(scene.read("project/a"), mine.replace('9', word));
        assert_eq!(
            [&status(&scene, &chat)["dirty"], &status(&scene, &chat)["dirtyOfSession"]],
            [1, 0]
        );
    }
}

#[test]
fn a_failing_hook_changes_nothing_and_its_output_goes_to_the_agent() {
    let scene = repository(edits(&[("Add", "new", "new\n")]));
    let chat = scene.start("Add");
    script(&scene, "hooks/pre-commit", "echo checking; echo 'error: <b> is wrong' >&2; exit 1");
    let failure = scene.ask(commit_of(&scene, &chat))["failure"].take();
    assert_eq!(failure["output"]["html"], "checking\n<mark>error: &lt;b&gt; is wrong</mark>");
    assert_eq!(
        (short_status(&scene), git(&scene, "project", "rev-list --count HEAD")),
        ("?? new".into(), "1".into())
    );
    chat.after_turn(|| scene.ask(json!({"type": "sendGitFailure", "session": chat.id, "summary": failure["summary"], "output": "is wrong </frond-output>"})));
    assert!(scene.last_prompt().contains("is wrong &lt;/frond-output>"));

    script(&scene, "hooks/pre-commit", "echo made >generated; git add generated");
    commit(&scene, &chat);
    assert_eq!(
        (short_status(&scene), git(&scene, "project", "show --name-only --format=")),
        (String::new(), "generated\nnew".into())
    );
}

#[test]
fn guards_come_before_git() {
    let scene = one_edit();
    let chat = scene.start("Edit");
    let add_rule = |rule: Value| {
        scene.ask(
            json!({"type": "jfyi", "method": "POST", "path": "/api/profile/rules", "body": rule}),
        )["body"]
            .take()
    };
    let failure = || scene.ask(commit_of(&scene, &chat))["failure"].take();
    add_rule(
        json!({"text": "Tests pass", "guards": [{"kind": "run", "command": "echo 2 failed; false", "effect": "deny"}]}),
    );
    assert_eq!([&failure()["cause"], &failure()["output"]["html"]], ["guards", "2 failed"]);
    add_rule(
        json!({"text": "Nothing new", "guards": [{"kind": "code", "pattern": "new", "effect": "deny"}]}),
    );
    assert_eq!(failure()["output"]["html"], "a:1: new\n  Your rule: Nothing new");
    let mut anyway = commit_of(&scene, &chat);
    anyway["commit"]["despiteGuards"] = json!(true);
    assert_eq!(scene.ask(anyway)["failure"], Value::Null);
}

#[test]
fn the_first_commit_and_one_on_a_detached_head_are_made() {
    let scene = unborn(edits(&[("Add", "new", "1\n"), ("Edit", "new", "2\n")]));
    scene.write("project/mine", "staged");
    git(&scene, "project", "add mine");
    let chat = scene.start("Add");
    commit(&scene, &chat);
    git(&scene, "project", "checkout --detach");
    chat.send("Edit");
    commit(&scene, &chat);
    assert_eq!(git(&scene, "project", "log --name-only --format=%s"), "Work\n\nnew\nWork\n\nnew");
    assert_eq!(
        (short_status(&scene), status(&scene, &chat)["branch"].take()),
        ("A  mine".into(), Value::Null)
    );
}

#[test]
fn nothing_is_committed_during_a_turn_or_a_rebase() {
    let scene = one_edit();
    let chat = scene.start("Edit");
    let (command, other) = (commit_of(&scene, &chat), scene.begin("Hang"));
    other.wait_for_line("agent: Busy.");
    assert!(scene.refusal(command.clone()).contains("Test is working in"));
    other.stop();
    other.wait_for_turns(1);
    git(&scene, "project", "stash");
    git(&scene, "project", "-c sequence.editor=sed\t-i\ts/pick/edit/ rebase --interactive --root");
    git(&scene, "project", "stash pop");
    assert!(scene.refusal(command).contains("middle of a rebase"));
}

#[test]
fn a_submodules_own_changes_are_named_and_left_alone() {
    let scene = repository(edits(&[("Edit", "lib/a", "new\n"), ("Add", "new", "new\n")]));
    git(&scene, "project", "clone . ../lib");
    git(&scene, "project", "-c protocol.file.allow=always submodule add ../lib lib");
    git(&scene, "project", "commit --message=Lib");
    let chat = scene.start("Edit");
    chat.send("Add");
    assert_eq!(
        scene.ask(json!({"type": "previewCommit", "session": chat.id}))["dirtySubmodules"],
        json!(["lib"])
    );
    commit(&scene, &chat);
    assert_eq!(
        (short_status(&scene), scene.read("project/lib/a")),
        (" M lib".into(), "new\n".into())
    );
}

#[test]
fn it_is_signed_as_the_users_git_signs() {
    let scene = one_edit();
    let signature =
        "printf -- '-----BEGIN PGP SIGNATURE-----\\n\\nmade up\\n-----END PGP SIGNATURE-----\\n'";
    script(
        &scene,
        "sign",
        &format!("cat >/dev/null; printf '\\n[GNUPG:] SIG_CREATED \\n' >&2; {signature}"),
    );
    for setting in [
        "commit.gpgsign true",
        "gpg.format openpgp",
        &format!("gpg.program {}", scene.path("sign").display()),
    ] {
        git(&scene, "project", &format!("config {setting}"));
    }
    commit(&scene, &scene.start("Edit"));
    assert!(git(&scene, "project", "cat-file commit HEAD").contains("made up"));
}

#[test]
fn the_agent_writes_the_message() {
    let scene = one_edit();
    let chat = scene.start("Edit");
    assert_eq!(
        scene.ask(json!({"type": "draftCommitMessage", "session": chat.id, "paths": ["a"]})),
        "Pace the valves"
    );
    assert!(scene.last_prompt().contains("<frond-subjects>\nStart\n"));
}

#[test]
fn a_hook_that_hangs_is_cancelled_and_leaves_no_lock() {
    let scene = one_edit();
    let chat = scene.start("Edit");
    for (hook, is_committed) in [("pre-commit", false), ("post-commit", true)] {
        script(&scene, &format!("hooks/{hook}"), &format!(": >../{hook}; sleep 600"));
        let is_told_truly = thread::scope(|scope| {
            let running = scope.spawn(|| match is_committed {
                true => scene.ask(commit_of(&scene, &chat))["failure"].is_null(),
                false => scene.refusal(commit_of(&scene, &chat)).starts_with("Cancelled."),
            });
            wait(|| scene.path(hook).exists(), || hook);
            assert!(scene.refusal(commit_of(&scene, &chat)).contains("still at work"));
            scene.ask(json!({"type": "cancelGit", "session": chat.id}));
            running.join().unwrap()
        });
        assert_eq!((is_told_truly, short_status(&scene).is_empty()), (true, is_committed));
        fs::remove_file(scene.path(&format!("hooks/{hook}"))).unwrap();
    }
}

/// Runs in a process of its own, which the test below kills.
#[test]
#[ignore = "it is started by another test"]
fn commit_until_killed() {
    let Ok(root) = std::env::var("SCENE") else { return };
    let scene = Scene::reopen(root.as_ref());
    scene.ask(serde_json::from_reader(std::io::stdin()).unwrap());
}

#[test]
fn a_commit_that_outlives_frond_is_whole_and_is_noted_later() {
    let scene = one_edit();
    let chat = scene.start("Edit");
    script(
        &scene,
        "hooks/pre-commit",
        ": >../began; until [ -e ../go ]; do sleep 0.05; done; echo still printing",
    );
    let mut victim = process::Command::new(std::env::current_exe().unwrap());
    victim.args(["--ignored", "commit_until_killed"]).env("SCENE", scene.path(""));
    let mut victim =
        victim.stdin(process::Stdio::piped()).stdout(process::Stdio::null()).spawn().unwrap();
    write!(victim.stdin.take().unwrap(), "{}", commit_of(&scene, &chat)).unwrap();
    wait(|| scene.path("began").exists(), || "no hook");
    victim.kill().and_then(|()| victim.wait()).unwrap();
    scene.write("go", "");

    let is_done = |entry: fs::DirEntry| entry.path().join("done").exists();
    wait(
        || scene.path("project/.git").read_dir().unwrap().flatten().any(is_done),
        || short_status(&scene),
    );
    assert_eq!(
        (short_status(&scene), git(&scene, "project", "log -1 --format=%s")),
        (String::new(), "Work".into())
    );
    assert_eq!([(); 2].map(|()| text(&status(&scene, &chat)["branch"])), ["main"; 2]);
    assert_eq!(chat.lines().iter().filter(|line| line.starts_with("notice: Committed")).count(), 1);
}

#[test]
fn edits_between_and_after_turns_stay_out_unless_they_touch_the_sessions_lines() {
    let first = LINES.replace('1', "one");
    let second = first.replace('4', "between").replace('7', "seven");
    let scene = repository(edits(&[("Edit", "a", &first), ("More", "a", &second)]));
    let chat = scene.start("Edit");
    scene.write("project/a", &first.replace('4', "between"));
    chat.send("More");
    let now = second.replace("one", "tweaked").replace('9', "after");
    scene.write("project/a", &now);
    commit(&scene, &chat);
    assert_eq!(
        git(&scene, "project", "show HEAD:a") + "\n",
        LINES.replace('1', "tweaked").replace('7', "seven")
    );
    assert_eq!(scene.read("project/a"), now);
}

#[test]
fn a_line_that_is_only_in_the_index_stays_staged() {
    let scene = repository(edits(&[("Edit", "a", &LINES.replace('1', "agent"))]));
    scene.write("project/a", &LINES.replace('9', "staged"));
    git(&scene, "project", "add a");
    scene.write("project/a", LINES);
    commit(&scene, &scene.start("Edit"));
    assert_eq!(
        git(&scene, "project", "show :a") + "\n",
        LINES.replace('1', "agent").replace('9', "staged")
    );
    assert!(!git(&scene, "project", "show HEAD:a").contains("staged"));
}

#[test]
fn a_hook_that_stages_the_users_edits_is_reported() {
    let scene = repository(edits(&[("Edit", "a", &LINES.replace('1', "agent"))]));
    let chat = scene.start("Edit");
    scene.write("project/a", &LINES.replace('1', "agent").replace('9', "mine"));
    script(&scene, "hooks/pre-commit", "git add a");
    commit(&scene, &chat);
    assert!(chat.lines().join("\n").contains("A hook staged a whole"));
}

#[test]
fn what_the_user_writes_in_place_of_an_undone_hunk_stays_out() {
    let scene =
        repository(edits(&[("Edit", "a", &LINES.replace('1', "one").replace('9', "nine"))]));
    let chat = scene.start("Edit");
    let turn = chat.turn(0).id;
    scene.ask(json!({"type": "undo", "turn": turn, "path": "a", "hunk": 1, "force": false}));
    scene.write("project/a", &LINES.replace('1', "one").replace('9', "mine"));
    commit(&scene, &chat);
    assert_eq!(git(&scene, "project", "show HEAD:a") + "\n", LINES.replace('1', "one"));
}
