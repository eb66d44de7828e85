use model::Activity;
use serde_json::{Value, json};

use crate::scene::{Scene, wait};

fn chunk(kind: &str, text: &str) -> Value {
    json!({"update": {"sessionUpdate": kind, "content": {"type": "text", "text": text}}})
}

fn edit() -> Value {
    json!({"edit": {"path": "a.txt", "text": "new"}, "ask": true, "allowed": [{"say": "Done."}], "denied": [{"say": "Fine."}]})
}

#[test]
fn a_turn_is_stored_in_order_and_survives_a_restart() {
    let mut scene = Scene::new(json!([{"steps": [
        {"think": "Let me see."},
        {"say": "I will look"},
        {"tool": {"title": "Read a.txt", "kind": "read"}},
        {"say": "It is **fine**, größtenteils.", "chunk": 3},
    ]}]));
    let id = scene.start("Is it fine?\nTell me.").id;
    scene.restart();

    assert_eq!(scene.chat(id).session().title, "Is it fine? Tell me.");
    assert_eq!(
        scene.chat(id).lines(),
        [
            "user: Is it fine?\nTell me.",
            "thought: Let me see.",
            "agent: I will look",
            "tool: Read a.txt",
            "agent: It is **fine**, größtenteils."
        ]
    );
}

#[test]
fn only_message_text_is_scanned_and_a_thought_does_not_break_a_tag() {
    let whole = "<fyllo-action type=\"task.create\">{\"title\": \"Hidden\"}</fyllo-action>";
    let scene = Scene::new(json!([{"steps": [
        {"think": whole},
        {"tool": {"title": "cat", "kind": "execute", "output": whole}},
        chunk("agent_message_chunk", "<fyllo-action type=\"task.create\">{\"title\": "),
        chunk("agent_thought_chunk", "Hmm."),
        chunk("agent_message_chunk", "\"Shown\"}</fyllo-action>\n\nAfter.\n<fyllo-action type=\"task.create\">{"),
    ]}]));

    assert_eq!(
        scene.start(whole).lines()[3..],
        [
            "action [pending]: Shown",
            "thought: Hmm.",
            "agent: After.",
            "agent: <fyllo-action type=\"task.create\">{"
        ]
    );
}

#[test]
fn the_users_answer_reaches_the_agent_once() {
    let scene = Scene::new(json!([{"steps": [edit()]}]));
    let chat = scene.begin("Edit");
    chat.wait_for_line("tool [running] [waiting]");
    assert_eq!(chat.session().activity, Activity::Asking);

    let item = chat.item("tool");
    let answer = |option| json!({"type": "answerPermission", "item": item, "option": option});
    scene.ask(answer("reject"));
    scene.ask(answer("reject"));
    assert_eq!(
        scene.refusal(answer("allow")),
        "That request has already been answered with “Reject”."
    );
    chat.wait_for_turns(1);

    assert!(chat.lines()[1].contains("[rejected]"), "{:?}", chat.lines());
    assert_eq!(chat.lines()[2], "agent: Fine.");
    assert!(!scene.path("project/a.txt").exists());
}

#[test]
fn stop_cancels_an_open_request_and_a_stale_allow_does_nothing() {
    let scene = Scene::new(json!([{"steps": [edit(), {"hang": true}]}]));
    let chat = scene.begin("Edit");
    chat.wait_for_line("tool [running] [waiting]");
    let item = chat.item("tool");

    chat.stop();
    scene.ask(json!({"type": "answerPermission", "item": item, "option": "allow"}));
    chat.wait_for_turns(1);

    let answers: Vec<_> = scene
        .agent_log()
        .into_iter()
        .filter(|line| line["result"]["outcome"].is_object())
        .collect();
    assert_eq!(
        answers.iter().map(|it| &it["result"]["outcome"]["outcome"]).collect::<Vec<_>>(),
        ["cancelled"]
    );
    assert_eq!(chat.lines().last().unwrap(), "notice: Stopped.");
    assert!(!scene.path("project/a.txt").exists());
}

#[test]
fn messages_wait_for_the_turn_and_stop_pauses_them() {
    let scene = Scene::new(
        json!([{"when": "long", "steps": [{"say": "Busy."}, {"hang": true}]}, {"steps": [{"say": "Yes."}]}]),
    );
    let chat = scene.begin("long");
    chat.wait_for_line("agent: Busy.");
    chat.enqueue("queued");
    chat.stop();
    let mut screen = chat.watch(None);
    screen.wait(|screen| {
        screen.details.as_ref().is_some_and(|it| it.queue_paused && it.queue.len() == 1)
    });
    chat.wait_for_turns(1);
    assert_eq!(scene.prompts().len(), 1);

    chat.enqueue("instead");
    chat.wait_for_turns(3);
    assert_eq!(
        chat.lines()[2..],
        ["notice: Stopped.", "user: instead", "agent: Yes.", "user: queued", "agent: Yes."]
    );
}

