use std::{collections::HashMap, fs, path::Path, sync::Arc};

use parking_lot::Mutex;
use sha2::{Digest, Sha256};
use tokenizers::{Tokenizer, TruncationParams};

use crate::{
    bert::Bert,
    error::{Cause, Error},
};

pub(crate) const TOKENIZER: &str = "tokenizer.json";
pub(crate) const WEIGHTS: &str = "model.safetensors";

/// Where sentence-transformers cuts a text for this model.
const TOKEN_LIMIT: usize = 256;
/// A longer text is cut before it is tokenized, since its end would be dropped anyway.
const BYTE_LIMIT: usize = 16 * TOKEN_LIMIT;
/// This many vectors take about 30 MB.
const CACHE_LIMIT: usize = 20_000;

pub struct Model {
    tokenizer: Tokenizer,
    bert: Bert,
    cache: Mutex<HashMap<[u8; 32], Arc<[f32]>>>,
}

impl Model {
    /// Reads `tokenizer.json` and `model.safetensors` from the folder.
    pub fn load(folder: &Path) -> Result<Self, Error> {
        let read = |name| {
            let path = folder.join(name);
            fs::read(&path).map_err(|cause| Error::new(format!("read {}", path.display()), cause))
        };
        let model = Self::parse(&read(TOKENIZER)?, &read(WEIGHTS)?).map_err(|cause| {
            Error::new(format!("load the model in {}", folder.display()), cause)
        })?;
        model.embed("A trial, so that a model that cannot work fails here.")?;
        Ok(model)
    }

    fn parse(tokenizer: &[u8], weights: &[u8]) -> Result<Self, Cause> {
        let mut tokenizer = Tokenizer::from_bytes(tokenizer)?;
        let truncation = TruncationParams { max_length: TOKEN_LIMIT, ..Default::default() };
        tokenizer.with_padding(None).with_truncation(Some(truncation))?;
        Ok(Self { tokenizer, bert: Bert::load(weights)?, cache: Mutex::default() })
    }

    /// The text's vector, which has unit length.
    pub fn embed(&self, text: &str) -> Result<Arc<[f32]>, Error> {
        let tokens = self.tokenizer.encode(&text[..text.floor_char_boundary(BYTE_LIMIT)], true);
        let vector = tokens.and_then(|tokens| self.bert.embed(tokens.get_ids()));
        Ok(vector.map_err(|cause| Error::new("embed a text", cause))?.into())
    }

    /// As [`embed`](Self::embed), for a text that will be asked for again.
    pub fn embed_cached(&self, text: &str) -> Result<Arc<[f32]>, Error> {
        let key: [u8; 32] = Sha256::digest(text).into();
        if let Some(vector) = self.cache.lock().get(&key) {
            return Ok(vector.clone());
        }
        let vector = self.embed(text)?;
        let mut cache = self.cache.lock();
        if cache.len() >= CACHE_LIMIT {
            cache.clear();
        }
        cache.insert(key, vector.clone());
        Ok(vector)
    }
}
