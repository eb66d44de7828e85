use guards::Effect::{Allow, Ask, Deny};
use guards::{Act, Check, Guard, Judge};
use serde_json::json;

use crate::{code, command, path, place};

fn run(command: &str, timeout: u32) -> Guard {
    Guard::new(Check::Run { command: command.into(), files: None, timeout: Some(timeout) }, Deny)
}

#[test]
fn a_bad_guard_is_refused_with_its_cause() {
    for (guard, cause) in [
        (command(" ", Deny), "is empty"),
        (command(&"a".repeat(1001), Deny), "longer than 1000"),
        (command(&"a ".repeat(33), Deny), "at most 32 words"),
        (command("a\0", Deny), "control character"),
        (command("npm install | i", Deny), "one command"),
        (command("cd a && npm i", Deny), "one command"),
        (command("npm install|", Deny), "alternative is empty"),
        (command(r"npm\s+i", Deny), "no regular expression"),
        (command("git 'a", Deny), "not closed"),
        (command("--force", Deny), "starts with a program"),
        (command("CI=1 npm", Deny), "starts with a program"),
        (command("git add -A|.", Deny), "all be options"),
        (command("./gradlew", Allow), "bare name"),
        (path("../a", Deny), "cannot leave"),
        (path("~/.ssh", Deny), "cannot leave"),
        (path("!a", Deny), "names no path"),
        (path("a[b", Deny), "not closed"),
        (path(r"src\gen", Deny), "between folders"),
        (path("**/**/**/**/a", Deny), "at most three"),
        (code("a(", None), "unclosed group"),
        (code("(?<!a)b", None), "look-around"),
        (code("(.{99}){99}", None), "slow"),
        (code(r"\w{400}", None), "slow"),
        (code("a|", None), "every line"),
        (code("a", Some("*.ts, *.js")), "line of its own"),
        (Guard { effect: Allow, ..code("a", None) }, "not allow"),
        (Guard { effect: Ask, ..run("make", 1) }, "cannot ask"),
        (run("", 1), "is empty"),
        (run("make", 0), "1 to 3600"),
    ] {
        let said = guard.validate().map_or_else(|invalid| invalid.to_string(), |()| String::new());
        assert!(said.contains(cause), "{guard:?}: {said}");
    }
    for pattern in ["^$", ".{121,}", r"\w{40}", r"\bfoo\s*\(\w+, \w+\)"] {
        assert_eq!(code(pattern, Some("")).validate(), Ok(()), "{pattern}");
    }
}

#[test]
fn a_misspelt_field_is_refused() {
    let read = |value| serde_json::from_value::<Guard>(value).map_err(|error| error.to_string());
    assert_eq!(read(json!({"kind": "path", "pattern": "a", "effect": "ask"})), Ok(path("a", Ask)));
    let error = read(json!({"kind": "path", "pattern": "a", "efect": "ask"})).unwrap_err();
    assert!(error.contains("efect"), "{error}");
}

#[test]
fn a_broken_guard_is_reported_and_the_others_hold() {
    let judge = Judge::new([command("a|", Deny), code("(", None), command("a", Ask)]);
    assert_eq!(judge.call(&[Act::shell("a")], &place()).unwrap().guard, 2);
    assert_eq!(judge.broken().iter().map(|(guard, _)| *guard).collect::<Vec<_>>(), [0]);
}

#[test]
fn what_allows_or_runs_needs_acceptance() {
    let guards = [command("a", Allow), run("a", 1), command("a", Ask), code("a", None)];
    assert_eq!(guards.map(|guard| guard.needs_acceptance()), [true, true, false, false]);
}
