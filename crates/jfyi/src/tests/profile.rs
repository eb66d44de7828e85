//! What the Profile page asks of the service.

use super::*;

impl Service {
    /// Adds the notes, which get the ids from 1, and gives the draft of a rule from them all.
    async fn draft_of(&self, texts: &[&str]) -> Value {
        for text in texts {
            self.rest("POST /profile/notes", json!({ "text": text })).await;
        }
        let ids: Vec<usize> = (1..=texts.len()).collect();
        self.rest("POST /profile/rules/draft", json!({ "note_ids": ids })).await
    }

    async fn refusal(&self, route: &str, body: Value) -> u16 {
        self.rest_as(self.owner(), route, body).await.0
    }
}

#[tokio::test]
async fn notes_that_say_the_opposite_are_not_grouped_and_their_draft_says_so() {
    for (one, other) in [
        ("Use pnpm", "Never use pnpm"),
        ("Use pnpm, not npm", "Use npm, not pnpm"),
        ("Always add comments", "Don’t add comments."),
        ("Indent with spaces", "Indent with tabs instead of spaces"),
        ("Prefer pnpm over npm", "Prefer npm over pnpm"),
        ("Use tabs over spaces", "I prefer spaces over tabs"),
        ("pnpm instead of npm", "npm instead of pnpm"),
        ("Use pnpm rather than npm", "Use npm rather than pnpm"),
        ("pnpm, not npm", "npm, not pnpm"),
        ("No, tabs", "No tabs"),
        ("Don't forget to squash commits", "Do not squash commits"),
    ] {
        let service = Service::start().await;
        let draft = service.draft_of(&[one, other]).await;
        assert_eq!(draft["text"], format!("{other}\n{one}"));
        assert_eq!(draft["notes_disagree"], true, "{other}");
        let groups = service.get("/profile/notes/groups").await;
        assert_eq!(groups.as_array().unwrap().len(), 2, "{other}");
    }
}

#[tokio::test]
async fn notes_that_agree_in_other_words_stay_together() {
    for texts in [
        ["Run the tests", "You did not run the tests"],
        ["No sleeps in tests", "In tests, no sleeps"],
        ["Prefer pnpm over npm", "Use pnpm, not npm"],
        ["Iterate over sorted keys", "Iterate sorted keys"],
        ["No, use pnpm", "Use pnpm, never npm"],
    ] {
        let service = Service::start().await;
        assert_eq!(service.draft_of(&texts).await["notes_disagree"], false, "{texts:?}");
        let groups = service.get("/profile/notes/groups").await;
        assert_eq!(groups.as_array().unwrap().len(), 1, "{texts:?}");
    }
}

#[tokio::test]
async fn a_rule_for_an_address_without_a_repository_is_refused() {
    let service = Service::start().await;
    for typed in ["https://github.com/a", "git@gitlab.com:a/", "github.com", "https://example.com/"]
    {
        let rule = json!({ "text": "Be brief", "project_id": typed });
        let (_, reply) = service.rest_as(service.owner(), "POST /profile/rules", rule).await;
        assert!(reply.to_string().contains("names no repository"), "{typed}: {reply}");
    }
    for typed in ["team/shop", "example.com", "https://example.com/shop"] {
        service.add_rule(json!({ "text": "Be brief", "project_id": typed })).await;
    }
}

#[tokio::test]
async fn a_draft_has_the_words_of_the_notes_picked_and_leaves_out_only_repeats() {
    let service = Service::start().await;
    let texts = ["Please use pnpm.", "use pnpm", "Again: use pnpm!", "pnpm is wrong", "Be brief"];
    assert_eq!(service.draft_of(&texts).await["text"], "Be brief\npnpm is wrong\nuse pnpm");
    let draft = service.rest("POST /profile/rules/draft", json!({ "note_ids": [1, 3, 3] })).await;
    let expected = json!({
        "text": "Again: use pnpm!", "category": "general", "project_id": null, "notes_disagree": false,
    });
    assert_eq!(draft, expected);
    assert_eq!(service.refusal("POST /profile/rules/draft", json!({ "note_ids": [9] })).await, 404);
}

#[tokio::test]
async fn a_note_joins_a_rule_and_leaves_it_for_the_inbox() {
    let service = Service::start().await;
    service.draft_of(&["Use pnpm", "Be brief"]).await;
    service.add_rule(json!({ "text": "Use pnpm", "source_note_ids": [1] })).await;
    let route = "POST /profile/rules/1/notes";
    assert_eq!(service.rest(route, json!({ "add": [2] })).await["source_note_ids"], json!([1, 2]));
    assert_eq!(service.get("/profile/notes/groups").await, json!([]));
    assert_eq!(service.rest(route, json!({ "remove": [1] })).await["source_note_ids"], json!([2]));
    assert_eq!(service.get("/profile/notes/groups").await[0]["notes"][0]["id"], 1);
    assert_eq!(service.refusal(route, json!({ "add": [9] })).await, 422);
}

