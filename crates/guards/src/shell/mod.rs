//! Follows a call as a shell would, without running anything.

mod grammar;
mod masking;
mod script;
mod syntax;
mod walk;
mod words;

pub(crate) use walk::{Step, walk};
