//! Undo and redo restore exact bytes, whatever the folder held.

use proptest::{collection::vec, prelude::*, sample::select, test_runner::RngSeed};
use snapshots::{LaterEdits, Operation, Undone};

use super::*;

/// Few enough to collide: the same name is often a file on one side and a folder on the other.
const PATHS: &[&str] = &["a", "a/b", "a/b/c", "a/d", ".e", "f g/é", "f g", "h"];
const ENDS: &[&str] = &["\n", "\r\n", "\r\r\n"];

fn bytes() -> impl Strategy<Value = Vec<u8>> {
    let text = vec(select(&["x", "y", "é", "\n", "\r\n", "\r"][..]), 0..30);
    prop_oneof![
        text.prop_map(|parts| parts.concat().into_bytes()),
        vec(any::<u8>(), 0..200),
        // The same content under another name is a rename.
        Just(b"moved\r\n".to_vec()),
    ]
}

fn trees() -> impl Strategy<Value = Tree> {
    let mode = select(&[0o644, 0o755, 0o600, 0o444, 0o666][..]);
    let node = prop_oneof![
        3 => (bytes(), mode).prop_map(|(bytes, mode)| Node::File(bytes, mode)),
        1 => select(&["h", "a", "..", "nowhere"][..]).prop_map(|to| Node::Link(to.into())),
    ];
    vec((select(PATHS), node), 0..7).prop_map(|nodes| {
        let mut tree = Tree::new();
        for (path, node) in nodes {
            let nested =
                |other| Path::new(other).starts_with(path) || Path::new(path).starts_with(other);
            if !tree.keys().any(nested) {
                tree.insert(path.to_owned(), node);
            }
        }
        tree
    })
}

fn fill(folder: &Folder, tree: &Tree) {
    fs::remove_dir_all(&folder.root).unwrap();
    fs::create_dir(&folder.root).unwrap();
    for (path, node) in tree {
        match node {
            Node::Link(target) => folder.link(path, target),
            Node::File(bytes, mode) => {
                folder.write(path, bytes);
                folder.chmod(path, *mode);
            }
        }
    }
}

/// A place where a file was edited, and whether the user takes that back.
#[derive(Clone, Debug)]
struct EditSite {
    removed: usize,
    added: usize,
    end: &'static str,
    undone: bool,
}

fn sites() -> impl Strategy<Value = Vec<EditSite>> {
    let site = (0..3usize, 0..3usize, select(ENDS), any::<bool>())
        .prop_filter("an edit changes something", |(removed, added, ..)| removed + added > 0)
        .prop_map(|(removed, added, end, undone)| EditSite { removed, added, end, undone });
    vec(site, 1..6)
}

