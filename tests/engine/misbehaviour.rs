//! Agents that flood, fail in silence, forget, or say what Frond does not know.

use std::fs;

use model::BodyView;
use serde_json::{Value, json};

use crate::{
    rules::{add_rule, times_given},
    scene::{Scene, tag, text, wait},
};

#[test]
fn a_flood_of_cumulative_output_is_stored_once_shown_within_bounds_and_can_be_stopped() {
    let scene = Scene::new(json!([]));
    let flood = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/engine/flood.mjs");
    let agents = json!({"agent_servers": {"Test": {"command": "node", "args": [flood]}}});
    scene.write("home/settings.json", &agents.to_string());
    let chat = scene.begin("Flood");
    wait(|| scene.path("project/flooded").exists(), || chat.session());
    chat.stop();
    chat.wait_for_turns(1);

    assert_eq!(chat.lines()[2..], ["notice: Stopped."]);
    let stored = text(&chat.export()["items"][1]["output"]);
    assert!(stored.len() > 1_500_000 && stored.lines().count() == 55_000);
    assert!(fs::metadata(scene.path("home/frond.db")).unwrap().len() < 8_000_000);

    let mut screen = chat.watch(None);
    screen.wait(|screen| screen.items.contains_key(&1));
    let BodyView::Tool { output: Some(output), .. } = &screen.items[&1].body else { panic!() };
    assert!(output.cut && output.html.starts_with("<span class=\"ansi-1\">red</span> &lt;line"));
    assert!(json!(screen.items[&1]).to_string().len() < 30_000);
    let runs = scene.ask(json!({"type": "wholeOutput", "item": screen.items[&1].id}));
    let lines = runs.as_array().unwrap().iter().map(|run| text(run).lines().count());
    assert_eq!(lines.sum::<usize>(), 55_000);
}

#[test]
fn a_turn_of_unknown_things_completes_and_the_queue_goes_on() {
    let hologram = json!({"sessionUpdate": "agent_message_chunk", "content": {"type": "hologram"}});
    let scene = Scene::new(json!([
        {"word": "odd", "steps": [
            {"waitFor": "go"},
            {"update": {"sessionUpdate": "weather"}},
            {"update": hologram},
            {"stop": "bored"},
        ]},
        {"steps": [{"say": "Yes."}]},
    ]));
    let chat = scene.begin("odd");
    chat.enqueue("Next");
    scene.write("project/go", "");
    chat.wait_for_turns(2);
    assert_eq!(
        chat.lines()[1..],
        [
            "agent: [unsupported content: hologram]",
            "notice: Test ended its turn with the reason \"bored\".",
            "user: Next",
            "agent: Yes."
        ]
    );
}

#[test]
fn a_failure_that_ends_like_any_turn_pauses_the_queue_and_offers_retry() {
    let status = json!({"codex": {"threadStatus": {"type": "systemError"}}});
    let scene = Scene::new(json!([{"steps": [
        {"waitFor": "go"},
        {"update": {"sessionUpdate": "session_info_update", "_meta": status}},
        {"say": "Usage limit"},
    ]}]));
    let chat = scene.begin("One");
    chat.enqueue("Two");
    scene.write("project/go", "");
    chat.wait_for_turns(1);

    assert_eq!(chat.lines()[2..], ["notice: Test could not finish its turn: Usage limit"]);
    let mut screen = chat.watch(None);
    screen.wait(|screen| screen.details.is_some() && screen.items.contains_key(&2));
    assert!(json!(screen.items[&2].body).to_string().contains(r#""remedy":"retry""#));
    assert!(screen.details.is_some_and(|it| it.queue_paused && it.queue.len() == 1));
}

#[test]
fn a_load_doubles_no_card_and_no_count() {
    let card = tag("task.create", json!({"title": "Oil the vent"}));
    let turns = json!([{"word": "One", "steps": [card]}, {"steps": []}]);
    let mut scene = Scene::new(json!({"restore": "load", "turns": turns}));
    let rule = add_rule(&scene, json!({"text": "Use pnpm."}));
    let id = scene.start("One").id;
    scene.restart();
    scene.chat(id).send("Two");

    assert_eq!(scene.received("session/load").len(), 1);
    assert_eq!(
        scene.chat(id).lines(),
        ["user: One", "action [pending]: Oil the vent", "user: Two"]
    );
    assert_eq!(times_given(&scene, &rule), 1);
}

#[test]
fn the_recap_of_a_long_session_is_bounded_and_cut_between_characters() {
    let reply = json!({"say": format!("a{}", "🌱".repeat(3000)), "chunk": 1000});
    let mut scene = Scene::new(json!({"restore": "none", "turns": [{"steps": [reply]}]}));
    let chat = scene.start(&format!("a{}", "阀".repeat(3000)));
    (1..=8).for_each(|turn| chat.send(&format!("Turn {turn}")));
    let (id, history) = (chat.id, chat.lines());
    scene.restart();
    scene.chat(id).send("Go on");

    let prompt = scene.last_prompt();
    let recap =
        &prompt[prompt.find("<frond-recap").unwrap()..prompt.find("</frond-recap>").unwrap()];
    assert!(recap.contains("Turn 8") && !recap.contains("Turn 1"), "{recap}");
    assert!(recap.contains("a🌱") && recap.chars().count() < 8000);
    assert!(scene.chat(id).lines().starts_with(&history));
}

#[test]
fn an_agent_that_never_connects_still_gets_the_rules() {
    let scene = Scene::new(json!([{"steps": []}]));
    add_rule(&scene, json!({"text": "Use pnpm."}));
    let chat = scene.start("Hello");

    assert!(scene.last_prompt().contains("- Use pnpm."));
    let diagnostics = scene.ask(json!({"type": "diagnostics", "session": chat.id}));
    let servers = diagnostics["servers"].as_array().unwrap();
    assert_eq!(servers.iter().map(|it| &it["connected"]).collect::<Vec<_>>(), [false, false]);
}

#[test]
fn a_denial_is_sent_as_the_agents_reject_option() {
    let scene = Scene::new(json!([{"steps": [{"command": "make"}]}]));
    let chat = scene.begin("Build");
    chat.wait_for_line("tool [running] [waiting]");
    scene.ask(json!({"type": "answerPermission", "item": chat.item("tool"), "option": "reject"}));
    chat.wait_for_turns(1);

    let log = scene.agent_log();
    let outcomes = log.iter().map(|line| &line["result"]["outcome"]).filter(|it| it.is_object());
    assert_eq!(
        outcomes.collect::<Vec<&Value>>(),
        [&json!({"outcome": "selected", "optionId": "reject"})]
    );
}

#[test]
fn what_went_with_a_refused_prompt_is_told_again() {
    let scene = Scene::new(json!([{"word": "One", "steps": [{"stop": "refusal"}]}, {"steps": []}]));
    add_rule(&scene, json!({"text": "Use pnpm."}));
    scene.start("One").send("Two");

    let prompt = scene.last_prompt();
    assert!(prompt.contains("task.create") && prompt.contains("- Use pnpm."), "{prompt}");
}
