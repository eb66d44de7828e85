//! Runs the user's git, and never waits on a prompt.
//!
//! Reads run without any hook or file monitor that a repository names. What the user asks for runs
//! with their hooks. It knows no particular git command, and every call blocks.

mod action;
mod group;
mod runner;

pub use action::{Ended, act};
pub use runner::{Git, top_folder};
