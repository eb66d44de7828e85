//! Rules in `AGENTS.md` and `CLAUDE.md`.

#![cfg(unix)]

use std::{
    fs,
    os::unix::fs::{PermissionsExt, symlink},
};

use serde_json::{Value, json};

use crate::{
    rules::{add_rule, next_briefing, quiet_agent, rest, times_given},
    scene::{Chat, FROND, Scene, text},
};

const AGENTS: &str = "project/AGENTS.md";
const CLAUDE: &str = "project/CLAUDE.md";

/// The scripted agent runs under the program names of the presets.
fn scene() -> Scene {
    let scene = quiet_agent(false);
    let mut agents = json!({});
    let programs = ["claude-agent-acp", "codex-acp", "gemini", "opencode", "qwen", "Claude"];
    for program in programs {
        symlink(FROND, scene.path(program)).unwrap();
        let args = json!(["scripted-agent", scene.path("script.json")]);
        agents[format!("My {program}")] = json!({"command": scene.path(program), "args": args});
    }
    scene.write("home/settings.json", &json!({"agent_servers": agents}).to_string());
    scene
}

fn start<'a>(scene: &'a Scene, program: &str) -> Chat<'a> {
    let (dir, agent) = (scene.path("project"), format!("My {program}"));
    let id = scene.ask(json!({"type": "startSession", "dir": dir, "agent": agent, "text": "One"}));
    let chat = scene.chat(serde_json::from_value(id).unwrap());
    chat.wait_for_turns(1);
    chat
}

fn is_sent_to(scene: &Scene, program: &str, rule: &str) -> bool {
    start(scene, program);
    scene.last_prompt().contains(rule)
}

fn command(scene: &Scene, name: &str, file: &str) -> Value {
    json!({"type": name, "project": scene.project(), "file": file, "global": true})
}

fn preview(scene: &Scene, file: &str) -> Value {
    scene.ask(command(scene, "previewExport", file))
}

fn export_of(scene: &Scene, file: &str) -> Value {
    let mut export = command(scene, "exportRules", file);
    export["version"] = preview(scene, file)["version"].take();
    export
}

fn export(scene: &Scene, file: &str) {
    scene.ask(export_of(scene, file));
}

fn import(scene: &Scene, texts: &[&str]) {
    let project = scene.project();
    scene.ask(
        json!({"type": "importRules", "project": project, "texts": texts, "everywhere": false}),
    );
}

fn candidates(scene: &Scene, file: &str) -> Value {
    scene.ask(command(scene, "previewImport", file))
}

#[test]
fn list_items_are_offered_and_examples_are_not() {
    let scene = scene();
    add_rule(&scene, json!({"text": "Use pnpm, never npm.", "enabled": false}));
    let file = "---\ntags:\n- meta\n---\n* Use pnpm,\n  never npm.\n\n## Tests `fast`\n\n1) [x] Avoid:\n   - sleeps\n     - all\n\
                2) 2 retries\n3)\n\n```\n- code\n```\n> - quoted\n\n<!--\n- hidden\n-->\n+ 2 retries\n";
    let expected = json!([
        {"text": "Use pnpm,\nnever npm.", "heading": null, "isRule": true},
        {"text": "Avoid:\n- sleeps\n  - all", "heading": "Tests fast", "isRule": false},
        {"text": "2 retries", "heading": "Tests fast", "isRule": false},
    ]);
    let windows = format!("\u{feff}{}", file.replace('\n', "\r\n"));
    let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let pasted = file.replace("* Use ", "•\u{a0}Use\u{a0}").replace("2) ", "2)\u{a0}");
    for bytes in [file.as_bytes(), windows.as_bytes(), &utf16, pasted.as_bytes()] {
        fs::write(scene.path(AGENTS), bytes).unwrap();
        assert_eq!(candidates(&scene, "AGENTS.md"), expected);
    }

    import(&scene, &["2 retries", "2  retries", "Use pnpm, never npm."]);
    let rules = rest(&scene, "GET", "/profile/rules", Value::Null);
    let made: Vec<_> = rules.as_array().unwrap().iter().filter(|it| it["id"] != 1).collect();
    assert_eq!(made.len(), 1, "{rules}");
    assert_eq!([&made[0]["text"], &made[0]["scope"]], ["2 retries", "project"]);
}

