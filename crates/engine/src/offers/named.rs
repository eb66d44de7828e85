//! Guards for the commands and paths that words forbid by name, as in "use pnpm, not npm".

use std::sync::LazyLock;

use guards::{Act, Check, Effect, Guard, Judge, Place};
use regex::{Match, Regex};

use super::{
    sentences::MAX_BYTES,
    vocabulary::{is_function_word, is_program, pattern},
};

static PROHIBITION: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"\b(?:never|don['’]?t|not|no|stop|avoid|instead of|rather than|(?<asks>ask (?:me )?(?:first )?before(?: you)?))\**(?: ever)? (?:(?:(?<runs>run|running)|use|using|call|(?<writes>(?:touch|edit|modify|chang|delet)(?:e|ing)?(?: the)?(?: (?:files|anything) (?:in|under))?))\b ?)?",
    )
});

/// What may follow the name. Anything else, such as "on main", narrows the rule beyond what a guard
/// can tell.
static ENDING: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^(?: (?:again|anymore|by hand|directly|ever|file|folder|here|in this \w+|manually|please|(?<asks>without asking(?: me)?(?: first)?)))*(?:[,;:.!]| [-–—(]| because | or |$)",
    )
});
static EXCEPTION: LazyLock<Regex> = LazyLock::new(|| pattern(r"\b(?:except|if|unless|when)\b"));

static MUST_PASS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"^always run `([^`]+)` before (?:you finish|finishing|you are done|you're done)\W*$")
});
static PUSH_TO: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"\b(?:(?:never|don['’]?t|do not)(?: ever)? push|stop pushing) (?:directly |straight )?to `?(main|master)(?:\W*$|`?, (?:always|make|open|use)\b)",
    )
});
static ONLY_WHEN_TOLD: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"\b(?:never|don['’]?t|do not) (commit|push)(?: or (commit|push))?(?: anything)? (?:without (?:asking|my )|(?:unless|until) i (?:ask|say|tell))",
    )
});
/// A call such as `console.log` or `dbg!`, which is neither a program nor a file.
static CALL: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(?:console\.\w+|\w+!|[\w.]+\(\))$"));

pub(super) fn guards(words: &str) -> Vec<Guard> {
    if let Some(found) = ONLY_WHEN_TOLD.captures(words) {
        let pattern = |verb: Match| format!("git {}", verb.as_str().to_lowercase());
        let patterns = found.iter().skip(1).flatten().map(pattern);
        return patterns
            .map(|pattern| Guard::new(Check::Command { pattern }, Effect::Ask))
            .collect();
    }
    if words.len() > MAX_BYTES || EXCEPTION.is_match(words) {
        return Vec::new();
    }
    if let Some(found) = MUST_PASS.captures(words) {
        let check = Check::Run { command: found[1].into(), files: None, timeout: None };
        return vec![Guard::new(check, Effect::Deny)];
    }
    if let Some(found) = PUSH_TO.captures(words) {
        let pattern = format!("git push * {0}|*:{0}", found[1].to_lowercase());
        return vec![Guard::new(Check::Command { pattern }, Effect::Deny)];
    }
    let mut guards = Vec::new();
    for found in PROHIBITION.captures_iter(words) {
        let has = |group| found.name(group).is_some();
        let mut rest = Some(&words[found.get_match().end()..]);
        while let Some((name, is_code, after)) = rest.and_then(split_name)
            && let Some(ending) = ENDING.captures(after)
        {
            let effect = if has("asks") || ending.name("asks").is_some() {
                Effect::Ask
            } else {
                Effect::Deny
            };
            let is_program = name.split(' ').next().is_some_and(is_program);
            let guard = match has("writes") {
                true => path(name, is_code),
                false if CALL.is_match(name) => Some(code(name)),
                false if is_program || is_code && has("runs") => command(name),
                false => None,
            };
            let new = guard.map(|it| Guard { effect, ..it }).filter(|it| !guards.contains(it));
            guards.extend(new);
            rest = after.strip_prefix(" or ");
        }
    }
    guards
}

