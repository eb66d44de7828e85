//! A rule's guards: how they are saved, who may change them, and where they hold.

use super::*;
use crate::{MAX_GUARDS, NewRule, Reader, tools::CATALOGUE};

const BLOG: &str = "example.com/team/blog";

fn command(pattern: &str, effect: &str) -> Value {
    json!({ "kind": "command", "pattern": pattern, "effect": effect })
}

fn pending(mut guard: Value) -> Value {
    guard["pending"] = json!(true);
    guard
}

fn typed(guards: Value) -> Vec<guards::Guard> {
    serde_json::from_value(guards).unwrap()
}

impl Service {
    async fn guards(&self) -> Value {
        column(&self.get("/profile/rules").await, "guards")
    }

    /// The guards that hold in a project, which the hook's reader must see just the same.
    fn guards_in(&self, project: &str) -> Value {
        let rules = json!(self.jfyi.rules_applying(project).unwrap());
        let reader = Reader::open(self.folder.path()).unwrap();
        assert_eq!(json!(reader.rules_applying(project).unwrap()), rules);
        column(&rules, "guards")
    }
}

#[tokio::test]
async fn guards_are_saved_with_their_rule_and_a_bad_one_is_refused_with_its_cause() {
    let service = Service::start().await;
    let (npm, bare) = (command("npm i", "deny"), json!({ "kind": "command", "pattern": "npm i" }));
    service.add_rule(json!({ "text": "Use pnpm", "guards": [bare, npm], "send_back": true })).await;
    let rule = service.rest("PUT /profile/rules/1", json!({ "text": "Only pnpm" })).await;
    assert_eq!((&rule["guards"], &rule["send_back"]), (&json!([npm]), &json!(true)));

    let unclosed = json!({ "kind": "code", "pattern": "log(" });
    let cause = typed(json!([unclosed]))[0].validate().unwrap_err().to_string();
    for (guards, expected) in [
        (json!([npm, unclosed]), format!("`guards[1]`: {cause}")),
        (json!([{ "kind": "comand", "pattern": "npm" }]), "unknown variant `comand`".into()),
        (json!([{ "kind": "path", "pattern": "a", "efect": "ask" }]), "field `efect`".into()),
        (json!(vec![&npm; MAX_GUARDS + 1]), "at most 500".into()),
    ] {
        for (route, field) in [
            ("POST /profile/rules", "text"),
            ("PUT /profile/rules/1", "text"),
            ("POST /guards/try", "command"),
        ] {
            let body = json!({ field: "ls", "guards": guards });
            let (status, reply) = service.rest_as(service.owner(), route, body).await;
            assert_eq!(status, 422, "{route}: {reply}");
            assert!(reply["detail"].as_str().unwrap().contains(&expected), "{route}: {reply}");
        }
    }
    assert_eq!(service.get("/profile/rules").await, json!([rule]));
}

#[tokio::test]
async fn guards_can_be_tried_on_a_command() {
    let service = Service::start().await;
    let guards = json!([command("npm test", "allow"), command("npm i", "ask")]);
    for (line, verdict) in [
        ("cd web && npm i", json!({ "effect": "ask", "guard": 1, "subject": "npm i" })),
        ("echo 'npm i'", Value::Null),
    ] {
        let trial = json!({ "guards": guards, "command": line });
        assert_eq!(service.rest("POST /guards/try", trial).await, json!({ "verdict": verdict }));
    }
}

#[tokio::test]
async fn an_edit_does_not_overwrite_guards_that_changed_elsewhere() {
    let service = Service::start().await;
    service.add_rule(json!({ "text": "Use pnpm" })).await;
    let expected = json!({
        "text": "Use pnpm", "category": "general", "project_id": null, "guards": [], "send_back": false,
    });
    let edit = json!({ "guards": [], "send_back": false, "expected": expected });
    for elsewhere in [json!({ "guards": [command("npm", "deny")] }), json!({ "send_back": true })] {
        service.rest("PUT /profile/rules/1", edit.clone()).await;
        let changed = service.rest("PUT /profile/rules/1", elsewhere).await;
        let refusal = service.rest_as(service.owner(), "PUT /profile/rules/1", edit.clone()).await;
        assert_eq!((refusal.0, service.get("/profile/rules").await), (409, json!([changed])));
        service.rest("PUT /profile/rules/1", json!({ "guards": [], "send_back": false })).await;
    }
}

