//! Whether English words read as a standing instruction. It is pure, and prefers to miss one over
//! taking a question, a bug report or a task for one.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::{
    sentences::sentences,
    vocabulary::{PROGRAMS, is_function_word, is_imperative, pattern},
};
use crate::prompts::is_slash_command;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Reading<'a> {
    /// The first sentence that is meant to hold from now on.
    Standing(&'a str),
    /// A question, or words that say that they are only for the moment.
    Passing,
    Unclear,
}

/// The ways to give a standing instruction. Each is matched at the start of a clause. `VERB` is a
/// verb that gives an order, and `THING` is a word that does not point back into the conversation.
const FORMS: [&str; 20] = [
    r"(?:(?:you|we) (?:should|must|need to|have to) |we |i want you to )?(?:always|never|don't ever) VERB",
    r"i (?:never want you to|don't (?:ever want you to|want you to ever)) ",
    r"(?:always|ever)\W*$|never (?:by|from|in|on|through|via|with) ",
    r".*\b(?:from now on|(?:going|moving) forward|for future reference|as a (?:general )?rule)\b",
    r"(?:our|the team's) (?:convention|policy|rule|standard)s? (?:is|are)\b",
    r"i keep (?:telling|asking) you|how many times (?:do|must) i ",
    r"(?:in (?:the )?future|next time|by default),? (?:please |don't )*VERB",
    r"(?:whenever|(?:any|each|every) time) you [^,]+, (?:please |don't )*VERB",
    r"(?:we|this REPO) (?:only )?(?:uses?|prefers?) THING",
    r"don't use (?:code\b|any in )",
    r"we don't (?:allow|commit|edit|merge|mock|push|rebase|touch|use) (?:to )?THING",
    r"(?:(?:i )?prefer|avoid) THING",
    r"(?:only |don't )?use TOOL(?: (?:add|install|run))?(?: instead| here| only| please)*(?:[,;:]|\W*$)",
    r"(?:use )?TOOL,? (?:not|instead of|rather than|over) TOOL\b",
    r"don't run (?:code\b|PROGRAM\b)",
    r"(?:stop|quit) (?:adding|creating|putting|using|writing) THING",
    r"(?:don't|no|not|only|use) .*\b(?:in this REPO|by hand|without asking)\b",
    r"ask (?:me )?(?:first )?before ",
    r"don't (?:change|edit|modify|touch) (?:the )?(?:generated|vendored) |.*\b(?:files?|folder|this|that|it) (?:is|are) (?:auto-?)?generated(?:[,;:]|\W*$)",
    r"(?:(?:all |new |every )+(?:\w+ )?(?:commit|component|endpoint|function|migration|module)s?|commit messages) (?:must|should) ",
];

/// What people say before they come to the point.
const LEAD_IN: &str = r"(?:actually|again|also|and|btw|but|hey|no|nope|oh|ok|okay|so|yes)\b[,:!]? ";
const URGING: &str =
    r"(?:please|just|remember(?: that| to)?|make sure (?:to|you)|(?:can|could|would) you) ";

static INSTRUCTIONS: LazyLock<[Regex; FORMS.len()]> = LazyLock::new(|| FORMS.map(clause));

static QUESTION: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"\?\W*$|^(?:what|why|where|which|who|how (?:do|does|can|come|about)|(?:is|are|do|does|did|can|could|should|shall) (?:i|we|you|it|this|that|there))\b",
    )
});

/// A fact that only leads up to a fault, as in "we use React and the page is blank".
static REPORT: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^we use .*\b(?:and|but) (?:the|it|my|our|this|now|i)\b"));

/// An instruction in the form of a question.
static REQUEST: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^(?:can|could|would) you (?:please )?(?:always|never|stop) "));

static FOR_THE_MOMENT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"\b(?:yet|until|today|(?:for|right|not) now|for the moment|this (?:time|once)|hold on|(?:for|in|on) this (?:branch|case|change|one|pr|run|session|step|task|test))\b|^wait\b",
    )
});

