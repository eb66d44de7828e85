use serde_json::json;

use crate::scene::Scene;

#[test]
fn an_answer_that_breaks_a_limit_of_its_form_is_refused_and_the_form_stays() {
    let properties = json!({
        "Name": {"type": "string", "minLength": 2, "maxLength": 4},
        "Branch": {"type": "string", "pattern": "^(?!main$)[a-z]+$"},
        "Odd": {"type": "string", "pattern": "("},
        "Mail": {"type": "string", "format": "email"},
        "Day": {"type": "string", "format": "date"},
        "Beds": {"type": "array", "items": {"enum": ["a", "b"]}, "maxItems": 1},
    });
    let schema = json!({"type": "object", "properties": properties});
    let form =
        json!({"sessionId": "s", "mode": "form", "message": "Which?", "requestedSchema": schema});
    let scene = Scene::new(json!([{"steps": [{"request": "elicitation/create", "params": form}]}]));
    let chat = scene.begin("Ask");
    chat.wait_for_line("tool: Which?");
    let item = chat.item("tool");
    let answer = |values| json!({"type": "answerQuestion", "item": item, "answer": {"state": "accepted", "values": values}});

    for (values, objection) in [
        (json!({"Name": "阀"}), "Name needs at least 2 characters, and has 1."),
        (json!({"Name": "valve"}), "Name takes at most 4 characters, and has 5."),
        (json!({"Branch": "main"}), "Branch must match the pattern ^(?!main$)[a-z]+$."),
        (json!({"Mail": "ada"}), "Mail must be an e-mail address."),
        (json!({"Day": "2026-02-30"}), "Day must be a date such as 2026-01-31."),
        (json!({"Beds": ["a", "b"]}), "Beds takes at most 1 choice, and has 2."),
    ] {
        assert_eq!(scene.refusal(answer(values)), objection);
    }
    let values = json!({
        "Name": "🌱🌱🌱🌱", "Branch": "fix", "Odd": "x", "Mail": "a@example.com", "Day": "2026-02-28", "Beds": ["b"],
    });
    scene.ask(answer(values.clone()));
    chat.wait_for_turns(1);
    assert!(scene.agent_log().iter().any(|line| line["result"]["content"] == values));
}
