//! Input past each limit, given to the real program under a cap on memory and time.

use std::{env, ffi::OsStr, fs, process::Command, thread};

use serde_json::{Value, json};

use crate::scene::{FROND, Scene, call, tag, text};

const MIB: usize = 1 << 20;

/// The cap on memory holds for the program and for each process that it starts.
fn under_caps(program: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new("prlimit");
    command.arg(format!("--data={}", 768 * MIB)).args(["timeout", "120"]).arg(program);
    command
}

/// For what only the window asks of the engine: runs the current test again, under the caps.
pub(crate) fn in_capped_process(test: impl FnOnce()) {
    if env::var_os("FROND_TEST_CAPPED").is_some() {
        return test();
    }
    let mut again = under_caps(env::current_exe().unwrap());
    again.args(["--exact", thread::current().name().unwrap()]).env("FROND_TEST_CAPPED", "1");
    let output = again.output().unwrap();
    let report = String::from_utf8_lossy(&output.stdout);
    assert!(report.contains("1 passed"), "{}: {report}", output.status);
}

/// The output of `frond ARGS --json`, whether or not the turn went well.
fn capped(scene: &Scene, args: &[&str], environment: &[(&str, &str)]) -> Value {
    let mut command = under_caps(FROND);
    command.args(args).arg("--json").envs(environment.iter().copied());
    let output = command.env("FROND_HOME", scene.path("home")).current_dir(scene.path("project"));
    let output = output.output().unwrap();
    let stderr = String::from_utf8_lossy(&output.stderr);
    assert!(matches!(output.status.code(), Some(0 | 1)), "{}: {stderr}", output.status);
    serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{stderr}"))
}

/// Plays `steps` as a first turn, checks that a second one works, and returns the first.
fn run_and_recover(scene: &Scene, http: bool, steps: Value, environment: &[(&str, &str)]) -> Value {
    let turns = json!([{"word": "first", "steps": steps}, {"steps": [{"say": "Still here."}]}]);
    scene.set_script(json!({"http": http, "turns": turns}));
    let first = capped(scene, &["run", "--agent", "Test", "--allow", "first"], environment);
    let second = capped(scene, &["run", "--session", &text(&first["id"]), "second"], &[]);
    assert_eq!(texts(&second, "agent").last().unwrap(), "Still here.");
    first
}

fn texts(session: &Value, kind: &str) -> Vec<String> {
    let items = session["items"].as_array().unwrap().iter();
    items.filter(|item| item["kind"] == kind).map(|item| text(&item["text"])).collect()
}

fn jfyi(tool: &str, arguments: Value) -> Value {
    json!({"mcp": {"server": "jfyi", "tool": tool, "arguments": arguments}})
}

#[test]
fn a_line_larger_than_the_memory_allowed_is_skipped() {
    let scene = Scene::new(json!([]));
    // After the two requests that open the session, and while the prompt is on its way.
    let flood = r#""$0" scripted-agent "$1" | {
        read -r a; echo "$a"; read -r a; echo "$a"; read -r a
        head -c 1000000000 /dev/zero; echo; echo "$a"; cat
    }"#;
    let agent = json!({"command": "sh", "args": ["-c", flood, FROND, scene.path("script.json")]});
    scene.write("home/settings.json", &json!({"agent_servers": {"Test": agent}}).to_string());
    scene.set_script(json!([{"steps": [{"say": "Still here."}]}]));

    let session = capped(&scene, &["run", "--agent", "Test", "Hello"], &[]);
    assert!(texts(&session, "notice")[0].contains("more than 64 MiB"), "{session}");
    assert_eq!(texts(&session, "agent"), ["Still here."]);
}

#[test]
fn an_endless_reply_is_cut_and_stopped() {
    let scene = Scene::new(json!([]));
    let piece = format!("{}\n\n", "x".repeat(64 * 1024 - 2));
    let steps = json!([{"say": piece, "chunk": piece.len(), "repeat": 300}, {"hang": true}]);
    let session = run_and_recover(&scene, true, steps, &[]);

    assert_eq!(texts(&session, "agent").concat().len(), 16 * MIB);
    let notices = texts(&session, "notice");
    assert!(notices[0].contains("limit of 16 MiB"), "{notices:?}");
    assert_eq!(notices[1..], ["Stopped."]);
}

