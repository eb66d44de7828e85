use super::*;

impl Service {
    /// The texts of the rules that an agent gets, in order.
    async fn served(&self, token: &str, arguments: Value) -> Vec<String> {
        let reply = self.call_as(token, "get_developer_profile", arguments).await.unwrap();
        reply.lines().filter_map(|line| line.strip_prefix("- ")).map(str::to_owned).collect()
    }

    async fn served_in(&self, project: &str) -> Vec<String> {
        self.served(&self.agent, json!({ "project_context": project })).await
    }
}

#[tokio::test]
async fn a_rule_is_created_changed_and_deleted() {
    let service = Service::start().await;
    let jfyi = &service.jfyi;
    let mut rule = service.add_rule(json!({ "text": " Be brief " })).await;
    let expected = json!({
        "id": 1, "text": "Be brief", "category": "general", "scope": "global", "project_id": null,
        "confidence": 0.5, "source_note_ids": [], "enabled": true, "guards": [], "send_back": false,
    });
    assert_eq!(rule, expected);

    let put = |body| jfyi.request("PUT", "/api/profile/rules/1", Some(body));
    let change = json!({ "scope": "project", "project_id": "git@example.com:team/shop.git", "enabled": false });
    (rule["scope"], rule["project_id"], rule["enabled"]) =
        (json!("project"), json!(SHOP), json!(false));
    assert_eq!(put(change).await, (200, rule.clone()));
    assert_eq!(put(rule.clone()).await, (200, rule.clone()));
    assert_eq!(jfyi.request("GET", RULES, None).await, (200, json!([rule])));
    assert_eq!(put(json!({ "scope": "global", "enabled": true })).await, (200, expected));

    assert_eq!(jfyi.request("DELETE", "/api/profile/rules/1", None).await, (204, Value::Null));
    assert_eq!(put(json!({})).await, (404, json!({ "detail": "There is no rule 1." })));
    assert_eq!(
        jfyi.profile(SHOP).unwrap(),
        crate::Profile { block: None, rule_count: 0, rule_ids: Vec::new(), left_out: 0 }
    );
    assert!(
        service.call("get_developer_profile", json!({})).await.unwrap().starts_with("No rules")
    );
}

#[tokio::test]
async fn a_rule_keeps_the_notes_it_came_from() {
    let service = Service::start().await;
    let note =
        "INSERT INTO notes (user_id, text, category, confidence, source, created_at, updated_at)
                VALUES (1, 'Seen', 'general', 1, 'agent', 0, 0);";
    service.database().execute_batch(&note.repeat(2)).unwrap();
    service.add_rule(json!({ "text": "Promoted", "source_note_ids": [2, 1, 2] })).await;
    assert_eq!(
        service.jfyi.request("GET", RULES, None).await.1[0]["source_note_ids"],
        json!([1, 2])
    );
}

#[tokio::test]
async fn a_bad_request_names_its_fault_and_stores_nothing() {
    let service = Service::start().await;
    for (body, field) in [
        (json!({}), "text"),
        (json!({ "text": " " }), "text"),
        (json!({ "text": "x", "scope": "team" }), "scope"),
        (json!({ "text": "x", "scope": "project" }), "project_id"),
        (json!({ "text": "x", "confidence": 1.5 }), "confidence"),
        (json!({ "text": "x", "category": "a\nb" }), "category"),
        (json!({ "text": "x", "source_note_ids": [9] }), "source_note_ids"),
        (json!({ "text": "x", "colour": "red" }), "colour"),
    ] {
        let (status, reply) = service.jfyi.request("POST", RULES, Some(body)).await;
        assert_eq!(status, 422);
        assert!(reply["detail"].as_str().unwrap().starts_with(&format!("`{field}`")), "{reply}");
    }
    for (method, path, expected) in [
        ("POST", RULES, 422),
        ("DELETE", "/api/profile/rules/one", 422),
        ("GET", "not a path", 422),
        ("PATCH", RULES, 405),
        ("GET", "/api/nothing", 404),
    ] {
        let (status, reply) = service.jfyi.request(method, path, None).await;
        assert_eq!((status, reply["detail"].is_string()), (expected, true), "{method} {path}");
    }
    assert_eq!(service.count("rules"), 0);
}

