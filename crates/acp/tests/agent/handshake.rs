use acp::{Hook, McpServer, Opened, Setup, StdioBridge, find_program};
use serde_json::{Value, json};

use crate::fake::*;

fn setup(restore: Option<&str>) -> Setup {
    let bridge = StdioBridge {
        command: "/bin/bridge".into(),
        args: vec!["a".into()],
        env: vec![("K".into(), "v".into())],
    };
    let server = McpServer {
        name: "jfyi".into(),
        url: "http://127.0.0.1/mcp".into(),
        token: "t".into(),
        bridge,
    };
    Setup {
        mcp_servers: vec![server],
        system_prompt: Some("Rules".into()),
        restore: restore.map(Into::into),
        ..Setup::default()
    }
}

fn all_capabilities() -> Value {
    let session = json!({ "resume": {}, "systemPrompt": {} });
    initialize_response(
        json!({ "loadSession": true, "mcpCapabilities": { "http": true }, "sessionCapabilities": session }),
    )
}

fn methods(fake: &Fake) -> Vec<Value> {
    fake.received().into_iter().map(|mut message| message["method"].take()).collect()
}

#[tokio::test]
async fn a_plain_agent_gets_a_new_session_with_the_bridge_and_no_system_prompt() {
    let fake = Fake::new(json!({}));
    let opened = fake.start_with(setup(Some("old"))).await.opened;
    assert_eq!(
        opened,
        Opened {
            session: "s".into(),
            restored: false,
            forked: false,
            steerable: false,
            restorable: false,
            takes_system_prompt: false,
            takes_images: false,
            options: vec![]
        }
    );
    assert_eq!(methods(&fake), ["initialize", "session/new"]);
    let bridge = json!({ "name": "jfyi", "command": "/bin/bridge", "args": ["a"], "env": [{ "name": "K", "value": "v" }] });
    assert_eq!(fake.params("session/new"), json!({ "cwd": fake.dir(), "mcpServers": [bridge] }));

    let offered = &fake.params("initialize")["clientCapabilities"];
    assert_eq!(
        offered["session"],
        json!({ "notices": {}, "compaction": {}, "configOptions": { "boolean": {} } })
    );
    assert_eq!(offered["fs"], json!({ "readTextFile": false, "writeTextFile": false }));
    assert_eq!(offered["terminal"], false);
}

#[tokio::test]
async fn refused_restores_fall_back_to_a_new_session_with_the_same_setup() {
    let refuse = json!([say("history"), fail(-32002, "Resource not found")]);
    let fake = Fake::new(
        json!({ "initialize": all_capabilities(), "session/resume": refuse, "session/load": refuse }),
    );
    let mut running = fake.start_with(setup(Some("old"))).await;
    assert_eq!(
        running.opened,
        Opened {
            session: "s".into(),
            restored: false,
            forked: false,
            steerable: false,
            restorable: true,
            takes_system_prompt: true,
            takes_images: false,
            options: vec![]
        }
    );
    assert_eq!(methods(&fake), ["initialize", "session/resume", "session/load", "session/new"]);
    for method in ["session/resume", "session/load", "session/new"] {
        let params = fake.params(method);
        assert_eq!(
            params["systemPrompt"],
            json!({ "mode": "append", "content": [{ "type": "text", "text": "Rules" }] })
        );
        assert_eq!(
            params["mcpServers"][0]["headers"],
            json!([{ "name": "Authorization", "value": "Bearer t" }])
        );
    }
    assert_eq!(running.turn().await, ["EndTurn"]);
}

#[tokio::test]
async fn resuming_comes_before_loading() {
    let fake = Fake::new(
        json!({ "initialize": all_capabilities(), "session/resume": [{ "answer": {} }] }),
    );
    let opened = fake.start_with(setup(Some("old"))).await.opened;
    assert_eq!((opened.session.as_str(), opened.restored), ("old", true));
    assert_eq!(methods(&fake), ["initialize", "session/resume"]);
}

