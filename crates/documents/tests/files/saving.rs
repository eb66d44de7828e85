use std::fs;

use model::{DocumentKey, DocumentKind, ErrorCode};
use proptest::prelude::*;

use crate::{Project, assert_mentions, file, seeded, utf16};

fn key() -> DocumentKey {
    DocumentKey::entry("My Notes")
}

/// The bytes on disk after `from` is changed to `to` in the editor.
fn edited(bytes: impl AsRef<[u8]>, from: &str, to: &str) -> Vec<u8> {
    let project = Project::new();
    let old = project.put_document(&key(), bytes);
    let new = project.folder.save(&key(), &old.text().replace(from, to), Some(old.hash())).unwrap();
    assert_eq!(project.folder.read(&key()).unwrap(), new);
    new.bytes().to_vec()
}

#[test]
fn the_folder_is_made_by_the_first_write_and_ignored_only_then() {
    let project = Project::new();
    let missing = project.folder.read(&key()).unwrap_err();
    assert_eq!(missing.code, Some(ErrorCode::Missing));
    assert_mentions(&missing, "My Notes.md");
    assert_eq!(project.folder.list(DocumentKind::Entry).unwrap(), []);
    project.folder.save(&key(), "text", Some("stale")).unwrap_err();
    assert!(!project.root().join(".frond").exists());

    let ignore = project.root().join(".frond/.gitignore");
    project.folder.save(&key(), "text", None).unwrap();
    assert_eq!(fs::read_to_string(&ignore).unwrap(), "*\n");
    fs::remove_file(&ignore).unwrap();
    project.folder.save(&DocumentKey::plan("shared"), "text", None).unwrap();
    assert!(!ignore.exists());
}

#[test]
fn lists_peoples_files_but_not_their_editors() {
    let project = Project::new();
    for name in ["b.md", "My Notes.md", ".#b.md", "b.md~", "~$b.md", "c.txt", "folder.md/a.md"] {
        project.put(format!(".frond/knowledge/{name}"), "");
    }
    assert_eq!(project.folder.list(DocumentKind::Entry).unwrap(), [key(), DocumentKey::entry("b")]);
}

#[test]
fn an_extension_in_capitals_counts() {
    let project = Project::new();
    let old = project.put(".frond/knowledge/My Notes.MD", "old");
    assert_eq!(project.folder.list(DocumentKind::Entry).unwrap(), [key()]);
    project.folder.save(&key(), "new", Some(old.hash())).unwrap();
    assert_eq!(fs::read(project.root().join(".frond/knowledge/My Notes.MD")).unwrap(), b"new");
}

#[test]
fn a_stale_base_writes_nothing() {
    let project = Project::new();
    let seen = project.folder.save(&key(), "first", None).unwrap();
    let outside = project.put_document(&key(), "outside");
    for base in [Some(seen.hash()), None] {
        for error in [
            project.folder.save(&key(), "mine", base).unwrap_err(),
            project.folder.restore(&key(), Some(&seen), base).unwrap_err(),
            project.folder.restore(&key(), None, base).unwrap_err(),
        ] {
            assert_eq!(error.code, Some(ErrorCode::Conflict));
        }
    }
    assert_eq!(project.folder.read(&key()).unwrap(), outside);
}

#[test]
fn of_simultaneous_saves_one_wins() {
    let project = Project::new();
    let base = project.put_document(&key(), "base");
    let save = |number: u8| project.folder.save(&key(), &number.to_string(), Some(base.hash()));
    let winners: Vec<_> = std::thread::scope(|scope| {
        let threads: Vec<_> = (0..8).map(|number| scope.spawn(move || save(number))).collect();
        threads.into_iter().filter_map(|thread| thread.join().unwrap().ok()).collect()
    });
    assert_eq!(winners, [project.folder.read(&key()).unwrap()]);
    assert_eq!(fs::read_dir(project.root().join(".frond/knowledge")).unwrap().count(), 1);
}

#[test]
fn restoring_is_byte_exact_and_removal_can_be_undone() {
    let project = Project::new();
    let original = project.put_document(&key(), b"\xef\xbb\xbfa\r\nb\n\xff");
    project.folder.restore(&key(), None, Some(original.hash())).unwrap();
    assert_eq!(project.folder.read(&key()).unwrap_err().code, Some(ErrorCode::Missing));
    project.folder.restore(&key(), Some(&original), None).unwrap();
    assert_eq!(project.folder.read(&key()).unwrap(), original);
}

#[test]
fn a_save_keeps_encoding_and_line_ends() {
    assert_eq!(edited("\u{feff}a\r\nb\r\n", "b", "é\nc"), "\u{feff}a\r\né\r\nc\r\n".as_bytes());
    assert_eq!(edited("a\r\nb\nc\r\nd\re\r\n", "a", "x\ny\na"), b"x\r\ny\r\na\r\nb\nc\r\nd\re\r\n");
    for order in [u16::to_le_bytes, u16::to_be_bytes] {
        let saved = edited(utf16("\u{feff}a\r\n", order), "a", "🌿");
        assert_eq!(saved, utf16("\u{feff}🌿\r\n", order));
    }
}

