use model::{ToolContent, ToolStatus};
use proptest::{prelude::*, test_runner::RngSeed};
use serde_json::{Value, json};
use transcripts::{Entry, Event, Format, Reader, Skipped};

const DENIAL: &str = "The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\n";

fn line(entry: &Entry) -> String {
    let call = |call: &model::ToolCall| {
        let diffs = call.content.iter().filter_map(|content| match content {
            ToolContent::Diff { old, new, .. } => Some(format!(" {old:?} to {new:?}")),
            _ => None,
        });
        let status = if call.status == ToolStatus::Completed {
            String::new()
        } else {
            format!(" [{:?}]", call.status)
        };
        let exit = call.exit_code.map(|code| format!(" exit {code}")).unwrap_or_default();
        format!("{}{status}{exit}{} {}", call.title, diffs.collect::<String>(), call.output())
            .trim()
            .to_owned()
    };
    match &entry.event {
        Event::Call(it) => format!("Call({})", call(it)),
        Event::Denial(it, words) => format!("Denial({}, {words:?})", it.title),
        other => format!("{other:?}"),
    }
}

/// As the store keeps them: an entry that comes again takes the place of its earlier form.
fn lines(entries: Vec<Entry>) -> Vec<String> {
    let mut kept: Vec<Entry> = Vec::new();
    for entry in entries {
        match kept.iter_mut().find(|it| it.key == entry.key) {
            Some(earlier) => *earlier = entry,
            None => kept.push(entry),
        }
    }
    kept.iter().map(line).collect()
}

fn read(records: &[Value]) -> (Reader, Vec<String>) {
    let mut reader = Reader::default();
    for record in records {
        assert_eq!(reader.read(&record.to_string()), Ok(()), "{record}");
    }
    let entries = reader.take_entries();
    (reader, lines(entries))
}

/// Gives each record its own id and time.
fn enveloped(records: Vec<Value>) -> Vec<Value> {
    let wrap = |(index, mut record): (usize, Value)| {
        record["uuid"] = json!(format!("u{index}"));
        record["timestamp"] = json!(format!("2026-03-01T10:00:{index:02}.000Z"));
        (record["sessionId"], record["cwd"]) = (json!("s1"), json!("/app"));
        record
    };
    records.into_iter().enumerate().map(wrap).collect()
}

fn user(content: Value) -> Value {
    json!({"type": "user", "message": {"content": content}})
}

fn claude() -> Vec<Value> {
    let answer = |block: Value| json!({"type": "assistant", "message": {"content": [block]}});
    let call = |id: &str, name: &str, input: Value| {
        answer(json!({"type": "tool_use", "id": id, "name": name, "input": input}))
    };
    let result = |id: &str, text: &str, failed: bool| {
        user(
            json!([{"type": "tool_result", "tool_use_id": id, "content": text, "is_error": failed}]),
        )
    };
    let queued = |mode: &str, text: &str| json!({"type": "attachment", "attachment": {"type": "queued_command", "commandMode": mode, "prompt": text}});
    enveloped(vec![
        json!({"type": "summary", "summary": "Another session's", "leafUuid": "elsewhere"}),
        user(
            json!([{"type": "text", "text": "<ide_opened_file>a.rs</ide_opened_file>"}, {"type": "text", "text": "Fix it."}]),
        ),
        answer(json!({"type": "thinking", "thinking": "Two things."})),
        call("a", "Bash", json!({"command": "make"})),
        call("b", "Edit", json!({"file_path": "/app/a.rs", "old_string": "1", "new_string": "2"})),
        json!({"type": "progress", "data": {}}),
        result("b", "Updated.", false),
        queued("prompt", "And the docs."),
        result("a", "Exit code 2\nNo rule.", true),
        queued("task-notification", "A task has ended."),
        call("c", "Bash", json!({"command": "npm i"})),
        result("c", &format!("{DENIAL}use pnpm\n\nNote: The user may want this remembered."), true),
        call("d", "AskUserQuestion", json!({})),
        result("d", &format!("{DENIAL}The user wants to clarify these questions."), true),
        call("e", "Bash", json!({"command": "git push"})),
        result("e", "The user doesn't want to proceed with this tool use. STOP.", true),
        user(json!([{"type": "text", "text": "[Request interrupted by user for tool use]"}])),
        user(json!(
            "<command-message>review</command-message>\n<command-name>/review</command-name>\n<command-args>12</command-args>"
        )),
        call("f", "Bash", json!({"command": "sleep 99"})),
        user(json!([{"type": "text", "text": "[Request interrupted by user]"}])),
        json!({"type": "system", "subtype": "compact_boundary"}),
        answer(json!({"type": "text", "text": "Done."})),
    ])
}