/// No line repeats and sites lie far apart, so each site is one hunk. Lines are not UTF-8.
fn text(sites: &[EditSite], final_newline: bool, as_before: impl Fn(&EditSite) -> bool) -> Vec<u8> {
    let mut text = Vec::new();
    for (number, site) in sites.iter().enumerate() {
        let mut lines = |word: &str, count: usize| {
            for line in 0..count {
                text.push(0xff);
                text.extend(format!("{word} {number} {line}{}", site.end).bytes());
            }
        };
        lines("same", if number == 0 { 0 } else { 7 });
        let (word, count) =
            if as_before(site) { ("old", site.removed) } else { ("new", site.added) };
        lines(word, count);
        if number + 1 == sites.len() && count > 0 && !final_newline {
            text.pop();
        }
    }
    text
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_turn_is_undone_and_redone(before in trees(), after in trees()) {
        let folder = Folder::with(&[]);
        fill(&folder, &before);
        let turn = folder.turn(|| fill(&folder, &after));
        prop_assert_eq!(&turn.unrestorable, &[]);

        let stored = serde_json::to_string(&turn.changes).unwrap();
        let changes: Vec<Change> = serde_json::from_str(&stored).unwrap();
        for change in &changes {
            let plan = folder.snapshots.plan(&folder.root, &reversed(change)).unwrap();
            prop_assert_eq!(plan, (reversed(change), LaterEdits::None));
        }
        for _repeat in 0..2 {
            folder.undo(&changes).unwrap();
            prop_assert_eq!(&folder.tree(), &before);
        }
        folder.snapshots.apply(&folder.root, &changes).unwrap();
        prop_assert_eq!(folder.tree(), after);
    }

    #[test]
    fn an_undo_that_stopped_anywhere_is_resumed(before in trees(), after in trees(), done: u32) {
        let folder = Folder::with(&[]);
        fill(&folder, &before);
        let opening = folder.take();
        fill(&folder, &after);
        let history = folder.snapshots.history(&opening, &folder.snapshots.take_again(&opening).unwrap());
        let undo: Vec<_> = history.operations.iter().map(Operation::reversed).collect();
        for (place, operation) in undo.iter().enumerate() {
            // One that needs another to go first is refused, and changes nothing.
            let _refused = (done >> place & 1 == 1)
                .then(|| folder.snapshots.perform(&folder.root, std::slice::from_ref(operation)));
        }
        prop_assert_eq!(folder.snapshots.resume(&folder.root, &undo).unwrap(), []);
        prop_assert_eq!(&folder.tree(), &before);
        folder.snapshots.perform(&folder.root, &history.operations).unwrap();
        prop_assert_eq!(folder.tree(), after);
    }

    #[test]
    fn any_hunks_are_undone_and_redone(sites in sites(), final_newline: bool) {
        let folder = Folder::with(&[]);
        folder.write("f", text(&sites, final_newline, |_| true));
        let after = text(&sites, final_newline, |_| false);
        let change = folder.change(|| folder.write("f", &after));
        prop_assert_eq!(folder.snapshots.difference(&change).unwrap().hunks.len(), sites.len());

        let hunks = (0..).zip(&sites).filter(|(_, site)| site.undone).map(|(hunk, _)| hunk).collect();
        let goal = folder.snapshots.version_with(&change, &Undone { whole: false, hunks }).unwrap();
        let undo = [Change { path: change.path, before: change.after, after: goal }];
        folder.snapshots.apply(&folder.root, &undo).unwrap();
        let expected = text(&sites, final_newline, |site| site.undone);
        prop_assert_eq!(fs::read(folder.at("f")).unwrap(), expected);
        folder.undo(&undo).unwrap();
        prop_assert_eq!(fs::read(folder.at("f")).unwrap(), after);
    }

    #[test]
    fn undoing_every_hunk_gives_the_old_file(old in "[xy\r\n]{0,120}", new in "[xy\r\n]{0,120}") {
        prop_assume!(old != new);
        let folder = Folder::with(&[("f", &old)]);
        let change = folder.change(|| folder.write("f", &new));
        let hunks = (0..folder.snapshots.difference(&change).unwrap().hunks.len() as u32).collect();
        let version = folder.snapshots.version_with(&change, &Undone { whole: false, hunks });
        prop_assert_eq!(version.unwrap(), change.before);
    }

    #[test]
    fn a_later_edit_survives_an_undo(sites in sites(), final_newline: bool) {
        let folder = Folder::with(&[]);
        let write = |head: &str, as_before: bool| {
            let body = text(&sites, final_newline, |_| as_before);
            folder.write("f", [head.as_bytes(), b"\r\nbetween\n", &body].concat());
        };
        write("mine", true);
        let expected = folder.tree();
        write("head", true);
        let change = folder.change(|| write("head", false));
        write("mine", false);
        let (undo, later) = folder.snapshots.plan(&folder.root, &reversed(&change)).unwrap();
        folder.snapshots.apply(&folder.root, &[undo]).unwrap();
        prop_assert_eq!((later, folder.tree()), (LaterEdits::Kept, expected));
    }
}