#[test]
fn a_file_that_does_not_decode_can_be_read_but_is_never_rewritten() {
    for (bytes, text, cause) in [
        (&b"a\rcaf\xe9\n"[..], "a\ncaf\u{fffd}\n", "line 2: the byte 0xE9 is not UTF-8"),
        (b"\xef\xbf\xbd\n\x80", "\u{fffd}\n\u{fffd}", "line 2: the byte 0x80 is not UTF-8"),
        (b"\xff\xfea\0b", "a\u{fffd}", "line 1: half of a UTF-16 character"),
        (b"\xfe\xff\0\n\xd8\0\0a", "\n\u{fffd}a", "line 2: half of a UTF-16 character"),
        (b"a\0b\0", "a\0b\0", "UTF-16 without a BOM"),
    ] {
        let project = Project::new();
        let old = project.put_document(&key(), bytes);
        assert_eq!(project.folder.read(&key()).unwrap().text(), text);
        assert_mentions(&project.folder.save(&key(), "new", Some(old.hash())).unwrap_err(), cause);
        assert_eq!(project.folder.read(&key()).unwrap(), old);
    }
}

#[test]
fn the_size_limit_holds_both_ways() {
    let project = Project::new();
    let large = "a".repeat(1024 * 1024 + 1);
    assert_mentions(&project.folder.save(&key(), &large, None).unwrap_err(), "1 MiB");
    project.put_document(&key(), large);
    assert_mentions(&project.folder.read(&key()).unwrap_err(), "1 MiB");
}

#[test]
fn names_cannot_hold_a_path() {
    let project = Project::new();
    for name in ["", "..", "../a", "/a", "a/b", "..\\a", "a\0"] {
        let error = project.folder.save(&DocumentKey::entry(name), "text", None).unwrap_err();
        assert_mentions(&error, "cannot name a file");
    }
    assert_eq!(fs::read_dir(project.root()).unwrap().count(), 0);
}

#[cfg(unix)]
mod unix {
    use std::os::unix::fs::{PermissionsExt, symlink};

    use super::*;

    #[test]
    fn links_are_not_followed() {
        for link in [".frond", ".frond/knowledge", ".frond/knowledge/My Notes.md"] {
            let (project, elsewhere) = (Project::new(), Project::new());
            let private = elsewhere.put_document(&key(), "private");
            let path = project.root().join(link);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            symlink(elsewhere.root().join(link), path).unwrap();
            for error in [
                project.folder.read(&key()).unwrap_err(),
                project.folder.save(&key(), "text", Some(private.hash())).unwrap_err(),
                project.folder.restore(&key(), None, Some(private.hash())).unwrap_err(),
            ] {
                assert_mentions(&error, &format!("{link} is a symbolic link"));
            }
            assert_eq!(elsewhere.folder.read(&key()).unwrap(), private);
        }
    }

    #[test]
    fn a_pipe_is_listed_and_refused() {
        let project = Project::new();
        fs::create_dir_all(project.root().join(".frond/knowledge")).unwrap();
        let path = project.folder.path(&key()).unwrap();
        assert!(std::process::Command::new("mkfifo").arg(path).status().unwrap().success());
        assert_eq!(project.folder.list(DocumentKind::Entry).unwrap(), [key()]);
        assert_mentions(&project.folder.read(&key()).unwrap_err(), "not a regular file");
    }

    #[test]
    fn permissions_are_kept_and_respected() {
        let project = Project::new();
        let old = project.put_document(&key(), "old");
        let path = project.folder.path(&key()).unwrap();
        fs::set_permissions(&path, fs::Permissions::from_mode(0o640)).unwrap();
        let new = project.folder.save(&key(), "new", Some(old.hash())).unwrap();
        assert_eq!(fs::metadata(&path).unwrap().permissions().mode() & 0o777, 0o640);

        fs::set_permissions(&path, fs::Permissions::from_mode(0o444)).unwrap();
        assert_mentions(
            &project.folder.save(&key(), "", Some(new.hash())).unwrap_err(),
            "read-only",
        );
        assert_eq!(project.folder.read(&key()).unwrap(), new);
    }
}

fn awkward_bytes() -> impl Strategy<Value = Vec<u8>> {
    let pieces: &[&[u8]] = &[
        b"\r",
        b"\n",
        b"a",
        b"\0",
        b"\xff\xfe",
        b"\xfe\xff",
        b"\xef\xbb\xbf",
        b"\xd8",
        b"\xdc",
        b"\xe9",
        b"\xf4\x8f\xbc\x80",
        b"\xff\xdb\x00\xdf",
    ];
    prop::collection::vec(prop::sample::select(pieces), 0..12).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn saving_unchanged_text_keeps_any_bytes(bytes in awkward_bytes()) {
        let project = Project::new();
        let old = project.put_document(&key(), &bytes);
        let saved = project.folder.save(&key(), &old.text(), Some(old.hash()));
        prop_assert_eq!(saved.is_ok(), old.checked_text().is_ok());
        prop_assert_eq!(project.folder.read(&key()).unwrap(), old);
    }

    #[test]
    fn utf16_with_a_bom_is_saved_without_loss(text in "\u{feff}[^\0b]{0,20}b\r\n") {
        for order in [u16::to_le_bytes, u16::to_be_bytes] {
            let saved = edited(utf16(&text, order), "b", "🌿");
            prop_assert_eq!(saved, utf16(&text.replace('b', "🌿"), order));
        }
    }

    #[test]
    fn saved_text_reads_back_whatever_the_line_ends(old in "[ab\r\n]{1,16}", new in "[b\n]{0,3}") {
        prop_assert_eq!(file(edited(&old, "a", &new)).text(), file(&old).text().replace('a', &new));
    }
}
