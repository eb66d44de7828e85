//! Imports the sessions that agents keep on disk, and never writes to their files.
//!
//! One thread reads, and another saves. An item's id follows from its record, and a file's bookmark is
//! saved with its items, so reading anything twice, or in two processes at once, adds nothing.

mod files;
mod follow;
mod import;
mod importer;
mod opencode;
mod projects;
mod read;
mod report;
mod save;
mod source;
mod terminal;
mod titles;

pub(crate) use importer::Importer;
pub(crate) use terminal::{resumption, terminal_session};