#[tokio::test]
async fn no_token_of_an_agent_changes_a_guard() {
    let service = Service::start_with(&[NO_SUMMARIZER], Router::new()).await;
    let guards = json!([command("npm", "deny"), pending(command("make", "allow"))]);
    let rule = json!({ "text": "Use pnpm", "category": "tools", "guards": guards });
    service.add_rule(rule).await;
    let before = service.get("/profile/rules").await;
    let allow = json!([command("npm", "allow")]);
    let mut export = service.get("/export/all").await;
    export["rules"][0]["guards"] = json!([command("git", "deny")]);

    let session = service.session("s");
    for token in [&service.agent, session.secret()] {
        for (route, body) in [
            ("PUT /profile/rules/1", json!({ "guards": allow })),
            ("PUT /profile/rules/1", json!({ "enabled": false })),
            ("PUT /profile/rules/1", json!({ "project_id": BLOG })),
            ("DELETE /profile/rules/1", Value::Null),
            ("POST /profile/rules", json!({ "text": "Any", "guards": allow })),
            (
                "POST /profile/rules",
                json!({ "text": "A", "category": "tools", "project_id": SHOP }),
            ),
            ("POST /import", export.clone()),
            ("POST /tokens", json!({ "scope": "owner" })),
        ] {
            assert_eq!(service.rest_as(token, route, body).await.0, 403, "{route}");
        }
        for tool in CATALOGUE {
            let mut arguments: Value = serde_json::from_str(tool.info.example).unwrap();
            let _any_outcome = service.call_as(token, tool.info.name, arguments.clone()).await;
            arguments["guards"] = allow.clone();
            let refusal = service.call_as(token, tool.info.name, arguments).await.unwrap_err();
            assert!(refusal.contains("guards"), "{}: {refusal}", tool.info.name);
        }
    }
    assert_eq!(service.get("/profile/rules").await, before);
}

#[tokio::test]
async fn what_would_allow_or_run_waits_after_an_import_until_it_is_accepted() {
    let run = json!({ "kind": "run", "command": "make check", "effect": "deny" });
    let (deny, allow) = (command("npm", "deny"), command("pnpm test", "allow"));
    let source = Service::start().await;
    let rule = json!({ "text": "Use pnpm", "guards": [deny, allow, run], "send_back": true });
    source.add_rule(rule).await;
    let mut export = source.get("/export/all").await;
    export["rules"][0]["guards"][0]["pending"] = json!(true);
    export["rules"][0]["guards"][1]["pending"] = json!(false);

    for typed_before in [false, true] {
        let target = Service::start().await;
        if typed_before {
            target.add_rule(json!({ "text": "Use pnpm" })).await;
        }
        target.rest("POST /import", export.clone()).await;
        let waiting = pending(run.clone());
        assert_eq!(target.guards().await, json!([[deny, pending(allow.clone()), waiting]]));
        assert_eq!(target.get("/profile/rules").await[0]["send_back"], true);

        let accepted = json!([deny, allow, waiting]);
        target.rest("PUT /profile/rules/1", json!({ "guards": accepted })).await;
        target.rest("POST /import", export.clone()).await;
        assert_eq!(target.guards().await, json!([accepted]));
    }
}

#[tokio::test]
async fn an_import_undoes_no_edit_of_guards_and_needs_none() {
    let service = Service::start().await;
    service.add_rule(json!({ "text": "Use pnpm", "guards": [command("npm", "deny")] })).await;
    service.database().execute("UPDATE rules SET created_at = 1, updated_at = 1", []).unwrap();
    let mut export = service.get("/export/all").await;
    service.rest("PUT /profile/rules/1", json!({ "guards": [command("npm i", "deny")] })).await;
    service.rest("POST /import", export.clone()).await;
    assert_eq!(service.guards().await, json!([[command("npm i", "deny")]]));

    let target = Service::start().await;
    export["rules"][0]["guards"][0]["pattern"] = json!("");
    let (status, reply) = target.rest_as(target.owner(), "POST /import", export.clone()).await;
    assert_eq!((status, target.count("rules")), (422, 0));
    assert!(reply["detail"].as_str().unwrap().starts_with("In rules[0], `guards[0]`"), "{reply}");

    let earlier = export["rules"][0].as_object_mut().unwrap();
    earlier.retain(|field, _| field != "guards" && field != "send_back");
    target.rest("POST /import", export).await;
    assert_eq!(target.guards().await, json!([[]]));
}

