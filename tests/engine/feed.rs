use std::{
    collections::BTreeMap,
    sync::mpsc::{self, Receiver},
    time::Duration,
};

use engine::Engine;
use model::{Activity, BodyView, Event, ItemView, Session, SessionDetails, TurnId, TurnView};
use serde_json::json;

use crate::scene::{Scene, assert_round_trip, tag};

/// Applies events as the window does.
pub(crate) struct Screen {
    batches: Receiver<Vec<Event>>,
    pub items: BTreeMap<u32, ItemView>,
    pub turns: BTreeMap<TurnId, TurnView>,
    pub details: Option<SessionDetails>,
    pub sessions: Vec<Session>,
    pub log: Vec<Event>,
}

impl Screen {
    pub(crate) fn listen(engine: &Engine) -> Self {
        let (sender, batches) = mpsc::channel();
        engine.listen(move |batch| drop(sender.send(batch))).unwrap();
        Self::new(batches)
    }

    pub(crate) fn new(batches: Receiver<Vec<Event>>) -> Self {
        Self {
            batches,
            items: BTreeMap::new(),
            turns: BTreeMap::new(),
            details: None,
            sessions: Vec::new(),
            log: Vec::new(),
        }
    }

    #[track_caller]
    pub(crate) fn wait(&mut self, condition: impl Fn(&Self) -> bool) {
        while !condition(self) {
            let Ok(batch) = self.batches.recv_timeout(Duration::from_secs(40)) else {
                panic!("gave up waiting after {:#?}", self.log.last_chunk::<3>());
            };
            batch.into_iter().for_each(|event| self.apply(event));
        }
    }

    fn apply(&mut self, event: Event) {
        assert_round_trip(&event);
        self.log.push(event.clone());
        match event {
            Event::Sessions { sessions } => {
                self.sessions.retain(|old| sessions.iter().all(|new| new.id != old.id));
                self.sessions.extend(sessions);
            }
            Event::Details { details, .. } => self.details = Some(details),
            Event::Range { from, to, .. } => {
                self.items.retain(|position, _| (from..to).contains(position))
            }
            Event::Item { item, .. } => drop(self.items.insert(item.position, item)),
            Event::Turn { turn, .. } => drop(self.turns.insert(turn.id, turn)),
            Event::Blocks { item, splice, .. } => {
                let view = self.items.values_mut().find(|view| view.id == item).unwrap();
                let (BodyView::Agent { blocks } | BodyView::Thought { blocks }) = &mut view.body
                else {
                    panic!()
                };
                blocks.splice(
                    splice.from as usize..(splice.from + splice.remove) as usize,
                    splice.insert,
                );
            }
            Event::Changed { .. } | Event::Attention { .. } | Event::SessionsGone { .. } => {}
            Event::Trouble { message } => panic!("{message}"),
        }
    }

    pub(crate) fn html(&self) -> String {
        let blocks = self.items.values().flat_map(|item| match &item.body {
            BodyView::Agent { blocks } => blocks.as_slice(),
            _ => &[],
        });
        blocks.map(|block| block.html.trim()).collect()
    }

    fn holds(&self, from: u32, to: u32) -> bool {
        self.items.keys().copied().eq(from..to)
    }
}

fn chunk(text: &str) -> serde_json::Value {
    json!({"update": {"sessionUpdate": "agent_message_chunk", "content": {"type": "text", "text": text}}})
}

#[test]
fn streaming_patches_only_the_open_tail() {
    let scene = Scene::new(json!([{"steps": [
        chunk("First.\n\nSecond.\n\nThi"), {"waitFor": "go"}, chunk("rd **one**.")
    ]}]));
    let chat = scene.begin("Hello");
    let mut screen = chat.watch(None);
    screen.wait(|screen| screen.html().ends_with("Thi</p>"));

    screen.log.clear();
    scene.write("project/go", "");
    screen.wait(|screen| screen.sessions[0].activity == Activity::Idle);

    assert_eq!(screen.html(), "<p>First.</p><p>Second.</p><p>Third <strong>one</strong>.</p>");
    assert!(!format!("{:?}", screen.log).contains("Second"), "{:#?}", screen.log);
}

