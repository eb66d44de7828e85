//! What turns did to the files: found by snapshots, reviewed, undone and pruned.

mod approvals;
mod audit;
mod authorship;
mod branch;
pub(crate) mod breaches;
mod closing;
pub(crate) mod comments;
pub(crate) mod file_diff;
mod locks;
mod net;
mod opening;
pub(crate) mod pruning;
mod question;
mod replay;
pub(crate) mod review;
mod running;
mod steps;
mod tracker;
pub(crate) mod undo;
pub(crate) mod undo_since;
mod versions;

pub(crate) use audit::{Audit, Audited};
pub(crate) use branch::LatestBranch;
pub(crate) use breaches::TurnBreach;
pub(crate) use closing::close_interrupted;
pub(crate) use net::{TurnEdit, turn_edits};
pub(crate) use running::RunningTurns;
pub(crate) use tracker::Tracker;
