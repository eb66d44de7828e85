//! Summaries made by quoting, which need no model.

use jiff::Timestamp;
use serde::Serialize;
use serde_json::{Value, json};

use crate::{areas::memory::episodes::Episode, base::shorten};

const MAX_POINTS: usize = 10;
const QUOTE_LENGTH: usize = 140;
const POINT_LENGTH: usize = 400;
const CORRECTED: &str = "Corrected: ";

#[derive(Serialize)]
pub(crate) struct Turn {
    pub prompt: Option<String>,
    pub response: Option<String>,
    pub correction: Option<String>,
    #[serde(skip)]
    pub at: Timestamp,
}

pub(crate) struct Draft {
    pub episode: Episode,
    /// What a model needs to write a better summary, if any text was kept.
    pub material: Option<Value>,
}

impl Draft {
    pub(crate) fn of_turns(turns: &[Turn]) -> Option<Self> {
        let corrections = turns.iter().filter(|turn| turn.correction.is_some()).count();
        let counts = (turns.len() as u32, corrections as u32);
        let points = turns.iter().flat_map(Turn::points);
        let episode = extract("interaction_summary", counts, points, turns.last()?.at);
        let has_text = turns.iter().any(|turn| turn.prompt.is_some());
        Some(Self { episode, material: has_text.then(|| json!(turns)) })
    }

    pub(crate) fn of_episodes(episodes: &[Episode]) -> Option<Self> {
        let counts = episodes.iter().fold((0, 0), |(interactions, corrections), episode| {
            (interactions + episode.interactions, corrections + episode.corrections)
        });
        let points: Vec<String> = episodes.iter().flat_map(points_of).collect();
        let summaries = episodes.iter().map(|episode| episode.summary.as_str());
        let material = (!points.is_empty()).then(|| summaries.collect());
        let episode = extract("compacted_summary", counts, points, episodes.last()?.created_at);
        Some(Self { episode, material })
    }
}

impl Turn {
    fn points(&self) -> impl Iterator<Item = String> {
        let exchange = self.prompt.as_ref().zip(self.response.as_ref());
        let exchange =
            exchange.map(|(prompt, response)| format!("{} → {}", quote(prompt), quote(response)));
        exchange
            .into_iter()
            .chain(self.correction.as_ref().map(|why| CORRECTED.to_owned() + &quote(why)))
    }
}

fn points_of(episode: &Episode) -> impl Iterator<Item = String> {
    let heading = heading((episode.interactions, episode.corrections));
    let lines = episode.summary.lines().filter(move |line| *line != heading && !line.is_empty());
    lines.map(|line| shorten(line.trim_start_matches("- "), POINT_LENGTH))
}

fn quote(text: &str) -> String {
    shorten(&text.split_whitespace().collect::<Vec<_>>().join(" "), QUOTE_LENGTH)
}

fn heading((interactions, corrections): (u32, u32)) -> String {
    format!("{interactions} interactions, {corrections} corrected.")
}

fn extract(
    event_type: &str,
    counts: (u32, u32),
    points: impl IntoIterator<Item = String>,
    created_at: Timestamp,
) -> Episode {
    let mut kept: Vec<String> = Vec::new();
    for point in points {
        if !kept.contains(&point) {
            kept.push(point);
        }
    }
    // The first point says what the work was, and corrections teach the most. Of the others, the
    // oldest are dropped first.
    while kept.len() > MAX_POINTS {
        let plain = kept[1..].iter().position(|point| !point.starts_with(CORRECTED));
        kept.remove(1 + plain.unwrap_or(0));
    }
    Episode {
        event_type: event_type.into(),
        summary: kept.iter().fold(heading(counts), |summary, point| summary + "\n- " + point),
        interactions: counts.0,
        corrections: counts.1,
        model: None,
        fallback_reason: None,
        created_at,
    }
}
