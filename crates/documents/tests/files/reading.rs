use documents::{Anchor, Entry, EntryType, without_front_matter};
use model::DocumentKey;
use proptest::prelude::*;

use crate::{file, march, seeded, time, utf16};

const CLEAN: &str = "\
---
name: retries
description: \"Retries: when they aren't safe\"
type: reference
updatedAt: 2026-03-25T10:00:00Z
anchors:
  - kind: package
    package: left-pad
    version: \"1.10\"
---

# Café

Only reads.
";

fn entry(bytes: impl AsRef<[u8]>) -> Entry {
    Entry::parse("retries", &file(bytes)).unwrap()
}

fn with_field(line: &str) -> String {
    format!("---\n{line}\n---\nBody\n")
}

#[test]
fn typed_forms_read_as_the_clean_form() {
    let clean = Entry {
        name: "retries".into(),
        description: "Retries: when they aren't safe".into(),
        entry_type: EntryType::Reference,
        created_at: None,
        updated_at: Some(march()),
        anchors: vec![Anchor::Package { package: "left-pad".into(), version: Some("1.10".into()) }],
        body: "# Café\n\nOnly reads.".into(),
    };
    let with_bom = format!("\u{feff}{CLEAN}");
    assert_eq!(entry(CLEAN), clean);
    assert_eq!(entry(&with_bom), clean);
    assert_eq!(entry(utf16(&with_bom, u16::to_le_bytes)), clean);
    assert_eq!(entry(utf16(&with_bom, u16::to_be_bytes)), clean);
    for (from, to) in [
        ("\n", "\r\n"),
        ("\n", "\r"),
        ("---\nname", "\n \n---\nname"),
        ("---\n", "--- \t\n"),
        ("---\n\n", "...\n"),
        ("reference", "REFERENCE # for now"),
        ("type: ", "Type:"),
        ("type: ", "type :\u{a0}"),
        ("updatedAt", "updated_at"),
        ("\"", ""),
        ("\"Retries: when they aren't safe\"", "Retries: when they\n  aren't safe"),
        ("\"Retries: when they aren't safe\"", ">\n  Retries: when they\n  aren't safe"),
        ("name: retries", "name: Renamed since\ntitle: Retries: a guide"),
        ("  ", "\t"),
        ("kind: package\n    ", ""),
    ] {
        assert_eq!(entry(CLEAN.replace(from, to)), clean, "{from:?} as {to:?}");
    }
}

#[test]
fn an_unquoted_description_is_a_sentence() {
    for sentence in [
        "See issue #12 first",
        "`cargo test`: when it hangs",
        "[WIP] retries",
        "\"Fast\" mode",
        "*Never* retry",
        "&str or String",
        "!important rules",
        "@scope/name upgrades",
        "- a dash",
        "> 5 retries",
        "Before you start:",
        "1.10",
        "true",
    ] {
        assert_eq!(entry(with_field(&format!("description: {sentence}"))).description, sentence);
    }
    assert_eq!(entry(with_field("description: Note: this # not this")).description, "Note: this");
}

#[test]
fn a_file_without_front_matter_is_described_by_its_first_line() {
    let note = entry("\n# On retries\n\ndescription: prose\n\n---\nMore.\n");
    assert_eq!((&*note.description, note.entry_type), ("On retries", EntryType::Project));
    assert_eq!(note.body, "# On retries\n\ndescription: prose\n\n---\nMore.");
    assert_eq!(entry("🌱").description, "retries");
}

#[test]
fn dates_read_in_any_spelling_that_has_one_meaning() {
    let read = |date: &str| entry(with_field(&format!("updatedAt: {date}"))).updated_at.unwrap();
    for day in [
        "2026-03-25",
        "2026/3/25",
        "20260325",
        "25.03.2026",
        "3/25/2026",
        "25-Mar-2026",
        "March 25th, 2026",
        "Wednesday, 25 March 2026",
        "2026年3月25日",
    ] {
        assert_eq!(read(day), time("2026-03-25T00:00Z"), "{day}");
    }
    for moment in [
        "2026-03-25 10:00",
        "2026-03-25T10:00:00",
        "2026-03-25 12:00:00 +02:00",
        "1774432800",
        "3/25/2026 10:00 AM",
        "3/25/2026 12:00 pm +0200",
        "Wed, 25 Mar 2026 10:00:00 GMT",
        "Wed Mar 25 2026 11:00:00 GMT+0100 (Central European Standard Time)",
        "Wed Mar 25 10:00:00 UTC 2026",
    ] {
        assert_eq!(read(moment), march(), "{moment}");
    }
}

