//! Whether one remark only says again what another says. These comparisons are stricter than the
//! others, because a caller acts on them: "never run git push" is not "never run git stash".

use super::{stance::Stance, subjects::subject};

/// Whether the rule covers all that `words` are about, or `words` add one word to all of the rule.
pub fn restates_rule(words: &str, rule: &str) -> bool {
    let (own, other) = (subject(words), subject(rule));
    let is_covered = own.is_subset(&other) || other.is_subset(&own) && own.len() == other.len() + 1;
    is_covered && !own.is_disjoint(&other) && !Stance::of(words).opposes(&Stance::of(rule))
}

/// Whether both say the same. One word, such as "wrong", says too little for that.
pub fn repeats_remark(words: &str, earlier: &str) -> bool {
    let own = subject(words);
    own.len() > 1 && own == subject(earlier) && !Stance::of(words).opposes(&Stance::of(earlier))
}

/// The stems of the words that say what a remark is about.
pub fn subject_words(text: &str) -> Vec<String> {
    subject(text).into_iter().collect()
}

/// Whether one remark forbids what the other asks for.
pub fn are_opposed(one: &str, other: &str) -> bool {
    Stance::of(one).opposes(&Stance::of(other))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_restate_a_rule_only_if_they_add_little_and_agree() {
        for (words, rule, expected) in [
            ("I said pnpm!", "Do not run `npm install`: we use pnpm here", true),
            ("use pnpm, not npm", "Always use pnpm.", true),
            ("never use pnpm", "Always use pnpm.", false),
            ("use npm", "Use pnpm, not npm", false),
            ("never run `git push`", "Never run `git stash`", false),
            ("always write tests with pytest fixtures", "Write tests", false),
            ("no, not that", "Use pnpm", false),
            ("pnpm", "Do not", false),
        ] {
            assert_eq!(restates_rule(words, rule), expected, "{words} / {rule}");
        }
    }

    #[test]
    fn a_remark_repeats_in_other_filler_but_not_with_another_subject() {
        assert!(repeats_remark("Again, run the tests!", "please run tests"));
        assert!(!repeats_remark("run the tests", "run the linter"));
        assert!(!repeats_remark("don't run the tests", "run the tests"));
        assert!(!repeats_remark("wait", "wait"));
    }
}
