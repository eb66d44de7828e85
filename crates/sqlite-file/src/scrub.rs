use std::{
    path::Path,
    thread,
    time::{Duration, Instant},
};

use crate::connection::{busy_error, connect, size_in_bytes};

/// `VACUUM` blocks writers for a time that grows with the file.
const MAX_VACUUMED_BYTES: i64 = 64 << 20;
/// A checkpoint keeps writers waiting while it waits for readers, so it tries often and briefly.
const CHECKPOINT_ATTEMPT: Duration = Duration::from_millis(50);
const CHECKPOINT_TIMEOUT: Duration = Duration::from_secs(3);

/// Wipes the traces of deleted rows. Deleting zeroes a row in place, but copies can remain in the
/// log and in the unused space of pages that the row was moved from.
pub fn scrub(path: &Path) -> rusqlite::Result<()> {
    let connection = connect(path)?;
    if size_in_bytes(&connection)? <= MAX_VACUUMED_BYTES {
        connection.execute_batch("VACUUM")?;
    }
    truncate_log(path)
}

/// The part of [`scrub`] that keeps other writers waiting for no more than a moment.
pub(crate) fn truncate_log(path: &Path) -> rusqlite::Result<()> {
    let connection = connect(path)?;
    connection.busy_timeout(CHECKPOINT_ATTEMPT)?;
    let began = Instant::now();
    // Being blocked is a column of the result, not an error.
    while connection.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get(0))? {
        if began.elapsed() > CHECKPOINT_TIMEOUT {
            return Err(busy_error());
        }
        thread::sleep(CHECKPOINT_ATTEMPT);
    }
    Ok(())
}
