use serde_json::{Value, json};

use crate::scene::{Scene, tag, text};

fn matches(hits: &Value) -> Vec<String> {
    hits.as_array()
        .unwrap()
        .iter()
        .map(|hit| {
            format!("{}[{}]{}", text(&hit["before"]), text(&hit["matched"]), text(&hit["after"]))
        })
        .collect()
}

#[test]
fn search_is_literal_whatever_is_typed() {
    let messages = [
        "I don't know",
        "see src/a.rs",
        "host pve-01",
        "x AND y",
        "a \" mark",
        "阀门坏了",
        "ÄRGER 100%",
    ];
    let scene = Scene::new(json!([{"steps": []}]));
    let chat = scene.start("Hello");
    messages.into_iter().for_each(|message| chat.send(message));
    let search =
        |text: &str| matches(&scene.ask(json!({"type": "search", "text": text, "limit": 10})));

    for (typed, found) in [
        ("don't", "I [don't] know"),
        ("SRC/a.rs", "see [src/a.rs]"),
        ("pve-01", "host [pve-01]"),
        ("AND", "x [AND] y"),
        ("\"", "a [\"] mark"),
        ("阀门", "[阀门]坏了"),
        ("ärger", "[ÄRGER] 100%"),
        ("är", "[ÄR]GER 100%"),
        ("%", "ÄRGER 100[%]"),
        ("01 host", "[host] pve-01"),
        ("                host", "[host] pve-01"),
    ] {
        assert_eq!(search(typed), [found], "{typed}");
    }
    for typed in ["", " ", "\0", "know*", "NEAR(a b)", "text: host", "host OR know", "fyllo-action"]
    {
        assert_eq!(search(typed), [""; 0], "{typed}");
    }
}

#[test]
fn replies_are_found_and_what_frond_wrote_is_not() {
    let scene = Scene::new(json!([
        {"when": "Capture these", "steps": []},
        {"steps": [{"say": "The valve **sticks**.\n"}, tag("knowledge.flag", json!({"summary": "Valve"})), {"say": "Oil the valve."}]},
    ]));
    let (other, chat) = (scene.start("Other"), scene.start("My valve"));
    chat.after_turn(|| scene.ask(json!({"type": "captureFlags", "card": chat.item("action")})));

    let found = scene.ask(json!({"type": "find", "session": chat.id, "text": "the valve"}));
    assert_eq!(matches(&found), ["[The valve] **sticks**. ", "Oil [the valve]."]);
    assert_eq!(found[1]["item"], json!(chat.item_at(3)));
    assert_eq!(
        scene.ask(json!({"type": "replyText", "item": found[0]["item"]})),
        "The valve **sticks**.\n\nOil the valve."
    );
    let prompts = scene.ask(json!({"type": "ownPrompts", "session": null, "limit": 9}));
    assert_eq!(
        prompts.as_array().unwrap().iter().map(|it| text(&it["text"])).collect::<Vec<_>>(),
        ["My valve", "Other"]
    );

    let search = || {
        scene.ask(json!({"type": "search", "text": "valve", "limit": 99})).as_array().unwrap().len()
    };
    assert_eq!(search(), 5);
    scene.ask(json!({"type": "deleteSession", "session": other.id}));
    assert_eq!(search(), 3);
}
