//! What agents send besides text.

use model::Activity;
use serde_json::{Value, json};

use crate::{
    command_line::frond,
    scene::{Chat, Scene, text, wait},
};

pub(crate) fn select(id: &str, category: &str, values: &[&str]) -> Value {
    let options: Vec<_> =
        values.iter().map(|value| json!({"value": value, "name": value})).collect();
    json!({"id": id, "name": id, "category": category, "type": "select", "currentValue": values[0], "options": options})
}

fn with_options() -> Value {
    let fast = json!({"id": "fast", "name": "Fast", "type": "boolean", "currentValue": false});
    json!({"options": [select("mode", "mode", &["ask", "yolo"]), select("model", "model", &["small", "large"]), fast], "turns": [{"steps": []}]})
}

fn options(chat: &Chat) -> Value {
    let mut screen = chat.watch(None);
    screen.wait(|screen| screen.details.is_some());
    screen.details.unwrap().report.options.iter().map(|option| json!(option.value)).collect()
}

fn update(fields: Value) -> Value {
    json!({"update": fields})
}

#[test]
fn options_are_remembered_for_the_project_and_kept_by_each_session() {
    let mut scene = Scene::new(with_options());
    let untouched = scene.start("Zero").id;
    let first = scene.start("One");
    for (option, value) in
        [("mode", json!("yolo")), ("model", json!("large")), ("fast", json!(true))]
    {
        scene.ask(
            json!({"type": "setOption", "session": first.id, "option": option, "value": value}),
        );
    }
    wait(|| options(&first) == json!(["yolo", "large", true]), || options(&first));
    assert!(scene.refusal(json!({"type": "setOption", "session": first.id, "option": "model", "value": "huge"})).contains("offers"));

    scene.restart();
    assert_eq!(options(&scene.start("Two")), json!(["yolo", "large", true]));
    assert_eq!(scene.agent_log().last().unwrap()["method"], "session/prompt");
    scene.chat(untouched).send("Again");
    assert_eq!(options(&scene.chat(untouched)), json!(["ask", "small", false]));

    let run: Value =
        serde_json::from_str(&frond(&scene, &["run", "--agent", "Test", "--json", "Three"]).1)
            .unwrap();
    assert_eq!(
        options(&scene.chat(text(&run["id"]).parse().unwrap())),
        json!(["ask", "large", true])
    );
}

#[test]
fn the_agent_starts_before_the_first_message_and_its_draft_stays_hidden() {
    let scene = Scene::new(with_options());
    let prepare = json!({"type": "prepareSession", "dir": scene.path("project"), "agent": "Test"});
    let draft = scene.chat(text(&scene.ask(prepare.clone())).parse().unwrap());
    assert_eq!(scene.ask(prepare), json!(draft.id));
    wait(|| options(&draft) == json!(["ask", "small", false]), || options(&draft));
    assert_eq!(scene.archive.sessions(None).unwrap(), []);

    assert_eq!(scene.start("Hello").id, draft.id);
    assert_eq!(scene.received("initialize").len(), 1);
}

#[test]
fn commands_usage_and_titles_reach_the_details() {
    let title =
        |title: &str| update(json!({"sessionUpdate": "session_info_update", "title": title}));
    let scene = Scene::new(json!([
        {"when": "echo", "steps": [title("Please echo th…")]},
        {"steps": [
            update(json!({"sessionUpdate": "available_commands_update", "availableCommands": [{"name": "review", "description": "D", "input": {"hint": "path"}}]})),
            update(json!({"sessionUpdate": "usage_update", "used": 1, "size": 100, "cost": {"amount": 0.5, "currency": "USD"}})),
            update(json!({"sessionUpdate": "usage_update", "used": 34, "size": 100})),
            title("By the agent"),
        ]},
    ]));
    let chat = scene.start("Hello");
    let mut screen = chat.watch(None);
    screen.wait(|screen| screen.details.is_some());
    let report = json!(screen.details.unwrap().report);
    assert_eq!(report["commands"], json!([{"name": "review", "description": "D", "hint": "path"}]));
    assert_eq!(
        report["usage"],
        json!({"used": 34, "size": 100, "cost": {"amount": 0.5, "currency": "USD"}})
    );

    chat.send("Please echo this");
    assert_eq!(chat.session().title, "By the agent");
    scene.ask(json!({"type": "renameSession", "session": chat.id, "title": " Mine\n"}));
    chat.send("Again");
    assert_eq!(chat.session().title, "Mine");
}

