use serde_json::{Value, json};

use super::{Log, import};
use crate::{
    command_line::frond,
    scene::{Scene, text},
};

fn suggested(scene: &Scene) -> Vec<Value> {
    serde_json::from_str(&frond(scene, &["rules", "suggest", "--json"]).1).unwrap()
}

fn texts(scene: &Scene) -> Vec<String> {
    suggested(scene).iter().map(|it| text(&it["text"])).collect()
}

#[test]
fn what_is_said_in_several_sessions_is_suggested_and_one_offs_are_not() {
    let scene = Scene::new(json!([{"steps": [{"say": "Fine."}]}]));
    scene.start("Fix the login page. And don't add a co-author line to commits.");
    let review = "Review the diff. List the bugs. Never modify tests. Sort them by weight.";
    for (day, message) in (1..).zip([
        "don't add the co-authored-by line to commit messages",
        "no, put it in the other file",
        "don't show the banner to guests",
        "always return 404 for those",
    ]) {
        let mut log = Log::new(&scene, day);
        log.prompt(message)
            .prompt("don't commit yet")
            .prompt("don't change anything, just explain")
            .prompt("commit and push");
        log.prompt(review).prompt("<system-reminder>Never run tests.</system-reminder>");
    }
    import(&scene);
    let [only] = &suggested(&scene)[..] else { panic!("{:?}", texts(&scene)) };
    assert_eq!((&only["sessions"], &only["project"]), (&json!(2), &json!(scene.path("project"))));
    for quote in only["quotes"].as_array().unwrap() {
        let chat = scene.chat(text(&quote["session"]).parse().unwrap());
        assert_eq!(
            chat.lines()[quote["position"].as_u64().unwrap() as usize],
            format!("user: {}", text(&quote["text"]))
        );
    }

    // It stays away when it is said again, in other words.
    scene.ask(json!({"type": "dismissSuggestion", "keys": only["keys"]}));
    Log::new(&scene, 9).prompt("Never add a co-author to commits.");
    import(&scene);
    assert_eq!(texts(&scene), [""; 0]);
}

#[test]
fn repeated_denials_are_suggested_unless_the_command_mostly_runs() {
    let scene = Scene::new(json!([]));
    for day in 1..=3 {
        let mut log = Log::new(&scene, day);
        log.prompt("Go")
            .deny(&format!("cd web && npm install zod{day}"))
            .prompt("we use pnpm here");
        log.deny("git stash").deny("git push").run("git push origin topic");
        log.deny("cargo test").run("cargo test a").run("cargo test b").run("cargo test c");
    }
    Log::new(&scene, 4).prompt("Go").deny("terraform apply").deny("terraform apply");
    import(&scene);
    let mut all = texts(&scene);
    all[1..].sort();
    assert_eq!(
        all,
        ["We use pnpm here", "Ask before you run `git push`.", "Do not run `git stash`."]
    );

    let first = &suggested(&scene)[0];
    let (keys, source, guards) = (&first["keys"], &first["quotes"][0]["source"], &first["guards"]);
    let accept = json!({"type": "acceptSuggestion", "keys": keys, "source": source, "text": "Use pnpm.", "everywhere": false, "guards": guards});
    scene.ask(accept);
    assert!(frond(&scene, &["rules", "test", "npm i left-pad"]).1.contains("Use pnpm."));
    frond(&scene, &["rules", "add", "Keep the tree as it is.", "--command", "git stash"]);
    assert_eq!(texts(&scene), ["Ask before you run `git push`."]);
}

#[test]
fn a_denied_commands_guard_goes_only_to_the_rule_that_was_its_reason() {
    let scene = Scene::new(json!([]));
    for day in 1..=3 {
        let mut log = Log::new(&scene, day);
        log.prompt("Add zod").deny("npm install zod").prompt("we use pnpm here").reply("Yes.");
        log.prompt("Never push to main");
    }
    import(&scene);
    let suggested = scene.ask(json!({"type": "suggestRules"}));
    let line = |it: &serde_json::Value| {
        format!("{} {} {}", it["text"], it["guards"][0]["pattern"], it["guards"][1])
    };
    let lines: Vec<_> = suggested.as_array().unwrap().iter().map(line).collect();
    assert_eq!(
        lines,
        [
            r#""We use pnpm here" "npm install|i|ci|add" null"#,
            r#""Never push to main" "git push * main|*:main" null"#
        ]
    );
}
