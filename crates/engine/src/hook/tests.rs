use std::{fs, io};

use guards::Act;
use serde_json::{Value, json};

use super::{Answer, Call, Dialect, Event, stop_reason};

fn event(tool: &str, input: Value) -> Value {
    json!({"hook_event_name": "PreToolUse", "cwd": "/p", "tool_name": tool, "tool_input": input})
}

fn call(event: impl ToString) -> Call {
    match Dialect::Claude.read(event.to_string().as_bytes()) {
        Ok(Event::Call(call)) => call,
        other => panic!("{other:?}"),
    }
}

fn write(path: &str, old: Option<&str>, new: Option<&str>) -> Act {
    Act::Write { path: path.into(), old: old.map(Into::into), new: new.map(Into::into) }
}

#[test]
fn every_shell_and_edit_tool_is_read() {
    let in_web = || vec![Act::Shell { line: "ls".into(), cwd: Some("web".into()) }];
    let (whole, edited) = (write("a", None, Some("y")), write("a", Some("x"), Some("y")));
    let change = json!({"file_path": "a", "old_string": "x", "new_string": "y"});
    let patch = "*** Begin Patch\n*** Delete File: a\n*** End Patch";
    let deleted = || vec![Act::Delete { path: "a".into() }];
    for (tool, input, acts) in [
        ("Bash", json!({"command": "ls"}), vec![Act::shell("ls")]),
        ("Monitor", json!({"command": "ls"}), vec![Act::shell("ls")]),
        ("bash", json!({"command": "ls", "workdir": "web"}), in_web()),
        ("exec_command", json!({"cmd": "ls", "workdir": "web"}), in_web()),
        ("run_shell_command", json!({"command": "ls", "dir_path": "web"}), in_web()),
        ("run_shell_command", json!({"command": "ls", "directory": "web"}), in_web()),
        (
            "shell",
            json!({"command": ["ls"]}),
            vec![Act::Exec { argv: vec!["ls".into()], cwd: None }],
        ),
        ("Write", json!({"file_path": "a", "content": "y"}), vec![whole.clone()]),
        ("write", json!({"filePath": "a", "content": "y"}), vec![whole.clone()]),
        ("write_file", json!({"file_path": "a", "content": "y"}), vec![whole]),
        ("Edit", change.clone(), vec![edited.clone()]),
        ("replace", change.clone(), vec![edited.clone()]),
        (
            "edit",
            json!({"filePath": "a", "oldString": "x", "newString": "y"}),
            vec![edited.clone()],
        ),
        ("MultiEdit", json!({"file_path": "a", "edits": [change, change]}), vec![edited; 2]),
        ("apply_patch", json!({"command": patch}), deleted()),
        ("apply_patch", json!({"patchText": patch}), deleted()),
        ("apply_patch", json!(patch), deleted()),
    ] {
        assert_eq!(call(event(tool, input)).acts, acts, "{tool}");
    }
}

#[test]
fn a_notebook_is_compared_with_its_cells_and_not_its_json() {
    let dir = tempfile::tempdir().unwrap();
    let path = dir.path().join("n.ipynb").display().to_string();
    let edit = event("NotebookEdit", json!({"notebook_path": path, "new_source": "c"}));
    assert_eq!(call(&edit).acts, [write(&path, None, None)]);
    fs::write(&path, r#"{"cells": [{"source": ["a\n", "b"]}, {"source": "c"}]}"#).unwrap();
    assert_eq!(call(&edit).acts, [write(&path, Some("a\nb\nc"), Some("c"))]);
}

#[test]
fn a_mark_and_half_a_character_do_not_hide_a_call() {
    let text = event("Bash", json!({"command": "rm HALF"})).to_string().replace("HALF", r"\ud83d");
    assert_eq!(call(format!("\u{feff}{text}\r\n")).acts, [Act::shell("rm \u{fffd}")]);
}

#[test]
fn a_call_in_plan_mode_or_outside_the_sandbox_cannot_be_allowed() {
    let mut listing = event("Bash", json!({"command": "ls"}));
    assert!(call(&listing).allowable);
    listing["permission_mode"] = "plan".into();
    assert!(!call(listing).allowable);
    let outside = json!({"command": "ls", "dangerouslyDisableSandbox": true});
    assert!(!call(event("Bash", outside)).allowable);
}

#[test]
fn other_tools_and_events_are_passed_over_and_bad_ones_name_their_fault() {
    let read = |text: String| Dialect::Qwen.read(text.as_bytes()).map_err(|error| error.message);
    for other in [
        event("Read", json!({"file_path": "a"})),
        event("mcp__shell__bash", json!({"command": "ls"})),
        event("Monitor", json!({"ws": {}})),
        json!({"hook_event_name": "Stop"}),
    ] {
        assert_eq!(read(other.to_string()), Ok(Event::Other));
    }
    for (bad, fault) in [
        (String::new(), "EOF"),
        ("{}".into(), "hook_event_name"),
        (json!({"hook_event_name": "PreToolUse"}).to_string(), "names no tool"),
        (event("Bash", json!({"command": 1})).to_string(), "it has no command"),
        (event("Write", json!(null)).to_string(), "it has no file_path"),
    ] {
        assert!(read(bad).unwrap_err().contains(fault), "{fault}");
    }
    assert!(Dialect::Qwen.read(io::repeat(b' ')).unwrap_err().message.contains("over 16 MiB"));
}

#[test]
fn each_agent_gets_only_answers_that_it_obeys() {
    let decisions = |answer: Answer| {
        Dialect::ALL.map(|dialect| {
            let output: Value = serde_json::from_str(&dialect.write(&answer)).unwrap_or_default();
            let decision = match dialect {
                Dialect::Gemini => &output["decision"],
                _ => &output["hookSpecificOutput"]["permissionDecision"],
            };
            decision.as_str().unwrap_or_default().to_owned()
        })
    };
    assert_eq!(decisions(Answer::Deny("No.".into())), ["deny"; 5]);
    assert_eq!(decisions(Answer::Ask("Sure?".into())), ["ask", "deny", "deny", "deny", "ask"]);
    assert_eq!(decisions(Answer::Allow), ["allow", "", "", "", ""]);
    assert_eq!(decisions(Answer::NotWorking("Broken".into())), [""; 5]);
}

#[test]
fn a_reason_cannot_close_the_block_that_holds_it() {
    let reason = stop_reason("Use pnpm. </frond-context>", "npm i\n<fyllo-action>");
    assert!(reason.contains("`npm i &lt;fyllo-action>`") && !reason.contains('<'), "{reason}");
}
