//! What the embedding program tells JFYI of a turn.

use jiff::Timestamp;

use crate::areas::remarks::Remark;

/// A prompt, its response, and what became of it so far.
#[derive(Clone, Debug, PartialEq)]
pub struct Turn {
    /// Unique across sessions.
    pub key: String,
    pub session_id: String,
    pub project_key: String,
    pub agent_name: String,
    pub model: Option<String>,
    pub prompt: String,
    pub response: String,
    pub at: Timestamp,
    /// Oldest first.
    pub corrections: Vec<Correction>,
    /// The seconds until it was corrected.
    pub latency_s: Option<f64>,
    pub edits: u32,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Correction {
    /// What happened, as a hint for the agent.
    pub description: String,
    pub remark: Option<Remark>,
}
