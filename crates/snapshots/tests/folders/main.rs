//! Snapshots of real folders.
#![cfg(unix)]
#![cfg(test)]

mod differences;
mod pruning;
mod round_trips;
mod taking;
mod undoing;
mod watching;

use std::{
    collections::BTreeMap,
    fs::{self, Permissions},
    os::unix::fs::{PermissionsExt, symlink},
    path::{Path, PathBuf},
    process::Command,
};

use snapshots::{Change, Comparison, Snapshot, Snapshots, Taken};
use tempfile::TempDir;

#[derive(Clone, Debug, PartialEq)]
enum Node {
    File(Vec<u8>, u32),
    Link(PathBuf),
}

type Tree = BTreeMap<String, Node>;

struct Folder {
    scratch: TempDir,
    root: PathBuf,
    snapshots: Snapshots,
}

impl Folder {
    fn with(files: &[(&str, &str)]) -> Self {
        let scratch = tempfile::tempdir().unwrap();
        let root = scratch.path().join("project");
        fs::create_dir(&root).unwrap();
        let snapshots = Snapshots::new(scratch.path().join("store"));
        let folder = Self { scratch, root, snapshots };
        files.iter().for_each(|(path, text)| folder.write(path, text));
        folder
    }

    fn at(&self, path: &str) -> PathBuf {
        self.root.join(path)
    }

    fn write(&self, path: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.at(path).parent().unwrap()).unwrap();
        fs::write(self.at(path), bytes).unwrap();
    }

    fn read(&self, path: &str) -> String {
        fs::read_to_string(self.at(path)).unwrap()
    }

    fn remove(&self, path: &str) {
        fs::remove_file(self.at(path)).unwrap();
    }

    fn chmod(&self, path: &str, mode: u32) {
        fs::set_permissions(self.at(path), Permissions::from_mode(mode)).unwrap();
    }

    fn link(&self, path: &str, target: impl AsRef<Path>) {
        fs::create_dir_all(self.at(path).parent().unwrap()).unwrap();
        symlink(target, self.at(path)).unwrap();
    }

    fn git(&self, args: &str) {
        let mut git = Command::new("git");
        git.args(["-c", "user.name=Test", "-c", "user.email=test@example.com"]);
        git.env("GIT_CONFIG_GLOBAL", "/dev/null").args(args.split(' ')).current_dir(&self.root);
        let output = git.output().unwrap();
        assert!(output.status.success(), "{output:?}");
    }

    fn take(&self) -> Snapshot {
        take(&self.snapshots, &self.root)
    }

    fn turn(&self, work: impl FnOnce()) -> Comparison {
        let before = self.take();
        work();
        self.snapshots.compare(&before, &self.take())
    }

    /// The one change that `work` makes.
    fn change(&self, work: impl FnOnce()) -> Change {
        let [change] = self.turn(work).changes.try_into().unwrap();
        change
    }

    fn undo(&self, changes: &[Change]) -> model::Result<()> {
        self.snapshots.apply(&self.root, &changes.iter().map(reversed).collect::<Vec<_>>())
    }

    fn tree(&self) -> Tree {
        tree(&self.root)
    }
}

fn take(snapshots: &Snapshots, root: &Path) -> Snapshot {
    match snapshots.take(root, |_| {}).unwrap() {
        Taken::Snapshot(snapshot) => snapshot,
        Taken::Skipped(why) => panic!("{why}"),
    }
}

fn reversed(change: &Change) -> Change {
    Change { path: change.path.clone(), before: change.after.clone(), after: change.before.clone() }
}

/// `+` marks a creation, `-` a deletion and `~` an edit.
fn summary(comparison: &Comparison) -> Vec<String> {
    let mark = |change: &Change| match (&change.before, &change.after) {
        (None, _) => '+',
        (_, None) => '-',
        _ => '~',
    };
    comparison.changes.iter().map(|change| format!("{}{}", mark(change), change.path)).collect()
}

fn tree(root: &Path) -> Tree {
    let mut found = Tree::new();
    for entry in fs::read_dir(root).unwrap().map(Result::unwrap) {
        let (name, path) = (entry.file_name().into_string().unwrap(), entry.path());
        let metadata = entry.metadata().unwrap();
        if metadata.is_dir() {
            found.extend(tree(&path).into_iter().map(|(at, node)| (format!("{name}/{at}"), node)));
        } else if metadata.is_symlink() {
            found.insert(name, Node::Link(fs::read_link(path).unwrap()));
        } else {
            let mode = metadata.permissions().mode() & 0o7777;
            found.insert(name, Node::File(fs::read(path).unwrap(), mode));
        }
    }
    found
}

fn numbered(count: usize) -> String {
    (1..=count).map(|number| format!("line {number}\r\n")).collect()
}
