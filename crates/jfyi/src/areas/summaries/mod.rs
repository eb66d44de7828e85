//! Turning interactions into episodes: what is due, and the summary that needs no model.

pub(crate) mod draft;
pub(crate) mod queue;
