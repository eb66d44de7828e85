use serde_json::json;

use crate::scene::{Scene, call};

/// The slugs that `create-plan` returned, without their date.
fn slugs(scene: &Scene) -> Vec<String> {
    let slug =
        |result: &String| result.lines().next().unwrap()["slug: 2000-01-01-".len()..].to_owned();
    scene.tool_results().iter().map(slug).collect()
}

#[test]
fn a_session_revises_its_own_draft_and_another_gets_a_suffix() {
    let plan = |slug: &str, body: &str| {
        call("create-plan", json!({"slug": slug, "goal": "Goal", "body": body}))
    };
    let scene = Scene::new(
        json!([{"steps": [plan("pace", "One"), plan("pace", "Two"), plan("{{reply.slug}}", "Three")]}]),
    );
    let first = scene.start("Hello");
    let second = scene.start("Hello");

    assert_eq!(slugs(&scene), ["pace", "pace", "pace", "pace-2", "pace-2", "pace-2"]);
    for chat in [first, second] {
        let plans = chat.export()["plans"].take();
        assert_eq!(plans.as_array().unwrap().len(), 1);
        assert!(
            scene
                .read(&format!("project/.frond/plans/{}.md", plans[0].as_str().unwrap()))
                .contains("Three")
        );
    }
}

#[test]
fn a_list_or_a_number_is_read_by_its_plain_meaning() {
    let entry = json!({"name": 404, "description": "D", "type": "project", "body": "B", "files": r#"["a.txt"]"#, "urls": ""});
    let scene = Scene::new(json!([{"steps": [call("save-knowledge", entry)]}]));
    scene.write("project/a.txt", "");
    scene.start("Hello");
    assert!(scene.read("project/.frond/knowledge/404.md").contains("a.txt"));
}

#[test]
fn bad_arguments_are_named_and_nothing_is_written() {
    let scene = Scene::new(json!([{"steps": [
        call("create-plan", json!({"slug": "../../escape", "goal": "Goal"})),
        call("create-plan", json!({"slug": "pace"})),
        call("save-knowledge", json!({"name": "../escape", "description": "D", "type": "project", "body": "B"})),
        call("save-knowledge", json!({"name": "ok", "description": "D", "type": "rumour", "body": "B"})),
        call("save-knowledge", json!({"name": "ok", "description": "D", "type": "project", "body": "B", "files": [7]})),
    ]}]));
    scene.start("Hello");

    let results = scene.tool_results();
    assert_eq!(results.len(), 5);
    for (result, named) in results.iter().zip(["escape", "goal", "escape", "rumour", "files[0]"]) {
        assert!(result.starts_with("error: ") && result.contains(named), "{result}");
    }
    assert!(!scene.path("project/.frond").exists());
}

#[test]
fn both_servers_answer_over_http_and_over_the_stdio_bridge_without_asking_the_user() {
    for http in [true, false] {
        let scene = Scene::new(json!({"http": http, "turns": [{"steps": [
            {"mcp": {"server": "jfyi", "tool": "get_developer_profile"}},
            {"mcp": {"server": "jfyi", "tool": "record_interaction", "arguments": {"agent_name": "t", "prompt": "p", "response": "r"}}},
            call("create-plan", json!({"slug": "pace", "goal": "Goal", "body": null})),
            {"resource": {"server": "jfyi", "uri": "jfyi://sessions/current/telemetry"}, "as": "telemetry"},
            {"say": "{{telemetry}}"},
        ]}]}));
        scene.ask(json!({"type": "jfyi", "method": "POST", "path": "/api/profile/rules", "body": {"text": "Use pnpm."}}));
        let chat = scene.start("Hello");

        let results = scene.tool_results();
        assert!(results[0].contains("Use pnpm."), "{results:?}");
        assert!(results[1].contains(&format!("session: {}", chat.id)), "{results:?}");
        assert!(results[2].starts_with("slug: "), "{results:?}");
        let telemetry: serde_json::Value =
            serde_json::from_str(&chat.lines().last().unwrap()["agent: ".len()..]).unwrap();
        assert_eq!(
            (&telemetry["session_id"], &telemetry["window_interactions"]),
            (&json!(chat.id), &json!(1))
        );
        assert_eq!(scene.received("session/new")[0]["mcpServers"][0]["type"] == "http", http);
    }
}

#[test]
fn a_script_without_a_sandbox_runs_only_when_permitted() {
    let jfyi = |tool: &str, arguments| json!({"mcp": {"server": "jfyi", "tool": tool, "arguments": arguments}, "as": "reply"});
    let scene = Scene::new(json!([{"steps": [
        jfyi("store_artifact", json!({"content": "Hello", "type": "log"})),
        jfyi("run_local_script", json!({"artifact_id": "{{reply.artifact_id}}", "script": "print(open(artifact_path).read())"})),
    ]}]));
    for (flags, permission, ran) in [(&[][..], "rejected", false), (&["--allow"], "allowed", true)]
    {
        let mut run = scene.frond(&[&["run", "--agent", "Test", "--json", "Go"], flags].concat());
        run.env("JFYI_SANDBOX_PROGRAM", scene.path("missing"))
            .env("JFYI_ALLOW_UNSANDBOXED_SCRIPTS", "1");
        let session: serde_json::Value =
            serde_json::from_slice(&run.output().unwrap().stdout).unwrap();

        assert_eq!(session["items"][3]["permission"], permission);
        assert_eq!(scene.tool_results().pop().unwrap().contains("Hello"), ran);
    }
}
