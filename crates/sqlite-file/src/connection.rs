//! The settings that every connection gets.

use std::{path::Path, time::Duration};

use rusqlite::{Connection, Error, OpenFlags, ffi};

pub(crate) const BUSY_TIMEOUT: Duration = Duration::from_secs(20);
/// No writer keeps a reader out. Only setting up or removing the log does, for a moment.
const READ_ONLY_TIMEOUT: Duration = Duration::from_millis(500);
/// By default, a log that has grown during a large write or a slow read never shrinks again.
const MAX_IDLE_LOG_BYTES: u32 = 16 << 20;

/// One more connection to a database that [`open`](crate::open) has accepted.
pub fn connect(path: &Path) -> rusqlite::Result<Connection> {
    let connection = connect_without_reading(path)?;
    configure(&connection)?;
    Ok(connection)
}

/// A connection that neither checks, migrates nor checkpoints the database, and so opens and closes
/// in the same time whatever its size.
pub fn connect_read_only(path: &Path) -> rusqlite::Result<Connection> {
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    let connection = Connection::open_with_flags(path, flags)?;
    connection.busy_timeout(READ_ONLY_TIMEOUT)?;
    Ok(connection)
}

/// Sets whether commits wait for the disk. One that does not wait survives a crash, but maybe not a
/// power cut.
pub fn set_synced(connection: &Connection, synced: bool) -> rusqlite::Result<()> {
    connection.pragma_update(None, "synchronous", if synced { "FULL" } else { "NORMAL" })
}

/// Fails if the file is missing, where SQLite's default is to create an empty database.
pub(crate) fn connect_without_reading(path: &Path) -> rusqlite::Result<Connection> {
    let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    let connection = Connection::open_with_flags(path, flags)?;
    connection.busy_timeout(BUSY_TIMEOUT)?;
    Ok(connection)
}

pub(crate) fn configure(connection: &Connection) -> rusqlite::Result<()> {
    connection.pragma_update(None, "foreign_keys", true)?;
    connection.pragma_update(None, "secure_delete", true)?;
    // On macOS a plain sync stops at the drive's cache.
    connection.pragma_update(None, "fullfsync", true)?;
    connection.pragma_update(None, "journal_size_limit", MAX_IDLE_LOG_BYTES)
}

pub(crate) fn size_in_bytes(connection: &Connection) -> rusqlite::Result<i64> {
    let query = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size";
    connection.query_row(query, [], |row| row.get(0))
}

pub(crate) fn busy_error() -> Error {
    Error::SqliteFailure(ffi::Error::new(ffi::SQLITE_BUSY), None)
}
