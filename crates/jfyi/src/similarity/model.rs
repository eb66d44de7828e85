//! Text to vectors, with a memory of those that are asked for again and again.

use std::{
    collections::HashMap,
    fs,
    path::Path,
    sync::{Arc, Mutex, PoisonError},
};

use candle_core::{DType, Device};
use candle_nn::VarBuilder;
use sha2::{Digest, Sha256};
use tokenizers::{Tokenizer, TruncationParams};

use super::bert::Bert;
use crate::error::{Error, Result};

pub(super) const TOKENIZER: &str = "tokenizer.json";
pub(super) const WEIGHTS: &str = "model.safetensors";

/// Where sentence-transformers cuts a text for this model.
const TOKEN_LIMIT: usize = 256;
/// Spares the tokenizer the rest of a huge text.
const BYTE_LIMIT: usize = 16 * TOKEN_LIMIT;
/// About 30 MB.
const CACHE_LIMIT: usize = 20_000;

pub(crate) struct Model {
    tokenizer: Tokenizer,
    bert: Bert,
    cache: Mutex<HashMap<[u8; 32], Arc<[f32]>>>,
}

impl Model {
    pub(super) fn load(folder: &Path) -> Result<Self> {
        let read = |name| {
            let path = folder.join(name);
            fs::read(&path).map_err(|cause| Error::file("read", &path, cause))
        };
        let model = Self::parse(&read(TOKENIZER)?, read(WEIGHTS)?).map_err(|cause| {
            Error::system(format_args!("load the model in {}", folder.display()), cause)
        })?;
        model.embed("A trial, so that a model that cannot work fails here.")?;
        Ok(model)
    }

    fn parse(tokenizer: &[u8], weights: Vec<u8>) -> tokenizers::Result<Self> {
        let mut tokenizer = Tokenizer::from_bytes(tokenizer)?;
        let truncation = TruncationParams { max_length: TOKEN_LIMIT, ..Default::default() };
        tokenizer.with_padding(None).with_truncation(Some(truncation))?;
        let weights = VarBuilder::from_buffered_safetensors(weights, DType::F32, &Device::Cpu)?;
        Ok(Self { tokenizer, bert: Bert::load(&weights)?, cache: Mutex::default() })
    }

    pub(super) fn embed(&self, text: &str) -> Result<Arc<[f32]>> {
        let embed = || -> tokenizers::Result<_> {
            let tokens =
                self.tokenizer.encode(&text[..text.floor_char_boundary(BYTE_LIMIT)], true)?;
            Ok(self.bert.embed(tokens.get_ids())?.into())
        };
        embed().map_err(|cause| Error::system("embed a text", cause))
    }

    pub(super) fn cached(&self, text: &str) -> Result<Arc<[f32]>> {
        let key: [u8; 32] = Sha256::digest(text).into();
        let cache = || self.cache.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(vector) = cache().get(&key) {
            return Ok(vector.clone());
        }
        let vector = self.embed(text)?;
        let mut cache = cache();
        if cache.len() >= CACHE_LIMIT {
            cache.clear();
        }
        cache.insert(key, vector.clone());
        Ok(vector)
    }
}