/// The code span or the plain words that `text` begins with, whether they are code, and the rest.
fn split_name(text: &str) -> Option<(&str, bool, &str)> {
    if let Some(code) = text.strip_prefix('`') {
        return code.split_once('`').map(|(name, rest)| (name.trim(), true, rest));
    }
    let mut end = 0;
    for word in text.split(' ') {
        let bare = word.trim_end_matches([',', ';', ':', '.', '!']);
        if is_function_word(bare) || ["-", "–", "—", "manually"].contains(&bare) {
            break;
        }
        end += usize::from(end > 0) + bare.len();
        if bare.len() < word.len() || bare.is_empty() {
            break;
        }
    }
    text.split_at_checked(end).filter(|_| end > 0).map(|(name, rest)| (name, false, rest))
}

/// A draft knows a command's other spellings, but leaves its operands out. Those that the user
/// wrote are the point, as in `git add .`.
fn command(line: &str) -> Option<Guard> {
    let (call, place) =
        ([Act::shell(line)], Place { home: Some("/home".into()), ..Place::at("/") });
    let draft = guards::draft_denial(&call, &place, line)?;
    if draft.name.split(' ').count() >= line.split_whitespace().count() {
        return Some(draft.guard);
    }
    let whole = Guard::new(Check::Command { pattern: line.into() }, Effect::Deny);
    Judge::new([whole.clone()]).call(&call, &place).map(|_| whole)
}

fn code(call: &str) -> Guard {
    let start = if call.starts_with('.') { "" } else { r"\b" };
    let pattern = format!("{start}{}", regex::escape(call.trim_end_matches(')')));
    Guard::new(Check::Code { pattern, files: None }, Effect::Deny)
}

fn path(name: &str, is_code: bool) -> Option<Guard> {
    let guard =
        Guard::new(Check::Path { pattern: name.trim_start_matches("./").into() }, Effect::Deny);
    let is_path = !name.contains([' ', '('])
        && (name.contains(['/', '.']) || is_code && name.ends_with("file"));
    (is_path && guard.validate().is_ok()).then_some(guard)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_guard_is_drafted_only_for_what_is_forbidden_outright() {
        for (words, expected) in [
            ("never run `git push --force`", "Deny git push --force"),
            ("Never run git push --force, it loses work.", "Deny git push --force"),
            ("Never use console.log", r"Deny \bconsole\.log"),
            ("never use `.unwrap()`", r"Deny \.unwrap\("),
            ("Always run `cargo test` before you finish.", "Deny cargo test"),
            ("Never use `git add .`", "Deny git add ."),
            ("never run `docker compose down -v`", "Deny docker compose down -v"),
            ("never run `rm -rf ~`", ""),
            ("never push to main", "Deny git push * main"),
            ("Don't commit or push unless I say so", "Ask git commit, Ask git push"),
            ("use pnpm, not npm", "Deny npm"),
            ("Use `uv` instead of `pip` here", "Deny pip"),
            ("don’t use npm or yarn in this repo", "Deny npm, Deny yarn"),
            ("do not run `./deploy.sh`", "Deny deploy.sh"),
            ("never run `git push` without asking", "Ask git push"),
            ("ask me before running `terraform apply`", "Ask terraform apply"),
            ("never edit files in migrations/", "Deny migrations/"),
            ("Don't touch `Cargo.lock` by hand.", "Deny Cargo.lock"),
            ("never run `git push` on main", ""),
            ("never run `git push`, unless I say so", ""),
            ("never use `any`", ""),
            ("never change `parse()`", ""),
            ("never run the tests twice", ""),
            ("always run `cargo fmt`", ""),
            ("never run `", ""),
            ("not  é , not ", ""),
        ] {
            let found: Vec<_> =
                guards(words).iter().map(|it| format!("{:?} {}", it.effect, it.name())).collect();
            assert_eq!(found.join(", "), expected, "{words}");
        }
    }
}