#[tokio::test]
async fn replay_is_swallowed_on_both_sides_of_the_answer() {
    let replay = json!({ "repeat": [1000, say("history")] });
    let call = update("tool_call", json!({ "toolCallId": "old", "title": "Old" }));
    let fake = Fake::new(json!({
        "initialize": initialize_response(json!({ "loadSession": true })),
        "session/load": [replay, call, { "answer": null }, say("late history"), call],
        "session/prompt": [say("news"), end_turn()],
    }));
    let mut running = fake.start_with(setup(Some("s"))).await;
    assert!(running.opened.restored);
    assert_eq!(running.turn().await, ["says news", "EndTurn"]);
}

#[tokio::test]
async fn what_comes_before_the_session_opens_is_kept_and_blocks_nothing() {
    let early = json!({ "repeat": [2000, say("early")] });
    let question = ask(0, json!({ "toolCallId": "a" }));
    let fake = Fake::new(
        json!({ "session/new": [early, question, { "expect": 0 }, new_session(), say("late")] }),
    );
    let seen = fake.start().await.turn().await;
    assert_eq!(seen[..2000], ["says early"; 2000]);
    assert_eq!(seen[2000..], ["says late", "EndTurn"]);
    assert_eq!(fake.answers()[0]["result"]["outcome"]["outcome"], "cancelled");
}

#[tokio::test]
async fn an_exit_while_starting_gives_the_status_and_the_last_words() {
    let fake = Fake::new(
        json!({ "initialize": [{ "env": "GIVEN" }, { "env": "CARGO_PKG_NAME" }, { "exit": 3 }] }),
    );
    let mut program = program(fake.dir());
    program.env = vec![("GIVEN".into(), "yes".into())];
    assert_eq!(
        refusal(program).await,
        "Fake exited with code 3 while starting. It printed:\nGIVEN=yes\nCARGO_PKG_NAME=acp"
    );
}

#[tokio::test]
async fn missing_credentials_say_how_to_sign_in() {
    let hello =
        json!({ "protocolVersion": 1, "agentInfo": { "name": "codex-acp", "version": "1" } });
    let fake = Fake::new(
        json!({ "initialize": [{ "answer": hello }], "session/new": [fail(-32000, "Authentication required")] }),
    );
    assert_eq!(
        refusal(program(fake.dir())).await,
        "Fake needs you to sign in (Authentication required). Sign in from Frond's Settings or with the agent's own program, then try again."
    );
}

#[tokio::test]
async fn another_protocol_version_is_refused() {
    let fake = Fake::new(json!({ "initialize": [{ "answer": { "protocolVersion": 2 } }] }));
    let message = refusal(program(fake.dir())).await;
    assert!(
        message.starts_with("Fake could not start a session: it speaks version 2 of ACP"),
        "{message}"
    );
}

#[tokio::test]
async fn a_missing_program_or_folder_is_named() {
    let fake = Fake::new(json!({}));
    let folder = fake.dir().display().to_string();
    let mut elsewhere = program(fake.dir());
    elsewhere.env = vec![("PATH".into(), folder.clone())];
    let message = refusal(elsewhere).await;
    assert!(
        message.contains("\"node\" was not found")
            && message.ends_with(&format!("searched: {folder}.")),
        "{message}"
    );

    let message = refusal(program(&fake.dir().join("gone"))).await;
    assert!(message.contains("gone does not exist"), "{message}");

    let script = fake.dir().join("script.json");
    assert!(
        find_program(script.to_str().unwrap(), None).unwrap_err().message.contains("cannot be run")
    );
    assert!(find_program("node", None).unwrap().is_absolute());
}

