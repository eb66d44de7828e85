//! How alike texts are: by meaning while the embedding model is there, else by the words they share.

mod comparison;
mod loader;
mod point;
mod stance;
mod subjects;
mod words;

pub(crate) use self::loader::{Embeddings, EmbeddingsStatus, Source};
pub use self::point::{are_opposed, repeats_remark, restates_rule, subject_words};
pub(crate) use self::{comparison::Similarity, stance::Stance};
