use model::Queued;
use serde_json::json;

use crate::{
    cards::plan_steps,
    scene::{Chat, Scene, tag, wait},
};

fn busy(hang: serde_json::Value) -> Scene {
    Scene::new(
        json!([{"word": "long", "steps": [{"say": "Busy."}, {"hang": hang}]}, {"steps": [{"say": "Yes."}]}]),
    )
}

pub(crate) fn queue(chat: &Chat, length: usize) -> Vec<Queued> {
    let mut screen = chat.watch(None);
    screen.wait(|screen| {
        screen.details.as_ref().is_some_and(|details| details.queue.len() == length)
    });
    screen.details.unwrap().queue
}

#[test]
fn a_queued_message_can_be_edited_removed_or_sent_now() {
    let scene = busy(json!(true));
    let chat = scene.begin("long");
    chat.wait_for_line("agent: Busy.");
    ["one", "two", "three"].into_iter().for_each(|text| chat.enqueue(text));
    let ids: Vec<_> = queue(&chat, 3).iter().map(|queued| queued.id).collect();

    assert_eq!(
        scene.refusal(json!({"type": "editQueued", "item": ids[0], "text": " "})),
        "The message is empty."
    );
    scene.ask(json!({"type": "editQueued", "item": ids[0], "text": "uno"}));
    scene.ask(json!({"type": "removeQueued", "item": ids[1]}));
    scene.ask(json!({"type": "sendQueuedNow", "item": ids[2]}));
    chat.wait_for_turns(3);

    assert_eq!(
        chat.lines()[2..],
        ["notice: Stopped.", "user: three", "agent: Yes.", "user: uno", "agent: Yes."]
    );
    assert!(
        scene
            .refusal(json!({"type": "editQueued", "item": ids[0], "text": "late"}))
            .contains("already left")
    );
}

#[test]
fn sending_now_to_an_idle_agent_interrupts_nothing() {
    let scene = busy(json!(true));
    let chat = scene.start("Hello");
    chat.after_turn(|| {
        scene.ask(json!({"type": "send", "session": chat.id, "text": "Now", "now": true}))
    });
    assert_eq!(chat.lines()[2..], ["user: Now", "agent: Yes."]);
}

#[test]
fn a_failure_pauses_the_queue_until_retry() {
    let scene = Scene::new(json!([
        {"word": "long", "steps": [{"waitFor": "go"}, {"fail": {"code": -32603, "message": "Usage limit"}}]},
        {"steps": [{"say": "Yes."}]},
    ]));
    let chat = scene.begin("long");
    chat.enqueue("queued");
    scene.write("project/go", "");
    chat.wait_for_turns(1);
    assert_eq!(
        chat.lines(),
        ["user [not_sent]: long", "notice: Test could not finish its turn: Usage limit"]
    );
    assert_eq!(queue(&chat, 1)[0].prompt.text, "queued");

    scene.ask(json!({"type": "retry", "session": chat.id}));
    chat.wait_for_turns(2);
    assert_eq!(chat.lines()[2], "user [not_sent]: long");
    assert_eq!(scene.prompts().len(), 2);
}

#[test]
fn silence_is_timed_and_retry_restarts_a_deaf_agent() {
    let scene = busy(json!("deaf"));
    let chat = scene.begin("long");
    wait(|| chat.session().silent_since.is_some(), || chat.session());

    chat.after_turn(|| scene.ask(json!({"type": "retry", "session": chat.id})));
    assert_eq!(
        chat.lines(),
        ["user: long", "agent: Busy.", "notice: Stopped.", "user: Asked to go on", "agent: Yes."]
    );
    assert_eq!((scene.received("initialize").len(), chat.session().silent_since), (2, None));
}

#[test]
fn removing_the_message_of_a_decision_opens_its_cards_again() {
    let flag = |summary| tag("knowledge.flag", json!({"summary": summary}));
    let mut steps = plan_steps("Step one.").as_array().unwrap().clone();
    steps.extend([flag("One"), flag("Two"), json!({"say": "Busy."}), json!({"hang": true})]);
    let scene = Scene::new(json!([{"word": "long", "steps": steps}, {"steps": [{"hang": true}]}]));
    let chat = scene.begin("long");
    chat.wait_for_line("agent: Busy.");
    let (plan, flag) = (chat.item("action"), chat.item("action [pending]: Two"));
    let (open, draft) = (chat.lines(), chat.open(plan));
    let approve = json!({"type": "approvePlan", "card": plan, "hash": draft.hash});
    let remove = || scene.ask(json!({"type": "removeQueued", "item": queue(&chat, 1)[0].id}));

    for decision in [
        json!({"type": "captureFlags", "card": flag}),
        approve.clone(),
        json!({"type": "requestChanges", "card": plan, "hash": draft.hash, "comments": [{"text": "Less"}]}),
    ] {
        scene.ask(decision);
        assert_ne!(chat.lines(), open);
        remove();
        assert_eq!((&chat.lines(), &chat.open(plan).text), (&open, &draft.text));
        assert_eq!(chat.turn(0).corrections, []);
    }

    // A message that overtakes the approval does not tell of it.
    scene.ask(approve);
    scene.ask(json!({"type": "send", "session": chat.id, "text": "First", "now": true}));
    wait(|| scene.prompts().len() == 2, || chat.lines());
    assert!(!scene.last_prompt().contains("- plan.create"), "{}", scene.last_prompt());
}