#[tokio::test]
async fn an_edit_of_text_that_has_changed_since_is_refused_if_it_says_what_it_expects() {
    let service = Service::start().await;
    service.add_rule(json!({ "text": "First" })).await;
    service.rest("POST /profile/notes", json!({ "text": "First" })).await;
    for list in ["/profile/rules", "/profile/notes"] {
        let route = &format!("PUT {list}/1");
        let edit = |text: &str| json!({ "text": text, "expected": { "text": "First", "category": "general" } });
        service.rest(route, json!({ "confidence": 0.9 })).await;
        service.rest(route, edit("Second")).await;
        assert_eq!(service.refusal(route, edit("Third")).await, 409);
        assert_eq!(service.get(list).await[0]["text"], "Second");
        assert_eq!(service.rest(route, json!({ "text": "Third" })).await["text"], "Third");
    }
    service.rest("PUT /profile/rules/1", json!({ "project_id": SHOP })).await;
    let stale =
        json!({ "scope": "global", "expected": { "text": "Third", "category": "general" } });
    assert_eq!(service.refusal("PUT /profile/rules/1", stale).await, 409);
}

#[tokio::test]
async fn one_request_says_where_each_rule_is_displaced_or_does_not_fit() {
    let service = Service::start().await;
    for rule in [
        json!({ "text": "Use tabs", "category": "style" }),
        json!({ "text": "a".repeat(5000), "confidence": 0.9 }),
        json!({ "text": "b".repeat(5000) }),
        json!({ "text": "c".repeat(4000), "category": "style", "project_id": SHOP }),
    ] {
        service.add_rule(rule).await;
    }
    let rules = service.get("/profile/rules/overview").await;
    assert_eq!(column(&rules, "displaced_in"), json!([[SHOP], [], [], []]));
    assert_eq!(column(&rules, "left_out_in"), json!([[], [SHOP], [null], []]));
}

#[tokio::test]
async fn validation_gives_the_project_that_the_rule_would_be_saved_for() {
    let service = Service::start().await;
    let draft = json!({ "text": "Be brief", "project_id": "git@example.com:Team/shop.git" });
    assert_eq!(service.rest("POST /profile/rules/validate", draft).await["project_id"], SHOP);
}

#[tokio::test]
async fn a_rules_history_counts_what_agents_fetched_and_not_what_its_owner_read() {
    let service = Service::start().await;
    service.add_rule(json!({ "text": "Be brief" })).await;
    service.add_rule(json!({ "text": "Use pnpm", "project_id": SHOP })).await;
    service.record(json!({ "session_id": "known" })).await;
    for path in ["/api/profile/rules", "/api/export/agents-md"] {
        assert_eq!(service.jfyi.request("GET", path, None).await.0, 200);
    }
    assert_eq!(service.get("/profile/rules/1/effect").await["fetches"], Value::Null);

    for session in [None, Some("known"), Some("new"), Some("new"), Some("not\nvalid")] {
        service.call("get_developer_profile", json!({ "session_id": session })).await.unwrap();
    }
    let route = format!("GET /profile/rules?project_context={SHOP}");
    service.rest_as(&service.agent, &route, Value::Null).await;
    until(|| service.count("fetches WHERE times IN (1, 6)") == 2).await;

    let global = service.get("/profile/rules/1/effect").await;
    assert_eq!((&global["fetches"]["times"], &global["total_sessions"]), (&json!(6), &json!(2)));
    assert_eq!(column(&global["sessions"], "agent_name"), json!(["An agent", "claude"]));
    let own = service.get("/profile/rules/2/effect").await;
    assert_eq!((&own["fetches"]["times"], &own["total_sessions"]), (&json!(1), &json!(0)));
}

#[tokio::test]
async fn tokens_are_listed_with_their_ending_and_the_one_in_use_is_marked() {
    let service = Service::start().await;
    let ending = |token: &str| token[token.len() - 6..].to_owned();
    let tokens = service.get("/tokens").await;
    assert_eq!(column(&tokens, "ending"), json!([ending(&service.agent), ending(service.owner())]));
    assert_eq!(column(&tokens, "in_use"), json!([false, true]));
}

#[tokio::test]
async fn an_export_of_over_four_mebibytes_is_imported_over_http_and_only_once() {
    let source = Service::start_with(&[NO_SUMMARIZER], Router::new()).await;
    source.fill().await;
    let notes = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 450)
        INSERT INTO notes (user_id, text, category, confidence, source, created_at, updated_at)
        SELECT 1, format('%.9900c', '-'), 'general', 1, 'agent', i, i FROM n";
    source.database().execute_batch(notes).unwrap();
    let export = source.get("/export/all").await;
    assert!(export.to_string().len() > crate::base::arguments::BODY_LIMIT);

    let target = Service::start_with(&[NO_SUMMARIZER], Router::new()).await;
    let first = target.rest("POST /import", export.clone()).await;
    assert_eq!(first["notes"], json!({ "added": 451, "known": 0 }));
    let again = target.rest("POST /import", export.clone()).await;
    assert_eq!(again["rules"], json!({ "added": 0, "known": 1 }));
    assert!(target.get("/export/all").await == export);
    assert_eq!(target.refusal("POST /import", json!({ "rules": [] })).await, 422);
}