#[test]
fn a_long_session_is_held_a_few_pages_at_a_time() {
    let steps: Vec<_> =
        (1..500).map(|n| json!({"tool": {"title": n.to_string(), "kind": "read"}})).collect();
    let scene =
        Scene::new(json!([{"when": "many", "steps": steps}, {"steps": [{"say": "More."}]}]));
    let chat = scene.start("many");
    let mut screen = chat.watch(None);
    screen.wait(|screen| screen.holds(440, 500));

    for (from, to) in [(380, 500), (320, 500), (260, 500), (200, 440)] {
        scene.ask(json!({"type": "page", "direction": "earlier"}));
        screen.wait(|screen| screen.holds(from, to));
    }
    chat.send("again");
    screen.wait(|screen| {
        screen.log.iter().any(|event| matches!(event, Event::Range { total: 502, .. }))
    });
    assert!(screen.holds(200, 440), "a view of the past stays put");

    scene.ask(json!({"type": "page", "direction": "later"}));
    screen.wait(|screen| screen.holds(260, 500));
    scene.ask(json!({"type": "view", "session": chat.id, "around": 3}));
    screen.wait(|screen| screen.holds(0, 60));
}

#[test]
fn code_in_history_is_coloured_on_request() {
    let scene = Scene::new(json!([{"steps": [{"say": "```rust\nfn main() {}\n```"}]}]));
    let chat = scene.start("Hello");
    let mut screen = chat.watch(None);
    screen.wait(|screen| screen.html().contains("fn main"));

    scene.ask(json!({"type": "highlight", "item": screen.items[&1].id, "block": 0}));
    screen.wait(|screen| screen.html().contains(r#"<span class="f">main</span>"#));
}

#[test]
fn the_rail_holds_pending_knowledge_cards_only() {
    let scene = Scene::new(json!([{"steps": [
        {"agenda": [["Look", "completed"]]},
        tag("task.create", json!({"title": "Task"})),
        tag("knowledge.flag", json!({"summary": "Fact"})),
        tag("knowledge.review", json!({"name": "entry"})),
    ]}]));
    let chat = scene.start("Hello");
    let flag = chat.item("action [pending]: Fact");
    let mut screen = chat.watch(None);
    let rail = |screen: &Screen| -> Vec<String> {
        screen
            .details
            .iter()
            .flat_map(|details| &details.rail)
            .map(|row| row.card.action.subject().into())
            .collect()
    };
    screen.wait(|screen| rail(screen) == ["Fact", "entry"]);
    assert_eq!(screen.details.as_ref().unwrap().agenda[0].text, "Look");
    assert_eq!(screen.sessions[0].pending_cards, 3);

    scene.ask(json!({"type": "cancelCard", "card": flag}));
    screen.wait(|screen| rail(screen) == ["entry"] && screen.sessions[0].pending_cards == 2);
}

#[test]
fn a_turn_of_another_process_streams_in_and_is_recovered_when_that_process_is_killed() {
    let scene = Scene::new(
        json!([{"steps": [chunk("So far.\n<fyllo-action type=\"task.create\">\n{\"ti"), {"hang": true}]}]),
    );
    let mut screen = Screen::listen(scene.engine());
    let mut run = scene.frond(&["run", "--agent", "Test", "--json", "Hello"]).spawn().unwrap();
    screen.wait(|screen| !screen.sessions.is_empty());
    let chat = scene.chat(screen.sessions[0].id);
    let mut screen = chat.watch(None);
    screen.wait(|screen| screen.items.get(&2).is_some_and(|item| item.body == BodyView::OpenTag));
    assert!(
        scene
            .refusal(json!({"type": "send", "session": chat.id, "text": "Me too"}))
            .contains("is driving this session")
    );

    run.kill().unwrap();
    run.wait().unwrap();
    screen.wait(|screen| screen.sessions[0].activity == Activity::Idle);

    assert_eq!(
        chat.lines(),
        [
            "user: Hello",
            "agent: So far.",
            "agent: <fyllo-action type=\"task.create\">\n{\"ti",
            "notice: The session was closed before this turn ended.",
        ]
    );
}

#[test]
fn filling_a_view_never_drops_its_end() {
    let read = json!({"tool": {"title": "Read", "kind": "read"}});
    let scene = Scene::new(json!([{"steps": vec![read; 299]}]));
    let mut screen = scene.start("Go").watch(None);
    let ends = |screen: &Screen| {
        Some((screen.items.values().next()?.position, screen.items.values().last()?.position))
    };
    for from in [240, 180, 120, 60] {
        screen.wait(|screen| ends(screen) == Some((from, 299)));
        scene.ask(json!({"type": "page", "direction": "fill"}));
    }
    screen.wait(|screen| ends(screen) == Some((60, 299)));
    scene.ask(json!({"type": "page", "direction": "earlier"}));
    screen.wait(|screen| ends(screen) == Some((0, 239)));
}
