//! How alike two texts are, by the words they share.

use std::{collections::BTreeSet, sync::LazyLock};

/// Every word of a long response is looked up, and the standard hash is slow for short keys.
type HashSet<T> = std::collections::HashSet<T, foldhash::fast::RandomState>;

static STOP_WORDS: LazyLock<HashSet<&str>> = LazyLock::new(|| {
    "a an and are as at be by for from how i in is it my of on or s that the this to what with"
        .split(' ')
        .collect()
});

/// The words that make a sentence a rule. They say nothing about its subject.
pub(super) const RULE_WORDS: &str = "all always any avoid can do don each every if instead keep make must \
    never no not only over please prefer rather should t than use when you your";

static RULE_STEMS: LazyLock<HashSet<&str>> = LazyLock::new(|| stems_in(RULE_WORDS).collect());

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
/// This does not use [`scores`], which fall as the text grows. A third of a candidate's words must
/// occur in the text, and at least two unless it has only one.
pub(super) fn is_about(text: &str, candidates: impl Iterator<Item: AsRef<str>>) -> Vec<bool> {
    let text = text.to_lowercase();
    let text: HashSet<&str> = stems_in(&text).collect();
    candidates
        .map(|candidate| {
            let candidate = candidate.as_ref().to_lowercase();
            let mut subject: Vec<&str> =
                stems_in(&candidate).filter(|stem| !RULE_STEMS.contains(stem)).collect();
            subject.sort_unstable();
            subject.dedup();
            let shared = subject.iter().filter(|stem| text.contains(*stem)).count();
            shared >= subject.len().clamp(1, 2) && 3 * shared >= subject.len()
        })
        .collect()
}

pub(super) fn stems(text: &str) -> BTreeSet<String> {
    stems_in(&text.to_lowercase()).map(str::to_owned).collect()
}

fn stems_in(lower_case: &str) -> impl Iterator<Item = &str> {
    lower_case
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty() && !STOP_WORDS.contains(word))
        .map(stem)
}

/// A rough stem, which is the same for "store", "stores", "stored" and "storing".
fn stem(word: &str) -> &str {
    ["ions", "ion", "ing", "ed", "es", "e", "s"]
        .iter()
        .filter_map(|suffix| word.strip_suffix(suffix))
        .find(|stem| stem.len() >= 3)
        .unwrap_or(word)
}
