use super::*;

#[tokio::test]
async fn a_note_reaches_agents_only_as_the_rule_it_is_promoted_to() {
    let service = Service::start().await;
    let note =
        json!({ "text": "Likes early returns", "category": "Style", "agent_name": "claude" });
    let reply = service.call("add_profile_note", note).await.unwrap();
    assert_eq!(reply, "note_id: 1\ncategory: style\ntext: Likes early returns");
    service.rest("POST /profile/notes", json!({ "text": "Runs the tests first" })).await;
    assert!(!service.call("get_developer_profile", json!({})).await.unwrap().contains("early"));

    service.add_rule(json!({ "text": "Return early", "source_note_ids": [1] })).await;
    let notes = service.get("/profile/notes").await;
    assert_eq!(column(&notes, "promoted_rule_ids"), json!([[], [1]]));
    assert_eq!(column(&notes, "source"), json!(["manual", "agent"]));
    assert_eq!(column(&notes, "category"), json!(["general", "style"]));
    assert_eq!(column(&service.get("/profile/notes?category=STYLE").await, "id"), json!([1]));
    assert_eq!(column(&service.get("/profile/notes?similar_to=return").await, "id"), json!([1, 2]));

    let mut expected = notes[1].clone();
    expected["confidence"] = json!(0.4);
    assert_eq!(service.rest("PUT /profile/notes/1", json!({ "confidence": 0.4 })).await, expected);
    service.rest("DELETE /profile/notes/1", Value::Null).await;
    assert_eq!(column(&service.get("/profile/rules").await, "source_note_ids"), json!([[]]));
    assert_eq!(service.count("notes"), 1);
}
