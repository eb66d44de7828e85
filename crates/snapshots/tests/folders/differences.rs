use model::DiffLine;
use snapshots::{Hunk, Undone};

use super::*;

#[test]
fn hunks_have_context_and_no_line_ends() {
    let folder = Folder::with(&[("f", &numbered(30))]);
    let edited = numbered(30).replace("line 1\r\n", "").replace("line 20", "twenty");
    let change = folder.change(|| folder.write("f", edited));
    let difference = folder.snapshots.difference(&change).unwrap();

    let same = |number: u32| DiffLine::Same { text: format!("line {number}") };
    let removed = |number: u32| DiffLine::Removed { text: format!("line {number}") };
    let added = DiffLine::Added { text: "twenty".into() };
    let second =
        vec![same(17), same(18), same(19), removed(20), added, same(21), same(22), same(23)];
    let hunks = [
        Hunk { old_start: 1, new_start: 1, lines: vec![removed(1), same(2), same(3), same(4)] },
        Hunk { old_start: 17, new_start: 16, lines: second },
    ];
    assert_eq!(difference.hunks, hunks);
    assert_eq!((difference.added, difference.removed, difference.remark), (1, 2, None));
}

#[test]
fn what_lines_cannot_show_is_remarked() {
    let folder = Folder::with(&[("f", "a\nb\n")]);
    folder.chmod("f", 0o644);
    let remark = |work: &dyn Fn()| {
        folder.snapshots.difference(&folder.change(work)).unwrap().remark.unwrap()
    };
    assert_eq!(remark(&|| folder.write("f", "a\r\nb")), "Only line ends changed");
    assert_eq!(remark(&|| folder.chmod("f", 0o755)), "Mode 644 → 755");
    assert_eq!(remark(&|| folder.write("f", "\0")), "Binary file");
    assert_eq!(remark(&|| folder.write("empty", "")), "Empty file");
    assert_eq!(remark(&|| folder.link("link", "x")), "Link to x");
    assert_eq!(remark(&|| folder.remove("link")), "Was a link to x");
    let long = remark(&|| folder.write("long", "\n".repeat(100_001)));
    assert_eq!(long, "Too long to compare: over 100,000 lines");
}

#[test]
fn the_one_hunk_of_a_new_file_takes_the_file_with_it() {
    let folder = Folder::with(&[]);
    let change = folder.change(|| folder.write("f", "a\n"));
    let without = |hunk| {
        folder.snapshots.version_with(&change, &Undone { whole: false, hunks: [hunk].into() })
    };
    assert_eq!(without(0), Ok(None));
    assert_eq!(without(1).unwrap_err().message, "The change to f has no such hunk.");
}