#[tokio::test]
async fn a_mode_is_set_through_its_config_option() {
    let options = |current| {
        let choices =
            json!([{ "value": "ask", "name": "Ask" }, { "value": "plan", "name": "Plan" }]);
        let mode = json!({ "id": "m", "name": "Mode", "category": "mode", "type": "select", "currentValue": current, "options": choices });
        json!([{ "id": "x", "name": "X", "type": "slider" }, mode])
    };
    let echo = update("current_mode_update", json!({ "currentModeId": "plan" }));
    let fake = Fake::new(json!({
        "session/new": [{ "answer": { "sessionId": "s", "configOptions": options("ask") } }],
        "session/set_config_option": [echo, { "answer": { "configOptions": options("plan") } }],
        "session/prompt": [update("config_option_update", json!({ "configOptions": options("ask") })), end_turn()],
    }));
    let mut running = fake.start().await;
    assert_eq!(running.opened.options[0].choices[1].name, "Plan");
    with_timeout(running.set_mode("plan")).await.unwrap();
    assert_eq!(
        fake.params("session/set_config_option"),
        json!({ "sessionId": "s", "configId": "m", "value": "plan" })
    );
    assert_eq!(running.turn().await, ["mode plan", "mode ask", "EndTurn"]);
    let refused = running.set_mode("fly").await.unwrap_err();
    assert_eq!(refused.message, "Fake could not change that setting: it does not offer \"fly\".");
}

#[tokio::test]
async fn mode_changes_in_the_manner_of_gemini_and_qwen_become_events() {
    let modes = json!({ "currentModeId": "ask", "availableModes": [{ "id": "ask", "name": "Ask" }, { "id": "plan", "name": "Plan" }] });
    let qwen = json!({ "method": "qwen/notify/session/mode-update", "params": { "sessionId": "s", "currentModeId": "ask" } });
    let fake = Fake::new(json!({
        "session/new": [{ "answer": { "sessionId": "s", "modes": modes } }],
        "session/set_mode": [say("[MODE_UPDATE] plan"), { "answer": {} }],
        "session/prompt": [{ "send": qwen }, say("[MODE_UPDATE] is a marker"), end_turn()],
    }));
    let mut running = fake.start().await;
    with_timeout(running.set_mode("plan")).await.unwrap();
    assert_eq!(
        running.turn().await,
        ["mode plan", "mode ask", "says [MODE_UPDATE] is a marker", "EndTurn"]
    );
}

#[tokio::test]
async fn nothing_of_a_session_that_was_not_restored_reaches_the_new_one() {
    let of_old = |mut step: Value| {
        step["send"]["params"]["sessionId"] = "old".into();
        step
    };
    let usage = of_old(update("usage_update", json!({ "used": 8, "size": 9 })));
    let fake = Fake::new(json!({
        "initialize": initialize_response(json!({ "loadSession": true })),
        "session/load": [usage, fail(-32603, "Damaged")],
        "session/new": [of_old(say("late history")), say("early"), new_session()],
    }));
    let mut running = fake.start_with(setup(Some("old"))).await;
    assert_eq!(running.turn().await, ["says early", "EndTurn"]);
}

#[tokio::test]
async fn options_told_during_a_load_outlast_an_empty_answer() {
    let fast = json!({ "id": "fast", "name": "Fast", "type": "boolean", "currentValue": true });
    let told = update("config_option_update", json!({ "configOptions": [fast] }));
    let fake = Fake::new(json!({
        "initialize": initialize_response(json!({ "loadSession": true })),
        "session/load": [told, { "answer": {} }],
    }));
    let options = fake.start_with(setup(Some("s"))).await.opened.options;
    assert_eq!(options.iter().map(|option| &option.id).collect::<Vec<_>>(), ["fast"]);
}

#[tokio::test]
async fn codex_has_taken_the_hook_only_if_it_lists_it_as_trusted() {
    let agent = json!({ "name": "@agentclientprotocol/codex-acp", "version": "1" });
    let listed = |command, status| {
        let hook = json!({ "command": command, "enabled": true, "trustStatus": status });
        json!({ "answer": { "hooks": [hook] } })
    };
    for (answer, taken) in [
        (listed("ours", "trusted"), true),
        (listed("ours", "modified"), false),
        (listed("theirs", "trusted"), false),
        (fail(-32601, "Method not found"), false),
    ] {
        let fake = Fake::new(json!({
            "initialize": [{ "answer": { "protocolVersion": 1, "agentInfo": agent } }],
            "_codex/hooks/list": [answer],
        }));
        let hook = Some(Hook { claude_settings: Value::Null, codex_command: "ours".into() });
        let running = fake.start_with(Setup { hook, ..Setup::default() }).await;
        assert_eq!(running.agent.takes_hook(), Some(taken), "{answer}");
    }
}
