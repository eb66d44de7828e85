use std::{fs, io};

use serde_json::json;

use crate::client::{Client, hook};

#[test]
fn the_first_turn_that_matches_what_the_user_said_is_played() {
    let mut client = Client::in_session(Some(json!({"turns": [
        {"when": "valve", "steps": [{"say": "first"}]},
        {"word": "plan", "steps": [{"say": "second"}]},
        {"steps": [{"say": "third"}]},
    ]})));
    let context = "<frond-context>valve</frond-context>";
    assert_eq!(client.prompt(&["plan the valves"]).receive().said(), "first");
    assert_eq!(client.prompt(&["valve", " Plan!", context]).receive().said(), "second");
    assert_eq!(client.prompt(&["plants"]).receive().said(), "third");
}

#[test]
fn a_prompt_that_no_turn_matches_fails() {
    let received = Client::in_session(Some(json!({"turns": []}))).prompt(&["Hello"]).receive();
    assert_eq!(received.message["error"]["message"], "no turn of the script matches \"Hello\"");
}

#[test]
fn speech_is_cut_between_characters_and_repeated() {
    let received = Client::playing(json!([{"say": "é🌱z", "chunk": 2, "repeat": 2}])).receive();
    let chunks: Vec<_> = received.updates.iter().map(|update| &update["content"]["text"]).collect();
    assert_eq!(chunks, ["é🌱", "z", "é🌱", "z"]);
    assert_eq!(received.stop_reason(), "end_turn");
}

#[test]
fn an_edit_is_written_only_when_allowed() {
    let mut client = Client::playing(json!([{
        "edit": {"path": "new/gap.txt", "text": "50"},
        "ask": true,
        "allowed": [{"say": "written"}],
        "denied": [{"say": "left alone"}],
    }]));
    let path = client.path("new/gap.txt");
    let diff = json!([{"type": "diff", "path": path, "oldText": null, "newText": "50"}]);
    assert_eq!(client.choose("Reject")["content"], diff);
    assert_eq!(client.receive().said(), "left alone");
    assert!(!path.exists());

    client.prompt(&["Again."]).choose("Allow");
    assert_eq!(client.receive().said(), "written");
    assert_eq!(fs::read_to_string(path).unwrap(), "50");

    client.prompt(&["Again."]).choose("Always allow");
    client.receive();
    assert_eq!(client.prompt(&["Again."]).receive().said(), "written");
}

#[test]
fn a_hook_decides_before_the_user_is_asked_and_one_that_fails_has_no_opinion() {
    let start = |hook: &str, ask: bool| {
        let edit = json!({
            "edit": {"path": "gap.txt", "text": "50"},
            "ask": ask,
            "allowed": [{"say": "written"}],
            "denied": [{"say": "denied"}],
            "stopped": [{"say": "stopped: {{reason}}"}],
        });
        let mut client = Client::with_hooks(Some(json!({"turns": [{"steps": [edit]}]})), &[hook]);
        client.prompt(&["Go."]);
        client
    };
    let client = start(&hook("deny", "gap.txt"), true);
    assert_eq!(client.receive().said(), "stopped: Use pnpm.");
    assert!(!client.path("gap.txt").exists());
    assert_eq!(start(&hook("allow", "gap.txt"), true).receive().said(), "written");
    assert_eq!(start(&hook("deny", "other.txt"), false).receive().said(), "written");

    for mut client in [start(&hook("ask", "gap.txt"), false), start("exit 1", true)] {
        client.choose("Reject");
        assert_eq!(client.receive().said(), "denied");
    }
}

#[test]
fn cancelling_ends_every_kind_of_wait() {
    for step in [
        json!({"hang": true}),
        json!({"waitFor": "never"}),
        json!({"say": "flood", "repeat": u32::MAX}),
    ] {
        assert_eq!(Client::playing(json!([step])).cancel().receive().stop_reason(), "cancelled");
    }
    let mut client = Client::playing(json!([{"edit": {"path": "a", "text": ""}, "ask": true}]));
    assert_eq!(client.receive().message["method"], "session/request_permission");
    assert_eq!(client.cancel().receive().stop_reason(), "cancelled");
}

