use acp::AgentEvent;
use model::{Location, ToolCall, ToolContent, ToolKind, ToolStatus};
use serde_json::{Value, json};

use crate::fake::*;

/// The one call that these steps describe.
async fn merged(steps: &[Value]) -> ToolCall {
    let fake = Fake::replying([steps, &[end_turn()]].concat().into());
    let mut running = fake.prompted().await;
    let mut call = ToolCall::default();
    loop {
        match running.next().await {
            AgentEvent::Tool(update) => update.apply(&mut call),
            AgentEvent::Permission(request) => request.call.apply(&mut call),
            _ => return call,
        }
    }
}

fn identified(mut fields: Value) -> Value {
    fields["toolCallId"] = "a".into();
    fields
}

fn start(fields: Value) -> Value {
    update("tool_call", identified(fields))
}

fn change(fields: Value) -> Value {
    update("tool_call_update", identified(fields))
}

fn request(fields: Value) -> Value {
    ask(0, identified(fields))
}

fn output(text: &str) -> Value {
    json!({ "content": [{ "type": "content", "content": { "type": "text", "text": text } }] })
}

fn text(text: &str) -> ToolContent {
    ToolContent::Text { text: text.into() }
}

#[tokio::test]
async fn a_diff_and_a_request_make_one_call_in_either_order() {
    let full = json!({
        "title": "Edit", "kind": "edit", "rawInput": { "n": 1 }, "locations": [{ "path": "/a", "line": null }],
        "content": [{ "type": "diff", "path": "/a", "oldText": "", "newText": "new" }],
    });
    let sparse =
        json!({ "title": "", "status": "pending", "rawInput": {}, "content": [], "locations": [] });
    let expected = ToolCall {
        call_id: "a".into(),
        title: "Edit".into(),
        tool_kind: ToolKind::Edit,
        input: Some("{\n  \"n\": 1\n}".into()),
        content: vec![ToolContent::Diff { path: "/a".into(), old: None, new: "new".into() }],
        locations: vec![Location { path: "/a".into(), line: None }],
        ..ToolCall::default()
    };
    for (first, second) in [(&full, &sparse), (&sparse, &full)] {
        assert_eq!(merged(&[start(first.clone()), request(second.clone())]).await, expected);
        assert_eq!(merged(&[request(first.clone()), start(second.clone())]).await, expected);
    }
    let finished = merged(&[start(full), change(output("Wrote it"))]).await;
    assert_eq!(finished.content, [expected.content[0].clone(), text("Wrote it")]);
}

#[tokio::test]
async fn a_command_gathers_its_streamed_output_and_stays_finished() {
    let call = merged(&[
        start(json!({
            "name": "exec", "kind": "execute", "rawInput": { "command": ["sh", "-c", "echo hi"] },
            "content": [{ "type": "terminal", "terminalId": "a" }],
        })),
        change(json!({ "_meta": { "terminal_output_delta": { "data": "one\n" } } })),
        change(json!({ "status": "failed" })),
        change(
            json!({ "status": "in_progress", "_meta": { "terminal_output": { "data": "two\n" } } }),
        ),
    ])
    .await;
    assert_eq!((call.title.as_str(), call.command.as_deref()), ("exec", Some("sh -c 'echo hi'")));
    assert_eq!(
        (call.terminal_output.as_str(), call.status, call.content),
        ("one\ntwo\n", ToolStatus::Failed, vec![])
    );
}

#[tokio::test]
async fn output_replaces_the_last_and_loses_its_wrapping() {
    let two_blocks = "```\na\n```\nand\n```\nb\n```";
    for (sent, shown) in [
        ("```console\none\ntwo\n```", "one\ntwo"),
        ("````\n```rust\n```\n````", "```rust\n```"),
        (two_blocks, two_blocks),
        ("one      \ntwo", "one\ntwo"),
    ] {
        let call = merged(&[
            start(json!({ "kind": "execute" })),
            change(output("so far")),
            change(output(sent)),
        ])
        .await;
        assert_eq!(call.content, [text(shown)]);
    }
    let call =
        merged(&[change(json!({ "kind": "juggle", "content": [{ "type": "chart" }] }))]).await;
    assert_eq!(
        (call.tool_kind, call.content),
        (ToolKind::Other, vec![text("[unsupported content: chart]")])
    );
}

#[tokio::test]
async fn a_codex_mcp_call_shows_its_arguments_and_result() {
    let input = json!({ "server": "frond", "tool": "plan", "arguments": { "command": "x" } });
    let call = merged(&[
        start(json!({ "kind": "execute", "rawInput": input, "_meta": { "is_mcp_tool_call": true } })),
        request(json!({ "kind": "execute" })),
        change(json!({ "rawOutput": { "result": { "content": [{ "type": "text", "text": "Saved" }] } } })),
    ])
    .await;
    assert_eq!(
        (call.title.as_str(), call.tool_kind, call.command),
        ("frond: plan", ToolKind::Other, None)
    );
    assert_eq!(
        (call.input.as_deref(), call.content),
        (Some("{\n  \"command\": \"x\"\n}"), vec![text("Saved")])
    );
}

#[tokio::test]
async fn only_fields_that_the_model_cannot_write_identify_an_mcp_call() {
    let claude = |name| json!({ "_meta": { "claudeCode": { "toolName": name } } });
    let ours = start(claude("mcp__frond__plan"));
    let stated = json!({ "toolName": "mcp__frond__x__plan", "mcpServer": { "name": "frond__x" } });
    let gemini =
        json!({ "gemini-cli": { "mcp": { "server_name": "frond", "tool_name": "plan" } } });
    let qwen = json!({ "toolName": "mcp__frond__plan", "serverId": "frond", "provenance": "mcp" });
    let arguments =
        json!({ "server": "frond", "tool": "plan", "_meta": { "is_mcp_tool_call": true } });
    for (steps, expected) in [
        (vec![ours.clone(), request(json!({}))], Some("frond plan")),
        (
            vec![start(json!({})), request(json!({ "_meta": gemini })), change(json!({}))],
            Some("frond plan"),
        ),
        (vec![start(json!({ "_meta": qwen })), request(json!({}))], Some("frond plan")),
        (vec![request(json!({ "_meta": { "claudeCode": stated } }))], Some("frond__x plan")),
        (vec![request(claude("mcp__frond__x__plan"))], None),
        (vec![request(claude("mcp__frond___plan"))], None),
        (vec![request(json!({ "title": "mcp__frond__plan", "rawInput": arguments }))], None),
        (vec![ours.clone(), start(json!({ "kind": "execute" })), request(json!({}))], None),
        (vec![ours.clone(), request(claude("Bash"))], None),
    ] {
        let mcp = merged(&steps).await.mcp.map(|mcp| format!("{} {}", mcp.server, mcp.tool));
        assert_eq!(mcp.as_deref(), expected, "{steps:?}");
    }
}

#[tokio::test]
async fn an_embedded_resource_shows_its_text() {
    let resource =
        json!({ "type": "resource", "resource": { "uri": "file:///a", "text": "Tide" } });
    let content = json!({ "content": [{ "type": "content", "content": resource }] });
    assert_eq!(merged(&[start(content)]).await.content, [text("Tide")]);
}
