//! The English words and program names by which instructions are recognised.

use regex::{Regex, RegexBuilder};

/// Programs that people choose between or forbid. Names that are also common words are left out.
pub(super) const PROGRAMS: &str = "ansible|apt|apt-get|aws|biome|brew|bun|bunx|cargo|chmod|chown\
    |cmake|conda|curl|deno|docker|docker-compose|dotnet|eslint|fd|flake8|gcloud|gh|git|gradle|grep\
    |helm|jest|jj|jq|kubectl|mamba|mise|mocha|mvn|mypy|mysql|nix|node|npm|npx|nvm|pdm|pip|pip3\
    |pipenv|pipx|pkill|pnpm|podman|poetry|prettier|psql|pyright|pytest|python|python3|rg|rm|rsync\
    |ruff|scp|sed|ssh|sudo|terraform|tofu|tsc|uv|uvx|vitest|wget|yarn";

/// Words that point at something in the conversation, or only join others.
const FUNCTION_WORDS: &str = "a after an and another anymore anywhere as at because before by \
    directly either ever first for from he here i if in instead it its my of on one or our please \
    second she since so that the their them there these they this those to unless until we what \
    when which while with without you your again";

/// Words that follow "always" or "never" in a report, and not in an instruction.
const REPORTING_WORDS: &str = "been came did done end feel find felt found get gone got had happy \
    have heard hit knew know made meant mind need ran said same saw see seem seen sent thought \
    told took true false null was went were wrote";

pub(crate) fn is_program(word: &str) -> bool {
    PROGRAMS.split('|').any(|program| program == word)
}

pub(crate) fn is_function_word(word: &str) -> bool {
    FUNCTION_WORDS.split(' ').any(|it| it.eq_ignore_ascii_case(word))
}

/// Whether a word in lower case can be a verb that gives an order.
pub(crate) fn is_imperative(word: &str) -> bool {
    let is_inflected = (word.ends_with("ed") && !word.ends_with("eed") && word != "embed")
        || (word.ends_with("ing") && word.len() > "bring".len())
        || (word.ends_with('s') && !word.ends_with("ss") && !word.ends_with("us"));
    !is_inflected && !is_function_word(word) && REPORTING_WORDS.split(' ').all(|it| it != word)
}

/// Compiles a pattern that ignores letter case. Its words are ASCII, which is much faster.
pub(crate) fn pattern(source: &str) -> Regex {
    let source = source.replace("PROGRAM", &format!("(?:{PROGRAMS})")).replace(r"\b", r"(?-u:\b)");
    let source = source.replace(r"\w", "[[:word:]]").replace(r"\W", "[[:^word:]]");
    let compiled = RegexBuilder::new(&source).case_insensitive(true).build();
    compiled.expect("the pattern is fixed and tested")
}
