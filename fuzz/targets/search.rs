//! No query is an error. A message is found if it holds every word as typed, and only if reading it
//! without the index finds them too. The first line of the input is the query, and the rest the message.

#![no_main]

#[path = "../../crates/engine/src/search.rs"]
mod search;

use std::sync::LazyLock;

use jiff::Timestamp;
use model::{Body, Error, ItemId, Result, SearchFilter};
use store::{Db, NewSession, Origin, Store};
use tempfile::TempDir;

static STORE: LazyLock<(Store, TempDir)> = LazyLock::new(|| {
    let dir = TempDir::new_in(env!("CARGO_MANIFEST_DIR").to_owned() + "/target").expect("a folder");
    (Store::open(&dir.path().join("frond.db"), || {}).expect("a database"), dir)
});

libfuzzer_sys::fuzz_target!(|input: &str| {
    let Some((query, message)) = input.split_once('\n') else { return };
    // The error rolls the message back.
    _ = STORE.0.write(|db| {
        check(db, query, message).unwrap_or_else(|error| panic!("{error} for {input:?}"));
        Err::<(), _>(Error::new("checked"))
    });
});

fn check(db: &Db, query: &str, message: &str) -> Result<()> {
    let (project, at) = (db.put_project("/p", "p", "p")?.id, Timestamp::now());
    let new = NewSession { project, dir: "/p", agent: "A", worktree: None, setup: None };
    let session = db.create_session(&new, at)?;
    let body = Body::Agent { text: message.into() };
    db.put_item(Origin { session, turn: None, at }, ItemId::generate(), &body)?;

    let all = SearchFilter::default();
    let is_found = !search::search(db, query, &all, 1)?.is_empty();
    search::find(db, session, query, &all)?;
    let words = query.split(|letter: char| letter.is_whitespace() || letter.is_control());
    let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
    if is_found {
        for word in words.iter().take(12) {
            assert!(!search::find(db, session, word, &all)?.is_empty(), "{word:?} in {message:?}");
        }
    } else {
        let holds_all = !words.is_empty() && words.iter().all(|word| message.contains(word));
        assert!(!holds_all, "{query:?} is not found in {message:?}");
    }
    Ok(())
}