#[test]
fn problems_name_the_line_and_the_cause() {
    for (field, line, cause) in [
        ("updatedAt: 03/04/2026", 4, "day or the month first"),
        ("updatedAt: 25/03/26", 4, "four-digit year"),
        ("updatedAt: 2026-02-30", 4, "not a date"),
        ("updatedAt: 2026-03-25 10:00 IST", 4, "not a date"),
        ("type: hunch", 4, "`type` is `hunch`"),
        ("type: project\nType: feedback", 5, "also on line 4"),
        ("description: [a, b]", 4, "must be text"),
        ("description: \"unclosed", 4, "not valid YAML"),
        ("description: One\n  type: feedback", 5, "not valid YAML"),
        ("<<<<<<< HEAD\ntype: project", 4, "not valid YAML"),
        ("anchors: src/a.rs", 4, "must be a list"),
        ("anchors:\n  - kind: file", 5, "needs a `file`"),
        ("anchors:\n  - url: https://example.com\n    maxAgeDays: soon", 6, "whole number"),
        ("a: &a [x]\nb: [*a, *a]", 5, "alias"),
    ] {
        let text = format!("\n---\nname: retries\n{field}\n---\n");
        let problem = file(text).problem(&DocumentKey::entry("retries")).expect(field);
        assert!(problem.line == line && problem.cause.contains(cause), "{field}: {problem}");
    }
    let nested = with_field(&format!("a: {}", "[".repeat(100_000)));
    for (bytes, line, cause) in [
        (&b"---\nname: a\n\nBody\n"[..], 1, "never ends"),
        (b"# Title\n---\ndescription: a\n---\n", 3, "looks like front matter"),
        (b"---\nJust prose\n---\n", 2, "`key: value`"),
        ("---\n \u{3000}description: a\n---\n".as_bytes(), 2, "mixed kinds of space"),
        (b"One\r\nCaf\xe9\r\n", 2, "0xE9"),
        (nested.as_bytes(), 2, "not valid YAML"),
    ] {
        let problem = file(bytes).problem(&DocumentKey::entry("retries")).expect(cause);
        assert!(problem.line == line && problem.cause.contains(cause), "{cause}: {problem}");
    }
}

#[test]
fn fyllocode_entries_open_as_they_are() {
    let digits = "1".repeat(64);
    let read = entry(format!(
        "---
name: retries
description: >-
  When a request
  fails
type: feedback
createdAt: &ref_0 '2026-03-25T10:00:00.000Z'
updatedAt: *ref_0
asOf: '2026-03-01T00:00:00.000Z'
anchors:
  - kind: file
    folderId: f1
    file: src/retry.ts
    hash: >-
      {digits}
  - kind: package
    folderId: f1
    package: '@scope/name'
    version: 2.0.0
    resolutionDigest: {digits}
  - {{kind: url, url: 'https://example.com/a', verifiedAt: '2026-03-25T10:00:00.000Z'}}
source:
  kind: commit
  commitHash: abc1234
---
Body"
    ));
    assert_eq!((&*read.description, read.updated_at), ("When a request fails", Some(march())));
    let url = "https://example.com/a".into();
    let anchors = [
        Anchor::File { file: "src/retry.ts".into(), hash: Some(digits) },
        Anchor::Package { package: "@scope/name".into(), version: Some("2.0.0".into()) },
        Anchor::Url { url, verified_at: Some(march()), max_age_days: 90 },
    ];
    assert_eq!(read.anchors, anchors);
}

#[test]
fn front_matter_is_stripped_only_when_it_is_whole() {
    assert_eq!(
        without_front_matter("\n---\r\na: b\r\n---\r\n\r\n    code\n---\n"),
        "    code\n---\n"
    );
    assert_eq!(without_front_matter("---\na: |\n  ---\n---"), "");
    for text in ["", "---\na: b\n", "Title\n---\nText\n---\n"] {
        assert_eq!(without_front_matter(text), text);
    }
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn any_problem_points_into_the_file(
        key in "description: |updatedAt: |anchors:\n  - |",
        value in crate::AWKWARD,
    ) {
        let file = file(with_field(&format!("{key}{value}")));
        if let Some(problem) = file.problem(&DocumentKey::entry("any")) {
            prop_assert!((1..=file.text().lines().count()).contains(&(problem.line as usize)));
        }
    }
}

#[test]
fn a_file_that_says_nothing_is_named_as_empty() {
    for text in
        ["", "\u{feff}\r\n \r\n", "---\n---\n", "---\nname: a\n---\n# \n", "<!-- Later -->\n"]
    {
        let file = documents::File::from_bytes(text.into());
        assert!(Entry::parse("a", &file).unwrap_err().cause.contains("is empty"), "{text:?}");
    }
    assert!(
        Entry::parse("a", &documents::File::from_bytes("---\ndescription: Use pnpm\n---\n".into()))
            .is_ok()
    );
}
