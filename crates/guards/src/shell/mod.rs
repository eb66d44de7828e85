//! Follows a call as a shell would, without running anything.

mod grammar;
mod script;
mod syntax;
mod tokens;
mod walk;
mod words;

pub(crate) use walk::{Step, walk};
