//! What turns did to the files: found by snapshots, reviewed, undone and pruned.

mod approvals;
mod audit;
mod authorship;
pub(crate) mod breaches;
mod closing;
pub(crate) mod comments;
mod locks;
pub(crate) mod pruning;
mod question;
mod replay;
pub(crate) mod review;
mod steps;
mod tracker;
pub(crate) mod undo;
mod versions;

pub(crate) use audit::{Audit, Audited};
pub(crate) use breaches::TurnBreach;
pub(crate) use closing::close_interrupted;
pub(crate) use tracker::Tracker;
