//! The care of a SQLite file that several processes share: opening, backing up and migrating it,
//! wiping what was deleted from it, and saying what went wrong. It knows no schema. It blocks.

mod backups;
mod failure;
mod opening;
mod scrub;

use std::{path::Path, time::Duration};

use rusqlite::{Connection, OpenFlags};

pub use failure::{explain, may_pass};
pub use opening::{Refusal, open};
pub use scrub::{empty_log, scrub};

const BUSY_TIMEOUT: Duration = Duration::from_secs(20);
/// By default a log that one large write or one slow reader has swollen never shrinks again.
const LOG_BYTES_KEPT: u32 = 16 << 20;

/// One more connection to a database that [`open`] has accepted.
pub fn connect(path: &Path) -> rusqlite::Result<Connection> {
    let connection = reach(path)?;
    configure(&connection)?;
    Ok(connection)
}

/// Whether commits wait for the disk. Those that do not outlast a crash, but maybe not a power cut.
pub fn set_synced(connection: &Connection, synced: bool) -> rusqlite::Result<()> {
    connection.pragma_update(None, "synchronous", if synced { "FULL" } else { "NORMAL" })
}

/// Reads nothing yet, and puts no empty database in the place of one that has gone.
fn reach(path: &Path) -> rusqlite::Result<Connection> {
    let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    let connection = Connection::open_with_flags(path, flags)?;
    connection.busy_timeout(BUSY_TIMEOUT)?;
    Ok(connection)
}

fn configure(connection: &Connection) -> rusqlite::Result<()> {
    connection.pragma_update(None, "foreign_keys", true)?;
    connection.pragma_update(None, "secure_delete", true)?;
    // On macOS a plain sync stops at the drive's cache.
    connection.pragma_update(None, "fullfsync", true)?;
    connection.pragma_update(None, "journal_size_limit", LOG_BYTES_KEPT)
}

fn size(connection: &Connection) -> rusqlite::Result<i64> {
    let query = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size";
    connection.query_row(query, [], |row| row.get(0))
}
