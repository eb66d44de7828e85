//! Words a rule so that it stands by itself, and gives it the guards that the user's deed implies.

use std::sync::LazyLock;

use guards::{Act, Check, Draft, Effect, Place};
use model::RuleDraft;
use regex::Regex;

use super::{named, vocabulary::pattern};

/// An undo of more files than this rejects the work, and not the files.
const MAX_FILES: usize = 3;

/// What the user did besides saying something.
pub(crate) enum Deed {
    Nothing,
    Denied(Vec<Act>, Place),
    /// Each path, and whether all of its change was undone.
    Undid(Vec<(String, bool)>),
}

impl Deed {
    /// Of an undo, keeps the files that were wholly undone and are `wanted`.
    pub(super) fn with_whole_files(mut self, wanted: impl Fn(&str) -> bool) -> Self {
        if let Self::Undid(files) = &mut self {
            files.retain(|(path, whole)| *whole && wanted(path));
        }
        self
    }
}

/// Words that add nothing to a denial or an undo.
static REFUSAL: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"^(?:(?:no|nope|not|don'?t|do|that|again|stop|thanks|wrong)\b\W*)*$")
});
static ASKING: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\b(?:ask|asking|check with me|my (?:approval|permission))\b"));
/// A guard cannot tell whether the tests ran first, so it would stop what the user allows.
static CONDITION: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"\b(?:after|before|first|if|unless|when|whenever|without)\b|^(?:always |please )*(?:add|build|check|fix|pull|read|rebase|run the|test|update|write)\b",
    )
});
/// Words about how or where to run a command do not forbid the command.
static MANNER: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"\b(?:add|pass|use|with) `?--?\w|\b(?:format|messages?|names?|prefix|style)\b|\b(?:against|in|into|on|to) (?:the )?`?(?:main|master|prod|production|staging)\b",
    )
});
/// Most undos are about what was written, and only some about where.
static ABOUT_THE_FILE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"\b(?:touch\w*|generated|vendored|read-?only|by hand|manually|alone|off.limits|frozen|immutable|(?:do that|edit|editing|modify|change)\b(?:[^,;]*(?:files?|folder|migrations?|th(?:at|em|ese|is|ose)|it|\w[./]\w*)\b|\W*$))",
    )
});
static POINTS_BACK: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"^(?:this|that|it)\b|\b(?:it|that|them|these|this|those)(?: again)?\W*$")
});

pub(crate) fn rule(words: &str, deed: &Deed) -> RuleDraft {
    let (drafts, named) = (guards(words, deed), named::guards(words));
    let Some(first) = drafts.first() else {
        return RuleDraft { text: words.into(), guards: named };
    };
    let names: Vec<_> = drafts.iter().map(|it| format!("`{}`", it.name)).collect();
    let lead = if first.guard.effect == Effect::Ask { "Ask before you" } else { "Do not" };
    let verb = if matches!(first.guard.check, Check::Command { .. }) { "run" } else { "change" };
    let order = format!("{lead} {verb} {}", names.join(" or "));
    let text = if REFUSAL.is_match(words) {
        order
    } else if drafts.iter().all(|it| named.contains(&it.guard)) {
        words.into()
    } else {
        format!("{order}: {words}")
    };
    RuleDraft { text, guards: drafts.into_iter().map(|it| it.guard).collect() }
}

