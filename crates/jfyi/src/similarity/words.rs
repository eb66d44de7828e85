//! How alike two texts are, by the words they share.

use std::collections::BTreeSet;

const STOP_WORDS: &[&str] = &[
    "a", "an", "and", "are", "as", "at", "be", "by", "for", "from", "how", "i", "in", "is", "it",
    "my", "of", "on", "or", "s", "that", "the", "this", "to", "what", "with",
];

/// The words that make a sentence a rule. They say nothing about its subject.
pub(super) const RULE_WORDS: &str = "all always any avoid can do don each every if instead keep make must \
    never no not only over please prefer rather should t than use when you your";

/// The cosine similarity of `query` to each candidate, from 0 to 1.
pub(super) fn scores(query: &str, candidates: impl Iterator<Item: AsRef<str>>) -> Vec<f64> {
    let query = stems(query);
    candidates
        .map(|candidate| {
            let candidate = stems(candidate.as_ref());
            match query.intersection(&candidate).count() {
                0 => 0.0,
                shared => shared as f64 / (query.len() as f64 * candidate.len() as f64).sqrt(),
            }
        })
        .collect()
}

/// Whether a long `text` is about the subject of each short candidate.
///
/// Not by [`scores`], which fall as the text grows. A third of a candidate's words must occur, and
/// more than one unless it has no more.
pub(super) fn concerns(text: &str, candidates: impl Iterator<Item: AsRef<str>>) -> Vec<bool> {
    let (text, filler) = (stems(text), stems(RULE_WORDS));
    candidates
        .map(|candidate| {
            let subject = &stems(candidate.as_ref()) - &filler;
            let shared = subject.intersection(&text).count();
            shared >= subject.len().clamp(1, 2) && 3 * shared >= subject.len()
        })
        .collect()
}

pub(super) fn stems(text: &str) -> BTreeSet<String> {
    text.to_lowercase()
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty() && !STOP_WORDS.contains(word))
        .map(|word| stem(word).to_owned())
        .collect()
}

/// Enough for "store", "stores", "stored" and "storing" to meet.
fn stem(word: &str) -> &str {
    ["ions", "ion", "ing", "ed", "es", "e", "s"]
        .iter()
        .filter_map(|suffix| word.strip_suffix(suffix))
        .find(|stem| stem.len() >= 3)
        .unwrap_or(word)
}