#[test]
fn tags_past_the_limit_of_a_turn_stay_text() {
    let scene = Scene::new(json!([]));
    let flag = |number| tag("knowledge.flag", json!({"summary": format!("Fact {number}")}));
    let reply: String = (1..=3000).map(|number| text(&flag(number)["say"])).collect();
    let session = run_and_recover(&scene, true, json!([{"say": reply, "chunk": 1000}]), &[]);

    let items = session["items"].as_array().unwrap();
    assert_eq!(items.iter().filter(|item| item["state"] == "pending").count(), 100);
    assert!(texts(&session, "notice")[0].contains("limit of 100 proposals"));
    let rest = &texts(&session, "agent")[0];
    assert!(reply.ends_with(rest) && rest.matches("Fact").count() == 2900);

    scene.set_script(json!([{"steps": [flag(0)]}]));
    let next = capped(&scene, &["run", "--session", &text(&session["id"]), "again"], &[]);
    assert_eq!(next["items"].as_array().unwrap().last().unwrap()["state"], "pending");
}

#[test]
fn markdown_nested_without_end_is_shown_flat() {
    in_capped_process(|| {
        let nested = [">", "- ", "*a ", "["].map(|opening| opening.repeat(50_000) + "deep\n\n");
        let scene = Scene::new(json!([{"steps": [{"say": nested.concat(), "chunk": 4096}]}]));
        let chat = scene.start("Hello");

        let mut screen = chat.watch(Some(0));
        screen.wait(|screen| screen.items.contains_key(&1));
        let shown = json!(screen.items[&1]).to_string();
        assert_eq!(shown.matches("deep").count(), 4);
        assert_eq!(shown.matches("<blockquote").count(), 32);
    });
}

#[test]
fn an_attachment_is_taken_up_to_its_limit() {
    in_capped_process(|| {
        let scene = Scene::new(json!([{"steps": [{"say": "Got it."}]}]));
        let chat = scene.start("Hello");
        let attach =
            |size| json!({"type": "attach", "name": "big", "data": "AAAA".repeat(size / 3)});
        assert!(scene.refusal(attach(21 * MIB)).contains("limit of 20 MiB"));

        let attachments = [scene.ask(attach(20 * MIB))];
        let send =
            json!({"type": "send", "session": chat.id, "text": "", "attachments": attachments});
        chat.after_turn(|| scene.ask(send));
        assert_eq!(scene.received("session/prompt")[1]["prompt"][0]["type"], "resource_link");
    });
}

#[test]
fn a_document_over_the_limit_is_neither_written_nor_read() {
    let scene = Scene::new(json!([]));
    scene.write("project/.frond/knowledge/huge.md", "");
    let huge = fs::File::options().write(true).open(scene.path("project/.frond/knowledge/huge.md"));
    huge.unwrap().set_len(2 << 30).unwrap();
    let plan =
        call("create-plan", json!({"slug": "long", "goal": "Goal", "body": "x".repeat(MIB)}));
    run_and_recover(&scene, true, json!([plan]), &[]);

    assert!(scene.tool_results()[0].contains("limit of 1 MiB"), "{:?}", scene.tool_results());
    assert_eq!(fs::read_dir(scene.path("project/.frond/plans")).into_iter().flatten().count(), 0);
    assert!(capped(&scene, &["check"], &[]).to_string().contains("limit of 1 MiB"));
}

#[test]
fn bodies_and_artifacts_over_their_limits_are_refused_on_both_transports() {
    let store = |size| jfyi("store_artifact", json!({"content": "x".repeat(size), "type": "log"}));
    let plan = call("create-plan", json!({"slug": "a", "goal": "x".repeat(4 * MIB)}));
    for http in [true, false] {
        let scene = Scene::new(json!([]));
        let steps = json!([store(4 * MIB), plan, store(MIB + 1), store(5)]);
        run_and_recover(&scene, http, steps, &[("JFYI_ARTIFACT_QUOTA_MIB", "1")]);

        let results = scene.tool_results();
        let expected =
            ["limit of 4 MiB", "limit of 4 MiB", "fit in the 1 MiB", "handle: artifact:"];
        assert_eq!(results.len(), expected.len());
        for (result, expected) in results.iter().zip(expected) {
            assert!(result.contains(expected), "{result}");
        }
    }
}

#[test]
fn an_agent_that_asks_too_often_is_refused() {
    for http in [true, false] {
        let scene = Scene::new(json!([]));
        let steps = json!(vec![jfyi("get_developer_profile", json!({})); 25]);
        run_and_recover(&scene, http, steps, &[("JFYI_REQUESTS_PER_MINUTE", "20")]);

        let results = scene.tool_results();
        assert!(!results[0].starts_with("error"), "{results:?}");
        // rmcp's client keeps the status of a 429, and drops its text.
        assert!(results[24].contains("HTTP 429"), "{results:?}");
    }
}