static QUOTED: LazyLock<Regex> = LazyLock::new(|| pattern(r#"`([^` ]*)[^`]*`|["“][^"”]*["”]"#));
static OPENING: LazyLock<Regex> = LazyLock::new(|| pattern(&format!("^(?:{LEAD_IN})+")));

pub(crate) fn read(words: &str) -> Reading<'_> {
    if is_slash_command(words.trim()) {
        return Reading::Passing;
    }
    let mut reading = Reading::Unclear;
    for sentence in sentences(words) {
        let plain = plain(sentence);
        if is_report(&plain) {
            continue;
        }
        if is_passing(&plain) {
            reading = Reading::Passing;
        } else if INSTRUCTIONS.iter().any(|form| form.captures_iter(&plain).any(fits)) {
            return Reading::Standing(without_lead_in(sentence));
        }
    }
    reading
}

/// Compiles a form, to be matched at the start of a clause and then checked with [`fits`].
pub(crate) fn clause(form: &str) -> Regex {
    let form = form
        .replace("VERB", r"(?<verb>[a-z-]+)")
        .replace("THING", r"(?<thing>[^ ,.!]+)")
        .replace("TOOL", "(?:PROGRAM|tabs|spaces)")
        .replace("REPO", "(?:code ?base|project|repo|repository|team)");
    pattern(&format!(r"(?:^|[,;:] | - |\b(?:and|but) )(?:{LEAD_IN}|{URGING})*(?:{form})"))
}

/// Whether a sentence in its [`plain`] spelling is a question, or is meant only for the moment.
pub(crate) fn is_passing(plain: &str) -> bool {
    FOR_THE_MOMENT.is_match(plain) || QUESTION.is_match(plain) && !REQUEST.is_match(plain)
}

pub(crate) fn is_report(plain: &str) -> bool {
    REPORT.is_match(plain)
}

pub(crate) fn fits(found: Captures) -> bool {
    found.name("verb").is_none_or(|verb| is_imperative(verb.as_str()))
        && found.name("thing").is_none_or(|thing| !is_function_word(thing.as_str()))
}

/// One spelling of the sentence. Quoted words are not the user's own, so only a program's name is
/// kept of them.
pub(crate) fn plain(sentence: &str) -> String {
    let masked = QUOTED.replace_all(sentence, |quoted: &Captures| {
        let first = quoted.get(1).map_or("", |word| word.as_str());
        PROGRAMS.split('|').find(|program| *program == first).unwrap_or("code")
    });
    let lowercase =
        masked.to_lowercase().replace('’', "'").replace('*', "").replace(['—', '–'], " - ");
    let words: Vec<_> = lowercase.split_whitespace().collect();
    words.join(" ").replace("do not ", "don't ").replace("dont ", "don't ")
}

pub(crate) fn without_lead_in(sentence: &str) -> &str {
    // "No" without a comma is part of the rule, as in "No tabs in this repo".
    let opening = OPENING.find(sentence).filter(|it| !it.as_str().to_lowercase().ends_with("no "));
    &sentence[opening.map_or(0, |it| it.end())..]
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each example, whether it is labelled as standing, and whether it is read so.
    fn readings(set: &str) -> Vec<(&str, bool, bool)> {
        let examples = set.lines().filter(|line| !line.starts_with('#'));
        let is_standing =
            |text: &str| matches!(read(&text.replace(r"\n", "\n")), Reading::Standing(_));
        examples.map(|line| (line, line.starts_with('+'), is_standing(&line[2..]))).collect()
    }

    #[test]
    fn every_example_is_read_as_labelled() {
        let mut wrong = readings(include_str!("labelled/tuning.txt"));
        wrong.retain(|(_, labelled, read)| labelled != read);
        assert!(wrong.is_empty(), "{wrong:#?}");
    }

    #[test]
    fn precision_comes_before_recall_on_the_held_out_examples() {
        let all = readings(include_str!("labelled/held-out.txt"));
        let count = |pair| all.iter().filter(|it| (it.1, it.2) == pair).count();
        let (found, missed, wrong) =
            (count((true, true)), count((true, false)), count((false, true)));
        println!("found {found}, missed {missed}, wrongly offered {wrong}, of {}", all.len());
        assert!(found >= 19 * wrong, "precision is below 95%: {found} right, {wrong} wrong");
        assert!(found >= 3 * missed, "recall is below 75%: {found} found, {missed} missed");
    }

    #[test]
    fn the_instruction_is_picked_out_of_a_longer_message() {
        for (message, sentence) in [
            ("Fix the build. And never run `a. b`! Is that clear?", "never run `a. b`!"),
            ("\u{feff}Notes:\r\n\r\n- Größe first\r\n- Always use rem\r\n", "Always use rem"),
            ("1. Rebase\n2. No, we use pnpm here", "we use pnpm here"),
            ("No tabs in this repo", "No tabs in this repo"),
            ("```\nnever do this\n```\nNever log tokens.", "Never log tokens."),
        ] {
            assert_eq!(read(message), Reading::Standing(sentence));
        }
    }

    #[test]
    fn questions_and_words_for_the_moment_are_told_from_unclear_ones() {
        for words in ["is this still a problem?", "why that", "not yet", "Wait, I am on it"] {
            assert_eq!(read(words), Reading::Passing, "{words}");
        }
        for words in ["", "too long", "rebase first", "日本語で", &"never ".repeat(200_000)] {
            assert_eq!(read(words), Reading::Unclear);
        }
    }
}
