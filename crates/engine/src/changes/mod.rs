//! What turns did to the files: found by snapshots, reviewed, undone and pruned.

mod authorship;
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

pub(crate) use closing::close_interrupted;
pub(crate) use tracker::Tracker;