#[test]
fn a_deaf_turn_ignores_cancelling() {
    let mut client = Client::in_session(Some(json!({"turns": [
        {"when": "hang", "steps": [{"hang": "deaf"}]},
        {"steps": [{"stop": "refusal"}]},
    ]})));
    let received = client.prompt(&["hang"]).cancel().prompt(&["Still there?"]).receive();
    assert_eq!(received.stop_reason(), "refusal");
}

#[test]
fn steps_after_the_answer_are_played_late() {
    let mut client = Client::playing(json!([
        {"fail": {"code": -32000, "message": "Sign in."}},
        {"waitFor": "go"},
        {"stdout": "not JSON"},
        {"exit": 3},
    ]));
    assert_eq!(client.receive().message["error"], json!({"code": -32000, "message": "Sign in."}));
    fs::write(client.path("go"), "").unwrap();
    assert_eq!(client.line(), "not JSON");
    assert_eq!(client.exit_code(), Some(3));
}

#[test]
fn a_failed_call_is_logged_and_takes_its_own_branch() {
    let mut client = Client::in_session(Some(json!({"log": "log", "turns": [{"steps": [
        {
            "mcp": {"server": "jfyi", "tool": "ping"},
            "as": "reply",
            "failed": [{"say": "{{{reply}}} {{unknown}}"}],
        },
        {"say": "not reached"},
    ]}]})));
    let call = client.prompt(&["Go."]).choose("Allow");
    assert_eq!(call["_meta"]["claudeCode"]["toolName"], "mcp__jfyi__ping");
    let cause = "the client offered no MCP server named jfyi";
    assert_eq!(client.receive().said(), format!("{{{cause}}} {{{{unknown}}}}"));

    let log = fs::read_to_string(client.path("log")).unwrap();
    let entries: Vec<_> = log.lines().collect();
    assert_eq!(entries.len(), 4, "session/new, the prompt, the permission and the call:\n{log}");
    assert_eq!(entries[3], json!({"mcp": "ping", "result": cause, "isError": true}).to_string());
}

#[test]
fn a_session_is_restored_only_in_the_way_that_was_offered() {
    for restore in ["resume", "load", "none"] {
        let mut client = Client::spawn(Some(json!({"restore": restore, "turns": []})));
        let introduction = client.ask("initialize", json!({"protocolVersion": 1})).message;
        let offered = &introduction["result"]["agentCapabilities"];
        assert_eq!(offered["loadSession"], restore == "load");
        assert_eq!(offered["sessionCapabilities"]["resume"].is_object(), restore == "resume");

        let params = json!({"sessionId": "earlier", "cwd": client.path("")});
        for way in ["resume", "load"] {
            let received = client.ask(&format!("session/{way}"), params.clone());
            assert_eq!(received.message["result"].is_object(), way == restore);
            assert_eq!(received.said().contains("<fyllo-action"), [way, restore] == ["load"; 2]);
        }
    }
}

#[test]
fn a_mistake_in_a_script_is_named() {
    for (step, cause) in [
        (json!({"say": "Hi", "delay": 5}), "in a `say` step: unknown field `delay`"),
        (json!({"shout": "Hi"}), "the step {\"shout\":\"Hi\"} has none of: say think"),
        (json!({"hang": false}), "expected true or \"deaf\""),
    ] {
        let mut client = Client::spawn(Some(json!({"turns": [{"steps": [step]}]})));
        assert_eq!(client.exit_code(), Some(1));
        let complaint = io::read_to_string(client.process.stderr.take().unwrap()).unwrap();
        assert!(complaint.contains(cause), "{complaint}");
    }
}