#[test]
fn claude_keeps_parallel_results_and_tells_denials_from_interruptions() {
    let (reader, lines) = read(&claude());
    let expected = [
        r#"Prompt("Fix it.")"#,
        r#"Thought("Two things.")"#,
        r#"Call(Edit a.rs Some("1") to "2")"#,
        r#"Prompt("And the docs.")"#,
        "Call(make [Failed] exit 2 No rule.)",
        r#"Denial(npm i, Some("use pnpm"))"#,
        "Call(AskUserQuestion [Cancelled])",
        "Denial(git push, None)",
        r#"Command("/review 12")"#,
        "Call(sleep 99 [Cancelled])",
        "Interruption",
        "Compaction",
        r#"Reply("Done.")"#,
    ];
    assert_eq!(lines, expected);
    let about = reader.about();
    assert_eq!(
        (about.id.as_deref(), about.dir.as_deref(), about.title.as_deref()),
        (Some("s1"), Some("/app"), None)
    );
}

#[test]
fn the_users_title_outranks_the_models_which_outranks_a_summary() {
    let summary = json!({"type": "summary", "summary": "Summed up", "leafUuid": "u1"});
    let mut records = enveloped(vec![summary.clone(), user(json!("Hello"))]);
    for (record, expected) in [
        (json!({"type": "progress"}), "Summed up"),
        (json!({"type": "ai-title", "aiTitle": "By the model"}), "By the model"),
        (summary, "By the model"),
        (json!({"type": "custom-title", "customTitle": "Mine"}), "Mine"),
        (json!({"type": "ai-title", "aiTitle": "Later"}), "Mine"),
    ] {
        records.push(record);
        assert_eq!(read(&records).0.about().title.as_deref(), Some(expected));
    }
}