#[test]
fn an_export_changes_only_its_section() {
    let scene = scene();
    let before = "\u{feff}# Orchard\r\n\n- Use pnpm.\r\n\r\n```\r\n<!-- frond:rules -->\r\n```";
    scene.write(AGENTS, before);
    fs::set_permissions(scene.path(AGENTS), PermissionsExt::from_mode(0o640)).unwrap();
    add_rule(&scene, json!({"text": "Use pnpm."}));
    let rule = add_rule(&scene, json!({"text": "Avoid:\n- sleeps\n\n<!-- /frond:rules -->\n```"}));
    export(&scene, "AGENTS.md");

    let written = scene.read(AGENTS);
    let section = written.strip_prefix(before).unwrap();
    assert!(section.contains("\r\n- Avoid:\r\n  - sleeps\r\n") && !section.contains("pnpm"));
    assert_eq!(candidates(&scene, "AGENTS.md")[1]["isRule"], true);
    assert_eq!(preview(&scene, "AGENTS.md")["diff"]["lines"], json!([]));

    scene.write(AGENTS, &format!("{written}After  \nit"));
    rest(&scene, "PUT", &rule, json!({"text": "No sleeps."}));
    export(&scene, "AGENTS.md");
    let written = scene.read(AGENTS);
    assert!(written.starts_with(before) && written.ends_with("-->\r\nAfter  \nit"), "{written:?}");
    assert!(written.contains("- No sleeps.") && !written.contains("Avoid"));

    rest(&scene, "DELETE", &rule, Value::Null);
    export(&scene, "AGENTS.md");
    assert_eq!(scene.read(AGENTS), format!("{before}\r\n\r\nAfter  \nit"));
    assert_eq!(fs::metadata(scene.path(AGENTS)).unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn rules_for_every_project_are_exported_only_on_request() {
    let scene = scene();
    add_rule(&scene, json!({"text": "Be brief."}));
    import(&scene, &["Use pnpm."]);
    let mut own = command(&scene, "previewExport", "AGENTS.md");
    own["global"] = json!(false);
    let diff = scene.ask(own)["diff"].to_string();
    assert!(diff.contains("- Use pnpm.") && !diff.contains("Be brief."), "{diff}");
    assert!(!scene.path(AGENTS).exists());
}

#[test]
fn an_export_that_is_stale_or_unsafe_writes_nothing() {
    let scene = scene();
    add_rule(&scene, json!({"text": "Use pnpm."}));
    let stale = export_of(&scene, "AGENTS.md");
    scene.write(AGENTS, "Mine\n");
    assert!(scene.refusal(stale).contains("changed after the preview"));
    let stale = export_of(&scene, "AGENTS.md");
    add_rule(&scene, json!({"text": "Unseen."}));
    assert!(scene.refusal(stale).contains("changed after the preview"));
    assert_eq!(scene.read(AGENTS), "Mine\n");

    for (bytes, cause) in [
        (&b"<!-- frond:rules -->\nMine\n"[..], "Mend or delete those lines"),
        (b"```\nMine\n", "ends inside a code block"),
        (b"Mine\n- Caf\xe9\n", "AGENTS.md, line 2: the byte 0xE9"),
    ] {
        fs::write(scene.path(AGENTS), bytes).unwrap();
        let refusal = scene.refusal(command(&scene, "previewExport", "AGENTS.md"));
        assert!(refusal.contains(cause), "{refusal}");
    }
    assert!(
        scene.refusal(command(&scene, "previewImport", "CLAUDE.md")).contains("has no CLAUDE.md")
    );
    scene.write("elsewhere.md", "Mine\n");
    symlink("../elsewhere.md", scene.path(CLAUDE)).unwrap();
    assert!(
        scene.refusal(command(&scene, "previewExport", "CLAUDE.md")).contains("leaves it alone")
    );
}

#[test]
fn claude_reads_agents_md_through_a_link_or_an_import() {
    let scene = scene();
    add_rule(&scene, json!({"text": "Use pnpm."}));
    scene.write(AGENTS, "");
    symlink("AGENTS.md", scene.path(CLAUDE)).unwrap();
    let shown = preview(&scene, "CLAUDE.md");
    assert_eq!(text(&shown["diff"]["path"]), "AGENTS.md");
    assert_eq!(shown["readers"], json!(["Claude", "Codex", "OpenCode", "Qwen"]));
    export(&scene, "CLAUDE.md");
    assert!(scene.path(CLAUDE).is_symlink() && scene.read(AGENTS).contains("- Use pnpm."));
    assert!(!is_sent_to(&scene, "claude-agent-acp", "Use pnpm."));

    fs::remove_file(scene.path(CLAUDE)).unwrap();
    scene.write(CLAUDE, "Write `@AGENTS.md` to import it.\n");
    assert!(is_sent_to(&scene, "claude-agent-acp", "Use pnpm."));
    scene.write(CLAUDE, "See @AGENTS.md\n");
    assert!(!is_sent_to(&scene, "claude-agent-acp", "Use pnpm."));
    assert_eq!(preview(&scene, "CLAUDE.md")["diff"]["lines"], json!([]));
    assert_eq!(candidates(&scene, "CLAUDE.md")[0]["text"], "Use pnpm.");
}

#[test]
fn a_rule_is_left_out_only_for_an_agent_that_reads_it() {
    let scene = scene();
    let rule = add_rule(&scene, json!({"text": "Use pnpm."}));
    export(&scene, "AGENTS.md");
    for program in ["codex-acp", "opencode", "qwen"] {
        assert!(!is_sent_to(&scene, program, "Use pnpm."), "{program}");
    }
    for program in ["claude-agent-acp", "gemini", "Claude"] {
        assert!(is_sent_to(&scene, program, "Use pnpm."), "{program}");
    }
    assert_eq!(times_given(&scene, &rule), 6);

    scene.write("project/AGENTS.override.md", "Other");
    assert!(is_sent_to(&scene, "codex-acp", "Use pnpm."));
    fs::remove_file(scene.path("project/AGENTS.override.md")).unwrap();
    scene.write(AGENTS, &format!("{}\n\n- Use pnpm.\n", "long ".repeat(7000)));
    assert!(is_sent_to(&scene, "codex-acp", "Use pnpm."));
}

#[test]
fn an_open_session_neither_loses_nor_misses_a_rule() {
    let mut scene = scene();
    scene.write(AGENTS, "- Use tabs.\n");
    let chat = start(&scene, "codex-acp");
    import(&scene, &["Use tabs."]);
    assert_eq!(next_briefing(&scene, &chat), "");

    let rule = add_rule(&scene, json!({"text": "Use pnpm."}));
    export(&scene, "AGENTS.md");
    let told = next_briefing(&scene, &chat);
    assert!(told.contains("Use pnpm.") && !told.contains("Use tabs."), "{told}");

    // A restored agent may keep the file as it first read it.
    let id = chat.id;
    scene.restart();
    let chat = scene.chat(id);
    chat.send("squeeze");
    assert!(next_briefing(&scene, &chat).contains("Use pnpm."));

    rest(&scene, "DELETE", &rule, Value::Null);
    assert!(next_briefing(&scene, &chat).contains("instruction files still apply."));
    scene.write(AGENTS, "");
    assert!(next_briefing(&scene, &chat).contains("Use tabs."));
}
