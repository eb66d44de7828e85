use model::ErrorCode;
use snapshots::LaterEdits;

use super::*;

#[test]
fn only_the_turn_s_files_and_the_folders_it_filled_go() {
    let folder = Folder::with(&[("a", "1"), ("b", "1")]);
    let paths = ["a", "new/deep/c", "shared/d"];
    let turn = folder.turn(|| paths.iter().for_each(|path| folder.write(path, "2")));
    folder.write("b", "mine");
    folder.write("shared/mine", "mine");
    folder.undo(&turn.changes).unwrap();
    assert_eq!(Vec::from_iter(folder.tree().into_keys()), ["a", "b", "shared/mine"]);
    assert_eq!([folder.read("a"), folder.read("b")], ["1", "mine"]);
    assert!(!folder.at("new").exists());
}

#[test]
fn a_conflicting_later_edit_is_replaced_and_can_be_had_back() {
    let folder = Folder::with(&[("f", "1\n")]);
    let change = folder.change(|| folder.write("f", "2\n"));
    folder.write("f", "mine\n");
    let (undo, later) = folder.snapshots.plan(&folder.root, &reversed(&change)).unwrap();
    assert_eq!(later, LaterEdits::Replaced);

    let undo = [undo];
    // Takes the plan's copy away, which `apply` must not count on.
    folder.snapshots.prune(&change.before.iter().cloned().collect()).unwrap();
    folder.snapshots.apply(&folder.root, &undo).unwrap();
    assert_eq!(folder.read("f"), "1\n");
    let again = folder.snapshots.plan(&folder.root, &reversed(&change)).unwrap();
    assert_eq!(again, (reversed(&change), LaterEdits::None));
    folder.undo(&undo).unwrap();
    assert_eq!(folder.read("f"), "mine\n");
}

#[test]
fn a_later_change_of_mode_is_kept() {
    let folder = Folder::with(&[("f", "\0 1")]);
    let change = folder.change(|| folder.write("f", "\0 2"));
    folder.chmod("f", 0o700);
    let (undo, later) = folder.snapshots.plan(&folder.root, &reversed(&change)).unwrap();
    folder.snapshots.apply(&folder.root, &[undo]).unwrap();
    assert_eq!(later, LaterEdits::Kept);
    assert_eq!(folder.tree()["f"], Node::File(b"\0 1".into(), 0o700));
}

#[test]
fn one_file_at_neither_version_stops_all() {
    let folder = Folder::with(&[("a", "1"), ("b", "1")]);
    let turn = folder.turn(|| ["a", "b"].iter().for_each(|path| folder.write(path, "2")));
    folder.write("b", "mine");
    assert_eq!(folder.undo(&turn.changes).unwrap_err().code, Some(ErrorCode::Conflict));
    assert_eq!([folder.read("a"), folder.read("b")], ["2", "mine"]);
}

#[test]
fn a_failure_halfway_puts_everything_back() {
    let folder = Folder::with(&[("a", "1")]);
    let turn = folder.turn(|| ["a", "new/b"].iter().for_each(|path| folder.write(path, "2")));
    let before = folder.tree();
    let mut changes: Vec<_> = turn.changes.iter().map(reversed).collect();
    let create = |path: &str| Change {
        path: path.into(),
        before: None,
        after: turn.changes[0].after.clone(),
    };
    changes.extend([create("made/x"), create("made/x/y")]);
    let error = folder.snapshots.apply(&folder.root, &changes).unwrap_err();
    assert!(error.message.contains("made/x is in the way"), "{error}");
    assert_eq!(folder.tree(), before);
    assert!(!folder.at("made").exists());
}

#[test]
fn a_folder_gives_way_to_a_file_only_if_nothing_is_lost() {
    let folder = Folder::with(&[(".gitignore", ".env"), ("a", "file")]);
    let turn = folder.turn(|| {
        folder.remove("a");
        folder.write("a/b", "x");
        folder.write("a/deep/.env", "secret");
    });
    let before = folder.tree();
    let error = folder.undo(&turn.changes).unwrap_err();
    assert!(error.message.contains("a/deep/.env is in the way"), "{error}");
    assert_eq!(folder.tree(), before);
    folder.remove("a/deep/.env");
    folder.undo(&turn.changes).unwrap();
    assert_eq!(folder.read("a"), "file");
}

#[test]
fn nothing_is_written_or_deleted_through_a_link() {
    let folder = Folder::with(&[("sub/old", "1")]);
    let deletion = folder.change(|| folder.remove("sub/old"));
    let creation = folder.change(|| folder.write("sub/new", "1"));
    let outside = folder.scratch.path().join("outside");
    fs::rename(folder.at("sub"), &outside).unwrap();
    folder.link("sub", &outside);
    assert!(folder.undo(&[deletion]).unwrap_err().message.contains("sub is in the way"));
    folder.undo(&[creation]).unwrap();
    assert_eq!(Vec::from_iter(tree(&outside).into_keys()), ["new"]);
}

#[test]
fn paths_that_no_snapshot_gives_are_refused() {
    let folder = Folder::with(&[]);
    let change = folder.change(|| folder.write("f", "1"));
    let absolute = folder.scratch.path().join("x").display().to_string();
    for path in ["../x", &absolute, "", "a//b", ".git/config", "a/.frond/x"] {
        let change = Change { path: path.into(), ..change.clone() };
        let error = folder.snapshots.apply(&folder.root, &[change]).unwrap_err();
        assert_eq!(error.code, Some(ErrorCode::Outside), "{path}");
    }
}

#[test]
fn a_file_too_large_to_save_is_not_overwritten() {
    let folder = Folder::with(&[("f", "1")]);
    let change = folder.change(|| folder.write("f", "2"));
    fs::File::create(folder.at("f")).unwrap().set_len(21 << 20).unwrap();
    let error = folder.snapshots.plan(&folder.root, &reversed(&change)).unwrap_err();
    assert!(error.message.contains("larger than 20 MiB"), "{error}");
}
