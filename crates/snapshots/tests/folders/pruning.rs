use std::{collections::HashSet, thread};

use super::*;

impl Folder {
    fn store(&self, part: &str) -> PathBuf {
        self.scratch.path().join("store").join(part)
    }

    /// The contents that a prune leaves, sorted. It shares no memory with `self.snapshots`.
    fn pruned(&self, keep: &HashSet<snapshots::Version>) -> Vec<String> {
        Snapshots::new(self.store("")).prune(keep).unwrap();
        let text = |path: String| fs::read_to_string(self.store("contents").join(path)).unwrap();
        let mut texts: Vec<_> = tree(&self.store("contents")).into_keys().map(text).collect();
        texts.sort();
        texts
    }

    fn overwrite_store(&self, part: &str, bytes: &str) {
        for path in tree(&self.store(part)).into_keys() {
            fs::write(self.store(part).join(path), bytes).unwrap();
        }
    }
}

#[test]
fn a_prune_leaves_what_is_kept_live_or_latest() {
    let folder = Folder::with(&[("f", "live")]);
    let live = folder.take();
    let kept = folder.change(|| folder.write("f", "kept")).after.unwrap();
    folder.turn(|| folder.write("f", "dropped"));
    folder.turn(|| folder.write("f", "latest"));
    assert_eq!(folder.snapshots.size_of(&kept), 4);

    assert_eq!(folder.pruned(&[kept].into()), ["kept", "latest", "live"]);
    drop(live);
    assert_eq!(folder.pruned(&[].into()), ["latest"]);
    folder.snapshots.forget(&folder.root).unwrap();
    assert_eq!(folder.pruned(&[].into()), [""; 0]);
}

#[test]
fn a_removed_folder_and_a_crashed_process_hold_nothing() {
    let folder = Folder::with(&[("f", "1")]);
    folder.take();
    let index = tree(&folder.store("latest")).into_keys().next().unwrap();
    fs::copy(folder.store("latest").join(index), folder.store("live/abandoned")).unwrap();
    fs::remove_dir_all(&folder.root).unwrap();
    assert_eq!(folder.pruned(&[].into()), [""; 0]);
    assert_eq!(tree(&folder.store("live")), Tree::new());
}

#[test]
fn a_held_snapshot_outlives_its_owner_and_every_prune() {
    let folder = Folder::with(&[("f", "held")]);
    let held = folder.snapshots.hold("turn", folder.take()).unwrap();
    let adopt = || folder.snapshots.adopt("turn", &folder.root).unwrap();
    assert!(folder.snapshots.held().unwrap() == ["turn"] && adopt().is_none());
    drop(held);
    folder.turn(|| folder.write("f", "latest"));
    assert_eq!(folder.pruned(&[].into()), ["held", "latest"]);

    // A process that another test is starting shares the lock for a moment.
    let held = std::iter::repeat_with(adopt);
    let held = held.take(100_000).flatten().next().unwrap();
    assert_eq!(summary(&folder.snapshots.compare(&held.snapshot, &folder.take())), ["~f"]);
    folder.snapshots.release(held).unwrap();
    assert_eq!(tree(&folder.store("held")), Tree::new());
}

#[test]
fn damage_to_the_store_never_reaches_the_folder() {
    let folder = Folder::with(&[("f", "1")]);
    let change = folder.change(|| folder.write("f", "2"));
    folder.overwrite_store("contents", "");
    assert_eq!(folder.undo(&[change]).unwrap_err().message, "The saved copy of f is damaged.");
    assert_eq!(folder.read("f"), "2");
    assert_eq!(folder.pruned(&[].into()), [""; 0]);

    folder.take();
    folder.overwrite_store("latest", "frond index 2\n\x7f");
    folder.undo(&[folder.change(|| folder.write("f", "3"))]).unwrap();
    assert_eq!(folder.read("f"), "2");
}

#[test]
fn the_store_is_private_and_no_part_of_a_snapshot() {
    let folder = Folder::with(&[("f", "1")]);
    let around = || take(&folder.snapshots, folder.scratch.path());
    assert_eq!(folder.snapshots.compare(&around(), &around()), Comparison::default());
    assert_eq!(fs::metadata(folder.store("")).unwrap().permissions().mode() & 0o777, 0o700);
}

#[test]
fn turns_and_prunes_can_run_at_once() {
    let folder = Folder::with(&[("a", "a0"), ("b", "b0")]);
    let work = |name: &str| {
        let snapshots = Snapshots::new(folder.store(""));
        for round in 1..20 {
            let before = take(&snapshots, &folder.root);
            folder.write(name, format!("{name}{round}"));
            let after = take(&snapshots, &folder.root);
            snapshots.prune(&[].into()).unwrap();
            let changes = snapshots.compare(&before, &after).changes;
            let own = changes.iter().find(|change| change.path == name).unwrap();
            assert_eq!(snapshots.difference(own).unwrap().added, 1);
        }
    };
    thread::scope(|scope| {
        scope.spawn(|| work("a"));
        work("b");
    });
}

#[test]
fn the_data_folder_around_the_store_is_left_out() {
    let mut folder = Folder::with(&[("data/frond.db", "1"), ("f", "1")]);
    folder.snapshots = Snapshots::new(folder.at("data/snapshots"));
    let turn = folder.turn(|| ["data/frond.db", "f"].iter().for_each(|it| folder.write(it, "2")));
    assert_eq!(summary(&turn), ["~f"]);
}
