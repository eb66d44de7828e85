use std::{fs, path::PathBuf};

use super::*;

const SCOPES: &str = "
    ALTER TABLE profile_rules ADD scope DEFAULT 'global';
    ALTER TABLE profile_rules ADD project_id;
    ALTER TABLE profile_rules ADD confidence DEFAULT 0.5;
    UPDATE profile_rules
    SET scope = 'project', project_id = 'git@example.com:team/shop.git', confidence = 0.9 WHERE id = 1;
    UPDATE profile_rules SET scope = 'agent', archived = 0 WHERE id = 2;";

/// A database of version 8 after `changes`, alone in a folder.
fn original(changes: &str) -> (TempDir, PathBuf) {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("old #1?.db");
    let db = Connection::open(&path).unwrap();
    db.execute_batch(&format!("BEGIN; {} COMMIT; {changes}", include_str!("original.sql")))
        .unwrap();
    (folder, path)
}

#[tokio::test]
async fn version_8_is_imported_once_and_left_as_it_was() {
    for journal in ["DELETE", "WAL"] {
        let (folder, path) = original(&format!("PRAGMA journal_mode = {journal}"));
        let before = fs::read(&path).unwrap();
        let service = Service::start().await;
        assert_eq!(
            service.import(&path).unwrap(),
            [
                "local: added rules 2, notes 1, interactions 3, friction events 1, summaries 1; 0 already there"
            ]
        );
        assert!(service.import(&path).unwrap()[0].ends_with("; 8 already there"));
        assert_eq!((fs::read(&path).unwrap(), fs::read_dir(&folder).unwrap().count()), (before, 1));

        let rules = service.get("/profile/rules").await;
        assert_eq!(column(&rules, "category"), json!(["style", "general"]));
        assert_eq!(column(&rules, "enabled"), json!([true, false]));
        let note = &service.get("/profile/notes").await[0];
        assert_eq!(note["text"], "Writes to [REDACTED:email]");
        assert_eq!(note["created_at"], "2026-01-04T09:00:00Z");
        assert_eq!(note["promoted_rule_ids"], json!([1]));
        let agent = &service.get("/analytics/agents").await[0];
        assert_eq!((&agent["model"], &agent["alignment_score"]), (&json!("model-1"), &json!(66.7)));
        assert_eq!(
            service.get("/sessions/s/telemetry").await["corrective_hints"],
            json!(["Too long"])
        );
        assert_eq!(
            column(&service.get("/export/all").await["interactions"], "num_edits"),
            json!([2, 0, 0])
        );
    }
}

#[tokio::test]
async fn later_versions_keep_scopes_and_say_what_had_to_change() {
    let matches =
        "CREATE TABLE vibe_matches (interaction_id); INSERT INTO vibe_matches VALUES (2);";
    for (version, more, matched) in [(11, "", false), (16, matches, true)] {
        let (_folder, path) = original(&format!("{SCOPES} {more} PRAGMA user_version = {version}"));
        assert_eq!(
            Import::read(&path).unwrap().warnings,
            [
                "Rule 2 has the scope \"agent\" and no project, so it is imported switched off.",
                "Note 7 has confidence 1.5, which becomes 1."
            ]
        );
        let service = Service::start().await;
        service.import(&path).unwrap();
        let export = service.get("/export/all").await;
        assert_eq!(column(&export["rules"], "project_id"), json!([SHOP, null]));
        assert_eq!(column(&export["rules"], "confidence"), json!([0.9, 0.5]));
        assert_eq!(column(&export["rules"], "enabled"), json!([true, false]));
        assert_eq!(
            column(&export["interactions"], "long_response"),
            json!([false, matched, false])
        );
    }
}

#[tokio::test]
async fn several_users_stay_apart() {
    let (_folder, path) = original(
        "INSERT INTO users VALUES (5, 'owner@example.org'), (6, 'local@jfyi.internal');
         UPDATE profile_rules SET user_id = 5 WHERE id = 2;",
    );
    let service = Service::start().await;
    service.import(&path).unwrap();
    for (user, texts) in
        [("owner-4", json!(["Be brief"])), ("owner-5", json!(["Use tabs"])), ("local", json!([]))]
    {
        let token = service.jfyi.issue_token(user, Scope::Agent).unwrap();
        let (_, rules) = service.rest_as(&token, "GET /profile/rules", Value::Null).await;
        assert_eq!(column(&rules, "text"), texts);
    }
    assert_eq!(service.count("users"), 3);
}

#[tokio::test]
async fn a_database_that_cannot_be_imported_is_explained_and_stores_nothing() {
    let service = Service::start().await;
    for (change, expected) in [
        ("PRAGMA user_version = 7", "version 7"),
        ("PRAGMA user_version = 17", "version 17"),
        ("DROP TABLE episodic_memory", "no such table: episodic_memory"),
        (
            "INSERT INTO users VALUES (5, 'other@example.com');
             UPDATE profile_rules SET user_id = 5, text = '' WHERE id = 2",
            "`text`: must not be empty",
        ),
    ] {
        let (_folder, path) = original(change);
        let error = service.import(&path).unwrap_err();
        assert!(error.contains(expected), "{error}");
    }
    assert_eq!(["users", "rules", "notes"].map(|table| service.count(table)), [1, 0, 0]);
}
