//! Kills a process that runs the engine at a seeded moment, and looks at what is left.
//!
//! `FROND_CRASH_ROUNDS=200` plays that many seeds, and `FROND_CRASH_SEED` names the first.

#![cfg(target_os = "linux")]

mod checks;
mod round;
mod victim;

use std::{collections::BTreeMap, env, fs, panic, path::Path, time::Duration};

use round::{KillTime, Round};
use serde_json::json;
use victim::Step;

use crate::scene::Scene;

/// Seeds take the targets in turn, and these are enough to aim at a save, an undo and an approval too.
const USUAL_ROUNDS: u64 = 9;
const MOST_TEXT_LOST: Duration = Duration::from_millis(250);

fn number(variable: &str) -> Option<u64> {
    env::var(variable).ok().map(|text| text.parse().expect(variable))
}

#[test]
fn nothing_is_lost_or_left_half_done_by_a_kill() {
    // A round runs this very test as the process to kill.
    if let Some(root) = env::var_os(victim::ROOT) {
        victim::work(Path::new(&root));
    }
    let (first, rounds) = (number("FROND_CRASH_SEED").unwrap_or(0), number("FROND_CRASH_ROUNDS"));
    let (mut kill_points, mut lost) = (BTreeMap::<_, u32>::new(), Vec::new());
    for seed in first..first + rounds.unwrap_or(USUAL_ROUNDS) {
        let moment = KillTime::of(seed);
        let round = Round::play(moment);
        let kill_point = round.journal.kill_point();
        println!("seed {seed}: {moment:?}, killed {kill_point}");
        lost.push((checks::all(&round), seed));
        *kill_points.entry(kill_point).or_default() += 1;
    }
    let (longest, seed) = lost.into_iter().max().unwrap_or_default();
    println!("{kill_points:#?}\nThe most text lost: {longest:?}, with seed {seed}.");
    // A machine that runs other tests meanwhile cannot be held to a time.
    assert!(rounds.is_none() || longest <= MOST_TEXT_LOST);
}

#[test]
fn the_checks_notice_harm() {
    fn sql(round: &Round, statements: &str) {
        let database = rusqlite::Connection::open(round.path("home/frond.db")).unwrap();
        database.execute_batch(statements).unwrap();
    }
    fn write(round: &Round, name: &str, text: &str) {
        fs::write(round.path(name), text).unwrap();
    }
    type Damage = fn(&Round);
    let damages: [(&str, Damage); 6] = [
        ("is not sound", |round| sql(round, "PRAGMA foreign_keys = OFF; DELETE FROM projects")),
        ("half written", |round| write(round, "project/.frond/knowledge/valves.md", "---\nna")),
        ("half undone", |round| write(round, "project/file-1", victim::EDITED)),
        ("left behind", |round| write(round, "project/.frond-a1b2c3", "")),
        ("stored once", |round| {
            let scene = Scene::reopen(&round.path(""));
            let session = scene.archive.sessions(None).unwrap()[0].id;
            scene.chat(session).send(victim::QUEUED);
        }),
        ("one task", |round| {
            let scene = Scene::reopen(&round.path(""));
            let text = json!({"title": "Rotate", "description": ""});
            scene.ask(json!({"type": "createTask", "project": scene.project(), "text": text}));
        }),
    ];
    for (complaint, damage) in damages {
        let round = Round::play(KillTime { after: Step::MakeRule, wait: Duration::ZERO });
        damage(&round);
        let failure = panic::catch_unwind(|| checks::all(&round)).expect_err(complaint);
        let message = failure.downcast_ref::<String>().unwrap();
        assert!(message.contains(complaint), "{message}");
    }
}
