use serde_json::{Value, json};

use crate::fake::*;

async fn turn(steps: Value) -> Vec<String> {
    let fake = Fake::replying(steps);
    fake.start().await.turn().await
}

/// A chunk whose text goes between the quotes as it is.
fn raw_chunk(text: &str) -> Value {
    let mut message = say("TEXT")["send"].take();
    message["jsonrpc"] = "2.0".into();
    json!({ "raw": message.to_string().replace("TEXT", text) + "\r\n" })
}

#[tokio::test]
async fn updates_become_events_in_order_also_after_the_turn() {
    let compacted =
        update("compaction_update", json!({ "compactionId": "c", "status": "completed" }));
    let mut foreign = say("of another session");
    foreign["send"]["params"]["sessionId"] = "other".into();
    let fake = Fake::replying(json!([
        update(
            "agent_thought_chunk",
            json!({ "messageId": "m", "content": { "type": "text", "text": "Hm" } })
        ),
        say(""),
        say("Hi"),
        foreign,
        update("user_message_chunk", json!({ "content": { "type": "text", "text": "Go" } })),
        update("plan", json!({ "entries": [{ "content": "Read", "status": "in_progress" }, 7] })),
        update("session_info_update", json!({ "updatedAt": "now" })),
        update("session_info_update", json!({ "title": "Greeting" })),
        update("notice", json!({ "severity": "warning", "title": "Careful" })),
        update("compaction_update", json!({ "compactionId": "c", "status": "in_progress" })),
        compacted,
        compacted,
        end_turn(),
        say("after"),
    ]));
    let mut running = fake.start().await;
    running.agent.prompt(vec!["One".into(), "Two".into()]);
    assert_eq!(
        running.rest().await,
        [
            r#"Thought { id: Some("m"), text: "Hm" }"#,
            "says Hi",
            r#"Agenda([AgendaEntry { text: "Read", status: InProgress }])"#,
            r#"Title("Greeting")"#,
            "Warning: Careful",
            "Compacted",
            "EndTurn",
        ]
    );
    assert_eq!(show(&running.next().await), "says after");
    assert_eq!(
        fake.params("session/prompt")["prompt"],
        json!([{ "type": "text", "text": "One" }, { "type": "text", "text": "Two" }])
    );
}

#[tokio::test]
async fn noise_on_stdout_is_left_unanswered_and_kept_for_the_exit() {
    let noise = "Welcome!\n\n\u{ff}\n[1]\n{\"method\":\"GET\",\"id\":1}\n";
    let fake = Fake::replying(
        json!([{ "raw": noise }, say("Hi"), end_turn(), { "expect": "session/cancel" }, { "exit": 0 }]),
    );
    let mut running = fake.start().await;
    assert_eq!(running.turn().await, ["says Hi", "EndTurn"]);
    running.agent.cancel();
    assert_eq!(
        running.rest().await,
        ["exited with code 0\nWelcome!\n\u{fffd}\n[1]\n{\"method\":\"GET\",\"id\":1}"]
    );
    assert_eq!(fake.answers(), [] as [Value; 0]);
}

#[tokio::test]
async fn broken_characters_cost_only_themselves() {
    let steps = json!([
        raw_chunk("a\u{ff}b"),
        raw_chunk(r"\ude00 \ud83d\ude00 \\ud83d \ud83d"),
        end_turn()
    ]);
    assert_eq!(
        turn(steps).await,
        ["says a\u{fffd}b", "says \u{fffd} 😀 \\ud83d \u{fffd}", "EndTurn"]
    );
}

