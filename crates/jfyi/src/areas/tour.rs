//! Frond's tour is a script that poses as an agent. Its turns say nothing about how well agents
//! work, so they count in no figure.

/// Frond reserves this name, so no real agent has it.
pub(crate) const AGENT: &str = "Scripted tour";
