//! Export, and import from an export or from the original JFYI server.
//!
//! Either kind of file is first read into an [`Archive`] for each user, so that one piece of code
//! checks, redacts and merges both.

mod archive;
mod export;
mod import;
mod merge;
mod original;

pub(crate) use self::export::{agents_md, export};
pub(crate) use self::{archive::Archive, import::Import, merge::Tally, merge::merge};
