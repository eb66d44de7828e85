//! Plan and knowledge files in a project's `.frond` folder: reading them as people and agents write
//! them, and changing them without disturbing the rest of their bytes.
//!
//! Blocking code, with the time passed in. It knows nothing of cards, of the database, or of which
//! versions the user has accepted. `docs/files.md` describes the formats.

mod anchor;
mod cache;
mod catalogue;
mod checkout;
mod date;
mod disk;
mod encoding;
mod entry;
mod file;
mod folder;
mod freshness;
mod front_matter;
mod line_ends;
mod lock_files;
mod mounts;
mod plan;
mod rewrite;
mod sharing;
mod watcher;
mod yaml;

pub use anchor::Anchor;
pub use catalogue::{Catalogue, Listed, Version};
pub use entry::{Entry, EntryDraft, EntryType};
pub use file::File;
pub use folder::Folder;
pub use freshness::{Check, Checker, Freshness, Status};
pub use front_matter::without_front_matter;
pub use plan::Plan;
pub use watcher::Watcher;

fn problem(line: usize, cause: impl Into<String>) -> model::Problem {
    model::Problem { line: u32::try_from(line).unwrap_or(u32::MAX), cause: cause.into() }
}

/// Whether `name` matches `^[a-z0-9][a-z0-9-]*$`, as the names that cards carry do.
fn is_kebab_case(name: &str) -> bool {
    let allowed = |byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-');
    !name.is_empty() && !name.starts_with('-') && name.bytes().all(allowed)
}
