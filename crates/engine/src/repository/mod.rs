//! A working tree's git repository: its state, and the steps that the user takes in it.
//!
//! No step forces anything, and each leaves git in order if Frond is killed during it.

mod branch;
mod commit;
mod merge;
mod publish;
mod reading;
mod status;
mod step;

pub(crate) use branch::{Branches, record_base};
pub(crate) use commit::{CommitFile, Committed, commit, finish_interrupted};
pub(crate) use merge::{begin_merging_base, merge};
pub(crate) use publish::{open_pull_request, push};
pub(crate) use reading::Repository;
pub(crate) use status::{DirtyFile, Status};
pub(crate) use step::{Step, Steps, failure, refuse_during_turn};
