//! A SQLite file that several processes share: opening, backing up and migrating it, pooling its
//! connections, wiping deleted rows from it, and explaining its errors.
//!
//! It knows no schema, and every call blocks.

mod backups;
mod commits;
mod connection;
mod errors;
mod open;
mod pool;
mod scrub;

pub use commits::{CommitListener, wake_listeners};
pub use connection::{connect, connect_read_only, set_synced};
pub use errors::{explain, is_transient};
pub use open::{Refusal, open};
pub use pool::Pool;
pub use scrub::scrub;
