//! The connections that the threads of one process share.

use std::path::{Path, PathBuf};

use parking_lot::Mutex;
use rusqlite::{Connection, config::DbConfig};
use rusqlite_migration::M;

use crate::{
    commits::wake_listeners,
    connection::{BUSY_TIMEOUT, busy_error, connect, set_synced},
    open::{Refusal, open},
    scrub::{scrub, truncate_log},
};

const CACHED_STATEMENTS: usize = 128;
/// For each connection. The system caches the file too, so SQLite's 2 MiB would gain little.
const CACHED_KIB: i32 = 512;

/// One connection that writes, and one for each thread that is reading.
///
/// Each method runs `work` in a transaction, which is rolled back if `work` fails or panics. The
/// outer result is SQLite's, and the inner one is that of `work`.
pub struct Pool {
    path: PathBuf,
    idle_readers: Mutex<Vec<Connection>>,
    /// SQLite allows one writer anyway, and makes the others poll. Here they wait in line.
    writer: Mutex<Writer>,
}

struct Writer {
    connection: Connection,
    /// Whether its commits wait for the disk, once that has been set.
    is_synced: Option<bool>,
}

impl Pool {
    /// Opens the database as [`open`] does, and under the same condition.
    pub fn open(path: &Path, migrations: &[M]) -> Result<Self, Refusal> {
        let writer = Writer { connection: with_caches(open(path, migrations)?)?, is_synced: None };
        Ok(Self {
            path: path.to_owned(),
            writer: Mutex::new(writer),
            idle_readers: Mutex::default(),
        })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Reads from one consistent snapshot, without waiting for writers.
    pub fn read<T, E>(
        &self,
        work: impl FnOnce(&Connection) -> Result<T, E>,
    ) -> rusqlite::Result<Result<T, E>> {
        let idle = self.idle_readers.lock().pop();
        let reader = idle.map_or_else(|| self.connect_reader(), Ok)?;
        let result = in_transaction(&reader, "BEGIN", work);
        self.idle_readers.lock().push(reader);
        result
    }

    /// The commit survives a crash, but maybe not a power cut.
    pub fn write<T, E>(
        &self,
        work: impl FnOnce(&Connection) -> Result<T, E>,
    ) -> rusqlite::Result<Result<T, E>> {
        self.commit(false, work)
    }

    /// The commit is on the disk when this returns.
    pub fn write_synced<T, E>(
        &self,
        work: impl FnOnce(&Connection) -> Result<T, E>,
    ) -> rusqlite::Result<Result<T, E>> {
        self.commit(true, work)
    }

    /// Wipes the traces of deleted rows, as [`scrub`] does.
    pub fn scrub(&self) -> rusqlite::Result<()> {
        scrub(&self.path)
    }

    /// The part of [`Self::scrub`] that blocks other writers only for a moment.
    pub fn truncate_log(&self) -> rusqlite::Result<()> {
        truncate_log(&self.path)
    }

    /// Visits the writer and the idle readers, as a test must to put a hook on them.
    pub fn for_each_connection(&self, mut visit: impl FnMut(&mut Connection)) {
        visit(&mut self.writer.lock().connection);
        self.idle_readers.lock().iter_mut().for_each(visit);
    }

    fn commit<T, E>(
        &self,
        synced: bool,
        work: impl FnOnce(&Connection) -> Result<T, E>,
    ) -> rusqlite::Result<Result<T, E>> {
        let mut writer = self.writer.try_lock_for(BUSY_TIMEOUT).ok_or_else(busy_error)?;
        if writer.is_synced != Some(synced) {
            set_synced(&writer.connection, synced)?;
            writer.is_synced = Some(synced);
        }
        let result = in_transaction(&writer.connection, "BEGIN IMMEDIATE", work);
        drop(writer);
        if matches!(result, Ok(Ok(_))) {
            wake_listeners(&self.path);
        }
        result
    }

    fn connect_reader(&self) -> rusqlite::Result<Connection> {
        let reader = with_caches(connect(&self.path)?)?;
        reader.pragma_update(None, "query_only", true)?;
        Ok(reader)
    }
}

fn with_caches(connection: Connection) -> rusqlite::Result<Connection> {
    connection.set_prepared_statement_cache_capacity(CACHED_STATEMENTS);
    connection.pragma_update(None, "cache_size", -CACHED_KIB)?;
    // Otherwise SQLite compiles a cached statement again whenever a value such as its limit is bound.
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_QPSG, true)?;
    Ok(connection)
}

/// Unlike rusqlite's own transactions, this compiles its statements only once.
fn in_transaction<T, E>(
    connection: &Connection,
    begin: &str,
    work: impl FnOnce(&Connection) -> Result<T, E>,
) -> rusqlite::Result<Result<T, E>> {
    connection.prepare_cached(begin)?.execute([])?;
    let _unless_committed = Rollback(connection);
    let result = work(connection);
    if result.is_ok() {
        connection.prepare_cached("COMMIT")?.execute([])?;
    }
    Ok(result)
}

struct Rollback<'a>(&'a Connection);

impl Drop for Rollback<'_> {
    fn drop(&mut self) {
        if !self.0.is_autocommit()
            && let Err(cause) = self.0.execute_batch("ROLLBACK")
        {
            tracing::error!(%cause, "cannot roll a transaction back");
        }
    }
}