/// The guards against what the user denied or undid, unless their words mean something else.
pub(crate) fn guards(words: &str, deed: &Deed) -> Vec<Draft> {
    let mut drafts: Vec<_> = match deed {
        Deed::Nothing => Vec::new(),
        // The user's own spelling of the command says more than the call does.
        Deed::Denied(..) if words.contains('`') && !named::guards(words).is_empty() => Vec::new(),
        Deed::Denied(acts, place) => guards::draft_denial(acts, place, words).into_iter().collect(),
        Deed::Undid(files) => {
            let mut paths: Vec<_> = files.iter().map(|(path, _)| path.as_str()).collect();
            let is_named =
                |path: &&str| path.split('/').any(|part| part.len() > 2 && words.contains(part));
            if paths.iter().any(is_named) {
                paths.retain(is_named);
            }
            paths.into_iter().take(MAX_FILES + 1).filter_map(guards::draft_path).collect()
        }
    };
    let is_path = |draft: &Draft| matches!(draft.guard.check, Check::Path { .. });
    // In "use this instead of that, and ask before you merge", the second half is another matter.
    let words = match words.split_once(", and ") {
        Some((first, _)) if first.to_lowercase().contains("instead of") => first,
        _ => words,
    };
    let asks = ASKING.is_match(words);
    let is_about_contents = !REFUSAL.is_match(words) && !ABOUT_THE_FILE.is_match(words);
    let is_narrower = CONDITION.is_match(words)
        || MANNER.is_match(words)
        || is_about_contents && drafts.iter().any(is_path);
    if drafts.len() > MAX_FILES || !asks && is_narrower {
        return Vec::new();
    }
    if asks {
        drafts.iter_mut().for_each(|it| it.guard.effect = Effect::Ask);
    }
    drafts
}

/// Whether an agent in another session could follow the text. "Never do that" tells it nothing.
pub(super) fn stands_alone(text: &str) -> bool {
    text.split_whitespace().count() > 5 || !POINTS_BACK.is_match(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The text, then the name and effect of each guard.
    fn drafted(words: &str, deed: &Deed) -> String {
        let RuleDraft { text, guards } = rule(words, deed);
        let guards = guards.iter().map(|it| format!(" [{:?} {}]", it.effect, it.name()));
        guards.fold(text, |all, guard| all + &guard)
    }

    #[test]
    fn a_denied_command_is_named_and_guarded_unless_the_words_set_a_condition() {
        let denied = |line| Deed::Denied(vec![Act::shell(line)], Place::at("/project"));
        for (line, words, expected) in [
            (
                "cd web && npm install zod",
                "we use pnpm here",
                "Do not run `npm install`: we use pnpm here [Deny npm install]",
            ),
            ("git stash", "", "Do not run `git stash` [Deny git stash]"),
            ("git stash", "No, stop!", "Do not run `git stash` [Deny git stash]"),
            ("git stash", "never run `git stash`", "never run `git stash` [Deny git stash]"),
            (
                "git push",
                "use jj instead of git push, and never merge without asking me",
                "use jj instead of git push, and never merge without asking me [Deny git push]",
            ),
            (
                "git push",
                "always ask first",
                "Ask before you run `git push`: always ask first [Ask git push]",
            ),
            (
                "git commit -m a",
                "always use conventional commit messages",
                "always use conventional commit messages",
            ),
            ("cargo test", "always use --release", "always use --release"),
            (
                "git push origin main",
                "never push to main",
                "never push to main [Deny git push * main]",
            ),
            ("git add .", "never use `git add .`", "never use `git add .` [Deny git add .]"),
            ("git push", "always run the tests", "always run the tests"),
            ("git push", "always test before you push", "always test before you push"),
        ] {
            assert_eq!(drafted(words, &denied(line)), expected);
        }
    }

    #[test]
    fn an_undone_file_is_guarded_only_if_the_words_are_about_the_file() {
        let undid =
            |paths: &[&str]| Deed::Undid(paths.iter().map(|it| (it.to_string(), true)).collect());
        let text = |words, paths| rule(words, &undid(paths)).text;
        assert_eq!(
            text("that file is generated", &["api.ts"]),
            "Do not change `api.ts`: that file is generated"
        );
        assert_eq!(text("", &["a.lock", "b.lock"]), "Do not change `a.lock` or `b.lock`");
        assert_eq!(
            text("api.ts is generated", &["api.ts", "b.ts"]),
            "Do not change `api.ts`: api.ts is generated"
        );
        assert_eq!(drafted("we use tabs here", &undid(&["api.ts"])), "we use tabs here");
        assert_eq!(
            drafted("never touch these", &undid(&["a", "b", "c", "d"])),
            "never touch these"
        );
    }

    #[test]
    fn words_that_only_point_back_do_not_stand_alone() {
        assert!(!stands_alone("Never do that again!") && !stands_alone("that file is generated"));
        assert!(stands_alone("use pnpm") && stands_alone("If a test is flaky, never skip it"));
    }
}