#[tokio::test]
async fn the_unknown_and_the_malformed_do_not_stop_a_turn() {
    let content = |block| update("agent_message_chunk", json!({ "content": block }));
    let fake = Fake::replying(json!([
        update("weather", json!({})),
        update("tool_call", json!({ "title": "No id" })),
        update("plan", json!({ "entries": 5 })),
        { "repeat": [100, { "send": { "method": "session/update", "params": [1] } }] },
        { "repeat": [100, { "send": { "method": "$/cancel_request" } }] },
        { "repeat": [100, { "send": { "method": "_auth/status_update", "params": {} } }] },
        { "repeat": [100, { "send": { "id": "nobody's", "result": {} } }] },
        { "send": { "id": 0, "method": "fs/write_text_file", "params": { "sessionId": "s" } } },
        { "expect": 0 },
        content(json!({ "type": "audio", "mimeType": "audio/wav", "data": "AAAA" })),
        content(json!({ "type": "hologram" })),
        content(json!(7)),
        { "answer": { "stopReason": "bored" } },
    ]));
    let seen = fake.start().await.turn().await;
    assert_eq!(
        seen,
        ["says [audio: audio/wav]", "says [unsupported content: hologram]", "Other(\"bored\")"]
    );
    assert_eq!(fake.answers()[0]["error"]["code"], -32601);
}

#[tokio::test]
async fn a_long_line_passes_and_one_over_the_limit_is_skipped_with_a_notice() {
    let megabyte = "x".repeat(1 << 20);
    let seen = turn(json!([say(&megabyte), { "repeat": [65, { "raw": megabyte }] }, { "raw": "\n" }, end_turn()])).await;
    assert_eq!(seen[0].len(), "says ".len() + megabyte.len());
    assert!(seen[1].starts_with("Warning: The agent sent a message of more than 64 MiB"));
    assert_eq!(seen[2..], ["EndTurn"]);
}

#[tokio::test]
async fn a_flood_on_stderr_is_drained_and_its_end_kept() {
    let flood = json!({ "repeat": [200, { "stderr": "é".repeat(5000) + &"\nnoise".repeat(100) }] });
    let seen =
        turn(json!([flood, say("Hi"), { "stderr": "\nout of memory" }, { "exit": 3 }])).await;
    assert_eq!(seen[0], "says Hi");
    assert_eq!(seen[1], format!("exited with code 3\n{}out of memory", "noise\n".repeat(29)));
}

#[tokio::test]
async fn fifty_thousand_chunks_arrive() {
    assert_eq!(turn(json!([{ "repeat": [50_000, say("x")] }, end_turn()])).await.len(), 50_001);
}

#[tokio::test]
async fn an_agent_cannot_write_far_ahead_of_its_reader() {
    let fake = Fake::replying(
        json!([{ "repeat": [1000, say(&"x".repeat(4000))] }, { "touch": "written" }, end_turn()]),
    );
    let mut running = fake.prompted().await;
    // A slow reader, so that the agent would finish early if anything queued without bound.
    let mut pace = tokio::time::interval(std::time::Duration::from_millis(2));
    for _ in 0..500 {
        pace.tick().await;
        running.next().await;
    }
    assert!(!fake.dir().join("written").exists());
    assert_eq!(running.rest().await.len(), 501);
}

#[tokio::test]
async fn a_cancel_gets_through_while_the_events_are_full() {
    let fake = Fake::new(json!({
        "session/prompt": [{ "repeat": [5000, say("x")] }],
        "session/cancel": [{ "touch": "cancelled" }],
    }));
    let running = fake.prompted().await;
    wait_until(|| running.events.capacity() == 0).await;
    running.agent.cancel();
    wait_until(|| fake.dir().join("cancelled").exists()).await;
    assert_eq!(fake.params("session/cancel"), json!({ "sessionId": "s" }));
    with_timeout(running.agent.shutdown()).await;
}

