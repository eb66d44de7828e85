use jiff::Timestamp;
use serde_json::{Value, json};

use super::{Log, import, titled};
use crate::scene::{Scene, text};

/// The scripted agent takes Claude's place.
fn scene_with(script: Value) -> Scene {
    let scene = Scene::new(script);
    scene.write(
        "home/settings.json",
        &scene.read("home/settings.json").replace("\"Test\"", "\"Claude\""),
    );
    scene
}

#[test]
fn an_agent_that_cannot_resume_gets_a_recap_and_the_rules() {
    let scene =
        scene_with(json!({"restore": "none", "turns": [{"steps": [{"say": "Still pears."}]}]}));
    scene.engine().add_rule("Prune in winter.", None, vec![], false).unwrap();
    Log::new(&scene, 1).prompt("Which fruit?").reply("Pears.");
    import(&scene);
    titled(&scene, "Which fruit?").send("And now?");
    let prompt = scene.last_prompt();
    for part in ["User: Which fruit?\nYou: Pears.", "Prune in winter.", "And now?"] {
        assert!(prompt.contains(part), "{part} in {prompt}");
    }
}

#[test]
fn turns_in_frond_and_in_the_terminal_alternate_and_none_is_doubled() {
    let scene = scene_with(
        json!([{"word": "hang", "steps": [{"say": "Busy."}, {"hang": true}]}, {"steps": [{"say": "Fine."}]}]),
    );
    let mut log = Log::new(&scene, 1);
    log.prompt("One").reply("Yes.");
    import(&scene);
    let chat = titled(&scene, "One");

    // No import has seen this turn when the next one is sent.
    log.prompt("Two").reply("Yes.");
    chat.enqueue("hang");
    chat.wait_for_line("agent: Busy.");
    log.at = Timestamp::now() - jiff::SignedDuration::from_millis(2);
    log.prompt("hang").reply("Busy.");
    assert_eq!(import(&scene), Default::default());
    chat.stop();
    chat.wait_for_turns(3);
    log.at = Timestamp::now();
    log.reply("A late word of that turn.").prompt("Four").reply("Yes.");
    assert_eq!(import(&scene).updated, 1);

    let mut lines = chat.lines();
    lines.retain(|line| !line.starts_with("notice"));
    let turns = [
        "user: One",
        "agent: Yes.",
        "user: Two",
        "agent: Yes.",
        "user: hang",
        "agent: Busy.",
        "user: Four",
        "agent: Yes.",
    ];
    assert_eq!(lines, turns);
    // The agent that ran has missed a turn, so another is started.
    chat.send("Five");
    assert_eq!(scene.received("initialize").len(), 2);
}

#[test]
fn a_session_that_frond_ran_is_not_imported_even_once_it_is_deleted() {
    let scene = Scene::new(json!([{"steps": [{"say": "Hi."}]}]));
    let mut log = Log::new(&scene, 1);
    let chat = scene.start("Hello");
    log.id = text(&scene.received("session/prompt")[0]["sessionId"]);
    log.path.set_file_name("own.jsonl");
    log.prompt("Hello").reply("Hi.");
    assert_eq!(import(&scene), Default::default());
    assert_eq!(chat.lines(), ["user: Hello", "agent: Hi."]);

    scene.ask(json!({"type": "deleteSession", "session": chat.id}));
    // Frond has no note of this one's id, as of those that earlier versions deleted.
    Log::new(&scene, 2).prompt(&scene.last_prompt()).reply("Hi.");
    assert_eq!((import(&scene).left_out, scene.archive.sessions(None).unwrap().len()), (2, 0));
}

#[cfg(target_os = "linux")]
#[test]
fn a_session_seems_to_run_while_it_is_fresh_or_its_program_has_it_open() {
    let scene = Scene::new(json!([]));
    let mut log = Log::new(&scene, 1);
    (log.dir, log.at) =
        (scene.path("it's here"), jiff::Timestamp::now() - jiff::SignedDuration::from_hours(1));
    std::fs::create_dir(&log.dir).unwrap();
    log.prompt("Hello");
    import(&scene);
    let ask =
        || scene.ask(json!({"type": "terminalSession", "session": titled(&scene, "Hello").id}));
    let command = format!("cd \"{}\" && claude --resume {}", log.dir.display(), log.id);
    assert_eq!(ask(), json!({"command": command, "seemsRunning": true}));

    std::fs::File::open(&log.path).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
    assert_eq!(ask()["seemsRunning"], false);
    scene.write("claude", "echo; read line");
    let running = |variable: &str| {
        let mut program = std::process::Command::new("sh");
        program.arg(scene.path("claude")).args(["--resume", &log.id]).env(variable, "1");
        let mut child = program
            .stdin(std::process::Stdio::piped())
            .stdout(std::process::Stdio::piped())
            .spawn()
            .unwrap();
        std::io::Read::read_exact(child.stdout.as_mut().unwrap(), &mut [0]).unwrap();
        let seems_running = ask()["seemsRunning"].clone();
        child.wait().unwrap();
        seems_running
    };
    assert_eq!([running("TERM"), running("FROND_HOOK_ADDRESS")], [true, false]);
}
