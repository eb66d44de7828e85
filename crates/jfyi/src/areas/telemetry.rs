//! How well a session is going, from its latest interactions.

use rusqlite::{Connection, params};
use schemars::JsonSchema;
use serde::Serialize;

use super::session_id;
use crate::base::{Caller, Result, round};

const WINDOW: u32 = 10;
const HINTS: u32 = 3;
const MIN_FOR_TREND: usize = 4;
const TREND_THRESHOLD: f64 = 0.05;

#[derive(Serialize, JsonSchema)]
pub(crate) struct Telemetry {
    session_id: String,
    alignment_score: f64,
    friction_trend: Trend,
    recent_corrections: usize,
    window_interactions: usize,
    corrective_hints: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Trend {
    Improving,
    Stable,
    Worsening,
}

impl Telemetry {
    pub(crate) fn hints_if_worsening(self) -> Vec<String> {
        match self.friction_trend {
            Trend::Worsening => self.corrective_hints,
            Trend::Improving | Trend::Stable => Vec::new(),
        }
    }
}

pub(crate) fn read(db: &Connection, caller: &Caller, session_id: &str) -> Result<Telemetry> {
    let session_id = session_id::resolve(db, caller, Some(session_id))?
        .unwrap_or_else(|| session_id::CURRENT.into());
    let (corrected, frictions): (Vec<bool>, Vec<f64>) = db
        .prepare_cached(
            "SELECT was_corrected, friction FROM interactions WHERE user_id = ? AND session_id = ?
             ORDER BY created_at DESC, id DESC LIMIT ?",
        )?
        .query_map(params![caller.user, session_id, WINDOW], |row| <(bool, f64)>::try_from(row))?
        .collect::<Result<_, _>>()?;
    let corrective_hints = db
        .prepare_cached(
            "SELECT description FROM friction_events WHERE user_id = ? AND session_id = ?
             ORDER BY created_at DESC, id DESC LIMIT ?",
        )?
        .query_map(params![caller.user, session_id, HINTS], |row| row.get(0))?
        .collect::<Result<_, _>>()?;

    let recent_corrections = corrected.into_iter().filter(|&corrected| corrected).count();
    let correction_rate = recent_corrections as f64 / frictions.len().max(1) as f64;
    Ok(Telemetry {
        session_id,
        alignment_score: round(100.0 * (1.0 - correction_rate), 1),
        friction_trend: trend(&frictions),
        recent_corrections,
        window_interactions: frictions.len(),
        corrective_hints,
    })
}

fn trend(newest_first: &[f64]) -> Trend {
    if newest_first.len() < MIN_FOR_TREND {
        return Trend::Stable;
    }
    let mean = |values: &[f64]| values.iter().sum::<f64>() / values.len() as f64;
    let (newer, older) = newest_first.split_at(newest_first.len() / 2);
    // Rounded, so that a change of exactly the threshold is not pushed over it by float error.
    match round(mean(newer) - mean(older), 9) {
        change if change < -TREND_THRESHOLD => Trend::Improving,
        change if change > TREND_THRESHOLD => Trend::Worsening,
        _ => Trend::Stable,
    }
}
