//! Whether short remarks make the same point. "use pnpm" and "I said pnpm!" share one word, and so
//! do "use pnpm" and "use tabs", so only the words that name a subject are compared.

use std::{
    collections::{BTreeSet, HashMap},
    sync::{Arc, LazyLock},
};

use super::{
    SAME_MEANING, Similarity, cosine,
    words::{RULE_WORDS, stems},
};
use crate::error::Result;

/// The words that make a sentence a complaint.
const COMPLAINT_WORDS: &str = "again already also asked but d did didn does doesn dont have here \
    just like ll m me need nope now ok okay our project re remember repo said say so stop tell \
    thanks them there these they those time told us used using ve want was we were why will would \
    wrong yes";

static FILLER: LazyLock<Subject> = LazyLock::new(|| &stems(RULE_WORDS) | &stems(COMPLAINT_WORDS));

/// One word matches a subject of up to six.
const LEAST_COSINE: f64 = 0.4;
/// The model compares every pair, so it gets only this many groups.
const GROUPS_FOR_THE_MODEL: usize = 200;

pub(super) type Subject = BTreeSet<String>;

impl Similarity {
    /// Whether each candidate makes the point of any of the examples.
    pub(crate) fn echoes<'a>(
        &self,
        examples: &[&str],
        candidates: impl Iterator<Item = &'a str>,
    ) -> Result<Vec<bool>> {
        let subjects: Vec<Subject> = examples.iter().map(|text| subject(text)).collect();
        let echoes = |text: &str| {
            let own = subject(text);
            let is_like = |other: &Subject| {
                are_alike(own.intersection(other).count(), own.len(), other.len())
            };
            if subjects.iter().any(is_like) {
                return Ok(true);
            }
            let Self::Meaning(_) = self else { return Ok(false) };
            Ok(self.scores(text, examples.iter())?.iter().any(|score| *score >= SAME_MEANING))
        };
        candidates.map(echoes).collect()
    }

    /// The indices of the texts, with those that make one point together. Indices ascend within a
    /// group, and from one group's first to the next's.
    pub(crate) fn groups(&self, texts: &[&str]) -> Result<Vec<Vec<usize>>> {
        let mut groups = by_words(texts);
        let Self::Meaning(model) = self else { return Ok(groups) };
        let rest = groups.split_off(groups.len().min(GROUPS_FOR_THE_MODEL));
        let mut merged: Vec<Vec<usize>> = Vec::new();
        let mut vectors: Vec<Arc<[f32]>> = Vec::new();
        for group in groups {
            let vector = model.embed_cached(texts[group[0]])?;
            match vectors.iter().position(|other| cosine(&vector, other) >= SAME_MEANING) {
                Some(index) => {
                    merged[index].extend(group);
                    merged[index].sort_unstable();
                }
                None => {
                    merged.push(group);
                    vectors.push(vector);
                }
            }
        }
        merged.extend(rest);
        Ok(merged)
    }
}

/// Each text joins a group whose founder it is like, so that no chain of likenesses joins unlike
/// texts. The tersest go first, because they put a point most plainly. A text is compared only with
/// the founders that it shares a word with.
fn by_words(texts: &[&str]) -> Vec<Vec<usize>> {
    let subjects: Vec<Subject> = texts.iter().map(|text| subject(text)).collect();
    let mut tersest_first: Vec<usize> = (0..texts.len()).collect();
    tersest_first.sort_by_key(|&index| subjects[index].len());

    let mut groups: Vec<Vec<usize>> = Vec::new();
    let mut groups_by_word: HashMap<&str, Vec<usize>> = HashMap::new();
    for index in tersest_first {
        let own = &subjects[index];
        let mut shared = vec![0; groups.len()];
        let mut best = None;
        for &group in own.iter().filter_map(|word| groups_by_word.get(&**word)).flatten() {
            shared[group] += 1;
            if best.is_none_or(|best| shared[group] > shared[best])
                && are_alike(shared[group], own.len(), subjects[groups[group][0]].len())
            {
                best = Some(group);
            }
        }
        if let Some(group) = best {
            groups[group].push(index);
            continue;
        }
        for word in own {
            groups_by_word.entry(word).or_default().push(groups.len());
        }
        groups.push(vec![index]);
    }
    for group in &mut groups {
        group.sort_unstable();
    }
    groups.sort_unstable();
    groups
}

pub(super) fn subject(text: &str) -> Subject {
    let mut words = stems(text);
    words.retain(|word| !FILLER.contains(word));
    words
}

/// Of subjects with `a` and `b` words. Half is not enough: "run tests" is not "run lint".
fn are_alike(shared: usize, a: usize, b: usize) -> bool {
    2 * shared > a.min(b) && shared as f64 >= LEAST_COSINE * (a as f64 * b as f64).sqrt()
}