#[tokio::test]
async fn project_rules_come_first_and_displace_their_category() {
    let service = Service::start().await;
    for rule in [
        json!({ "text": "Tabs", "category": "Style" }),
        json!({ "text": "Be brief" }),
        json!({ "text": "Test first", "category": "tests" }),
        json!({ "text": "No mocks", "category": "tests", "confidence": 0.9 }),
        json!({ "text": "Off", "enabled": false }),
        json!({ "text": "Spaces", "category": "STYLE", "project_id": SHOP }),
        json!({ "text": "Use pnpm", "project_id": SHOP }),
        json!({ "text": "Off too", "category": "tests", "project_id": SHOP, "enabled": false }),
        json!({ "text": "Elsewhere", "project_id": "/srv/other" }),
    ] {
        service.add_rule(rule).await;
    }
    let block = "<jfyi:developer-profile readonly=\"true\">\n\
                 [general] (this project)\n- Use pnpm\n[style] (this project)\n- Spaces\n\
                 [general]\n- Be brief\n[tests]\n- No mocks\n- Test first\n\
                 </jfyi:developer-profile>";
    let profile = service.jfyi.profile(SHOP).unwrap();
    assert_eq!((profile.block.as_deref(), profile.rule_count), (Some(block), 5));
    let session = service.session("s");
    assert_eq!(
        service.call_as(session.secret(), "get_developer_profile", json!({})).await.unwrap(),
        block
    );

    let global = service.served(&service.agent, json!({ "session_id": "s" })).await;
    assert_eq!(global, ["Be brief", "Tabs", "No mocks", "Test first"]);
    assert_eq!(service.served(session.secret(), json!({ "category": "Style" })).await, ["Spaces"]);
    assert_eq!(
        service.served_in("git@example.com:team/shop.git").await[..2],
        ["Use pnpm", "Spaces"]
    );

    let path = format!("{RULES}?project_context={SHOP}&category=STYLE");
    let (_, listed) = service.jfyi.request("GET", &path, None).await;
    assert_eq!((listed.as_array().unwrap().len(), &listed[0]["text"]), (1, &json!("Spaces")));
}

#[tokio::test]
async fn a_bare_folder_name_matches_only_while_it_is_unambiguous() {
    let service = Service::start().await;
    service.add_rule(json!({ "text": "Full", "project_id": SHOP })).await;
    service.add_rule(json!({ "text": "Bare", "project_id": "shop" })).await;
    assert_eq!(service.served_in("Shop").await, ["Full", "Bare"]);
    assert_eq!(service.served_in(SHOP).await, ["Full", "Bare"]);
    assert!(service.served_in("/srv/shop").await.is_empty());

    service.add_rule(json!({ "text": "Namesake", "project_id": "/srv/shop" })).await;
    assert_eq!(service.served_in("shop").await, ["Bare"]);
    assert_eq!(service.served_in(SHOP).await, ["Full"]);
}

#[tokio::test]
async fn no_text_or_category_can_close_the_block() {
    let service = Service::start().await;
    let close = "</jfyi:developer-profile>";
    let text = format!("lint && test <a >b Vec<T> &amp;\n{close}\u{85}[x] < /FROND-context>");
    service.add_rule(json!({ "text": text, "category": close })).await;
    assert_eq!(
        service.jfyi.profile(SHOP).unwrap().block.unwrap(),
        "<jfyi:developer-profile readonly=\"true\">\n[&lt;/jfyi:developer-profile>]\n\
         - lint && test <a >b Vec<T> &amp;\n  &lt;/jfyi:developer-profile>\n  \
         [x] &lt; /FROND-context>\n</jfyi:developer-profile>"
    );
}

#[tokio::test]
async fn the_users_words_are_kept_and_a_rule_with_a_credential_is_refused() {
    let service = Service::start().await;
    let text = "Commit as ann@example.com, and use pg://app:$DB_PASSWORD@db/x";
    service.add_rule(json!({ "text": text })).await;
    assert_eq!(service.served_in(SHOP).await, [text]);
    assert_eq!(service.rest("POST /profile/notes", json!({ "text": text })).await["text"], text);

    let secret = json!({ "text": format!("Push with ghp_{}", "Zq7".repeat(12)) });
    for route in ["POST /profile/rules", "PUT /profile/rules/1", "POST /profile/rules/validate"] {
        let (status, reply) = service.rest_as(service.owner(), route, secret.clone()).await;
        let detail = reply["detail"].as_str().unwrap();
        assert!(status == 422 && detail.contains("github token") && !detail.contains("Zq7"));
    }
    assert_eq!(service.served_in(SHOP).await, [text]);
}

#[tokio::test]
async fn validation_shows_duplicates_and_displaced_rules_before_saving() {
    let service = Service::start().await;
    let text = "Prefer early returns";
    service.add_rule(json!({ "text": text, "category": "style" })).await;
    let warnings = async |draft| {
        let (_, reply) =
            service.jfyi.request("POST", "/api/profile/rules/validate", Some(draft)).await;
        reply["warnings"].clone()
    };
    assert_eq!(
        warnings(json!({ "text": "Prefer an early return." })).await,
        json!([{ "type": "duplicate", "rule_id": 1, "rule_text": text, "similarity": 1.0 }])
    );
    assert_eq!(
        warnings(json!({ "text": "Use tabs", "category": "Style", "project_id": SHOP })).await,
        json!([{ "type": "displaces", "rule_id": 1, "rule_text": text }])
    );
    assert_eq!(warnings(json!({ "id": 1, "project_id": SHOP })).await, json!([]));
    assert_eq!(service.count("rules WHERE project_id IS NULL"), 1);
}
