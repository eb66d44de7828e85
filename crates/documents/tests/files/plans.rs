use documents::Plan;
use model::{DocumentKey, ErrorCode};
use proptest::prelude::*;

use crate::{AWKWARD, Project, april, assert_mentions, file, march, seeded, utf16};

const SLUG: &str = "2026-03-25-rotate-logs";

fn key() -> DocumentKey {
    DocumentKey::plan(SLUG)
}

#[test]
fn a_new_plan_gets_the_suggested_sections() {
    let written = Project::new().folder.write_plan(SLUG, "Rotate the logs", None, march()).unwrap();
    assert_eq!(
        written.text(),
        "---\nslug: 2026-03-25-rotate-logs\ngoal: Rotate the logs\ncreatedAt: 2026-03-25T10:00:00Z\n\
         status: draft\n---\n\n## Goal\n\nRotate the logs\n\n## Scope\n\n## Constraints\n\n\
         ## Trade-offs\n\n## Steps\n\n## Verification\n"
    );
}

#[test]
fn a_revision_changes_only_what_it_must() {
    let project = Project::new();
    let old = "\u{feff}---\r\n# Mine\r\nslug: '2026-03-25-rotate-logs'\r\nGoal: Old: goal  # why\r\n\r\n\
               owner: [a,  b]\r\ncreatedAt: 1 March 2026\r\nstatus: approved\r\n---\r\nOld body";
    project.put_document(&key(), old);
    let revised = old.replace("Old: goal", "New goal").replace("approved", "draft");
    assert_eq!(project.folder.write_plan(SLUG, "New goal", None, april()).unwrap(), file(&revised));
    assert_eq!(
        project.folder.write_plan(SLUG, "New goal", Some("New\nbody"), april()).unwrap(),
        file(revised.replace("Old body", "\r\nNew\r\nbody\r\n"))
    );
}

#[test]
fn front_matter_in_braces_or_indented_can_be_revised() {
    for fields in ["{goal: Old, owner: me,\n  status: approved}", "  goal: Old\n  owner: me"] {
        let project = Project::new();
        project.put_document(&key(), format!("---\n{fields}\n---\nBody\n"));
        let written = project.folder.write_plan(SLUG, "New", None, march()).unwrap();
        let plan = Plan::parse(SLUG, &written).unwrap();
        assert_eq!((&*plan.goal, plan.approved, &*plan.body), ("New", false, "Body"));
        assert!(written.text().contains("owner: me\n"));
    }
}

#[test]
fn a_key_with_a_colon_outlasts_its_braces() {
    let project = Project::new();
    project.put_document(&key(), "---\n{og:title: Tide, goal: Old}\n---\nBody\n");
    let written = project.folder.write_plan(SLUG, "New", None, march()).unwrap();
    assert!(written.text().contains("\"og:title\": Tide\n"), "{written:?}");
}

#[test]
fn a_comment_beside_the_goal_stays_a_comment() {
    for field in ["goal: \"Old\" #why", "goal: 'Old'  #why"] {
        let project = Project::new();
        project.put_document(&key(), format!("---\n{field}\n---\nBody\n"));
        let written = project.folder.write_plan(SLUG, "New", None, march()).unwrap();
        assert_eq!(Plan::parse(SLUG, &written).unwrap().goal, "New");
        assert!(written.text().contains(" #why\n"), "{written:?}");
    }
}

#[test]
fn a_revision_that_would_change_another_field_is_refused() {
    let project = Project::new();
    project.put_document(&key(), "---\n{goal: Old, owner: !!str }\n---\nBody\n");
    let refusal = project.folder.write_plan(SLUG, "New", None, march()).unwrap_err();
    assert_mentions(&refusal, "cannot be changed in this layout");
}

