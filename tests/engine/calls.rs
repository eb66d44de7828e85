//! Tool calls whose ids repeat, whose output streams, or whose request is withdrawn.

use serde_json::{Value, json};

use crate::scene::{Scene, text, wait};

fn update(kind: &str, mut fields: Value) -> Value {
    (fields["sessionUpdate"], fields["toolCallId"]) = (json!(kind), json!("call_0"));
    json!({"update": fields})
}

fn start(title: &str) -> Value {
    update("tool_call", json!({"title": title, "kind": "execute"}))
}

fn change(fields: Value) -> Value {
    update("tool_call_update", fields)
}

fn print(text: &str) -> Value {
    change(json!({"_meta": {"terminal_output_delta": {"data": text}}}))
}

#[test]
fn an_id_that_is_used_again_begins_a_new_call_and_a_late_update_does_not() {
    let end = || change(json!({"status": "completed"}));
    let scene = Scene::new(json!([
        {"word": "one", "steps": [start("ls"), end(), start("pwd"), end()]},
        {"word": "two", "steps": [change(json!({"title": "rm", "status": "failed"}))]},
        {"word": "three", "steps": [start("serve")]},
        {"word": "four", "steps": [end()]},
    ]));
    let chat = scene.start("one");
    ["two", "three", "four"].into_iter().for_each(|word| chat.send(word));
    assert_eq!(
        chat.lines().join(", "),
        "user: one, tool: ls, tool: pwd, user: two, tool [failed]: rm, user: three, tool: serve, user: four"
    );
}

#[test]
fn output_is_appended_as_it_streams_whether_it_comes_in_pieces_or_whole() {
    let whole = |text: &str| {
        change(json!({"content": [{"type": "content", "content": {"type": "text", "text": text}}]}))
    };
    for (first, second) in [(print("één"), print(" two")), (whole("één"), whole("één two"))] {
        let steps = json!([start("make"), first, {"waitFor": "go"}, second, {"hang": true}]);
        let scene = Scene::new(json!([{"steps": steps}]));
        let chat = scene.begin("Build");
        let output = || chat.export()["items"][1]["output"].clone();
        wait(|| output() == "één", output);
        scene.write("project/go", "");
        wait(|| output() == "één two", output);

        let database = rusqlite::Connection::open(scene.path("home/frond.db")).unwrap();
        let rewritten = "SELECT count(*) FROM items WHERE body LIKE '%één two%'";
        assert_eq!(database.query_row(rewritten, [], |row| row.get(0)), Ok(0));
        chat.stop();
        chat.wait_for_turns(1);
        assert_eq!(output(), "één two");
    }
}

#[test]
fn an_output_past_the_limit_keeps_its_head_and_its_tail() {
    let mut steps = vec![start("make"), print("The head")];
    for _ in 0..8 {
        steps.extend([print(&"阀".repeat(350_000)), json!({"pauseMs": 30})]);
    }
    steps.push(print("The tail"));
    let scene = Scene::new(json!([{"steps": steps}]));
    let output = text(&scene.start("Build").export()["items"][1]["output"]);

    assert!((2 << 20..=4 << 20).contains(&output.len()), "{}", output.len());
    assert_eq!(
        output.replace('阀', ""),
        "The head\n… The output passed 4 MiB, so Frond left out its middle …\nThe tail"
    );
}

#[test]
fn a_denial_after_the_request_has_gone_is_no_correction() {
    let scene = Scene::new(json!([{"steps": [{"command": "make"}]}]));
    let chat = scene.begin("Build");
    chat.wait_for_line("tool [running] [waiting]");
    let item = chat.item("tool");
    let database = rusqlite::Connection::open(scene.path("home/frond.db")).unwrap();
    let body = "SELECT body FROM items WHERE kind = 'tool'";
    let waiting: String = database.query_row(body, [], |row| row.get(0)).unwrap();
    chat.stop();
    chat.wait_for_turns(1);
    // The store is behind the driver until the next save. This holds that moment.
    database.execute("UPDATE items SET body = ?1 WHERE kind = 'tool'", [waiting]).unwrap();

    scene.ask(json!({"type": "answerPermission", "item": item, "option": "reject"}));
    let refusal = scene.refusal(json!({"type": "denyWithReason", "item": item, "reason": "No"}));

    assert!(refusal.contains("no longer waits"), "{refusal}");
    assert_eq!((chat.turn(0).corrections, chat.turns()), (vec![], 1));
}

#[test]
fn a_write_that_can_never_succeed_is_set_aside_and_the_rest_is_saved() {
    let scene = Scene::new(json!([{"steps": [
        {"say": "Before."}, start("make"), {"pauseMs": 60}, print("Its output"), {"say": "After."},
    ]}]));
    let database = rusqlite::Connection::open(scene.path("home/frond.db")).unwrap();
    let refuse = "CREATE TRIGGER refuse BEFORE INSERT ON items WHEN NEW.kind = 'tool'
        BEGIN SELECT raise(ABORT, 'no calls'); END";
    database.execute_batch(refuse).unwrap();

    let chat = scene.start("Build");

    let notice = "notice: Frond could not save a tool call and set it aside. \
        The rest of the session is saved. Frond's database failed: no calls";
    assert_eq!(chat.lines(), ["user: Build", "agent: Before.", notice, "agent: After."]);
    assert!(text(&chat.export()["items"][2]["detail"]).starts_with("make"));
}
