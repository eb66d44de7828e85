#![cfg(target_os = "linux")]

use super::*;

fn large_folder() -> Folder {
    let folder = Folder::with(&[(".gitignore", "*.log\n"), ("old.log", ""), ("src/a", "a")]);
    (0..5000).for_each(|file| folder.write(&format!("many/{}/{file}", file / 500), ""));
    fs::hard_link(folder.at("src/a"), folder.scratch.path().join("other name")).unwrap();
    folder.take();
    folder
}

#[test]
fn a_watched_snapshot_is_what_a_walk_finds_or_else_asks_for_one() {
    let folder = large_folder();
    let rename = |from, to| fs::rename(folder.at(from), folder.at(to)).unwrap();
    let save_aside = || {
        folder.write("many/0/1.tmp", "saved");
        rename("many/0/1.tmp", "many/0/1");
    };
    let other_name = folder.scratch.path().join("other name");
    let cases: [(&str, bool, &dyn Fn()); 13] = [
        ("nothing", true, &|| {}),
        ("an edit", true, &|| folder.write("many/0/0", "edited")),
        ("a save through another file", true, &save_aside),
        ("a new mode", true, &|| folder.chmod("many/0/2", 0o755)),
        ("a deletion", true, &|| folder.remove("many/0/3")),
        ("a new link", true, &|| folder.link("src/b", "a")),
        ("a rename", true, &|| rename("many/0/4", "src/c")),
        ("a write through a hard link", true, &|| fs::write(&other_name, "linked").unwrap()),
        ("a write to an ignored file", true, &|| folder.write("old.log", "more")),
        ("a new ignored file", false, &|| folder.write("src/new.log", "")),
        ("a new ignore rule", false, &|| folder.write("src/.gitignore", "c\n")),
        ("a new folder", false, &|| folder.write("docs/a", "")),
        ("a moved folder", false, &|| rename("many/9", "src/9")),
    ];
    for (case, is_served, change) in cases {
        let mut watch = folder.snapshots.watch(&folder.root).unwrap().expect(case);
        change();
        let watched = folder.snapshots.take_watched(&mut watch, &folder.root).unwrap();
        assert_eq!(watched.is_some(), is_served, "{case}");
        let walked = folder.take();
        let Some(watched) = watched else { continue };
        assert_eq!(folder.snapshots.compare(&watched, &walked), Comparison::default(), "{case}");
        assert!(watch.is_quiet(), "{case}");
        folder.write("many/1/500", case);
        assert!(!watch.is_quiet(), "{case}");
    }
}

#[test]
fn a_small_folder_is_not_watched() {
    let folder = Folder::with(&[("a", "a")]);
    folder.take();
    assert!(folder.snapshots.watch(&folder.root).unwrap().is_none());
}