#[test]
fn a_second_stop_ends_an_agent_that_ignores_the_first() {
    let scene = Scene::new(
        json!([{"when": "deaf", "steps": [{"say": "La la."}, {"hang": "deaf"}]}, {"steps": [{"say": "Back."}]}]),
    );
    let chat = scene.begin("deaf");
    chat.wait_for_line("agent: La la.");
    chat.stop();
    wait(|| chat.session().activity == Activity::Stopping, || chat.session());
    chat.stop();
    chat.wait_for_turns(1);

    chat.send("Hello");
    assert_eq!(
        chat.lines(),
        ["user: deaf", "agent: La la.", "notice: Stopped.", "user: Hello", "agent: Back."]
    );
}

#[test]
fn a_crash_keeps_the_text_and_the_next_message_resumes() {
    let scene = Scene::new(json!([
        {"when": "crash", "steps": [{"say": "Half a thou"}, {"stderr": "out of cheese"}, {"exit": 3}]},
        {"steps": [{"say": "Back."}]},
    ]));
    let chat = scene.start("crash");
    assert_eq!(chat.lines()[1], "agent: Half a thou");
    assert!(chat.lines()[2].starts_with("notice: Test exited with code 3 before its turn ended."));
    assert!(chat.export()["items"][2]["detail"].as_str().unwrap().contains("out of cheese"));

    chat.send("Go on");
    assert_eq!(chat.lines()[4], "agent: Back.");
    assert_eq!(scene.received("session/resume").len(), 1);
}

#[test]
fn a_missing_agent_is_named_and_the_message_can_be_sent_again() {
    let scene = Scene::new(json!([{"steps": [{"say": "Here."}]}]));
    let working = scene.read("home/settings.json");
    scene.write(
        "home/settings.json",
        r#"{"agent_servers": {"Test": {"command": "no-such-agent"},}} // mine"#,
    );
    let chat = scene.start("Hello");
    assert_eq!(chat.lines()[0], "user [not_sent]: Hello");
    assert!(chat.lines()[1].contains("no-such-agent"), "{:?}", chat.lines());

    scene.write("home/settings.json", &working);
    let resend = json!({"type": "resend", "item": chat.item("user")});
    chat.after_turn(|| [scene.ask(resend.clone()), scene.ask(resend)]);
    assert_eq!(chat.lines()[2..], ["user: Hello", "agent: Here."]);
    assert_eq!(scene.prompts().len(), 1);
}

#[test]
fn updates_after_the_turn_are_kept_and_leave_no_spinner() {
    let running = json!({"sessionUpdate": "tool_call", "toolCallId": "late", "title": "Late call", "status": "in_progress"});
    let scene = Scene::new(
        json!([{"steps": [{"stop": "end_turn"}, {"say": "Late text."}, {"update": running}]}]),
    );
    let chat = scene.start("Hello");
    chat.wait_for_line("tool [cancelled]: Late call");
    assert_eq!(chat.lines()[1], "agent: Late text.");
}

#[test]
fn a_replay_on_load_adds_nothing() {
    let mut scene = Scene::new(json!({"restore": "load", "turns": [{"steps": [{"say": "Hi."}]}]}));
    let id = scene.start("One").id;
    scene.restart();
    scene.chat(id).send("Two");

    assert_eq!(scene.received("session/load").len(), 1);
    assert_eq!(scene.chat(id).lines(), ["user: One", "agent: Hi.", "user: Two", "agent: Hi."]);
}

#[test]
fn quitting_mid_turn_keeps_the_text_and_holds_the_queue() {
    let mut scene = Scene::new(
        json!([{"when": "long", "steps": [{"say": "Busy."}, {"hang": true}]}, {"steps": [{"say": "Yes."}]}]),
    );
    let chat = scene.begin("long");
    chat.wait_for_line("agent: Busy.");
    chat.enqueue("queued");
    let id = chat.id;
    scene.restart();

    let chat = scene.chat(id);
    assert_eq!(
        chat.lines(),
        ["user: long", "agent: Busy.", "notice: The session was closed before this turn ended."]
    );
    chat.after_turn(|| scene.ask(json!({"type": "resumeQueue", "session": id})));
    assert_eq!(chat.lines()[3..], ["user: queued", "agent: Yes."]);
}
