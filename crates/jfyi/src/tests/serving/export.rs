use super::*;

async fn service_without_summarizer() -> Service {
    Service::start_with(&[NO_SUMMARIZER], Router::new()).await
}

/// An export with something in every list.
async fn sample() -> (Service, Value) {
    let service = service_without_summarizer().await;
    service.fill().await;
    service.add_rule(json!({ "text": "Use pnpm", "project_id": SHOP, "source_note_ids": [1], "enabled": false })).await;
    let export = service.get("/export/all").await;
    (service, export)
}

impl Service {
    async fn import_bytes(&self, content: impl AsRef<[u8]>) -> Result<Vec<String>, String> {
        let file = self.folder.path().join("export.json");
        std::fs::write(&file, content).unwrap();
        self.import(&file)
    }
}

#[tokio::test]
async fn an_export_comes_back_whole_and_only_once() {
    let (source, export) = sample().await;
    let target = service_without_summarizer().await;
    assert_eq!(
        target.import_bytes(export.to_string()).await.unwrap(),
        [
            "local: added rules 2, notes 1, interactions 4, friction events 3, summaries 1; 0 already there"
        ]
    );
    for service in [&source, &target] {
        let again = service.import_bytes(export.to_string()).await.unwrap();
        assert!(again[0].ends_with("; 11 already there"), "{again:?}");
        assert_eq!(service.get("/export/all").await, export);
    }
    for path in ["/analytics/agents", "/profile/rules", "/sessions", "/sessions/s/telemetry"] {
        assert_eq!(target.get(path).await, source.get(path).await);
    }
}

#[tokio::test]
async fn importing_again_undoes_no_edit() {
    let (service, export) = sample().await;
    service.rest("PUT /profile/rules/1", json!({ "text": "Be very brief" })).await;
    service.rest("PUT /profile/notes/1", json!({ "text": "Edited" })).await;
    service.rest("PUT /interactions/1", json!({ "was_corrected": false })).await;
    let edited = service.get("/export/all").await;
    service.import_bytes(export.to_string()).await.unwrap();
    assert_eq!(service.get("/export/all").await, edited);
}

#[tokio::test]
async fn an_export_holds_only_its_users_data() {
    let (service, _) = sample().await;
    let guest = service.jfyi.issue_token("guest", Scope::Owner).unwrap();
    let (_, export) = service.rest_as(&guest, "GET /export/all", Value::Null).await;
    assert_eq!(export, service_without_summarizer().await.get("/export/all").await);
}

#[tokio::test]
async fn a_bad_export_is_explained_and_stores_nothing() {
    let (_, export) = sample().await;
    let target = service_without_summarizer().await;
    for (pointer, value, expected) in [
        ("/format", json!("other"), "`format`"),
        ("/version", json!(2), "newer JFYI"),
        ("/rules/1/confidence", json!(7), "In rules[1], `confidence`"),
        ("/rules/1/source_note_ids", json!([9]), "9 is not in the file"),
        ("/interactions/3/id", json!(1), "1 is used twice"),
        ("/interactions/2/num_edits", json!(-1), "`interactions[2].num_edits`"),
        ("/episodes/0/created_at", json!("yesterday"), "`episodes[0].created_at`"),
        ("/episodes/0/session_id", json!(""), "In episodes[0], `session_id`"),
    ] {
        let mut export = export.clone();
        *export.pointer_mut(pointer).unwrap() = value;
        let error = target.import_bytes(export.to_string()).await.unwrap_err();
        assert!(error.contains(expected), "{error}");
    }
    assert_eq!(["agents", "notes", "rules"].map(|table| target.count(table)), [0; 3]);
}

#[tokio::test]
async fn imported_text_is_redacted_and_the_excerpt_setting_holds() {
    let (_, export) = sample().await;
    let mut text = export.to_string();
    for original in ["Be brief", "Mine", "Fix it", "Output corrected"] {
        text = text.replace(original, concat!("Ask someone@example.com for xoxb", "-1-something "));
    }
    let target = service_without_summarizer().await;
    target.import_bytes(&text).await.unwrap();
    let stored = target.get("/export/all").await.to_string();
    assert_eq!(stored.matches("[REDACTED:slack_token]").count(), text.matches("xoxb-").count());
    let rules = target.get("/profile/rules").await.to_string();
    assert!(rules.contains("someone@example.com") && stored.contains("[REDACTED:email]"));

    let target = service_without_summarizer().await;
    target.rest("PUT /settings", json!({ "store_excerpts": false })).await;
    target.import_bytes(&text).await.unwrap();
    assert_eq!((target.count("interactions"), target.count("excerpts")), (4, 0));
}

#[tokio::test]
async fn an_export_saved_on_windows_is_read() {
    let (_, export) = sample().await;
    let text = format!("\u{feff}{export:#}").replace('\n', "\r\n");
    let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for content in [text.into_bytes(), utf16] {
        let target = service_without_summarizer().await;
        target.import_bytes(content).await.unwrap();
        assert_eq!(target.get("/export/all").await, export);
    }
}

#[tokio::test]
async fn agents_md_holds_the_rules_in_force() {
    let service = Service::start().await;
    service.add_rule(json!({ "text": "Use npm", "category": "tools" })).await;
    service.add_rule(json!({ "text": "Use pnpm", "category": "tools", "project_id": SHOP })).await;
    service.add_rule(json!({ "text": "Be brief\nand kind" })).await;
    for (query, ending) in [
        ("", "\n## general\n\n- Be brief\n  and kind\n\n## tools\n\n- Use npm\n"),
        (
            "?project_context=shop",
            "\n## tools (this project)\n\n- Use pnpm\n\n## general\n\n- Be brief\n  and kind\n",
        ),
    ] {
        let path = format!("/api/export/agents-md{query}");
        let (_, markdown) = service.jfyi.request("GET", &path, None).await;
        assert!(markdown.as_str().unwrap().ends_with(ending), "{markdown}");
    }
}
