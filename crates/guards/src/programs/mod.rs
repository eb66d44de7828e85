//! What is known of common programs: their options, what they start, and which files they change.

mod command;
mod files;
mod options;
mod output;
mod wrappers;

pub(crate) use command::{Command, Flag, Word, file_name, listed};
pub(crate) use files::changed_paths;
pub(crate) use options::{
    family, injecting_options, is_interpreter, takes_toolchain, valued_options,
};
pub(crate) use output::output;
pub(crate) use wrappers::{Inner, Via, started};
