use std::{ffi::OsStr, fs::File, os::unix::ffi::OsStrExt, sync::Mutex, thread, time::Duration};

use model::ErrorCode;
use snapshots::Progress;

use super::*;

fn sparse(folder: &Folder, path: &str, mebibytes: u64) {
    File::create(folder.at(path)).unwrap().set_len(mebibytes << 20).unwrap();
}

#[test]
fn hidden_files_count_and_ignored_ones_do_not_even_without_git() {
    let folder =
        Folder::with(&[(".gitignore", "*.log\nbuild/\n"), ("sub/.gitignore", "!keep.log")]);
    let paths = [".hidden", "a.log", "build/x", "sub/keep.log", "sub/b.log", ".frond/plan.md"];
    let turn = folder.turn(|| paths.iter().for_each(|path| folder.write(path, "x")));
    assert_eq!(summary(&turn), ["+.hidden", "+sub/keep.log"]);
    assert_eq!(turn.unrestorable, []);
}

#[test]
fn a_changed_ignore_file_creates_and_deletes_nothing() {
    let files =
        [(".gitignore", ".env\nkeys/\n"), (".env", "secret"), ("keys/a", "a"), ("notes", "n")];
    let folder = Folder::with(&files);
    let before = folder.tree();
    let turn = folder.turn(|| folder.write(".gitignore", "notes\n"));
    assert_eq!(summary(&turn), ["~.gitignore"]);
    folder.undo(&turn.changes).unwrap();
    assert_eq!(folder.tree(), before);
}

#[test]
fn git_s_own_rules_hold_and_its_folder_is_left_alone() {
    let files =
        [(".gitignore", "dist/\n*.gen\n"), ("dist/a", "1"), ("dist/b", "1"), ("c.gen", "1")];
    let folder = Folder::with(&files);
    folder.git("init");
    folder.git("add --force .");
    folder.git("commit -m first");
    folder.write(".git/info/exclude", "private\n");

    let repository = tree(&folder.at(".git"));
    let paths = ["dist/a", "dist/new", "c.gen", "private"];
    let turn = folder.turn(|| paths.iter().for_each(|path| folder.write(path, "2")));
    assert_eq!(summary(&turn), ["~c.gen", "~dist/a"]);
    folder.undo(&turn.changes).unwrap();
    assert!(tree(&folder.at(".git")) == repository);

    assert_eq!(summary(&folder.turn(|| folder.git("rm dist/b"))), ["-dist/b"]);
    assert_eq!(summary(&folder.turn(|| folder.git("add --force dist/new"))), [""; 0]);
}

#[test]
fn what_is_ignored_is_what_git_ignores() {
    let rules = "*.{js,map}\n[[:digit:]]*\n[oops\na**z\nspace\\ \n/top\r\n\\#hash\n*.TMP\n!keep*\n";
    let folder = Folder::with(&[(".gitignore", rules), ("../excludes", "*.swp\n")]);
    folder.git("init");
    folder.git("config core.excludesFile ../excludes");
    folder.git("config core.ignoreCase true");
    let paths = [
        "a.js",
        "b.{js,map}",
        "1st",
        "[oops",
        "abz",
        "sub/abz",
        "space ",
        "top",
        "sub/top",
        "#hash",
        "c.tmp",
        "keep.tmp",
        "d.swp",
    ];
    let turn = folder.turn(|| paths.iter().for_each(|path| folder.write(path, "x")));

    let mut git = Command::new("git");
    git.args(["ls-files", "-z", "--others", "--exclude-standard", ":!.gitignore"]);
    let listed = String::from_utf8(git.current_dir(&folder.root).output().unwrap().stdout).unwrap();
    assert_eq!(
        summary(&turn),
        Vec::from_iter(listed.split_terminator('\0').map(|it| format!("+{it}")))
    );
    assert!(listed.contains("a.js") && !listed.contains("d.swp"));
}

#[test]
fn a_submodule_counts_even_where_it_is_ignored() {
    let folder = Folder::with(&[(".gitignore", "vendor/\n"), ("vendor/lib/a", "1")]);
    folder.git("init vendor/lib");
    folder.git("-C vendor/lib add .");
    folder.git("-C vendor/lib commit -m first");
    folder.git("init");
    folder.git("add --force vendor/lib");
    assert_eq!(summary(&folder.turn(|| folder.write("vendor/lib/a", "2"))), ["~vendor/lib/a"]);
}

#[test]
fn rules_from_above_reach_a_subfolder_and_a_worktree() {
    let folder =
        Folder::with(&[(".gitignore", "*.log\nown/\nown/**\n"), ("sub/a", ""), ("own/a", "")]);
    folder.git("init");
    folder.git("add .");
    folder.git("commit -m first");
    folder.git("worktree add ../linked");
    folder.write(".git/info/exclude", "private\n");
    let seen_in = |root: &str| {
        let before = take(&folder.snapshots, &folder.at(root));
        for name in ["b", "b.log", "private"] {
            folder.write(&format!("{root}/{name}"), "x");
        }
        summary(&folder.snapshots.compare(&before, &take(&folder.snapshots, &folder.at(root))))
    };
    assert_eq!(seen_in("sub"), ["+b"]);
    assert_eq!(seen_in("../linked"), ["+b"]);
    assert_eq!(seen_in("own"), ["+b", "+b.log", "+private"]);
}