#[test]
fn injected_text_is_never_the_users() {
    let flagged = |flag: &str, value: Value| json!({"type": "user", flag: value, "message": {"content": "Injected"}});
    let mut records = vec![
        flagged("isMeta", json!(true)),
        flagged("isCompactSummary", json!(true)),
        flagged("origin", json!({"kind": "task-notification"})),
        user(json!(
            "<system-reminder>Be good.</system-reminder>\nMine\n<system-reminder>And brief.</system-reminder>"
        )),
        user(json!("<div> is not closed, see the <system-reminder> tag")),
        flagged("isSidechain", json!(true)),
    ];
    let injected = [
        "<local-command-stdout>ok</local-command-stdout>",
        "<bash-input>ls</bash-input>",
        "<task-notification>done</task-notification>\nRead the output file.",
        "<ide_selection>cut sho",
        "Caveat: The messages below were generated by the user while running local commands.",
    ];
    records.extend(injected.map(|text| user(json!(text))));
    let (reader, lines) = read(&enveloped(records));
    assert_eq!(
        lines,
        [r#"Prompt("Mine")"#, r#"Prompt("<div> is not closed, see the <system-reminder> tag")"#]
    );
    assert!(!reader.about().is_subagent);
}

#[test]
fn the_users_own_markup_stays() {
    for text in [
        "<system-status> is empty",
        "<command-palette>Open</command-palette> hangs",
        "Why is\n<system-reminder> shown?",
    ] {
        assert_eq!(read(&enveloped(vec![user(json!(text))])).1, [format!("Prompt({text:?})")]);
    }
}

fn codex(payloads: Vec<(&str, Value)>) -> Vec<Value> {
    let meta = ("session_meta", json!({"id": "s1", "cwd": "/app", "source": "cli"}));
    let wrap = |(kind, payload)| json!({"timestamp": "2026-03-01T10:00:00Z", "type": kind, "payload": payload});
    [meta].into_iter().chain(payloads).map(wrap).collect()
}

fn message(role: &str, text: &str) -> (&'static str, Value) {
    ("response_item", json!({"type": "message", "role": role, "content": [{"text": text}]}))
}

fn output(id: &str, text: &str) -> (&'static str, Value) {
    ("response_item", json!({"type": "function_call_output", "call_id": id, "output": text}))
}

fn old_codex() -> Vec<Value> {
    let call = |id: &str, line: &str| {
        let arguments = json!({"command": ["bash", "-lc", line]}).to_string();
        (
            "response_item",
            json!({"type": "function_call", "name": "shell", "call_id": id, "arguments": arguments}),
        )
    };
    let prompt = |text: &str| ("event_msg", json!({"type": "user_message", "message": text}));
    let patch = "*** Begin Patch\n*** Update File: a.rs\n@@\n same\n-old\n+new\n*** End Patch";
    codex(vec![
        message("user", "<environment_context>bash</environment_context>"),
        message("user", "go on"),
        prompt("go on"),
        prompt("go on"),
        prompt("# Context from my IDE setup:\n## Open tabs\n## My request for Codex:\nFix it."),
        ("response_item", json!({"type": "reasoning", "summary": [{"text": "Looking."}]})),
        ("event_msg", json!({"type": "agent_message", "message": "On it."})),
        message("assistant", "On it."),
        call("a", "grep -r rejected ."),
        output("a", r#"{"output":"log: rejected by user","metadata":{"exit_code":0}}"#),
        call("b", "make"),
        output("b", "Process running with session ID 7\nOutput:\n"),
        (
            "response_item",
            json!({"type": "custom_tool_call", "name": "apply_patch", "call_id": "c", "input": patch}),
        ),
        output("c", "Success."),
        (
            "event_msg",
            json!({"type": "exec_command_end", "call_id": "b", "command": ["bash", "-lc", "make"], "aggregated_output": "late", "exit_code": 1}),
        ),
        call("d", "npm i"),
        output("d", "exec command rejected by user"),
        ("compacted", json!({"replacement_history": [message("user", "go on").1]})),
        ("event_msg", json!({"type": "turn_aborted", "reason": "interrupted"})),
    ])
}

#[test]
fn codex_says_each_thing_once_although_it_stores_it_twice() {
    let expected = [
        r#"Prompt("go on")"#,
        r#"Prompt("go on")"#,
        r#"Prompt("Fix it.")"#,
        r#"Thought("Looking.")"#,
        r#"Reply("On it.")"#,
        "Call(grep -r rejected . exit 0 log: rejected by user)",
        "Call(make [Failed] exit 1 late)",
        r#"Call(Edit a.rs Some("same\nold\n") to "same\nnew\n")"#,
        "Denial(npm i, None)",
        "Compaction",
        "Interruption",
    ];
    assert_eq!(read(&old_codex()).1, expected);
}

#[test]
fn a_script_of_codex_is_shown_as_the_calls_that_it_made() {
    let item = |item: Value| ("event_msg", json!({"type": "item_completed", "item": item}));
    let script = |id: &str, line: &str| {
        let input = format!("text(await tools.exec_command({}));", json!({"cmd": line}));
        (
            "response_item",
            json!({"type": "custom_tool_call", "name": "exec", "call_id": id, "input": input}),
        )
    };
    let records = codex(vec![
        item(json!({"type": "UserMessage", "content": [{"type": "text", "text": "Go."}]})),
        script("a", "ls"),
        item(
            json!({"type": "CommandExecution", "id": "x", "command": ["sh", "-lc", "ls"], "aggregated_output": "a.rs", "exit_code": 0}),
        ),
        item(
            json!({"type": "FileChange", "id": "y", "changes": {"b.rs": {"type": "add", "content": "new"}}}),
        ),
        output("a", "Script completed\nOutput:\n{}"),
        script("b", "npm i"),
        output(
            "b",
            &format!("Script failed\nOutput:\n{}rejected by user", "earlier output\n".repeat(50)),
        ),
    ]);
    let expected = [
        r#"Prompt("Go.")"#,
        "Call(ls exit 0 a.rs)",
        r#"Call(Edit b.rs None to "new")"#,
        "Denial(npm i, None)",
    ];
    assert_eq!(read(&records).1, expected);
    let child =
        json!({"type": "session_meta", "payload": {"id": "s2", "source": {"subagent": "review"}}});
    assert!(read(&[child]).0.about().is_subagent);
}

fn gemini() -> Vec<Value> {
    let answer = |status: &str, response: Value| {
        let call = json!({"id": "a", "name": "run_shell_command", "args": {"command": "npm i"}, "status": status,
            "result": [{"functionResponse": {"response": response}}]});
        json!({"id": "m2", "type": "gemini", "content": "Installing.", "toolCalls": [call]})
    };
    vec![
        json!({"sessionId": "s1", "projectHash": "abc"}),
        json!({"id": "m0", "type": "user", "content": [{"text": "<session_context>Today</session_context>"}]}),
        json!({"id": "m1", "type": "user", "content": [{"text": "See @a"}, {"text": "\n--- Content from referenced files ---"}, {"text": "A file"}]}),
        answer("scheduled", Value::Null),
        json!({"$set": {"summary": "Set up"}}),
        answer(
            "cancelled",
            json!({"error": "[Operation Cancelled] Reason: User denied execution."}),
        ),
        json!({"id": "m3", "type": "info", "content": "Request cancelled."}),
        json!({"$rewindTo": "m2"}),
    ]
}

#[test]
fn gemini_gives_the_same_in_its_old_form_and_its_new_one() {
    let records = gemini();
    let (reader, lines) = read(&records);
    let expected = [
        r#"Prompt("See @a")"#,
        r#"Reply("Installing.")"#,
        "Denial(npm i, None)",
        "Interruption",
        "Rewind",
    ];
    assert_eq!(lines, expected);
    assert_eq!(reader.about().title.as_deref(), Some("Set up"));
    let whole = json!({"sessionId": "s1", "messages": [records[2], records[5], records[6]]});
    assert_eq!(read(&[whole]).1, expected[..4]);
}

#[test]
fn the_turns_that_geminis_compression_keeps_are_not_doubled() {
    let said = |id: &str, second: u32, text: &str| json!({"id": id, "type": "user", "content": text, "timestamp": format!("2026-03-01T10:00:{second:02}Z")});
    let records = [
        json!({"sessionId": "s1", "projectHash": "abc"}),
        said("a", 0, "One"),
        said("b", 10, "<state_snapshot>So far</state_snapshot>"),
        said("c", 10, "One"),
        said("d", 20, "One"),
    ];
    assert_eq!(read(&records).1, [r#"Prompt("One")"#, "Compaction", r#"Prompt("One")"#]);
}

fn qwen() -> Vec<Value> {
    let record = |kind: &str, provenance: &str, part: Value| json!({"type": kind, "provenance": provenance, "message": {"parts": [part]}});
    enveloped(vec![
        record("user", "real_user", json!({"text": "Set it up."})),
        record("user", "system", json!({"text": "A task has ended."})),
        record("assistant", "assistant_output", json!({"text": "Hm.", "thought": true})),
        record(
            "assistant",
            "assistant_output",
            json!({"functionCall": {"id": "a", "name": "write_file", "args": {"file_path": "a", "content": "x"}}}),
        ),
        record(
            "tool_result",
            "tool_result",
            json!({"functionResponse": {"id": "a", "response": {"error": "User did not allow tool call"}}}),
        ),
    ])
}

#[test]
fn qwen_is_told_from_claude_and_only_its_real_user_prompts() {
    let (reader, lines) = read(&qwen());
    assert_eq!(reader.format(), Some(Format::Qwen));
    assert_eq!(lines, [r#"Prompt("Set it up.")"#, r#"Thought("Hm.")"#, "Denial(Edit a, None)"]);
}

#[test]
fn what_cannot_be_read_is_named_and_half_a_character_is_mended() {
    let (mut reader, _) = read(&claude()[..1]);
    assert_eq!(
        reader.read(r#"{"type":"user","message":{"content":"cut sho"#),
        Err(Skipped::Broken)
    );
    assert_eq!(reader.read("[1, 2]"), Err(Skipped::Broken));
    assert_eq!(reader.read(r#"{"type":"hologram"}"#), Err(Skipped::Unknown("hologram".into())));
    assert_eq!(
        reader.read("\u{feff}{\"type\":\"user\",\"message\":{\"content\":\"Half \\ud83d\"}}\r\n"),
        Ok(())
    );
    assert_eq!(lines(reader.take_entries()), ["Prompt(\"Half \u{fffd}\")"]);
}

#[test]
fn a_reader_that_is_stored_after_every_record_reads_the_same() {
    for records in [claude(), old_codex(), gemini(), qwen()] {
        let (mut reader, mut entries) = (Reader::default(), Vec::new());
        for record in &records {
            reader.read(&record.to_string()).unwrap();
            entries.extend(reader.take_entries());
            reader = serde_json::from_str(&serde_json::to_string(&reader).unwrap()).unwrap();
        }
        assert_eq!(lines(entries), read(&records).1);
    }
}

/// Puts `other` in the place of the value that `steps` lead to.
fn replace(value: &mut Value, steps: &[usize], other: &Value) {
    let children: Vec<_> = match value {
        Value::Array(list) => list.iter_mut().collect(),
        Value::Object(fields) => fields.values_mut().collect(),
        _ => Vec::new(),
    };
    let count = children.len().max(1);
    match steps
        .split_first()
        .and_then(|(step, rest)| Some((children.into_iter().nth(step % count)?, rest)))
    {
        Some((child, rest)) => replace(child, rest, other),
        None => *value = other.clone(),
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_field_of_another_type_costs_no_other_records_prompt(
        format in 0..4usize,
        at: prop::sample::Index,
        steps in prop::collection::vec(0..9usize, 1..6),
        other in prop::sample::select(vec![json!(null), json!(-1e300), json!("é"), json!([[]]), json!({"text": 1})]),
    ) {
        let records = [claude, old_codex, gemini, qwen][format]();
        // The first record says which format it is.
        let at = 1 + at.index(records.len() - 1);
        let prompts = |records: &[Value]| {
            let mut reader = Reader::default();
            records.iter().for_each(|record| _ = reader.read(&record.to_string()));
            let lines = lines(reader.take_entries()).into_iter();
            lines.filter(|line| line.starts_with("Prompt")).collect::<Vec<_>>()
        };
        let (mut changed, mut without) = (records.clone(), records);
        replace(&mut changed[at], &steps, &other);
        without.remove(at);
        let found = prompts(&changed);
        prop_assert!(prompts(&without).iter().all(|prompt| found.contains(prompt)), "{found:?}");
    }
}
