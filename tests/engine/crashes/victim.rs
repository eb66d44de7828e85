//! The process that gets killed: a user's work, with a journal of how far it has come.

use std::{
    fs::{self, File},
    io::Write,
    path::Path,
    process,
};

use serde_json::{Value, json};

use crate::{
    cards::{entry_steps, plan_steps},
    git::commit,
    guards::{command, forbid_npm},
    history::{Log, import},
    scene::{Chat, Scene, tag},
};

/// The variable that names the scene's folder.
pub(super) const ROOT: &str = "FROND_CRASH_VICTIM";
pub(super) const FIRST: &str = "work";
pub(super) const QUEUED: &str = "And then this.";
pub(super) const ORIGINAL: &str = "As the user wrote it.\n";
pub(super) const EDITED: &str = "As the agent left it.\n";
pub(super) const FILES: [&str; 4] = ["file-1", "file-2", "file-3", "file-4"];
/// What the agent streams, one at a time.
pub(super) const WORD: &str = "drip ";
/// The message at which the agent edits a file, and then tries what a guard forbids.
pub(super) const INSTALL: &str = "install";
/// How many sessions are imported, and how many messages each has.
pub(super) const IMPORTED: (usize, usize) = (3, 40);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Step {
    Open,
    Start,
    Queue,
    Stream,
    ConfirmTask,
    AcceptEntry,
    ApprovePlan,
    Save,
    Undo,
    Redo,
    UndoAgain,
    MakeRule,
    Guard,
    Commit,
    Import,
    Finish,
}

impl Step {
    /// Where kills are aimed, and between how many milliseconds from there.
    pub(super) const TARGETS: [(Self, f64, f64); 14] = [
        (Self::Stream, 100., 800.),
        (Self::Guard, 5., 400.),
        (Self::Commit, 10., 600.),
        (Self::Import, 3., 300.),
        (Self::ConfirmTask, 1., 60.),
        (Self::MakeRule, 1., 40.),
        (Self::Save, 1., 100.),
        (Self::Undo, 8., 300.),
        (Self::ApprovePlan, 2., 150.),
        (Self::Start, 20., 1000.),
        (Self::Stream, 100., 800.),
        (Self::Redo, 8., 300.),
        (Self::AcceptEntry, 1., 60.),
        (Self::Open, 10., 500.),
    ];
}

pub(super) struct Journal(pub String);

impl Journal {
    pub(super) fn began(&self, step: Step) -> bool {
        self.0.contains(&format!("in {step:?}\n"))
    }

    /// Whether the engine had answered, so that the window would have shown the step as done.
    pub(super) fn did(&self, step: Step) -> bool {
        self.0.contains(&format!("after {step:?}\n"))
    }

    pub(super) fn kill_point(&self) -> String {
        self.0.lines().last().unwrap_or_default().into()
    }
}

pub(super) fn script(words: u32) -> Value {
    let edits = FILES.map(|path| json!({"edit": {"path": path, "text": EDITED}}));
    let mut steps = edits.to_vec();
    for more in [plan_steps("Steps."), entry_steps("valves", "First version.")] {
        steps.extend(more.as_array().unwrap().iter().cloned());
    }
    steps.push(tag("task.create", json!({"title": "Rotate"})));
    steps.push(json!({"say": WORD, "repeat": words, "delayMs": 5}));
    let install = json!([{"edit": {"path": "notes", "text": EDITED}}, command("npm i zod", true)]);
    json!([{"word": FIRST, "steps": steps}, {"word": INSTALL, "steps": install}, {"steps": [{"say": "Yes."}]}])
}

/// The text that the user saves in place of the entry's, large enough to take a moment.
pub(super) fn revised(entry: &str) -> String {
    entry.replace("First version.", &"Second version.\n".repeat(200))
}

pub(super) fn confirm_task(chat: &Chat, position: usize) -> Value {
    let task = json!({"title": "Rotate", "description": ""});
    json!({"type": "confirmTask", "card": chat.item_at(position), "task": task})
}

/// The command that says yes to the document of a card.
pub(super) fn accept_document(chat: &Chat, command: &str, position: usize) -> Value {
    let card = chat.item_at(position);
    json!({"type": command, "card": card, "hash": chat.open(card).hash})
}

/// The position and state of the card of that type.
pub(super) fn card(chat: &Chat, kind: &str) -> Option<(usize, String)> {
    let export = chat.export();
    let mut items = export["items"].as_array().unwrap().iter().enumerate();
    let (position, item) = items.find(|(_, item)| item["type"] == kind)?;
    Some((position, item["state"].as_str()?.into()))
}

pub(super) fn work(root: &Path) -> ! {
    let journal = File::create(root.join("journal")).unwrap();
    let scene = journaled(&journal, Step::Open, || Scene::reopen(root));
    let chat = journaled(&journal, Step::Start, || scene.begin(FIRST));
    journaled(&journal, Step::Queue, || chat.enqueue(QUEUED));
    chat.wait_for_line(&format!("agent: {}", WORD.trim()));
    journaled(&journal, Step::Stream, || chat.wait_for_turns(2));

    let ask = |step, command| journaled(&journal, step, || scene.ask(command));
    let position = |kind| card(&chat, kind).unwrap().0;
    ask(Step::ConfirmTask, confirm_task(&chat, position("task.create")));
    ask(Step::AcceptEntry, accept_document(&chat, "acceptEntry", position("knowledge.review")));
    ask(Step::ApprovePlan, accept_document(&chat, "approvePlan", position("plan.create")));

    let entry = chat.open(chat.item_at(position("knowledge.review")));
    fs::write(root.join("entry"), &entry.text).unwrap();
    let (project, text, turn) = (scene.project(), revised(&entry.text), chat.turn(0).id);
    ask(
        Step::Save,
        json!({"type": "saveDocument", "project": project, "key": entry.key, "text": text, "base": entry.hash}),
    );
    for (step, command) in [(Step::Undo, "undo"), (Step::Redo, "redo"), (Step::UndoAgain, "undo")] {
        ask(step, json!({"type": command, "turn": turn, "force": true}));
    }
    journaled(&journal, Step::MakeRule, || forbid_npm(&scene));
    journaled(&journal, Step::Guard, || install(&chat));
    journaled(&journal, Step::Commit, || commit(&scene, &chat));
    write_history(&scene);
    journaled(&journal, Step::Import, || import(&scene));
    // Waits to be killed, but does not outlive the test.
    journaled(&journal, Step::Finish, || std::io::stdin().lines().count());
    process::exit(1)
}

/// A refusal carries no reason, so the rule follows in a turn of its own.
pub(super) fn install(chat: &Chat) {
    let turns = chat.turns();
    chat.enqueue(INSTALL);
    chat.wait_for_turns(turns + 2);
}

fn write_history(scene: &Scene) {
    for day in 0..IMPORTED.0 {
        let mut log = Log::new(scene, day as i32);
        for _ in 0..IMPORTED.1 / 2 {
            log.prompt("Water the ferns.").reply("Done.");
        }
    }
}

fn journaled<T>(mut journal: &File, step: Step, work: impl FnOnce() -> T) -> T {
    journal.write_all(format!("in {step:?}\n").as_bytes()).unwrap();
    let result = work();
    journal.write_all(format!("after {step:?}\n").as_bytes()).unwrap();
    result
}
