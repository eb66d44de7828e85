use std::{
    path::Path,
    thread,
    time::{Duration, Instant},
};

use rusqlite::{Error, ffi};

use crate::{connect, size};

/// Rewriting keeps writers waiting, for a time that grows with the file.
const LARGEST_REWRITTEN: i64 = 64 << 20;
/// A checkpoint keeps writers waiting while it waits for readers, so it tries often and briefly.
const ATTEMPT: Duration = Duration::from_millis(50);
const PATIENCE: Duration = Duration::from_secs(3);

/// Wipes the traces of deleted rows. Deleting zeroes a row where it stands, but the log still has
/// its earlier pages, and a page that it once moved from may have a copy in its unused space.
pub fn scrub(path: &Path) -> rusqlite::Result<()> {
    let connection = connect(path)?;
    if size(&connection)? <= LARGEST_REWRITTEN {
        connection.execute_batch("VACUUM")?;
    }
    empty_log(path)
}

/// The part of [`scrub`] that keeps other writers waiting for no more than a moment.
pub fn empty_log(path: &Path) -> rusqlite::Result<()> {
    let connection = connect(path)?;
    connection.busy_timeout(ATTEMPT)?;
    let began = Instant::now();
    // Being blocked is a column of the result, not an error.
    while connection.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get(0))? {
        if began.elapsed() > PATIENCE {
            return Err(Error::SqliteFailure(ffi::Error::new(ffi::SQLITE_BUSY), None));
        }
        thread::sleep(ATTEMPT);
    }
    Ok(())
}
