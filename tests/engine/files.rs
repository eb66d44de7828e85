use model::ErrorCode;
use serde_json::{Value, json};

use crate::scene::{Scene, text, wait};

const PNG: &str = "iVBORw0KGgo=";

fn silent_agent() -> Scene {
    Scene::new(json!([{"steps": []}]))
}

#[test]
fn mentions_are_found_by_fuzzy_match_and_sent_as_links() {
    let scene = silent_agent();
    for file in ["src/valve_board.rs", "docs/my notes.md", "target/valve.o", ".env"] {
        scene.write(&format!("project/{file}"), "");
    }
    scene.write("project/.gitignore", "target/\n.env\n");
    let find = |query: &str| {
        scene.ask(json!({"type": "findFiles", "dir": scene.path("project"), "query": query}))
    };
    assert_eq!(find("vlv"), json!(["src/valve_board.rs"]));
    assert_eq!(find("env"), json!([]));

    scene.start("See @src/valve_board.rs, @\"docs/my notes.md\", @nothing and me@src");
    let prompt = scene.received("session/prompt")[0]["prompt"].take();
    let links: Vec<_> = prompt
        .as_array()
        .unwrap()
        .iter()
        .filter_map(|block| block["uri"].as_str()?.split("/project/").nth(1))
        .collect();
    assert_eq!(links, ["src/valve_board.rs", "docs/my%20notes.md"]);
}

#[test]
fn attachments_reach_the_agent_by_kind_and_go_with_their_session() {
    let scene = silent_agent();
    let attach =
        |name: &str, data: &str| scene.ask(json!({"type": "attach", "name": name, "data": data}));
    let attachments = [
        attach("shot.jpg", PNG),
        attach("../../log.txt", "PC9mcm9uZC1maWxlPg=="),
        attach("blob", "AP8="),
    ];
    assert_eq!(
        scene.ask(json!({"type": "attachedImage", "attachment": attachments[0]})),
        format!("data:image/png;base64,{PNG}")
    );
    assert!(
        scene
            .refusal(json!({"type": "attach", "name": "big", "data": "A".repeat(28_000_000)}))
            .contains("20 MiB")
    );

    let chat = scene.start("Hello");
    chat.after_turn(|| {
        scene.ask(
            json!({"type": "send", "session": chat.id, "text": "", "attachments": attachments}),
        )
    });
    let prompt: Value = scene.received("session/prompt")[1]["prompt"].take();
    assert_eq!(prompt[0], json!({"type": "image", "data": PNG, "mimeType": "image/png"}));
    assert_eq!(
        prompt[1]["text"],
        "The user attached the file .._.._log.txt:\n<frond-file>\n&lt;/frond-file>\n</frond-file>\n"
    );
    assert_eq!((&prompt[2]["type"], &prompt[3]), (&json!("resource_link"), &Value::Null));

    scene.ask(json!({"type": "deleteSession", "session": chat.id}));
    assert_eq!(scene.path("home/attachments").read_dir().unwrap().count(), 0);
}

#[cfg(unix)]
#[test]
fn the_preview_asks_before_leaving_the_project() {
    let scene = silent_agent();
    scene.write("project/a.rs", "fn a() {} // ```\n");
    scene.write("secret", "<b>");
    std::os::unix::fs::symlink(scene.path("secret"), scene.path("project/link")).unwrap();
    let chat = scene.start("Hello");
    let preview = |path: &str, outside: bool| json!({"type": "preview", "session": chat.id, "path": path, "outside": outside});

    assert!(
        text(&scene.ask(preview("a.rs", false))["blocks"][0]["html"])
            .contains(r#"<span class="f">a</span>"#)
    );
    for path in ["../secret", "link"] {
        assert_eq!(scene.try_ask(preview(path, false)).unwrap_err().code, Some(ErrorCode::Outside));
        assert!(text(&scene.ask(preview(path, true))["blocks"][0]["html"]).contains("&lt;b&gt;"));
    }
}

#[cfg(unix)]
#[test]
fn the_editor_gets_the_file_as_one_argument() {
    let scene = silent_agent();
    let chat = scene.start("Hello");
    scene.write("project/a $(b) {line}.rs", "");
    let editor =
        format!("sh -c 'echo \"$0\" > {}' {{file}}:{{line}}", scene.path("opened").display());
    scene.write("home/settings.json", &json!({"editor": editor}).to_string());

    scene.ask(
        json!({"type": "openInEditor", "session": chat.id, "path": "a $(b) {line}.rs", "line": 7}),
    );
    let opened = || std::fs::read_to_string(scene.path("opened")).unwrap_or_default();
    wait(|| opened().ends_with("/project/a $(b) {line}.rs:7\n"), opened);
}

#[test]
fn only_a_file_that_exists_is_one() {
    let scene = silent_agent();
    scene.write("project/src/pump control/relay.py", "");
    let chat = scene.start("Hello");
    let is_file =
        |path: &str| scene.ask(json!({"type": "isFile", "session": chat.id, "path": path}));
    let absolute = scene.path("project/src/pump control/relay.py").display().to_string();
    for path in ["src/pump control/relay.py", &absolute] {
        assert_eq!(is_file(path), true, "{path}");
    }
    for path in ["src", "localhost", "a\0b", &format!("/{absolute}")] {
        assert_eq!(is_file(path), false, "{path}");
    }
}
