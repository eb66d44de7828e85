//! The friction score, which says how much work a response caused the developer.

use schemars::JsonSchema;
use serde::Serialize;

use crate::base::{Error, Result, round};

/// A correction that comes this long after the response adds no latency penalty.
const SLOW_CORRECTION_S: f64 = 300.0;
const MANY_EDITS: f64 = 10.0;
/// Latencies are summed per agent, and one absurd value would spoil the sum for good. So none may
/// be over a year.
pub(crate) const LATENCY_LIMIT_S: f64 = 365.0 * 86_400.0;

/// What became of a response.
#[derive(Clone, Copy)]
pub(crate) struct Outcome {
    pub was_corrected: bool,
    /// The seconds until the correction, if there was one and it was timed.
    pub latency_s: Option<f64>,
    pub edits: u32,
}

/// The parts of a friction score, each from 0 to 1.
#[derive(Serialize, JsonSchema)]
pub(crate) struct Factors {
    correction_made: f64,
    latency_penalty: f64,
    edit_volume: f64,
}

impl Outcome {
    pub(crate) fn new(was_corrected: bool, latency_s: Option<f64>, edits: u32) -> Result<Self> {
        if latency_s.is_some_and(|latency| !(0.0..=LATENCY_LIMIT_S).contains(&latency)) {
            let problem = "must not be negative or more than a year";
            return Err(Error::invalid("correction_latency_s", problem));
        }
        Ok(Self { was_corrected, latency_s: latency_s.filter(|_| was_corrected), edits })
    }

    pub(crate) fn friction(self) -> f64 {
        let corrected = f64::from(self.was_corrected);
        round(0.5 * corrected + 0.3 * self.latency_penalty() + 0.2 * self.edit_volume(), 4)
    }

    pub(crate) fn factors(self) -> Factors {
        Factors {
            correction_made: f64::from(self.was_corrected),
            latency_penalty: round(self.latency_penalty(), 4),
            edit_volume: self.edit_volume(),
        }
    }

    fn latency_penalty(self) -> f64 {
        self.latency_s.map_or(0.0, |latency| (1.0 - latency / SLOW_CORRECTION_S).max(0.0))
    }

    fn edit_volume(self) -> f64 {
        (f64::from(self.edits) / MANY_EDITS).min(1.0)
    }
}
