//! How alike texts are: by meaning while the embedding model is there, else by the words they share.

mod loader;
mod points;
mod stance;
mod words;

use std::sync::Arc;

use embeddings::Model;

pub(crate) use self::{
    loader::{Embeddings, EmbeddingsStatus, Source},
    stance::Stance,
};
use crate::error::Result;

/// The model's vector for a long text is vague, so such a text is compared a passage at a time.
const PASSAGE_WORDS: usize = 60;
/// Bounds the time that recording an interaction takes.
const WORDS_PER_TEXT: usize = 180;

const SAME_WORDS: f64 = 0.75;
// Chosen from the model-labelled pairs in `tests/embeddings.rs`.
const SAME_MEANING: f64 = 0.6;
const SAME_SUBJECT: f64 = 0.18;

/// Its methods block.
pub(crate) enum Similarity {
    Meaning(Arc<Model>),
    /// With the reason, if the model was wanted.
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

    /// The score from which two rules say the same.
    pub(crate) fn duplicate_score(&self) -> f64 {
        match self {
            Self::Meaning(_) => SAME_MEANING,
            Self::Words(_) => SAME_WORDS,
        }
    }

    /// Whether the long `texts` are about the subject of each short candidate.
    pub(crate) fn concerns(
        &self,
        texts: &[String],
        candidates: impl Iterator<Item: AsRef<str>>,
    ) -> Result<Vec<bool>> {
        let Self::Meaning(model) = self else {
            return Ok(words::concerns(&texts.join("\n"), candidates));
        };
        // As one text, since a short prompt alone is close to too many subjects.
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

    /// Why words are compared although the model is switched on.
    pub(crate) fn fallback_reason(&self) -> Option<&str> {
        match self {
            Self::Meaning(_) => None,
            Self::Words(reason) => reason.as_deref(),
        }
    }
}

/// Of two vectors of unit length.
fn cosine(a: &[f32], b: &[f32]) -> f64 {
    f64::from(a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>())
}
