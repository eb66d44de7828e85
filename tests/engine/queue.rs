use model::Queued;
use serde_json::json;

use crate::scene::{Chat, Scene, wait};

fn busy(hang: serde_json::Value) -> Scene {
    Scene::new(
        json!([{"word": "long", "steps": [{"say": "Busy."}, {"hang": hang}]}, {"steps": [{"say": "Yes."}]}]),
    )
}

fn queue(chat: &Chat, length: usize) -> Vec<Queued> {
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
