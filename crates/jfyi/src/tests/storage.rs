use std::{
    fs,
    path::Path,
    sync::{
        Arc, Barrier,
        atomic::{AtomicU32, Ordering},
    },
    thread,
};

use super::*;
use crate::{
    Error,
    caller::Caller,
    friction::Outcome,
    interactions::{Interaction, record},
    telemetry,
};

fn open(folder: &Path) -> Result<Jfyi, Error> {
    Jfyi::open_with(folder, settings(&[]).unwrap())
}

/// Each opener has its own connections and its own lock handle, as separate processes do.
#[tokio::test]
async fn simultaneous_first_starts_share_one_database_and_one_secret() {
    let parent = TempDir::new().unwrap();
    let folder = parent.path().join("new/jfyi");
    let barrier = Barrier::new(8);
    let tokens: Vec<String> = thread::scope(|scope| {
        let start = || {
            barrier.wait();
            open(&folder).unwrap().issue_token("guest", Scope::Agent).unwrap()
        };
        let starts: Vec<_> = (0..8).map(|_| scope.spawn(start)).collect();
        starts.into_iter().map(|start| start.join().unwrap()).collect()
    });
    let jfyi = open(&folder).unwrap();
    for token in tokens {
        assert_eq!(jfyi.authenticate(token).await.unwrap().user.0, 2);
    }
}

#[cfg(unix)]
#[test]
fn only_the_owner_can_read_the_data() {
    use std::os::unix::fs::PermissionsExt;

    let parent = TempDir::new().unwrap();
    let folder = parent.path().join("jfyi");
    let _jfyi = open(&folder).unwrap();
    let mode = |path: &Path| fs::metadata(path).unwrap().permissions().mode() & 0o777;
    assert_eq!(mode(&folder), 0o700);
    let files: Vec<u32> =
        fs::read_dir(&folder).unwrap().map(|file| mode(&file.unwrap().path())).collect();
    assert_eq!(files, [0o600; 5], "the database, its two WAL files, the secret and the lock");
}

#[test]
fn a_newer_or_broken_database_is_refused_and_left_alone() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join(database::FILE_NAME);
    let refusal = || {
        let before = fs::read(&path).unwrap();
        let message = open(folder.path()).err().unwrap().to_string();
        assert_eq!(fs::read(&path).unwrap(), before);
        assert!(message.contains(database::FILE_NAME), "{message}");
        message
    };
    Connection::open(&path).unwrap().pragma_update(None, "user_version", 999).unwrap();
    assert!(refusal().contains("newer version"));
    fs::write(&path, "some text ".repeat(100)).unwrap();
    assert!(refusal().contains("not a database"));
}

#[test]
fn a_bad_setting_is_named() {
    for name in ["JFYI_ITR_K_TOOLS", "JFYI_ITR_TOKEN_BUDGET", "JFYI_STORE_EXCERPTS"] {
        assert!(settings(&[(name, "many")]).err().unwrap().to_string().contains(name));
    }
}

/// Counts SQLite's virtual machine steps, which unlike time are the same on every run.
#[tokio::test]
async fn recording_and_telemetry_cost_the_same_whatever_the_history() {
    let service = Service::start().await;
    let steps_after_adding = |count: u32| {
        let mut db = service.database();
        let fill = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ?)
                    INSERT INTO interactions
                        (user_id, agent_id, session_id, was_corrected, num_edits, friction, created_at)
                    SELECT 1, 1, iif(i % 2, 's', i), 1, 0, 0.5, i FROM n";
        db.execute(fill, [count]).unwrap();
        let events = "INSERT INTO friction_events
                          (user_id, agent_id, session_id, event_type, description, created_at)
                      SELECT 1, 1, session_id, 'correction', '', created_at FROM interactions";
        db.execute(events, []).unwrap();
        let steps = Arc::new(AtomicU32::new(0));
        let counter = steps.clone();
        let count_step = move || {
            counter.fetch_add(1, Ordering::Relaxed);
            false
        };
        db.progress_handler(1, Some(count_step)).unwrap();
        record_and_read(&db);
        steps.load(Ordering::Relaxed)
    };
    service.call("record_interaction", interaction(json!({ "session_id": "s" }))).await.unwrap();
    let (few, many) = (steps_after_adding(100), steps_after_adding(10_000));
    assert!(few > 0 && many < few * 2, "{few} steps, then {many}");
}

fn record_and_read(db: &Connection) {
    let caller = Caller::local(Scope::Agent);
    let interaction = Interaction {
        agent_name: "claude".into(),
        model: None,
        session_id: "s".into(),
        project_id: None,
        outcome: Outcome::new(true, None, 0).unwrap(),
        correction_reason: None,
        excerpts: None,
    };
    record(db, caller.user, &interaction).unwrap();
    telemetry::read(db, &caller, "current").unwrap();
}