#[tokio::test]
async fn only_rules_that_apply_guard_and_the_budget_does_not_matter() {
    let service = Service::start().await;
    let guard = |name| json!([command(name, "deny")]);
    for rule in [
        json!({ "text": "Off", "enabled": false, "guards": guard("off") }),
        json!({ "text": "Displaced", "category": "tools", "guards": guard("displaced") }),
        json!({ "text": "Elsewhere", "project_id": BLOG, "guards": guard("elsewhere") }),
        json!({ "text": "x".repeat(9000), "category": "tools", "project_id": SHOP, "guards": guard("long") }),
    ] {
        service.add_rule(rule).await;
    }
    assert_eq!(service.guards_in(SHOP), json!([guard("long")]));
    assert_eq!(service.jfyi.profile(SHOP).unwrap().left_out, 1);
    assert_eq!(service.guards_in(BLOG), json!([guard("elsewhere"), guard("displaced")]));
}

#[tokio::test]
async fn an_allowance_holds_without_being_told_or_displacing_another() {
    let service = Service::start().await;
    let allow = |pattern| json!([command(pattern, "allow")]);
    for (text, project) in [("ls", None), ("pwd", Some(SHOP)), ("pwd", Some(SHOP))] {
        let rule = NewRule { text, project, guards: typed(allow(text)), send_back: false };
        service.jfyi.save_allowance(rule).unwrap();
    }
    service.add_rule(json!({ "text": "Run the tests first", "guards": allow("make") })).await;

    assert_eq!(service.guards_in(SHOP), json!([allow("pwd"), allow("ls"), allow("make")]));
    assert_eq!(service.jfyi.profile(SHOP).unwrap().rule_ids, [3]);
    let served = service.call("get_developer_profile", json!({ "project_context": SHOP })).await;
    assert_eq!(served.ok(), service.jfyi.profile(SHOP).unwrap().block);
    let overview = service.get("/profile/rules/overview").await;
    assert_eq!(column(&overview, "told"), json!([false, false, true]));
    assert_eq!(column(&overview, "displaced_in"), json!([[], [], []]));
}

#[tokio::test]
async fn guards_stay_with_their_rules_as_projects_are_copied_joined_and_split() {
    let service = Service::start().await;
    let (jfyi, fork) = (&service.jfyi, "example.com/me/shop");
    let (npm, yarn) = (json!([command("npm", "deny")]), json!([pending(command("yarn", "allow"))]));
    for (project, guards) in [(SHOP, &npm), (BLOG, &yarn)] {
        let rule = json!({ "text": "Use pnpm", "project_id": project, "guards": guards, "send_back": true });
        service.add_rule(rule).await;
    }

    jfyi.note_rule_sides(BLOG, SHOP, "checkout").unwrap();
    jfyi.rename_project(BLOG, SHOP).unwrap();
    assert_eq!(service.guards_in(SHOP), json!([npm, yarn]));
    jfyi.split_project(SHOP, BLOG, "checkout", true).unwrap();
    assert_eq!([service.guards_in(SHOP), service.guards_in(BLOG)], [json!([npm]), json!([yarn])]);

    jfyi.copy_project_rules(SHOP, fork).unwrap();
    assert_eq!(service.guards_in(fork), json!([npm]));
    let copy = jfyi.rules_applying(fork).unwrap().remove(0);
    assert!(copy.send_back);
    // A copy is dropped when the projects join again, but not once it has a guard of its own.
    jfyi.extend_rule(copy.id, typed(yarn.clone()), None).unwrap();
    jfyi.rename_project(fork, SHOP).unwrap();
    assert_eq!(service.guards_in(SHOP), json!([npm, [npm[0], yarn[0]]]));
}

#[tokio::test]
async fn the_reader_waits_for_no_writer_creates_nothing_and_refuses_another_version() {
    let service = Service::start().await;
    let missing = service.folder.path().join("missing");
    assert!(Reader::open(&missing).unwrap().rules_applying(SHOP).unwrap().is_empty());
    assert!(!missing.exists());

    service.add_rule(json!({ "text": "Use pnpm", "project_id": SHOP })).await;
    service.jfyi.set_project_folder(SHOP, "/code/shop").unwrap();
    let writer = service.database();
    writer.execute_batch("BEGIN EXCLUSIVE; DELETE FROM rules").unwrap();
    let reader = Reader::open(service.folder.path()).unwrap();
    assert_eq!(reader.profile_without("/code/shop", |_| false).unwrap().rule_ids, [1]);
    let known = ["/code/shop", SHOP, "/code"].map(|name| reader.knows(name).unwrap());
    assert_eq!(known, [true, true, false]);
    writer.execute_batch("ROLLBACK").unwrap();

    for (version, expected) in [(11, "an earlier version"), (999, "a newer version")] {
        writer.pragma_update(None, "user_version", version).unwrap();
        let refusal = Reader::open(service.folder.path()).err().unwrap().to_string();
        assert!(refusal.contains(expected), "{refusal}");
    }
}
