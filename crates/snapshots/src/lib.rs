//! Records what a folder holds, tells what changed in it, and puts changes back byte for byte.
//!
//! It knows files, not sessions, and every call blocks.

mod apply;
mod compare;
mod difference;
mod disk;
mod folder_events;
mod held;
mod history;
mod ignores;
mod index;
mod limits;
mod moves;
mod operation;
mod plan;
mod project;
mod prune;
mod repository;
mod snapshot;
mod snapshots;
mod store;
mod take;
mod tracked;
mod trim;
mod version;
mod walk;
mod watch;
mod write;

pub use compare::Comparison;
pub use difference::{Difference, Hunk, Undone};
pub use held::Held;
pub use history::History;
pub use limits::MOST_STORED;
pub use operation::Operation;
pub use plan::{LaterEdits, Plan};
pub use snapshot::Snapshot;
pub use snapshots::Snapshots;
pub use take::{Progress, Taken};
pub use version::{Change, Version};
pub use watch::Watch;
