//! What JFYI stores, as plain functions over a SQLite connection and a user.

pub(crate) mod analytics;
pub(crate) mod artifacts;
pub(crate) mod category;
pub(crate) mod friction;
pub(crate) mod interactions;
pub(crate) mod memory;
pub(crate) mod notes;
pub(crate) mod preferences;
pub(crate) mod project;
pub(crate) mod remarks;
pub(crate) mod rules;
pub(crate) mod session_id;
pub(crate) mod sessions;
pub(crate) mod summaries;
pub(crate) mod telemetry;
pub(crate) mod tokens;
pub(crate) mod tour;
pub(crate) mod transfer;
