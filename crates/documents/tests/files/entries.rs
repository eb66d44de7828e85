use documents::{Anchor, Entry, EntryDraft, EntryType};
use model::{DocumentKey, Result, SessionId};
use proptest::prelude::*;

use crate::{AWKWARD, Project, april, assert_mentions, march, seeded};

const SESSION: &str = "01900000-0000-7000-8000-00000000000a";
/// The SHA-256 of `abc`.
const ABC: &str = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";

fn draft(files: &[&str], packages: &[&str], urls: &[&str]) -> EntryDraft {
    let owned = |texts: &[&str]| texts.iter().map(ToString::to_string).collect();
    EntryDraft {
        name: "retries".into(),
        description: "Retries: when".into(),
        entry_type: EntryType::Reference,
        body: "Only reads.".into(),
        files: owned(files),
        packages: owned(packages),
        urls: owned(urls),
    }
}

fn session() -> Option<SessionId> {
    Some(SESSION.parse().unwrap())
}

fn write(project: &Project, draft: &EntryDraft, folder: &str) -> Result<Entry> {
    let file = project.folder.write_entry(draft, None, &project.root().join(folder), march())?;
    Ok(Entry::parse(&draft.name, &file).unwrap())
}

fn cargo_lock(packages: &[(&str, &str)]) -> String {
    let table =
        |(name, version): &_| format!("[[package]]\nname = {name:?}\nversion = {version:?}\n");
    packages.iter().map(table).collect()
}

#[test]
fn a_new_entry_has_its_evidence_filled_in() {
    let project = Project::new();
    project.put("src/a.rs", "abc");
    project.put("Cargo.lock", cargo_lock(&[("tokio", "1.50.0")]));
    let draft = draft(&["src/a.rs", "./src/a.rs"], &["tokio"], &["https://example.com/a"]);
    let written = project.folder.write_entry(&draft, session(), project.root(), march()).unwrap();
    let expected = format!(
        r#"---
name: retries
description: "Retries: when"
type: reference
createdAt: 2026-03-25T10:00:00Z
updatedAt: 2026-03-25T10:00:00Z
source:
  kind: session
  sessionId: {SESSION}
anchors:
  - kind: file
    file: src/a.rs
    hash: {ABC}
  - kind: package
    package: tokio
    version: "1.50.0"
  - kind: url
    url: https://example.com/a
    verifiedAt: 2026-03-25T10:00:00Z
---

Only reads.
"#
    );
    assert_eq!(written.text(), expected);
}

#[test]
fn an_update_keeps_comments_and_unknown_keys() {
    let project = Project::new();
    project.put("a.rs", "abc");
    let old = "---
# Top
name: retries
description: |
  Old
  # not a comment

# About the type
type: project # beside
createdAt: 2026-01-01
tags: [a,  b]
anchors: # evidence
  # The client
  - kind: file
    folderId: f1 # theirs
    file: a.rs
    hash: '00'
  - {kind: file, file: gone.rs}
  - kind: ticket
    ids: [7, '8']
  - url: https://example.com
    maxAgeDays: 30
# Last
source: {kind: commit, commitHash: abc1234, by: me}
---
Old body
";
    let expected = format!(
        r#"---
# Top
name: retries
description: "Retries: when"

# About the type
type: reference # beside
createdAt: 2026-01-01
tags: [a,  b]
anchors: # evidence
  # The client
  - kind: file
    folderId: f1 # theirs
    file: a.rs
    hash: {ABC}
  - kind: ticket
    ids:
      - 7
      - "8"
  - url: https://example.com
    maxAgeDays: 30
    kind: url
    verifiedAt: 2026-04-01T08:30:00.250Z
# Last
source:
  kind: session
  by: me
  sessionId: {SESSION}
updatedAt: 2026-04-01T08:30:00.250Z
---

Only reads.
"#
    );
    project.put_document(&DocumentKey::entry("retries"), old);
    let draft = draft(&["a.rs"], &[], &["https://example.com"]);
    let written = project.folder.write_entry(&draft, session(), project.root(), april()).unwrap();
    assert_eq!(written.text(), expected);
}

