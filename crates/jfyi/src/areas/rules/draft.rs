//! The first wording of a rule, from the notes that the user picked.
//!
//! Notes about one subject can say opposite things, and no comparison of words is sure to see that.
//! So the draft includes every note, and leaves out only plain repeats.

use std::collections::HashSet;

use schemars::JsonSchema;
use serde::Serialize;

use crate::areas::{category::GENERAL, notes::Note};
use crate::similarity::Stance;

/// Leaving these out changes the tone of a note, and never its meaning.
const POLITE_WORDS: [&str; 6] = ["please", "again", "always", "thanks", "i", "said"];
/// Every pair of these is checked for disagreement.
const MAX_COMPARED: usize = 200;

#[derive(Serialize, JsonSchema)]
pub(crate) struct Draft {
    /// A line for each note, without repeats
    text: String,
    /// The notes' category and project, where they share one
    category: String,
    project_id: Option<String>,
    /// Whether one note seems to forbid what another asks for
    notes_disagree: bool,
}

impl Draft {
    /// Keeps the order of the notes. Of those that repeat each other, the shortest stands for all.
    pub(crate) fn of(notes: &[Note]) -> Self {
        let mut shortest_first: Vec<&Note> = notes.iter().collect();
        shortest_first.sort_by_key(|note| note.text.len());
        let mut seen = HashSet::new();
        shortest_first.retain(|note| seen.insert(wording(&note.text)));
        let kept: HashSet<i64> = shortest_first.iter().map(|note| note.id).collect();
        let lines: Vec<&str> =
            notes.iter().filter(|note| kept.contains(&note.id)).map(|note| &*note.text).collect();

        let stances: Vec<Stance> =
            lines.iter().take(MAX_COMPARED).map(|it| Stance::of(it)).collect();
        let category = shared(notes.iter().map(|note| &*note.category));
        let project = shared(notes.iter().filter_map(|note| note.project_id.as_deref()));
        Self {
            text: lines.join("\n"),
            category: category.unwrap_or(GENERAL).to_owned(),
            project_id: project.map(str::to_owned),
            notes_disagree: stances.iter().any(|a| stances.iter().any(|b| a.rejects(b))),
        }
    }
}

/// The same for two notes that differ only in case, spacing, polite words and their last full stop.
/// Other punctuation counts: "No, tabs" is not "No tabs".
fn wording(text: &str) -> Vec<String> {
    let text = text.to_lowercase();
    let mut words: Vec<&str> = text.split_whitespace().collect();
    words.retain(|word| !POLITE_WORDS.contains(&word.trim_end_matches([',', ':', '.', '!'])));
    if let Some(last) = words.last_mut() {
        *last = last.trim_end_matches([',', '.', '!']);
    }
    words.into_iter().map(str::to_owned).collect()
}

fn shared<'a>(mut values: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let first = values.next()?;
    values.all(|value| value == first).then_some(first)
}
