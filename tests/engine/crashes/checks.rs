//! What must hold after any kill.

use std::{fs, path::Path, time::Duration};

use model::{Activity, Extent};
use serde_json::{Value, json};

use super::{
    round::Round,
    victim::{self, EDITED, FILES, FIRST, IMPORTED, ORIGINAL, QUEUED, Step, WORD, card},
};
use crate::{
    git::{commit, git},
    guards::{counts, said},
    history::import,
    processes::running_in,
    scene::{Chat, Scene, wait},
};

const ENTRY: &str = "project/.frond/knowledge/valves.md";

/// Gives the age, at the kill, of the oldest streamed text that is missing.
pub(super) fn all(round: &Round) -> Duration {
    let agents = || running_in(&round.path("project"));
    wait(|| agents().is_empty(), agents);
    databases_are_sound(round);
    documents_are_whole(round);

    let scene = Scene::reopen(&round.path(""));
    let mut sessions = scene.archive.sessions(None).unwrap();
    sessions.retain(|session| session.agent == "Test");
    assert!(sessions.len() <= 1);
    let Some(session) = sessions.first() else {
        assert!(!round.journal.did(Step::Start), "the session is lost");
        scene.start(QUEUED);
        return Duration::ZERO;
    };
    let chat = scene.chat(session.id);
    is_idle(&chat);
    let lost = lost_text(round, &chat);
    undo_is_whole(round, &chat);
    takes_another_turn(&scene, &chat);
    cards_count_once(round, &scene, &chat);
    prompts_count_once(round, &scene, &chat);
    guard_holds(round, &scene, &chat);
    commit_counts_once(round, &scene, &chat);
    import_counts_once(round, &scene);
    nothing_is_left_behind(&scene);
    lost
}

fn databases_are_sound(round: &Round) {
    let paths = ["home/frond.db", "home/jfyi/profile.sqlite3"].map(|name| round.path(name));
    for path in paths.iter().filter(|path| round.journal.did(Step::Open) || path.exists()) {
        let flags = rusqlite::OpenFlags::SQLITE_OPEN_READ_WRITE;
        let database = rusqlite::Connection::open_with_flags(path, flags).unwrap();
        let sql = "SELECT integrity_check, (SELECT count(*) FROM pragma_foreign_key_check)
                   FROM pragma_integrity_check";
        let found: (String, u32) = database.query_row(sql, [], |row| row.try_into()).unwrap();
        assert_eq!(found, ("ok".into(), 0), "{} is not sound", path.display());
    }
}

fn documents_are_whole(round: &Round) {
    if round.path("project/.frond").exists() {
        assert_eq!(round.read("project/.frond/.gitignore"), "*\n", "git can see .frond");
    }
    if round.journal.began(Step::Save) {
        let (old, found) = (round.read("entry"), round.read(ENTRY));
        let may_be_old = !round.journal.did(Step::Save);
        let is_whole = found == victim::revised(&old) || (may_be_old && found == old);
        assert!(is_whole, "the entry is lost or half written: {found}");
    }
    for file in engine::check(&round.path("project")).unwrap() {
        assert!(json!(file)["error"].is_null(), "half written: {}", json!(file));
    }
}

fn is_idle(chat: &Chat) {
    assert_eq!(chat.session().activity, Activity::Idle);
    for line in chat.lines() {
        let unsettled = ["[waiting]", "[sending]", "[running]"];
        assert!(!unsettled.iter().any(|state| line.contains(state)), "{line}");
    }
}

fn lost_text(round: &Round, chat: &Chat) -> Duration {
    let word = WORD.trim();
    let stored = chat.lines().concat().matches(word).count();
    let sent = round.read("sent");
    assert!(stored <= sent.matches(word).count() + 1, "text is stored twice");
    let Some((first_missing, _)) = sent.match_indices(word).nth(stored) else {
        return Duration::ZERO;
    };
    assert!(!round.journal.did(Step::Stream), "text of a finished turn is lost");
    let sent_before_kill = round.sent.iter().find(|(_, size)| *size > first_missing);
    sent_before_kill.map_or(Duration::ZERO, |(age, _)| *age)
}

fn undo_is_whole(round: &Round, chat: &Chat) {
    let journal = &round.journal;
    if !journal.did(Step::Stream) {
        return;
    }
    let undone = chat.turn(0).changes.unwrap().undone;
    for name in FILES {
        let expected = if undone == Extent::All { ORIGINAL } else { EDITED };
        assert_eq!(round.read(&format!("project/{name}")), expected, "the turn is half undone");
    }
    let steps = [Step::Undo, Step::Redo, Step::UndoAgain];
    let begun = steps.iter().filter(|step| journal.began(**step)).count();
    let done = steps.iter().filter(|step| journal.did(**step)).count();
    let after = |count: usize| if count % 2 == 1 { Extent::All } else { Extent::Nothing };
    assert!(undone == after(begun) || undone == after(done), "an undo or redo is lost");
}

fn takes_another_turn(scene: &Scene, chat: &Chat) {
    scene.ask(json!({"type": "resumeQueue", "session": chat.id}));
    send_and_wait(chat, "Go on.");
}

/// Its answer comes after those to all that is queued.
fn send_and_wait(chat: &Chat, text: &str) {
    chat.enqueue(text);
    let ending = [format!("user: {text}"), "agent: Yes.".into()];
    wait(|| chat.lines().ends_with(&ending), || chat.lines());
}