#[test]
fn files_are_stored_relative_to_their_checkout() {
    let project = Project::new();
    project.put("src/a.rs", "abc");
    project.put("trees/one/.git", "gitdir: ../../.git/worktrees/one");
    project.put("trees/one/src/a.rs", "abc");
    let absolute = project.root().join("src/a.rs");
    for (folder, file) in [
        ("src", "a.rs"),
        ("trees", "../src/a.rs"),
        ("trees/one/src", "a.rs"),
        ("", absolute.to_str().unwrap()),
    ] {
        let anchor = Anchor::File { file: "src/a.rs".into(), hash: Some(ABC.into()) };
        assert_eq!(write(&project, &draft(&[file], &[], &[]), folder).unwrap().anchors, [anchor]);
    }
}

#[test]
fn versions_come_from_each_kind_of_lock_file() {
    let npm_3 =
        r#"{"packages": {"": {"version": "9"}, "node_modules/@a/b": {"version": "1.2.3"}}}"#;
    let npm_1 = r#"{"dependencies": {"@a/b": {"version": "1.2.3"}}}"#;
    for (path, lock, package) in [
        ("Cargo.lock", &*cargo_lock(&[("syn", "1.2.3"), ("syn", "2.0.0")]), "syn@1.2.3"),
        ("uv.lock", &cargo_lock(&[("ruamel-yaml", "1.2.3")]), "Ruamel.YAML"),
        ("apps/web/package-lock.json", npm_3, "@a/b"),
        ("package-lock.json", npm_1, "@a/b"),
        ("pnpm-lock.yaml", "---\npackages: {}\n---\npackages:\n  '@a/b@1.2.3': {}\n", "@a/b"),
        ("pnpm-lock.yaml", "packages:\n  /@a/b@1.2.3(@c/d@4.0.0): {}\n", "@a/b"),
        ("pnpm-lock.yaml", "packages:\n  /a_b/1.2.3_c@4.0.0: {}\n", "a_b"),
    ] {
        let project = Project::new();
        project.put(path, lock);
        project.put("node_modules/c/package-lock.json", npm_1.replace("1.2.3", "0.0.1"));
        let name = package.trim_end_matches("@1.2.3").into();
        let anchor = Anchor::Package { package: name, version: Some("1.2.3".into()) };
        assert_eq!(write(&project, &draft(&[], &[package], &[]), "").unwrap().anchors, [anchor]);
    }
}

#[test]
fn a_bad_draft_is_named_and_nothing_is_written() {
    let (project, elsewhere) = (Project::new(), Project::new());
    elsewhere.put("private", "abc");
    let outside = elsewhere.root().join("private");
    project.put("Cargo.lock", cargo_lock(&[("syn", "1.0.0"), ("syn", "2.0.0")]));
    project.put("ui/package-lock.json", "<<<<<<< HEAD");
    let named = |name: &str| EntryDraft { name: name.into(), ..draft(&[], &[], &[]) };
    for (draft, cause) in [
        (draft(&["gone.rs"], &[], &[]), "gone.rs"),
        (draft(&["ui"], &[], &[]), "not a regular file"),
        (draft(&[outside.to_str().unwrap()], &[], &[]), "outside the project"),
        (draft(&[], &["left-pad"], &[]), "\"left-pad\""),
        (draft(&[], &["left-pad"], &[]), "package-lock.json could not be read"),
        (draft(&[], &["syn"], &[]), "syn@1.0.0 or syn@2.0.0"),
        (draft(&[], &["syn@3.0.0"], &[]), "syn@1.0.0 or syn@2.0.0"),
        (draft(&[], &[], &["example.com"]), "https://"),
        (named("My Notes"), "not an entry's name"),
        (named(&"a".repeat(121)), "not an entry's name"),
        (EntryDraft { description: " ".into(), ..named("a") }, "needs a description"),
    ] {
        assert_mentions(&write(&project, &draft, "").unwrap_err(), cause);
    }
    assert!(!project.root().join(".frond").exists());
}

#[cfg(unix)]
#[test]
fn an_anchor_cannot_leave_the_project_by_a_link() {
    let (project, elsewhere) = (Project::new(), Project::new());
    elsewhere.put("private", "abc");
    std::os::unix::fs::symlink(elsewhere.root(), project.root().join("link")).unwrap();
    let error = write(&project, &draft(&["link/private"], &[], &[]), "").unwrap_err();
    assert_mentions(&error, "outside the project");
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn any_description_round_trips(description in AWKWARD) {
        prop_assume!(!description.trim().is_empty());
        let body = "---\nname: other\n---\nText".to_owned();
        let draft = EntryDraft { description, body, ..draft(&[], &[], &[]) };
        let entry = write(&Project::new(), &draft, "").unwrap();
        prop_assert_eq!((entry.description, entry.body), (draft.description, draft.body));
    }
}
