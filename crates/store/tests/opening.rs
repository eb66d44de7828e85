use std::{fs, thread};

use serde_json::json;
use store::Store;

#[test]
fn many_can_create_and_write_the_database_at_once() {
    let dir = tempfile::tempdir().unwrap();
    let path = dir.path().join("frond.db");
    thread::scope(|scope| {
        for writer in 0..8 {
            let path = &path;
            scope.spawn(move || {
                let store = Store::open(path, || {}).unwrap();
                for key in 0..20 {
                    store
                        .write(|db| db.set_preference(&format!("{writer} {key}"), &json!(true)))
                        .unwrap();
                }
            });
        }
    });
    assert_eq!(Store::open(&path, || {}).unwrap().read(|db| db.preferences()).unwrap().len(), 160);
}

#[test]
fn a_newer_or_damaged_database_is_refused_untouched() {
    let dir = tempfile::tempdir().unwrap();
    let (newer, damaged) = (dir.path().join("newer.db"), dir.path().join("damaged.db"));
    rusqlite::Connection::open(&newer).unwrap().pragma_update(None, "user_version", 999).unwrap();
    fs::write(&damaged, "not a database, but somebody's text").unwrap();

    for (path, cause) in [(newer, "a newer version wrote it"), (damaged, "not a database")] {
        let before = fs::read(&path).unwrap();
        let error = Store::open(&path, || {}).err().unwrap();
        assert!(error.message.contains(cause), "{error}");
        assert_eq!(fs::read(&path).unwrap(), before);
    }
}