/// A decision that was cut short is made again, as the user would.
fn cards_count_once(round: &Round, scene: &Scene, chat: &Chat) {
    let decisions = [
        (Step::ConfirmTask, "task.create"),
        (Step::AcceptEntry, "knowledge.review"),
        (Step::ApprovePlan, "plan.create"),
    ];
    for (step, kind) in decisions.into_iter().filter(|(step, _)| round.journal.began(*step)) {
        let (position, state) = card(chat, kind).unwrap();
        if state != "confirmed" {
            assert!(!round.journal.did(step), "{step:?} is lost");
            scene.ask(match step {
                Step::ConfirmTask => victim::confirm_task(chat, position),
                Step::AcceptEntry => victim::accept_document(chat, "acceptEntry", position),
                _ => victim::accept_document(chat, "approvePlan", position),
            });
            send_and_wait(chat, "Is that all?");
        }
    }
    let subjects = scene.ask(json!({"type": "lineage", "project": scene.project()}));
    let tasks = subjects.as_array().unwrap().iter().filter(|it| it["task"] != Value::Null);
    let confirmed = round.journal.began(Step::ConfirmTask);
    assert_eq!(tasks.count(), usize::from(confirmed), "a confirmed card makes one task");
    if round.journal.did(Step::AcceptEntry) {
        let listing =
            json!({"type": "listKnowledge", "project": scene.project(), "search": "", "limit": 9});
        let listing = scene.ask(listing).to_string();
        let is_being_saved = round.journal.began(Step::Save) && !round.journal.did(Step::Save);
        assert!(is_being_saved || listing.contains(r#""status":"active""#), "{listing}");
    }
}

fn prompts_count_once(round: &Round, scene: &Scene, chat: &Chat) {
    let (journal, export) = (&round.journal, chat.export());
    let prompts = [
        (FIRST, true, true),
        (QUEUED, journal.did(Step::Queue), journal.began(Step::Queue)),
        ("I approved", journal.began(Step::ApprovePlan), journal.began(Step::ApprovePlan)),
    ];
    for (text, must, may) in prompts {
        let stored: Vec<&Value> = (export["items"].as_array().unwrap().iter())
            .filter(|it| it["kind"] == "user" && it["text"].as_str().unwrap().starts_with(text))
            .collect();
        let allowed = usize::from(must)..=usize::from(may);
        assert!(allowed.contains(&stored.len()), "{text:?} is not stored once: {stored:?}");
        let received = scene.prompts().concat().iter().filter(|it| it.starts_with(text)).count();
        let allowed = match stored.first().and_then(|it| it["delivery"].as_str()) {
            Some("delivered") => 1..=1,
            Some("uncertain") => 0..=1,
            _ => 0..=0,
        };
        assert!(allowed.contains(&received), "the agent got {stored:?} {received} times");
    }
}

fn guard_holds(round: &Round, scene: &Scene, chat: &Chat) {
    if !round.journal.did(Step::MakeRule) {
        return;
    }
    let [stops, ..] = counts(scene);
    let least = u64::from(round.journal.did(Step::Guard));
    assert!((least..=1).contains(&stops), "one stop is counted {stops} times");
    victim::install(chat);
    assert!(!said(chat).iter().any(|it| it.contains("ran")), "the guard let the command run");
    assert_eq!(counts(scene)[0], stops + 1);
}

/// A commit that was cut short is made again, as the user would.
fn commit_counts_once(round: &Round, scene: &Scene, chat: &Chat) {
    if !round.journal.began(Step::Commit) {
        return;
    }
    let subjects = || git(scene, "project", "log --format=%s");
    if subjects() == "Start" {
        assert!(!round.journal.did(Step::Commit), "the commit is lost");
        commit(scene, chat);
    }
    // The header asks for this, and so notes a commit that outlived Frond.
    scene.ask(json!({"type": "branchStatus", "session": chat.id}));
    assert_eq!(subjects(), "Work\nStart");
    assert_eq!(
        git(scene, "project", "status --porcelain --untracked-files=no"),
        "",
        "the index is half updated"
    );
    let notices = chat.lines().into_iter().filter(|line| line.starts_with("notice: Committed"));
    assert_eq!(notices.count(), 1, "the commit is not noted once");
}

fn import_counts_once(round: &Round, scene: &Scene) {
    if !round.journal.began(Step::Import) {
        return;
    }
    import(scene);
    let sessions = scene.archive.sessions(None).unwrap();
    let imported = sessions.iter().filter(|session| session.agent != "Test");
    let lengths: Vec<_> = imported.map(|session| scene.chat(session.id).lines().len()).collect();
    assert_eq!(lengths, [IMPORTED.1; IMPORTED.0], "an imported message is lost or doubled");
}

/// What a kill left in `.frond` goes with the next write there, so this has the agent write again.
fn nothing_is_left_behind(scene: &Scene) {
    let write =
        |name: &str| [crate::cards::plan_steps(name), crate::cards::entry_steps(name, name)];
    let steps: Vec<Value> =
        write("later").iter().flat_map(|steps| steps.as_array().unwrap().clone()).collect();
    scene.set_script(json!([{"steps": steps}]));
    scene.start("Write more.");
    let mut hidden = hidden_in(&scene.path("project"));
    hidden.retain(|name| name != ".git");
    assert_eq!(hidden, [".frond", ".gitignore"], "a temporary file is left behind");
}

fn hidden_in(folder: &Path) -> Vec<String> {
    let mut hidden = Vec::new();
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        hidden.extend(entry.file_name().into_string().ok().filter(|name| name.starts_with('.')));
        if entry.path().is_dir() {
            hidden.extend(hidden_in(&entry.path()));
        }
    }
    hidden
}
