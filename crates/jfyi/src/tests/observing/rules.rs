use super::*;

#[tokio::test]
async fn a_remark_makes_one_rule_which_outlives_its_correction() {
    let service = start().await;
    let make = |text, project, n| service.jfyi.make_rule(text, project, &remark(n, "use pnpm"));
    assert!(make(" ", None, 1).unwrap_err().to_string().contains("`text`"));
    assert!(make("Use pnpm", Some(""), 1).unwrap_err().to_string().contains("`project_id`"));
    assert_eq!(service.count("notes"), 0);

    make("Use pnpm", Some(SHOP), 1).unwrap();
    service.observe(&corrected(1, "use pnpm"));
    make("Use pnpm", Some(SHOP), 1).unwrap();
    service.rest("PUT /profile/rules/1", json!({ "enabled": false })).await;
    make("use pnpm", Some("git@example.com:team/shop.git"), 2).unwrap();
    make("Use pnpm", None, 2).unwrap();
    let rules = service.get("/profile/rules").await;
    assert_eq!(column(&rules, "source_note_ids"), json!([[1, 2], [2]]));
    assert_eq!(column(&rules, "project_id"), json!([SHOP, null]));
    assert_eq!(column(&rules, "enabled"), json!([true, true]));
    assert_eq!(service.get("/profile/notes/groups").await, json!([]));

    service.observe(&turn(1));
    assert_eq!(column(&service.get("/profile/rules").await, "source_note_ids"), json!([[2], [2]]));
}

#[tokio::test]
async fn a_rule_shows_its_evidence_its_sessions_and_the_corrections_around_it() {
    let service = start().await;
    service.observe(&corrected(1, "Use pnpm, not npm"));
    service.observe(&corrected(2, "use pnpm"));
    let evidence = remark(2, "use pnpm");
    service.jfyi.make_rule("Keep to the lock file's manager", Some(SHOP), &evidence).unwrap();
    service
        .jfyi
        .make_rule("Use pnpm", None, &remark(3, "A message, and no correction: pnpm"))
        .unwrap();
    service.jfyi.note_given("s", "Claude Code", &[1, 404]).unwrap();
    let first = service.get("/profile/rules/1/effect").await["sessions"][0].take();
    service.jfyi.note_given("next", "Codex", &[1]).unwrap();
    service.jfyi.note_given("s", "Another", &[1]).unwrap();

    service.observe(&corrected(200, "I said pnpm!"));
    service.observe(&corrected(201, "use tabs"));
    let mut elsewhere = corrected(202, "pnpm please");
    elsewhere.corrections[0].remark.as_mut().unwrap().project_key = "example.com/other".into();
    service.observe(&elsewhere);
    service.tool("add_profile_note", json!({ "text": "Uses pnpm" })).await;

    let counts =
        |it: &Value| json!([it["similar_before"], it["similar_after"], it["total_sessions"]]);
    let effect = service.get("/profile/rules/1/effect").await;
    assert_eq!(counts(&effect), json!([2, 1, 2]));
    assert_eq!(column(&effect["evidence"], "text"), json!(["use pnpm"]));
    assert_eq!(column(&effect["repeats"], "text"), json!(["I said pnpm!"]));
    assert_eq!(column(&effect["sessions"], "agent_name"), json!(["Codex", "Claude Code"]));
    assert_eq!(effect["sessions"][1], first);
    assert_eq!(counts(&service.get("/profile/rules/2/effect").await), json!([2, 2, 0]));
}

#[tokio::test]
async fn an_effect_lists_the_newest_and_counts_all() {
    let service = start().await;
    service.add_rule(json!({ "text": "Use pnpm" })).await;
    for n in 200..251 {
        service.observe(&corrected(n, "pnpm"));
        service.jfyi.note_given(&n.to_string(), "Codex", &[1]).unwrap();
    }
    let effect = service.get("/profile/rules/1/effect").await;
    assert_eq!([&effect["similar_after"], &effect["total_sessions"]], [51, 51]);
    assert_eq!(["repeats", "sessions"].map(|it| effect[it].as_array().unwrap().len()), [20, 50]);
    assert_eq!([&effect["repeats"][0]["place"], &effect["sessions"][0]["session_id"]], ["250"; 2]);
}

#[tokio::test]
async fn the_budget_takes_project_rules_then_the_most_trusted() {
    let service = start().await;
    for rule in [
        json!({ "text": "a".repeat(3000), "confidence": 0.6, "category": "a" }),
        json!({ "text": "b".repeat(3000), "confidence": 0.9, "category": "b" }),
        json!({ "text": "c".repeat(3000), "confidence": 0.1, "project_id": SHOP }),
        json!({ "text": "Be brief", "confidence": 0.2 }),
    ] {
        service.add_rule(rule).await;
    }
    let profile = service.jfyi.profile(SHOP).unwrap();
    assert_eq!(
        (&profile.rule_ids[..], profile.rule_count, profile.left_out),
        (&[2, 3, 4][..], 3, 1)
    );
    let used = profile.block.unwrap().len();
    assert_eq!(
        service.get("/profile/rules/budget?project_context=shop").await,
        json!({ "limit_bytes": 8000, "used_bytes": used, "left_out_rule_ids": [1] })
    );
    assert_eq!(service.get("/profile/rules/budget").await["left_out_rule_ids"], json!([]));
    let served = service.call("get_developer_profile", json!({ "project_context": SHOP })).await;
    assert!(served.unwrap().len() > 9000);

    let profile = service.jfyi.profile_without(SHOP, |text| text.starts_with('b')).unwrap();
    assert_eq!((profile.rule_ids, profile.rule_count, profile.left_out), (vec![1, 2, 3, 4], 3, 0));
    assert!(!profile.block.unwrap().contains("bbb"));
    assert_eq!(service.jfyi.profile_without(SHOP, |_| true).unwrap().block, None);
}

#[tokio::test]
async fn the_budget_counts_the_bytes_of_the_block_exactly() {
    let service = start().await;
    service.add_rule(json!({ "text": "<é>\n&", "category": "style" })).await;
    service.add_rule(json!({ "text": "x", "category": "style" })).await;
    let size = || service.jfyi.profile(SHOP).unwrap().block.unwrap().len();
    let filling = "x".repeat(8000 - size() + 1);
    service.rest("PUT /profile/rules/2", json!({ "text": filling })).await;
    assert_eq!(size(), 8000);
    service.rest("PUT /profile/rules/2", json!({ "text": filling + "x" })).await;
    assert_eq!(service.jfyi.profile(SHOP).unwrap().rule_ids, [1]);
}
