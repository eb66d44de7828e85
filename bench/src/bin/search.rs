//! `search fill HOME FILE` stores the messages in a JSON file, as sessions in Frond's database and as
//! a plain table beside it, and prints the id of the one long session.
//!
//! `search time HOME QUERY` prints the milliseconds that Frond's search and a `LIKE` scan of the plain
//! table take at best, and how many messages both found.

use std::{env, fs, path::Path, time::Instant};

use anyhow::{Result, bail, ensure};
use engine::{Engine, Home};
use jiff::Timestamp;
use model::{Body, Command, Delivery, ItemId, Prompt, ReadingCommand, Reply, SessionId, TurnId};
use rusqlite::{Connection, params_from_iter};
use store::{Db, NewSession, Origin, Store};

const LONG_SESSION: usize = 10_000;
const OTHER_SESSIONS: usize = 2000;
/// That of the window's search.
const LIMIT: u32 = 50;
const ROUNDS: usize = 9;

fn main() -> Result<()> {
    match &env::args().collect::<Vec<_>>()[1..] {
        [mode, home, file] if mode == "fill" => fill(home, file),
        [mode, home, query] if mode == "time" => time(Path::new(home), query),
        _ => bail!("Usage: search fill HOME FILE, or search time HOME QUERY"),
    }
}

fn fill(home: &str, file: &str) -> Result<()> {
    let messages: Vec<String> = serde_json::from_str(&fs::read_to_string(file)?)?;
    ensure!(messages.len() > LONG_SESSION, "{file} holds too few messages");
    let store = Store::open(&Path::new(home).join("frond.db"), || {})?;
    let dir = format!("{home}/project");
    fs::create_dir_all(&dir)?;
    let project = store.write(|db| db.put_project(&dir, &dir, "project"))?.id;
    let new = NewSession { project, dir: &dir, agent: "Scripted", worktree: None, setup: None };
    let (long, others) = messages.split_at(LONG_SESSION);
    println!("{}", store.write(|db| add_session(db, &new, long))?);
    for messages in others.chunks(others.len().div_ceil(OTHER_SESSIONS)) {
        store.write(|db| add_session(db, &new, messages))?;
    }

    let mut plain = Connection::open(Path::new(home).join("plain.db"))?;
    let plain = plain.transaction()?;
    plain.execute("CREATE TABLE messages (text TEXT)", [])?;
    for text in &messages {
        plain.prepare_cached("INSERT INTO messages VALUES (?1)")?.execute([text])?;
    }
    Ok(plain.commit()?)
}

/// The messages are the user's and the agent's in turn.
fn add_session(db: &Db, new: &NewSession, messages: &[String]) -> model::Result<SessionId> {
    let at = Timestamp::now();
    let session = db.create_session(new, at)?;
    db.set_title(session, "A session")?;
    for exchange in messages.chunks(2) {
        let turn = TurnId::generate();
        let put =
            |body| db.put_item(Origin { session, turn: Some(turn), at }, ItemId::generate(), &body);
        put(Body::User(Prompt {
            delivery: Delivery::Delivered,
            ..Prompt::new(exchange[0].clone())
        }))?;
        db.begin_turn(session, turn, at)?;
        exchange[1..].iter().try_for_each(|text| put(Body::Agent { text: text.clone() }))?;
        db.end_turn(turn, at)?;
    }
    Ok(session)
}

fn time(home: &Path, query: &str) -> Result<()> {
    let engine = Engine::open(Home::at(home.into()), home.into())?;
    let (searched, found) = best(|| {
        let search = ReadingCommand::Search { text: query.into(), limit: LIMIT, filter: None };
        let Reply::Search(hits) = engine.handle(Command::Reading(search))? else {
            bail!("A search got another command's answer");
        };
        Ok(hits.len())
    })?;

    let plain = Connection::open(home.join("plain.db"))?;
    let patterns: Vec<_> = query.split(' ').map(|word| format!("%{word}%")).collect();
    let conditions = vec!["text LIKE ?"; patterns.len()].join(" AND ");
    let mut scan = plain.prepare(&format!(
        "SELECT text FROM messages WHERE {conditions} ORDER BY rowid DESC LIMIT {LIMIT}"
    ))?;
    let (scanned, expected) = best(|| {
        let texts = scan.query_map(params_from_iter(&patterns), |row| row.get(0))?;
        Ok(texts.collect::<Result<Vec<String>, _>>()?.len())
    })?;

    ensure!(
        found == expected,
        "Frond found {found} messages with {query}, and the scan {expected}"
    );
    println!("{searched} {scanned} {found}");
    Ok(())
}

fn best(mut work: impl FnMut() -> Result<usize>) -> Result<(f64, usize)> {
    let (mut best, mut found) = (f64::INFINITY, 0);
    for _ in 0..ROUNDS {
        let began = Instant::now();
        found = work()?;
        best = best.min(began.elapsed().as_secs_f64() * 1000.0);
    }
    Ok((best, found))
}
