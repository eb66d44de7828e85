//! Finding entries by their words.

use std::cmp::Reverse;

use documents::{Entry, Freshness, Status};

use super::EntryState;

/// The lower-case words of a query. Each matches anywhere in a text, so `valve` finds `valves`.
pub(crate) struct Words(Vec<String>);

impl Words {
    pub(crate) fn of(query: &str) -> Self {
        let trim =
            |word: &str| word.trim_matches(|letter| "\"'`?!,;:.()".contains(letter)).to_lowercase();
        Self(query.split_whitespace().map(trim).filter(|word| !word.is_empty()).collect())
    }

    pub(super) fn are_all_in(&self, name: &str, entry: Option<&Entry>) -> bool {
        self.0.is_empty() || self.weights(name, entry).iter().all(|weight| *weight > 0.0)
    }

    /// For each word, how prominent it is in the entry.
    fn weights(&self, name: &str, entry: Option<&Entry>) -> Vec<f64> {
        let (description, body) =
            entry.map(|it| (it.description.as_str(), it.body.as_str())).unwrap_or_default();
        let fields = [(name, 3.0), (description, 2.0), (body, 1.0)]
            .map(|(text, weight)| (text.to_lowercase(), weight));
        let weight = |word: &String| {
            fields.iter().filter(|(text, _)| text.contains(word)).map(|(_, weight)| weight).sum()
        };
        self.0.iter().map(weight).collect()
    }
}

/// The entries that agents get, best first: by the words that they hold, rare ones counting more,
/// and then the trustworthy and recent before the rest. With no words, all of them.
pub(crate) fn ranked<'a>(
    states: &'a [EntryState],
    words: &Words,
) -> Vec<(&'a Entry, &'a Freshness)> {
    let mut served: Vec<_> = states.iter().filter_map(EntryState::served_entry).collect();
    served.sort_by_key(|(entry, freshness)| {
        (freshness.status != Status::Active, Reverse(entry.updated_at))
    });
    if words.0.is_empty() {
        return served;
    }
    let weights: Vec<_> =
        served.iter().map(|(entry, _)| words.weights(&entry.name, Some(entry))).collect();
    let rarity = |word: usize| {
        let holders = weights.iter().filter(|weights| weights[word] > 0.0).count();
        (served.len() as f64 / holders.max(1) as f64).ln_1p()
    };
    let rarities: Vec<f64> = (0..words.0.len()).map(rarity).collect();
    let score = |weights: &Vec<f64>| {
        weights.iter().zip(&rarities).map(|(weight, rarity)| weight.sqrt() * rarity).sum::<f64>()
    };
    let mut scored: Vec<_> =
        weights.iter().map(score).zip(served).filter(|(score, _)| *score > 0.0).collect();
    scored.sort_by(|(one, _), (other, _)| other.total_cmp(one));
    scored.into_iter().map(|(_, entry)| entry).collect()
}
