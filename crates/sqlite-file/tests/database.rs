#![cfg(test)]

use std::{
    fs,
    path::{Path, PathBuf},
};

use rusqlite::{Connection, config::DbConfig};
use rusqlite_migration::M;
use sqlite_file::{Pool, connect, open, scrub};
use tempfile::TempDir;

const STEP: M = M::up("INSERT INTO notes VALUES ('migrated')");
const MIGRATIONS: &[M] = &[M::up("CREATE TABLE notes (text TEXT)"), STEP, STEP, STEP, STEP, STEP];

fn scratch() -> (TempDir, PathBuf) {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("a.db");
    (folder, path)
}

fn add(connection: &Connection, text: &str) {
    connection.execute("INSERT INTO notes VALUES (?)", [text]).unwrap();
}

fn notes(path: &Path) -> String {
    let query = "SELECT group_concat(text, ' ') FROM notes";
    Connection::open(path).unwrap().query_row(query, [], |row| row.get(0)).unwrap()
}

/// Leaves the latest commits in the log alone.
fn crash(connection: Connection) {
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true).unwrap();
}

/// The database and its log.
fn bytes(path: &Path) -> [Vec<u8>; 2] {
    [path.into(), path.with_extension("db-wal")].map(|file| fs::read(file).unwrap_or_default())
}

#[track_caller]
fn refusal(path: &Path, known: usize) -> String {
    let before = bytes(path);
    let message = open(path, &MIGRATIONS[..known]).unwrap_err().to_string();
    assert!(bytes(path) == before, "the files changed: {message}");
    message
}

#[test]
fn the_three_latest_upgrades_each_leave_a_whole_private_backup() {
    let (folder, path) = scratch();
    for known in [1, 2, 3, 4, 5, 5] {
        let connection = open(&path, &MIGRATIONS[..known]).unwrap();
        add(&connection, &known.to_string());
        crash(connection);
    }
    let backups = folder.path().join("backups");
    assert_eq!(notes(&backups.join("a.db.schema-2")), "1 migrated 2");
    let mut kept: Vec<_> = backups.read_dir().unwrap().map(|it| it.unwrap().file_name()).collect();
    kept.sort();
    assert_eq!(kept, ["a.db.schema-2", "a.db.schema-3", "a.db.schema-4"]);
    #[cfg(unix)]
    for private in [backups.join(&kept[0]), backups, path.with_extension("db-wal"), path] {
        let mode = std::os::unix::fs::MetadataExt::mode(&private.metadata().unwrap());
        assert_eq!(mode & 0o077, 0, "{private:?}");
    }
}

#[test]
fn nothing_is_migrated_without_a_backup_or_in_part() {
    let (folder, path) = scratch();
    add(&open(&path, &MIGRATIONS[..1]).unwrap(), "mine");
    fs::write(folder.path().join("backups"), "in the way").unwrap();
    assert!(refusal(&path, 2).contains("its backup failed"));

    fs::remove_file(folder.path().join("backups")).unwrap();
    assert!(open(&path, &[MIGRATIONS[0].clone(), STEP, M::up("DROP TABLE missing")]).is_err());
    assert_eq!(notes(&path), "mine");
}

#[test]
fn a_newer_database_keeps_its_log_and_the_backup_that_is_named_opens() {
    let (folder, path) = scratch();
    for known in 1..=4 {
        crash(open(&path, &MIGRATIONS[..known]).unwrap());
    }
    let backup = folder.path().join("backups/a.db.schema-2");
    let message = refusal(&path, 2);
    assert!(message.contains("newer") && message.contains(backup.to_str().unwrap()), "{message}");

    for ending in ["db", "db-wal", "db-shm"] {
        fs::remove_file(path.with_extension(ending)).unwrap();
    }
    fs::copy(backup, &path).unwrap();
    open(&path, &MIGRATIONS[..2]).unwrap();
    assert_eq!(notes(&path), "migrated");
}