#[test]
fn a_question_is_checked_answered_once_and_declined_without_a_window() {
    let properties = json!({
        "colour": {"type": "string", "title": "Colour", "oneOf": [{"const": "red", "title": "Red"}]},
        "count": {"type": "integer", "minimum": 1},
        "odd": {"type": "matrix"},
    });
    let params = json!({"mode": "form", "message": "Which?", "requestedSchema": {"properties": properties, "required": ["colour"]}});
    let scene = Scene::new(
        json!([{"steps": [{"request": "elicitation/create", "params": params, "as": "answer"}, {"say": "{{answer}}"}]}]),
    );
    let chat = scene.begin("Ask");
    wait(|| chat.session().activity == Activity::Asking, || chat.lines());
    let answer = |values| json!({"type": "answerQuestion", "item": chat.item_at(1), "answer": {"state": "accepted", "values": values}});
    assert_eq!(scene.refusal(answer(json!({"count": 2}))), "Colour needs an answer.");
    assert_eq!(
        scene.refusal(answer(json!({"colour": "red", "count": 1.5}))),
        "count cannot be 1.5."
    );

    scene.ask(answer(json!({"colour": "red"})));
    scene.ask(answer(json!({"colour": "red", "count": 3})));
    chat.wait_for_turns(1);
    assert_eq!(chat.lines()[2], r#"agent: {"action":"accept","content":{"colour":"red"}}"#);
    assert_eq!(
        frond(&scene, &["run", "--agent", "Test", "--allow", "Ask"]).1,
        "{\"action\":\"decline\"}\n"
    );
}

#[test]
fn images_are_kept_and_fetched_on_demand() {
    let image = |media_type: &str| {
        update(
            json!({"sessionUpdate": "agent_message_chunk", "content": {"type": "image", "mimeType": media_type, "data": "AAAA"}}),
        )
    };
    let scene = Scene::new(json!([{"steps": [image("image/png"), image("image/svg+xml")]}]));
    let chat = scene.start("Draw");
    assert_eq!(
        scene.ask(json!({"type": "images", "item": chat.item_at(1)})),
        json!(["data:image/png;base64,AAAA"])
    );
    assert_eq!(chat.lines()[2], "agent: [image: image/svg+xml]");
}

#[test]
fn diagnostics_show_stray_lines_without_keys_and_only_real_handshakes() {
    let key = format!("sk-ant-{}", "a1".repeat(20));
    let scene = Scene::new(json!([
        {"when": "tools", "steps": [{"mcp": {"server": "jfyi", "tool": "get_developer_profile"}}]},
        {"when": "crash", "steps": [{"exit": 1}]},
        {"steps": [{"stdout": "A banner"}, {"stderr": format!("Using {key}")}, {"say": "Still here."}]},
    ]));
    let chat = scene.start("Hello");
    let diagnostics = || scene.ask(json!({"type": "diagnostics", "session": chat.id}));
    let connected = || {
        diagnostics()["servers"]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| it["connected"] == true)
            .collect::<Vec<_>>()
    };
    wait(|| diagnostics()["stderr"] == json!(["Using [REDACTED:anthropic_key]"]), diagnostics);
    assert_eq!(diagnostics()["strayOutput"], json!(["A banner"]));
    assert_eq!(connected(), [false, false]);

    chat.send("tools");
    assert_eq!(connected(), [false, true]);
    chat.send("crash");
    assert!(!chat.export().to_string().contains(&key));
}
