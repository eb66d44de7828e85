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
mod names;
mod plan;
mod problem;
mod sharing;
mod validate;
mod watcher;
mod yaml;

pub use anchor::Anchor;
pub use catalogue::{Catalogue, Listed, Version};
pub use entry::{Entry, EntryDraft, EntryType};
pub use file::File;
pub use folder::Folder;
pub use freshness::{Check, Checker, Freshness, Status};
pub use front_matter::without_front_matter;
pub use mounts::lacks_file_events;
pub use plan::Plan;
pub use watcher::Watcher;
