use std::sync::Arc;

use embeddings::Model;

use super::subjects::{Subject, are_alike, group_by_words, subject};
use super::words;
use crate::base::Result;

/// The model's vector for a long text is vague, so such a text is compared a passage at a time.
const PASSAGE_WORDS: usize = 60;
/// Bounds the time that recording an interaction takes.
const WORDS_PER_TEXT: usize = 180;

const SAME_WORDS: f64 = 0.75;
// Chosen from the model-labelled pairs in `tests/embeddings.rs`.
const SAME_MEANING: f64 = 0.6;
const SAME_SUBJECT: f64 = 0.18;
/// The model compares every pair, so it gets only this many groups.
const MAX_GROUPS_FOR_MODEL: usize = 200;

/// A way to compare texts. Its methods block.
pub(crate) enum Similarity {
    Meaning(Arc<Model>),
    /// By shared words. If the model is switched on, this says why it is not used.
    Words(Option<String>),
}

impl Similarity {
    /// The cosine similarity of `query` to each candidate. Zero or less means nothing in common.
    pub(crate) fn scores(
        &self,
        query: &str,
        candidates: impl Iterator<Item: AsRef<str>>,
    ) -> Result<Vec<f64>> {
        let Self::Meaning(model) = self else { return Ok(words::scores(query, candidates)) };
        let query = model.embed_cached(query)?;
        candidates.map(|text| Ok(cosine(&query, &model.embed_cached(text.as_ref())?))).collect()
    }

    /// The lowest score at which two rules count as duplicates.
    pub(crate) fn duplicate_score(&self) -> f64 {
        match self {
            Self::Meaning(_) => SAME_MEANING,
            Self::Words(_) => SAME_WORDS,
        }
    }

    /// Whether the long `texts` are about the subject of each short candidate.
    pub(crate) fn is_about(
        &self,
        texts: &[String],
        candidates: impl Iterator<Item: AsRef<str>>,
    ) -> Result<Vec<bool>> {
        let Self::Meaning(model) = self else {
            return Ok(words::is_about(&texts.join("\n"), candidates));
        };
        // The texts are joined, since a short prompt alone is close to too many subjects.
        let words = texts.iter().flat_map(|text| text.split_whitespace().take(WORDS_PER_TEXT));
        let words: Vec<&str> = words.collect();
        let passages = words.chunks(PASSAGE_WORDS).map(|passage| model.embed(&passage.join(" ")));
        let passages = passages.collect::<Result<Vec<_>, _>>()?;
        candidates
            .map(|text| {
                let subject = model.embed_cached(text.as_ref())?;
                Ok(passages.iter().any(|passage| cosine(passage, &subject) >= SAME_SUBJECT))
            })
            .collect()
    }

    /// Whether each candidate makes the point of any of the examples.
    pub(crate) fn repeats_any<'a>(
        &self,
        examples: &[&str],
        candidates: impl Iterator<Item = &'a str>,
    ) -> Result<Vec<bool>> {
        let subjects: Vec<Subject> = examples.iter().map(|text| subject(text)).collect();
        let repeats_any = |text: &str| {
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
        candidates.map(repeats_any).collect()
    }

    /// The indices of the texts, with those that make one point together. Indices ascend within a
    /// group, and from one group's first to the next's.
    pub(crate) fn groups(&self, texts: &[&str]) -> Result<Vec<Vec<usize>>> {
        let mut groups = group_by_words(texts);
        let Self::Meaning(model) = self else { return Ok(groups) };
        let rest = groups.split_off(groups.len().min(MAX_GROUPS_FOR_MODEL));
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

    /// Why words are compared although the model is switched on.
    pub(crate) fn fallback_reason(&self) -> Option<&str> {
        match self {
            Self::Meaning(_) => None,
            Self::Words(reason) => reason.as_deref(),
        }
    }
}

/// The cosine similarity of two vectors of unit length.
fn cosine(a: &[f32], b: &[f32]) -> f64 {
    f64::from(a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>())
}
