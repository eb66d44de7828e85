//! The BERT encoder of all-MiniLM-L6-v2, for one text at a time and so without padding or masks.
//!
//! A machine-learning framework would run it too, but takes minutes to compile.

use std::f32::consts::FRAC_1_SQRT_2;

use ndarray::{Array, Array1, Array2, Axis, Dimension, IntoDimension, s};
use safetensors::{Dtype, SafeTensors};

use crate::error::Cause;

const VOCABULARY: usize = 30_522;
const POSITIONS: usize = 512;
const LAYERS: usize = 6;
const HEADS: usize = 12;
const WIDTH: usize = 384;
const HEAD_WIDTH: usize = WIDTH / HEADS;
const INNER_WIDTH: usize = 1536;
const EPSILON: f32 = 1e-12;

/// The encoder's state has one row for each token.
type Matrix = Array2<f32>;

pub(crate) struct Bert {
    words: Matrix,
    /// Includes the embedding of the first token type, which is the only one in use.
    positions: Matrix,
    norm: LayerNorm,
    layers: Vec<Layer>,
}

impl Bert {
    pub(crate) fn load(file: &[u8]) -> Result<Self, Cause> {
        let weights = &SafeTensors::deserialize(file)?;
        let table = |name, rows| {
            tensor(weights, &format!("embeddings.{name}_embeddings.weight"), [rows, WIDTH])
        };
        let layer = |index| Layer::load(weights, &format!("encoder.layer.{index}"));
        Ok(Self {
            words: table("word", VOCABULARY)?,
            positions: table("position", POSITIONS)? + table("token_type", 2)?.row(0),
            norm: LayerNorm::load(weights, "embeddings")?,
            layers: (0..LAYERS).map(layer).collect::<Result<_, _>>()?,
        })
    }

    /// The mean of the tokens' vectors, scaled to unit length.
    pub(crate) fn embed(&self, tokens: &[u32]) -> Result<Vec<f32>, Cause> {
        let rows: Vec<usize> = tokens.iter().map(|&token| token as usize).collect();
        if !(1..=POSITIONS).contains(&rows.len()) || rows.iter().any(|&row| row >= VOCABULARY) {
            return Err("the tokenizer is not the one of this model".into());
        }
        let input = self.words.select(Axis(0), &rows) + self.positions.slice(s![..rows.len(), ..]);
        let output = self.layers.iter().fold(self.norm.apply(input), |state, it| it.apply(&state));
        let sum = output.sum_axis(Axis(0));
        Ok((&sum / sum.dot(&sum).sqrt()).to_vec())
    }
}

struct Layer {
    query: Linear,
    key: Linear,
    value: Linear,
    attention_output: Linear,
    attention_norm: LayerNorm,
    inner: Linear,
    output: Linear,
    output_norm: LayerNorm,
}

impl Layer {
    fn load(weights: &SafeTensors, layer: &str) -> Result<Self, Cause> {
        let linear = |name, inputs, outputs| {
            Linear::load(weights, &format!("{layer}.{name}"), inputs, outputs)
        };
        Ok(Self {
            query: linear("attention.self.query", WIDTH, WIDTH)?,
            key: linear("attention.self.key", WIDTH, WIDTH)?,
            value: linear("attention.self.value", WIDTH, WIDTH)?,
            attention_output: linear("attention.output.dense", WIDTH, WIDTH)?,
            attention_norm: LayerNorm::load(weights, &format!("{layer}.attention.output"))?,
            inner: linear("intermediate.dense", WIDTH, INNER_WIDTH)?,
            output: linear("output.dense", INNER_WIDTH, WIDTH)?,
            output_norm: LayerNorm::load(weights, &format!("{layer}.output"))?,
        })
    }

    fn apply(&self, state: &Matrix) -> Matrix {
        let attended = self.attention_output.apply(&self.attend(state));
        let state = self.attention_norm.apply(attended + state);
        let inner = self.inner.apply(&state).mapv_into(gelu);
        self.output_norm.apply(self.output.apply(&inner) + state)
    }

    fn attend(&self, state: &Matrix) -> Matrix {
        let [query, key, value] = [&self.query, &self.key, &self.value].map(|it| it.apply(state));
        let mut context = Matrix::zeros(state.raw_dim());
        for head in 0..HEADS {
            let columns = s![.., head * HEAD_WIDTH..(head + 1) * HEAD_WIDTH];
            let affinity = query.slice(columns).dot(&key.slice(columns).t());
            let attention = softmax(affinity / (HEAD_WIDTH as f32).sqrt());
            context.slice_mut(columns).assign(&attention.dot(&value.slice(columns)));
        }
        context
    }
}

struct Linear {
    weight: Matrix,
    bias: Array1<f32>,
}

impl Linear {
    fn load(
        weights: &SafeTensors,
        name: &str,
        inputs: usize,
        outputs: usize,
    ) -> Result<Self, Cause> {
        let weight = tensor(weights, &format!("{name}.weight"), [outputs, inputs])?;
        Ok(Self {
            // Transposed once, because a product reads its right side fastest by rows.
            weight: weight.t().as_standard_layout().into_owned(),
            bias: tensor(weights, &format!("{name}.bias"), outputs)?,
        })
    }

    fn apply(&self, input: &Matrix) -> Matrix {
        input.dot(&self.weight) + &self.bias
    }
}

struct LayerNorm {
    weight: Array1<f32>,
    bias: Array1<f32>,
}

impl LayerNorm {
    fn load(weights: &SafeTensors, owner: &str) -> Result<Self, Cause> {
        let part = |name| tensor(weights, &format!("{owner}.LayerNorm.{name}"), WIDTH);
        Ok(Self { weight: part("weight")?, bias: part("bias")? })
    }

    fn apply(&self, mut state: Matrix) -> Matrix {
        for mut row in state.rows_mut() {
            row -= row.sum() / WIDTH as f32;
            row /= (row.dot(&row) / WIDTH as f32 + EPSILON).sqrt();
        }
        state * &self.weight + &self.bias
    }
}

fn softmax(mut scores: Matrix) -> Matrix {
    for mut row in scores.rows_mut() {
        let highest = row.fold(f32::MIN, |highest, &score| highest.max(score));
        row.mapv_inplace(|score| (score - highest).exp());
        row /= row.sum();
    }
    scores
}

fn gelu(x: f32) -> f32 {
    0.5 * x * (1.0 + libm::erff(x * FRAC_1_SQRT_2))
}

fn tensor<D: Dimension>(
    weights: &SafeTensors,
    name: &str,
    shape: impl IntoDimension<Dim = D>,
) -> Result<Array<f32, D>, Cause> {
    let (stored, shape) = (weights.tensor(name)?, shape.into_dimension());
    if stored.dtype() != Dtype::F32 || stored.shape() != shape.slice() {
        return Err(format!("{name} is not a tensor of 32-bit floats of shape {shape:?}").into());
    }
    let values = stored.data().as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes));
    Ok(Array::from_shape_vec(shape, values.collect())?)
}
