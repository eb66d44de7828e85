use serde_json::{Value, json};

use super::{Log, import, titled};
use crate::scene::{Scene, text};

fn snippets(hits: &Value) -> Vec<String> {
    let whole = |hit: &Value| ["before", "matched", "after"].map(|part| text(&hit[part])).concat();
    hits.as_array().unwrap().iter().map(whole).collect()
}

#[test]
fn commands_and_paths_are_found_newest_first_and_filters_narrow_them() {
    let scene = Scene::new(json!([{"steps": [{"edit": {"path": "valve.rs", "text": "new"}}]}]));
    let own = scene.start("Go");
    let mut march = Log::new(&scene, 20);
    march.prompt("Check the valve").run("cargo test valve");
    import(&scene);
    let mut older = Log::new(&scene, 1);
    older.dir = scene.path("other");
    older
        .prompt("Read")
        .call("Read", json!({"file_path": "src/valve.go"}))
        .result("a valve in the output", false);
    import(&scene);

    let search = |term: &str, limit: u32, filter: Value| {
        snippets(
            &scene.ask(json!({"type": "search", "text": term, "limit": limit, "filter": filter})),
        )
    };
    let all = search("valve", 9, json!({}));
    assert!(all[0].ends_with("valve.rs"), "{all:?}");
    assert_eq!(all[1..], ["cargo test valve", "Check the valve", "src/valve.go"]);
    for term in ["valve", "lv"] {
        assert_eq!(search(term, 1, json!({"calls": false})), ["Check the valve"]);
        assert_eq!(search(term, 1, json!({"agent": "Claude"})), ["cargo test valve"]);
        assert_eq!(search(term, 9, json!({"project": older.dir})), ["src/valve.go"]);
        assert_eq!(
            search(
                term,
                9,
                json!({"since": march.at - jiff::SignedDuration::from_millis(1), "agent": "Claude"})
            ),
            ["cargo test valve"]
        );
        assert_eq!(search(term, 9, json!({"before": "2026-03-10T00:00:00Z"})), ["src/valve.go"]);
    }
    let find = |session, filter: Value| {
        scene.ask(json!({"type": "find", "session": session, "text": "valve", "filter": filter}))
    };
    assert_eq!(
        snippets(&find(titled(&scene, "Check the valve").id, json!({}))),
        ["Check the valve", "cargo test valve"]
    );
    assert_eq!(find(own.id, json!({}))[0]["isCall"], true);
    assert_eq!(find(own.id, json!({"before": "2026-03-10T00:00:00Z"})), json!([]));
}