#[tokio::test]
async fn failures_are_put_in_plain_words() {
    let body = r#"{"error":{"message":"over quota"}}"#;
    let system_error = update(
        "session_info_update",
        json!({ "_meta": { "codex": { "threadStatus": { "type": "systemError" } } } }),
    );
    let detailed = json!({ "code": -32603, "message": "Internal error", "data": { "details": "no such model" } });
    for (steps, cause) in [
        (json!([fail(-32603, "Internal error: API Error: 400")]), "API Error: 400"),
        (json!([fail(400, body)]), "over quota"),
        (json!([{ "respond": { "error": detailed } }]), "no such model"),
        (json!([{ "respond": { "error": "boom" } }]), "boom"),
        (json!([{ "respond": {} }]), "its answer holds no result"),
        (json!([{ "answer": null }]), "its answer does not say why it stopped."),
        (json!([system_error, say(body), end_turn()]), "over quota"),
    ] {
        assert_eq!(
            turn(steps).await.pop().unwrap(),
            format!("Fake could not finish its turn: {cause}")
        );
    }
    assert!(
        turn(json!([fail(-32000, "No key.")])).await[0]
            .starts_with("Fake needs you to sign in (No key). Sign in")
    );
}

#[tokio::test]
async fn updates_neither_overtake_nor_trail_the_other_messages_of_one_write() {
    let (mut steps, mut expected) = (Vec::new(), Vec::new());
    for id in 0..200 {
        let withdrawal = json!({ "method": "$/cancel_request", "params": { "requestId": id } });
        steps.extend([say("a"), say("b"), say("c"), ask(id, json!({ "toolCallId": "t" }))]);
        steps.extend([say("d"), say("e"), json!({ "send": withdrawal })]);
        expected.extend(["says a", "says b", "says c", "asks t", "says d", "says e"]);
        expected.push(r#"PermissionWithdrawn { call_id: "t" }"#);
    }
    steps.extend([say("f"), say("g"), end_turn(), say("h"), say("i"), say("j")]);
    expected.extend(["says f", "says g", "EndTurn", "says h", "says i", "says j"]);
    expected.push("exited with code 0");

    let fake = Fake::replying(json!([{ "atOnce": steps }, { "exit": 0 }]));
    let mut running = fake.prompted().await;
    // All are held, since dropping a request would answer it before it is withdrawn.
    let mut events = Vec::new();
    while let Some(event) = with_timeout(running.events.recv()).await {
        events.push(event);
    }
    assert_eq!(events.iter().map(show).collect::<Vec<_>>(), expected);
}

#[tokio::test]
async fn a_banner_without_a_line_end_hides_no_answer_and_a_quoted_update_is_no_update() {
    let unread = json!({ "id": null, "error": { "code": -32700, "message": "Unreadable" } });
    let fake = Fake::new(json!({
        "session/new": [{ "raw": "Loading..." }, new_session()],
        "session/prompt": [{ "raw": "sent " }, say("Hi"), { "send": unread }, { "exit": 0 }],
    }));
    let seen = fake.start().await.turn().await;
    let stray: Vec<_> = seen[0].lines().skip(1).collect();
    assert_eq!(stray[0], "Loading...");
    assert!(stray[1].starts_with("sent {") && stray[2].contains("Unreadable"), "{stray:?}");
}

#[tokio::test]
async fn a_compaction_ends_once_however_late_it_is_updated() {
    let ended =
        |id, status| update("compaction_update", json!({ "compactionId": id, "status": status }));
    let all = [ended("a", "completed"), ended("b", "failed"), ended("c", "completed")];
    let seen = turn(json!([&all[..], &all, &[end_turn()]].concat())).await;
    let kinds: Vec<_> = seen.iter().filter_map(|event| event.split(':').next()).collect();
    assert_eq!(kinds, ["Compacted", "Warning", "Compacted", "EndTurn"]);
}

#[tokio::test]
async fn an_unreadable_cost_spares_the_usage() {
    let usage = update("usage_update", json!({ "used": 1, "size": 9, "cost": { "amount": null } }));
    assert_eq!(
        turn(json!([usage, end_turn()])).await[0],
        "Usage(Usage { used: 1, size: 9, cost: None, quota: None })"
    );
}