#[test]
fn an_edit_that_keeps_size_and_time_is_seen() {
    let folder = Folder::with(&[("f", "1"), ("other", "1")]);
    let modified = fs::metadata(folder.at("f")).unwrap().modified().unwrap();
    let edit = |text: &str| {
        folder.write("f", text);
        File::open(folder.at("f")).unwrap().set_modified(modified).unwrap();
    };
    assert_eq!(summary(&folder.turn(|| edit("2"))), ["~f"]);
    // A snapshot skips reading a file only if it is this old.
    thread::sleep(Duration::from_millis(2100));
    assert_eq!(summary(&folder.turn(|| {})), [""; 0]);
    assert_eq!(summary(&folder.turn(|| folder.remove("other"))), ["-other"]);
    assert_eq!(summary(&folder.turn(|| edit("3"))), ["~f"]);
}

#[test]
fn what_cannot_be_copied_is_named_when_it_changes() {
    let folder = Folder::with(&[("grows", "small"), ("piped", "x")]);
    sparse(&folder, "still", 21);
    let turn = folder.turn(|| {
        sparse(&folder, "grows", 21);
        folder.remove("piped");
        let pipes = ["piped", "pipe", ".gitignore"].map(|name| folder.at(name));
        assert!(Command::new("mkfifo").args(pipes).status().unwrap().success());
    });
    assert_eq!(turn.changes, []);
    let named =
        [("grows", "It is larger than 20 MiB"), ("piped", "It is a pipe, a socket or a device")];
    assert_eq!(turn.unrestorable, named.map(|(path, why)| (path.into(), why.into())));
}

#[test]
#[cfg(target_os = "linux")]
fn a_name_that_is_not_unicode_is_named() {
    let folder = Folder::with(&[]);
    let turn =
        folder.turn(|| fs::write(folder.root.join(OsStr::from_bytes(b"a\xff")), "x").unwrap());
    assert_eq!(turn.changes, []);
    assert_eq!(turn.unrestorable, [("a\\xff".into(), "Its name is not valid Unicode".into())]);
}

#[test]
fn a_folder_past_the_limit_is_skipped_before_anything_is_copied() {
    let folder = Folder::with(&[]);
    (0..52).for_each(|number| sparse(&folder, &number.to_string(), 20));
    let taken = folder.snapshots.take(&folder.root, |_| {}).unwrap();
    assert!(matches!(taken, Taken::Skipped(why) if why.contains("more than 1 GiB")));
    assert_eq!(tree(&folder.scratch.path().join("store/contents")), Tree::new());
}

#[test]
fn a_missing_folder_is_an_error() {
    let folder = Folder::with(&[]);
    let error = folder.snapshots.take(&folder.at("gone"), |_| {}).unwrap_err();
    assert_eq!(error.code, Some(ErrorCode::FolderGone));
}

#[test]
fn progress_is_reported_only_for_much() {
    let folder = Folder::with(&[("0", "")]);
    let reports = || {
        let reports = Mutex::new(Vec::new());
        folder.snapshots.take(&folder.root, |it| reports.lock().unwrap().push(it)).unwrap();
        reports.into_inner().unwrap()
    };
    assert_eq!(reports(), []);
    (0..601).for_each(|number| folder.write(&number.to_string(), "x"));
    let reports = reports();
    assert!(reports.is_sorted_by_key(|report| report.done) && reports.len() <= 102);
    assert_eq!(reports.last(), Some(&Progress { done: 601, total: 601 }));
}

#[test]
fn blind_spots_say_why() {
    let folder = Folder::with(&[(".gitignore", "build/\n.env\n"), (".env", ""), ("a", "")]);
    folder.link("out", folder.scratch.path());
    sparse(&folder, "large", 21);
    let snapshot = folder.take();
    for tracked in ["a", "./new/b", "new/../a", "out/project/a"] {
        assert_eq!(snapshot.blind_spot(Path::new(tracked)), None, "{tracked}");
        assert_eq!(snapshot.blind_spot(&folder.at(tracked)), None, "{tracked}");
    }
    for (path, why) in [
        (".env", "An ignore rule covers it"),
        ("build/new", "An ignore rule covers it"),
        (".frond/plan.md", "It is in .frond"),
        (".git/config", "It is in .git"),
        ("../x", "It is outside the project's folder"),
        ("out/x", "It is outside the project's folder"),
        ("large", "It is larger than 20 MiB"),
    ] {
        assert_eq!(snapshot.blind_spot(Path::new(path)).as_deref(), Some(why), "{path}");
    }
}
