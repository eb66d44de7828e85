use std::{fs, path::Path, sync::Barrier, thread};

use super::*;
use crate::Error;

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

#[tokio::test]
async fn a_database_from_before_turns_were_observed_keeps_its_notes() {
    let folder = TempDir::new().unwrap();
    let mut old = Connection::open(folder.path().join(database::FILE_NAME)).unwrap();
    rusqlite_migration::Migrations::from_slice(database::MIGRATIONS)
        .to_version(&mut old, 6)
        .unwrap();
    old.execute("INSERT INTO notes VALUES (1, 1, 'Kept', 'general', 1, NULL, 'agent', 0, 0)", [])
        .unwrap();
    let jfyi = open(folder.path()).unwrap();
    let (_, groups) = jfyi.request("GET", "/api/profile/notes/groups", None).await;
    assert_eq!(column(&groups[0]["notes"], "text"), json!(["Kept"]));
}

#[tokio::test]
async fn the_users_writes_wait_for_the_disk_and_an_agents_do_not() {
    const FULL: u8 = 2;
    let folder = TempDir::new().unwrap();
    let jfyi = open(folder.path()).unwrap();
    let execute = |sql: &str| jfyi.database().write(|db| Ok(db.execute_batch(sql)?)).unwrap();
    execute("CREATE TEMP TABLE seen (level)");
    for table in ["rules", "notes", "tokens", "users", "interactions"] {
        for change in ["INSERT", "UPDATE", "DELETE"] {
            let trigger = format!(
                "CREATE TEMP TRIGGER {table}_{change} AFTER {change} ON {table}
                 BEGIN INSERT INTO seen SELECT * FROM pragma_synchronous; END"
            );
            execute(&trigger);
        }
    }
    let call = async |route: &str, body: Value, synced: bool| {
        let (method, path) = route.split_once(' ').unwrap();
        let (status, reply) = jfyi.request(method, &format!("/api{path}"), Some(body)).await;
        assert!(status < 300, "{route}: {reply}");
        let take = "DELETE FROM seen RETURNING level";
        let levels: Vec<u8> =
            jfyi.database().write(|db| database::select(db, take, [], |row| row.get(0))).unwrap();
        assert!(!levels.is_empty() && levels.iter().all(|it| (*it == FULL) == synced), "{route}");
        reply
    };
    let report = json!({"agent_name": "a", "prompt": "p", "response": "r", "session_id": "s"});
    for area in ["/profile/rules", "/profile/notes"] {
        call(&format!("POST {area}"), json!({"text": "Use pnpm."}), true).await;
        call(&format!("PUT {area}/1"), json!({"text": "Use npm."}), true).await;
        call(&format!("DELETE {area}/1"), Value::Null, true).await;
        call("POST /tools/record_interaction", report.clone(), false).await;
    }
    let token = call("POST /tokens", json!({"scope": "agent"}), true).await;
    call(&format!("DELETE /tokens/{}", token["id"].as_str().unwrap()), Value::Null, true).await;
    call("PUT /settings", json!({"store_excerpts": false}), true).await;
    call("DELETE /sessions/s", Value::Null, true).await;
}

#[tokio::test]
async fn the_revision_changes_with_a_commit_of_any_process_and_not_with_reads() {
    let service = Service::start_with(&[NO_SUMMARIZER], Router::new()).await;
    service.fill().await;
    let mut last = service.jfyi.revision().unwrap();
    let mut has_changed = || std::mem::replace(&mut last, service.jfyi.revision().unwrap()) != last;

    let document = service.get("/openapi.json").await;
    let paths = document["paths"].as_object().unwrap();
    for path in paths.keys().filter(|path| paths[*path].get("get").is_some()) {
        assert_eq!(service.jfyi.request("GET", &path.replace("{id}", "1"), None).await.0, 200);
        assert!(!has_changed(), "{path}");
    }
    for jfyi in [service.jfyi.clone(), open(service.folder.path()).unwrap()] {
        jfyi.add_rule("Use pnpm", Some(SHOP)).unwrap();
        assert!(has_changed());
    }
    let newest = service.jfyi.rules().unwrap().pop().unwrap();
    assert_eq!((&*newest.text, newest.project_id.as_deref()), ("Use pnpm", Some(SHOP)));
}

#[test]
fn a_bad_setting_is_named() {
    for name in [
        "JFYI_ITR_K_TOOLS",
        "JFYI_ITR_TOKEN_BUDGET",
        "JFYI_STORE_EXCERPTS",
        "JFYI_SUMMARIZER_ENABLED",
        "JFYI_SUMMARIZER_INTERVAL_S",
        "JFYI_SUMMARIZER_DAILY_TOKEN_CAP",
        "JFYI_ANTHROPIC_BASE_URL",
        "JFYI_ANTHROPIC_TIMEOUT_S",
    ] {
        assert!(
            settings(&[(name, "many"), ("JFYI_ANTHROPIC_API_KEY", "made-up")])
                .err()
                .unwrap()
                .to_string()
                .contains(name)
        );
    }
}