#[test]
fn each_kind_of_damage_is_refused_and_never_replaces_a_backup() {
    let damages: [fn(&mut Vec<u8>); 6] = [
        |file| file[..16].fill(b'x'),
        |file| file[100..200].fill(0xff),
        |file| file[60..64].fill(0),
        |file| file[60..64].fill(0xff),
        |file| file[5 * 4096..6 * 4096].fill(0),
        |file| file.truncate(3 * 4096),
    ];
    let (folder, path) = scratch();
    open(&path, &MIGRATIONS[..1]).unwrap();
    add(&open(&path, &MIGRATIONS[..2]).unwrap(), &"text ".repeat(10_000));
    let sound = fs::read(&path).unwrap();
    for (damage, known) in damages.iter().flat_map(|damage| [(damage, 2), (damage, 3)]) {
        let mut file = sound.clone();
        damage(&mut file);
        fs::write(&path, file).unwrap();
        let message = refusal(&path, known);
        assert!(message.contains("damaged") && message.contains("a.db.schema-1"), "{message}");
    }
    assert_eq!(folder.path().join("backups").read_dir().unwrap().count(), 1);
}

#[test]
fn an_emptied_file_does_not_cost_its_log() {
    let (_folder, path) = scratch();
    crash(open(&path, MIGRATIONS).unwrap());
    fs::write(&path, "").unwrap();
    assert!(refusal(&path, 6).contains("There is no backup"));
}

#[test]
fn a_log_that_a_reader_held_back_shrinks_again() {
    let (_folder, path) = scratch();
    let (writer, reader) = (open(&path, MIGRATIONS).unwrap(), connect(&path).unwrap());
    let log = || path.with_extension("db-wal").metadata().unwrap().len() >> 20;
    reader.execute_batch("BEGIN; SELECT 1 FROM notes WHERE false; PRAGMA user_version").unwrap();
    add(&writer, &"x".repeat(20 << 20));
    assert!(log() >= 20);
    reader.execute_batch("COMMIT").unwrap();
    add(&writer, "checkpoints");
    add(&writer, "starts the log again");
    assert_eq!(log(), 16);
}

#[test]
fn scrubbing_leaves_no_trace_of_rows_that_moved_between_pages() {
    let (_folder, path) = scratch();
    let connection = open(&path, MIGRATIONS).unwrap();
    connection
        .execute_batch(
            "CREATE INDEX by_text ON notes (text);
             WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 5000)
             INSERT INTO notes SELECT (i * 7919 % 5003) || iif(i % 3, ' kept', ' SECRET')
                 || printf('%.*c', i * 31 % 300, '.') FROM n;
             UPDATE notes SET text = text || text WHERE rowid % 7 = 0;
             DELETE FROM notes WHERE text LIKE '%SECRET%';",
        )
        .unwrap();
    let has_traces = || bytes(&path).map(|file| file.windows(6).any(|it| it == b"SECRET"));
    connection.execute_batch("PRAGMA wal_checkpoint").unwrap();
    assert_eq!(has_traces(), [true, true]);
    scrub(&path).unwrap();
    assert_eq!(has_traces(), [false, false]);
}

#[test]
fn a_pool_commits_only_work_that_succeeds_and_reads_during_a_write() {
    let (_folder, path) = scratch();
    let pool = Pool::open(&path, &MIGRATIONS[..1]).unwrap();
    let count = || {
        let query = "SELECT count(*) FROM notes";
        pool.read(|db| db.query_row(query, [], |row| row.get::<_, u32>(0))).unwrap().unwrap()
    };
    for result in [Err("failed"), Ok(())] {
        let work = |db: &Connection| {
            add(db, "new");
            assert_eq!(count(), 0);
            result
        };
        assert_eq!(pool.write(work).unwrap(), result);
    }
    assert_eq!(count(), 1);
    assert!(pool.read(|db| db.execute("DELETE FROM notes", [])).unwrap().is_err());
}

#[test]
fn a_listener_hears_of_the_commit_of_another_pool_once_it_can_be_read() {
    let (_folder, path) = scratch();
    let pool = Pool::open(&path, &MIGRATIONS[..1]).unwrap();
    let (sender, heard) = std::sync::mpsc::channel();
    let read = path.clone();
    let _listener =
        sqlite_file::CommitListener::start(&path, move || _ = sender.send(notes(&read)));
    pool.write(|db| db.execute("INSERT INTO notes VALUES ('new')", [])).unwrap().unwrap();
    assert_eq!(heard.recv_timeout(std::time::Duration::from_secs(30)).unwrap(), "new");
}
