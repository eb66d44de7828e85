//! The BERT encoder of all-MiniLM-L6-v2, for one text at a time and so without padding or masks.
//!
//! candle-transformers has one too, but compiles over 80,000 lines of other models with it.

use candle_core::{Device, Module, Result, Tensor};
use candle_nn::{Embedding, LayerNorm, Linear, VarBuilder, embedding, layer_norm, linear, ops};

const VOCABULARY: usize = 30_522;
const POSITIONS: usize = 512;
const LAYERS: usize = 6;
const HEADS: usize = 12;
const WIDTH: usize = 384;
const HEAD_WIDTH: usize = WIDTH / HEADS;
const INNER_WIDTH: usize = 1536;
const EPSILON: f64 = 1e-12;

pub(super) struct Bert {
    words: Embedding,
    /// With the embedding of the first token type added, which is the only one in use.
    positions: Tensor,
    norm: LayerNorm,
    layers: Vec<Layer>,
}

struct Layer {
    query: Linear,
    key: Linear,
    value: Linear,
    attention_output: Residual,
    inner: Linear,
    output: Residual,
}

struct Residual {
    dense: Linear,
    norm: LayerNorm,
}

impl Bert {
    pub(super) fn load(weights: &VarBuilder) -> Result<Self> {
        let input = weights.pp("embeddings");
        let first_type = input.get((2, WIDTH), "token_type_embeddings.weight")?.get(0)?;
        let positions = input.get((POSITIONS, WIDTH), "position_embeddings.weight")?;
        let layer = |index| Layer::load(&weights.pp("encoder.layer").pp(index));
        Ok(Self {
            words: embedding(VOCABULARY, WIDTH, input.pp("word_embeddings"))?,
            positions: positions.broadcast_add(&first_type)?,
            norm: layer_norm(WIDTH, EPSILON, input.pp("LayerNorm"))?,
            layers: (0..LAYERS).map(layer).collect::<Result<_>>()?,
        })
    }

    /// The mean of the tokens' vectors, scaled to unit length.
    pub(super) fn embed(&self, tokens: &[u32]) -> Result<Vec<f32>> {
        let words = self.words.forward(&Tensor::new(tokens, &Device::Cpu)?)?;
        let input = self.norm.forward(&(words + self.positions.narrow(0, 0, tokens.len())?)?)?;
        let mean =
            self.layers.iter().try_fold(input, |state, layer| layer.forward(&state))?.mean(0)?;
        mean.broadcast_div(&mean.sqr()?.sum_all()?.sqrt()?)?.to_vec1()
    }
}

impl Layer {
    fn load(weights: &VarBuilder) -> Result<Self> {
        let projection = |name| linear(WIDTH, WIDTH, weights.pp("attention.self").pp(name));
        Ok(Self {
            query: projection("query")?,
            key: projection("key")?,
            value: projection("value")?,
            attention_output: Residual::load(WIDTH, &weights.pp("attention.output"))?,
            inner: linear(WIDTH, INNER_WIDTH, weights.pp("intermediate.dense"))?,
            output: Residual::load(INNER_WIDTH, &weights.pp("output"))?,
        })
    }

    fn forward(&self, state: &Tensor) -> Result<Tensor> {
        let tokens = state.dim(0)?;
        let by_head = |projection: &Linear| {
            let projected = projection.forward(state)?.reshape((tokens, HEADS, HEAD_WIDTH))?;
            projected.transpose(0, 1)?.contiguous()
        };
        let affinity = by_head(&self.query)?.matmul(&by_head(&self.key)?.t()?)?;
        let attention = ops::softmax_last_dim(&(affinity / (HEAD_WIDTH as f64).sqrt())?)?;
        let context = attention.matmul(&by_head(&self.value)?)?;
        let context = context.transpose(0, 1)?.reshape((tokens, WIDTH))?;
        let state = self.attention_output.forward(&context, state)?;
        self.output.forward(&self.inner.forward(&state)?.gelu_erf()?, &state)
    }
}

impl Residual {
    fn load(input_width: usize, weights: &VarBuilder) -> Result<Self> {
        Ok(Self {
            dense: linear(input_width, WIDTH, weights.pp("dense"))?,
            norm: layer_norm(WIDTH, EPSILON, weights.pp("LayerNorm"))?,
        })
    }

    fn forward(&self, input: &Tensor, bypass: &Tensor) -> Result<Tensor> {
        self.norm.forward(&(self.dense.forward(input)? + bypass)?)
    }
}
