//! Random proposals, decisions, lost files and restarts, against a model of the card states.

use std::fs;

use model::{Reply, SessionId};
use proptest::{prelude::*, test_runner::RngSeed};
use serde_json::{Value, json};

use crate::scene::{Scene, tag, wait};

const SLUG: &str = "2026-01-01-pace";

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    Task,
    Plan,
    Flag(&'static str),
    Review,
}

#[derive(Clone, Copy, Debug)]
enum Step {
    Propose(Kind),
    /// The numbers pick a card, counting round.
    Confirm(usize),
    Cancel(usize),
    RequestChanges(usize),
    ToggleFiles,
    Restart,
}

const KINDS: [Kind; 5] =
    [Kind::Task, Kind::Plan, Kind::Flag("One"), Kind::Flag("Two"), Kind::Review];

fn step() -> impl Strategy<Value = Step> {
    prop_oneof![
        6 => prop::sample::select(&KINDS[..]).prop_map(Step::Propose),
        5 => (0..12_usize).prop_map(Step::Confirm),
        2 => (0..12_usize).prop_map(Step::Cancel),
        1 => (0..12_usize).prop_map(Step::RequestChanges),
        1 => Just(Step::ToggleFiles),
        1 => Just(Step::Restart),
    ]
}

#[derive(Default)]
struct Model {
    cards: Vec<(Kind, &'static str)>,
    files_are_missing: bool,
    turns: usize,
}

fn is_open(state: &str) -> bool {
    matches!(state, "pending" | "failed")
}

impl Model {
    fn propose(&mut self, kind: Kind) {
        let confirmed_counts = matches!(kind, Kind::Task | Kind::Flag(_));
        let blocks = |&(other, state): &(Kind, &str)| {
            other == kind && (is_open(state) || (state == "confirmed" && confirmed_counts))
        };
        self.cards.push((kind, if self.cards.iter().any(blocks) { "refused" } else { "pending" }));
        self.turns += 1;
    }

    /// Ends an open card through its file, if it has one.
    fn decide(&mut self, index: usize, outcome: &'static str) {
        let (kind, state) = self.cards[index];
        if !is_open(state) {
            return;
        }
        if self.files_are_missing && matches!(kind, Kind::Plan | Kind::Review) {
            self.cards[index].1 = "failed";
            return;
        }
        let is_flag = |kind| matches!(kind, Kind::Flag(_));
        for (position, (other, state)) in self.cards.iter_mut().enumerate() {
            if position == index || (is_flag(kind) && is_flag(*other) && is_open(state)) {
                *state = outcome;
            }
        }
        self.turns += usize::from(kind == Kind::Plan || is_flag(kind));
    }
}

fn set_files(scene: &Scene, present: bool) {
    if present {
        scene.write(&format!("project/.frond/plans/{SLUG}.md"), "Steps");
        scene.write("project/.frond/knowledge/valves.md", "Wait.");
    } else {
        fs::remove_dir_all(scene.path("project/.frond")).unwrap();
    }
}

fn script() -> Value {
    let turn = |kind: &Kind| {
        let step = match kind {
            Kind::Task => tag("task.create", json!({"title": "Task"})),
            Kind::Plan => tag("plan.create", json!({"slug": SLUG, "goal": "Goal"})),
            Kind::Flag(summary) => tag("knowledge.flag", json!({"summary": summary})),
            Kind::Review => tag("knowledge.review", json!({"name": "valves"})),
        };
        json!({"when": format!("Propose {kind:?}"), "steps": [step]})
    };
    KINDS.iter().map(turn).chain([json!({"steps": []})]).collect()
}

/// Clicks the button of a card twice, as a double click does.
fn click(scene: &Scene, session: SessionId, index: usize, command: &str) {
    let chat = scene.chat(session);
    let position = chat
        .lines()
        .iter()
        .enumerate()
        .filter(|(_, line)| line.starts_with("action"))
        .nth(index)
        .unwrap()
        .0;
    let card = chat.item_at(position);
    let hash = match scene.try_ask(json!({"type": "openCard", "card": card})) {
        Ok(Reply::OpenCard(document)) => document.hash,
        _ => "no file".into(),
    };
    let task = json!({"title": "Task", "description": ""});
    let command = json!({"type": command, "card": card, "hash": hash, "task": task, "comments": [{"text": "No."}]});
    let [first, second] = [(); 2].map(|()| scene.try_ask(command.clone()).is_ok());
    assert_eq!(first, second);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 16, rng_seed: RngSeed::Fixed(3), failure_persistence: None, max_shrink_iters: 20, ..ProptestConfig::default() })]

    #[test]
    fn every_effect_happens_once_and_a_settled_card_stays_settled(steps in prop::collection::vec(step(), 10..30)) {
        let mut scene = Scene::new(script());
        set_files(&scene, true);
        let session = scene.start("Hello").id;
        let mut model = Model { turns: 1, ..Model::default() };

        for step in steps {
            let count = model.cards.len();
            match step {
                Step::Propose(kind) => {
                    scene.chat(session).enqueue(&format!("Propose {kind:?}"));
                    model.propose(kind);
                }
                Step::Confirm(pick) if count > 0 => {
                    let command = match model.cards[pick % count].0 {
                        Kind::Task => "confirmTask",
                        Kind::Plan => "approvePlan",
                        Kind::Flag(_) => "captureFlags",
                        Kind::Review => "acceptEntry",
                    };
                    click(&scene, session, pick % count, command);
                    model.decide(pick % count, "confirmed");
                }
                Step::RequestChanges(pick) if count > 0 && model.cards[pick % count].0 == Kind::Plan => {
                    click(&scene, session, pick % count, "requestChanges");
                    model.decide(pick % count, "cancelled");
                }
                Step::Cancel(pick) if count > 0 => {
                    click(&scene, session, pick % count, "cancelCard");
                    let state = &mut model.cards[pick % count].1;
                    *state = if is_open(state) { "cancelled" } else { state };
                }
                Step::ToggleFiles => {
                    set_files(&scene, model.files_are_missing);
                    model.files_are_missing ^= true;
                }
                Step::Restart => scene.restart(),
                _ => continue,
            }

            let chat = scene.chat(session);
            chat.wait_for_turns(model.turns);
            wait(|| scene.prompts().len() >= model.turns, || chat.lines());
            let export = chat.export();
            let actions = export["items"].as_array().unwrap().iter().filter(|item| item["kind"] == "action");
            let expected: Vec<_> = model.cards.iter().map(|(_, state)| *state).collect();
            prop_assert_eq!(actions.map(|item| item["state"].as_str().unwrap()).collect::<Vec<_>>(), expected);
            prop_assert_eq!((chat.turns(), scene.prompts().len()), (model.turns, model.turns));
            prop_assert_eq!(chat.session().pending_cards as usize, model.cards.iter().filter(|(_, state)| is_open(state)).count());
            let tasks = scene.ask(json!({"type": "lineage", "project": scene.project()}));
            prop_assert_eq!(tasks.as_array().unwrap().len(), usize::from(model.cards.contains(&(Kind::Task, "confirmed"))));
        }
    }
}
