use jiff::Timestamp;
use model::{Body, ItemId, SessionId};
use store::{NewSession, Origin, Store};

fn store_replies(store: &Store, texts: &[&str]) -> SessionId {
    let stored = store.write(|db| {
        let (project, at) = (db.put_project("/p", "p", "p")?.id, Timestamp::now());
        let new = NewSession { project, dir: "/p", agent: "A", worktree: None, setup: None };
        let session = db.create_session(&new, at)?;
        for text in texts {
            let body = Body::Agent { text: text.to_string() };
            db.put_item(Origin { session, turn: None, at }, ItemId::generate(), &body)?;
        }
        Ok(session)
    });
    stored.expect("the replies are stored")
}

fn found(store: &Store, terms: &[&str], session: Option<SessionId>) -> Vec<String> {
    let hits = store.read(|db| db.search(terms, session, 3)).expect("the search runs");
    hits.into_iter().map(|hit| hit.matched).collect()
}

#[test]
fn the_index_neither_hides_nor_invents_a_match() {
    let dir = tempfile::tempdir().unwrap();
    let store = Store::open(&dir.path().join("frond.db"), || {}).unwrap();
    let session = store_replies(&store, &["换阀门", "门", "abc bcd", "ABCD", "ΟΔΟΣ"]);

    for scope in [None, Some(session)] {
        assert_eq!(found(&store, &["阀门"], scope), ["换阀门"]);
        assert_eq!(found(&store, &["门"], scope), ["门", "换阀门"]);
        assert_eq!(found(&store, &["abcd"], scope), ["ABCD"]);
        assert_eq!(found(&store, &["Cd", "a"], scope), ["ABCD", "abc bcd"]);
        assert_eq!(found(&store, &["ος"], scope), ["ΟΔΟΣ"]);
        assert_eq!(found(&store, &["bcd "], scope), [""; 0]);
    }
}

#[test]
fn a_short_term_is_found_however_each_of_its_letters_is_folded() {
    let dir = tempfile::tempdir().unwrap();
    let store = Store::open(&dir.path().join("frond.db"), || {}).unwrap();
    let terms = ["İŞ", "ßς", "µı", "ᲐA", "\u{ffff}"];
    store_replies(&store, &terms);

    for term in terms {
        assert_eq!(found(&store, &[term], None), [term]);
    }
}

#[test]
fn a_very_common_letter_finds_the_newest_messages() {
    let dir = tempfile::tempdir().unwrap();
    let store = Store::open(&dir.path().join("frond.db"), || {}).unwrap();
    let varied: String = ('一'..).take(6000).flat_map(|letter| ['e', letter]).collect();
    store_replies(&store, &[&varied, "e😀", "e😁", "none of it", "no"]);

    assert_eq!(found(&store, &["e"], None), ["none of it", "e😁", "e😀"]);
}

#[test]
fn messages_from_before_the_present_index_are_found() {
    let dir = tempfile::tempdir().unwrap();
    let path = dir.path().join("frond.db");
    let old = rusqlite::Connection::open(&path).unwrap();
    old.execute_batch(include_str!("../migrations/1-initial.sql")).unwrap();
    old.execute_batch(&format!(
        r#"PRAGMA user_version = 1;
        INSERT INTO projects VALUES ('p', '/p', 'p', 'p');
        INSERT INTO sessions (id, project_id, dir, agent, created_at, updated_at, revision)
        VALUES ('{session}', 'p', '/p', 'A', 0, 0, 0);
        INSERT INTO items VALUES (1, '{item}', '{session}', 0, NULL, 0, 'agent', 0, 0, '{{"text": "Oil the 阀门"}}');"#,
        session = SessionId::generate(),
        item = ItemId::generate(),
    ))
    .unwrap();

    let store = Store::open(&path, || {}).unwrap();
    for term in ["oil", "阀门"] {
        assert_eq!(found(&store, &[term], None), ["Oil the 阀门"]);
    }
}
