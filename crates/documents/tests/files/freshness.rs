use std::{fs, sync::Arc, time::SystemTime};

use documents::{Catalogue, Checker, Entry, EntryDraft, Freshness, Status};
use jiff::{SignedDuration, Timestamp};
use model::DocumentKey;

use crate::{Project, assert_mentions, file, march};

fn lock(version: &str) -> String {
    format!("[[package]]\nname = \"serde\"\nversion = \"{version}\"\n")
}

/// An entry that rests on a file, a package and a web page.
fn anchored() -> Project {
    let project = Project::new();
    project.put("src/a.rs", "one");
    project.put("Cargo.lock", lock("1.0.1"));
    let draft = EntryDraft {
        name: "fact".into(),
        description: "When".into(),
        files: vec!["src/a.rs".into()],
        packages: vec!["serde".into()],
        urls: vec!["https://example.com/page".into()],
        ..EntryDraft::default()
    };
    project.folder.write_entry(&draft, None, project.root(), march()).unwrap();
    project
}

fn check(project: &Project, now: Timestamp) -> Freshness {
    let entry =
        Entry::parse("fact", &project.folder.read(&DocumentKey::entry("fact")).unwrap()).unwrap();
    Checker::new(project.root()).begin(now).entry(&entry)
}

fn days_later(days: i64) -> Timestamp {
    march() + SignedDuration::from_hours(24 * days)
}

#[test]
fn each_kind_of_anchor_says_why_it_is_suspect_until_it_is_renewed() {
    let project = anchored();
    assert_eq!(check(&project, days_later(90)), Freshness::default());

    project.put("src/a.rs", "two");
    project.put("Cargo.lock", lock("1.0.2"));
    let stale = check(&project, days_later(91));
    assert_eq!(stale.status, Status::Suspect);
    assert_eq!(
        stale.reasons,
        [
            "src/a.rs has changed.",
            "serde was at 1.0.1 and is now at 1.0.2.",
            "https://example.com/page was last verified 91 days ago; the limit is 90.",
        ]
    );

    let seen = project.folder.read(&DocumentKey::entry("fact")).unwrap();
    project.folder.renew_entry("fact", seen.hash(), days_later(91)).unwrap();
    assert_eq!(check(&project, days_later(92)), Freshness::default());
}

#[test]
fn an_anchor_that_cannot_be_checked_outweighs_a_suspect_one() {
    let project = anchored();
    fs::remove_file(project.root().join("src/a.rs")).unwrap();
    let freshness = check(&project, days_later(91));
    assert_eq!(
        (freshness.status, freshness.reasons[0].as_str()),
        (Status::Unknown, "src/a.rs does not exist.")
    );

    let seen = project.folder.read(&DocumentKey::entry("fact")).unwrap();
    assert_mentions(
        &project.folder.renew_entry("fact", seen.hash(), march()).unwrap_err(),
        "src/a.rs does not exist",
    );
}

#[cfg(unix)]
#[test]
fn an_anchor_cannot_read_outside_the_project() {
    let (project, other) = (Project::new(), Project::new());
    let secret = other.put("secret", "text");
    let outside = other.root().join("secret");
    std::os::unix::fs::symlink(&outside, project.root().join("link")).unwrap();
    let climbing = format!("../{}/secret", other.root().file_name().unwrap().display());

    for path in [outside.to_str().unwrap(), &climbing, "link"] {
        let text = format!(
            "---\nanchors:\n  - {{kind: file, file: \"{path}\", hash: {}}}\n---\n",
            secret.hash()
        );
        let freshness = Checker::new(project.root())
            .begin(march())
            .entry(&Entry::parse("a", &file(text + "Text")).unwrap());
        assert_eq!(
            freshness.reasons,
            [format!("{path} cannot be read: it is outside the project.")]
        );
    }
}

#[test]
fn the_catalogue_parses_only_what_changed() {
    let project = Project::new();
    for name in ["a", "b"] {
        let key = DocumentKey::entry(name);
        project.put_document(&key, "Old");
        let written =
            fs::File::options().write(true).open(project.folder.path(&key).unwrap()).unwrap();
        written.set_modified(SystemTime::UNIX_EPOCH).unwrap();
    }
    let mut catalogue = Catalogue::new(project.folder.clone());
    let mut versions = || {
        catalogue.entries().unwrap().into_iter().map(|it| it.version.unwrap()).collect::<Vec<_>>()
    };

    let before = versions();
    project.put_document(&DocumentKey::entry("b"), "New");
    let after = versions();
    assert!(Arc::ptr_eq(&before[0], &after[0]));
    assert_eq!(after[1].entry.as_ref().unwrap().body, "New");
}

#[test]
fn sharing_is_one_line_of_the_ignore_file() {
    let project = anchored();
    let ignore = project.root().join(".frond/.gitignore");
    assert!(!project.folder.is_shared().unwrap());
    project.folder.set_shared(true).unwrap();
    assert!(project.folder.is_shared().unwrap() && !ignore.exists());

    fs::write(&ignore, "drafts/\n").unwrap();
    project.folder.set_shared(false).unwrap();
    assert_eq!(fs::read_to_string(&ignore).unwrap(), "drafts/\n*\n");
    project.folder.set_shared(true).unwrap();
    assert_eq!(fs::read_to_string(&ignore).unwrap(), "drafts/\n");
}