#[test]
fn bad_slugs_goals_and_files_are_refused() {
    let project = Project::new();
    for slug in ["rotate", "2026-03-25-", "2026-03-25--a", "2026-03-25-A", "2026-03-25-a/../b"] {
        assert_mentions(&project.folder.write_plan(slug, "Goal", None, march()).unwrap_err(), slug);
    }
    assert_mentions(
        &project.folder.write_plan(SLUG, " ", None, march()).unwrap_err(),
        "needs a goal",
    );

    let broken = project.put_document(&key(), "---\nslug: a\nowner: \"me\n---\n");
    assert_mentions(&project.folder.write_plan(SLUG, "Goal", None, march()).unwrap_err(), "line 3");
    assert_mentions(&project.folder.approve_plan(SLUG, broken.hash()).unwrap_err(), "line 3");
    assert_eq!(project.folder.read(&key()).unwrap(), broken);
}

#[test]
fn approval_touches_only_the_status_and_can_be_repeated() {
    for (draft, approved) in [
        (
            "---\ngoal: draft\nstatus: draft\n---\ndraft",
            "---\ngoal: draft\nstatus: approved\n---\ndraft",
        ),
        ("---\r\nStatus:  'Draft' # a\n---\r\n", "---\r\nStatus:  'approved' # a\n---\r\n"),
        ("---\ngoal: a\n---\n", "---\ngoal: a\nstatus: approved\n---\n"),
        ("---\nstatus:\ngoal: a\n---\n", "---\nstatus: approved\ngoal: a\n---\n"),
        ("# Plan\r\n", "---\r\nstatus: approved\r\n---\r\n\r\n# Plan\r\n"),
        ("---\nstatus: Approved\n---\n", "---\nstatus: Approved\n---\n"),
    ] {
        let encodings: [fn(&str) -> Vec<u8>; 2] =
            [|text| text.into(), |text| utf16(&format!("\u{feff}{text}"), u16::to_le_bytes)];
        for encode in encodings {
            let project = Project::new();
            let seen = project.put_document(&key(), encode(draft));
            for _ in 0..2 {
                let result = project.folder.approve_plan(SLUG, seen.hash());
                assert_eq!(result, Ok(file(encode(approved))), "{draft:?}");
            }
            assert!(Plan::parse(SLUG, &project.folder.read(&key()).unwrap()).unwrap().approved);
        }
    }
}

#[test]
fn approval_is_of_the_version_that_was_seen() {
    let project = Project::new();
    let seen = file("---\nstatus: draft\n---\nSeen\n");
    let approve = || project.folder.approve_plan(SLUG, seen.hash()).unwrap_err().code;
    assert_eq!(approve(), Some(ErrorCode::Missing));
    for changed in ["draft\n---\nUnseen", "approved\n---\nUnseen", "Draft\n---\nSeen"] {
        let changed = project.put_document(&key(), format!("---\nstatus: {changed}\n"));
        assert_eq!(approve(), Some(ErrorCode::Conflict));
        assert_eq!(project.folder.read(&key()).unwrap(), changed);
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn any_goal_round_trips(goals in [AWKWARD; 2]) {
        let project = Project::new();
        for goal in goals.iter().filter(|goal| !goal.trim().is_empty()) {
            let written = project.folder.write_plan(SLUG, goal, None, march()).unwrap();
            prop_assert_eq!(&Plan::parse(SLUG, &written).unwrap().goal, goal);
        }
    }

    #[test]
    fn a_revision_of_any_front_matter_keeps_its_neighbours_or_writes_nothing(value in AWKWARD) {
        let project = Project::new();
        let (head, tail) = ("---\nabove: kept\n", "\nbelow: kept\n---\nBody\n");
        let old = project.put_document(&key(), format!("{head}goal: {value}{tail}"));
        match project.folder.write_plan(SLUG, "New", None, march()).map(|file| file.text()) {
            Ok(text) => prop_assert!(text.starts_with(head) && text.contains("\nbelow: kept\n")),
            Err(_) => prop_assert_eq!(project.folder.read(&key()).unwrap(), old),
        }
    }
}
