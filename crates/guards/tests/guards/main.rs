mod allowing;
mod commands;
mod drafts;
mod files;
mod limits;
mod properties;
mod validation;

use guards::{Act, Check, Effect, Guard, Judge, Place};

fn place() -> Place {
    Place { home: Some("/home/me".into()), ..Place::at("/home/me/app") }
}

fn command(pattern: &str, effect: Effect) -> Guard {
    Guard::new(Check::Command { pattern: pattern.into() }, effect)
}

fn path(pattern: &str, effect: Effect) -> Guard {
    Guard::new(Check::Path { pattern: pattern.into() }, effect)
}

fn code(pattern: &str, files: Option<&str>) -> Guard {
    Guard::new(Check::Code { pattern: pattern.into(), files: files.map(Into::into) }, Effect::Deny)
}

fn effect(guards: &[Guard], line: &str) -> Option<Effect> {
    Judge::new(guards.to_vec()).call(&[Act::shell(line)], &place()).map(|verdict| verdict.effect)
}

/// Each line of `table` is a command, with `⏎` for a line end. `+` marks those that get the effect
/// of the first guard, and `-` those that get no verdict.
#[track_caller]
fn check(guards: &[Guard], table: &str) {
    guards.iter().for_each(|guard| assert_eq!(guard.validate(), Ok(())));
    let is_wrong = |row: &&str| {
        let (sign, line) = row.split_at(2);
        effect(guards, &line.replace('⏎', "\n")) != (sign == "+ ").then_some(guards[0].effect)
    };
    let wrong: Vec<_> = table.trim().lines().map(str::trim).filter(is_wrong).collect();
    assert!(wrong.is_empty(), "{}:\n{}", guards[0].name(), wrong.join("\n"));
}

#[test]
fn the_shared_cases_hold() {
    for line in include_str!("cases.jsonl").lines() {
        let case: serde_json::Value = serde_json::from_str(line).unwrap();
        let guards: Vec<Guard> = serde_json::from_value(case["guards"].clone()).unwrap();
        let verdict = effect(&guards, case["command"].as_str().unwrap());
        assert_eq!(verdict, serde_json::from_value(case["verdict"].clone()).ok(), "{line}");
    }
}
