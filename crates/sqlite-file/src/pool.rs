//! The connections that the threads of one process share.

use std::path::{Path, PathBuf};

use parking_lot::Mutex;
use rusqlite::{Connection, TransactionBehavior, config::DbConfig};
use rusqlite_migration::M;

use crate::{
    connection::{BUSY_TIMEOUT, busy_error, connect, set_synced},
    open::{Refusal, open},
    scrub::{scrub, truncate_log},
};

const CACHED_STATEMENTS: usize = 128;

/// One connection that writes, and one for each thread that is reading.
///
/// Each method runs `work` in a transaction, which is rolled back if `work` fails or panics. The
/// outer result is SQLite's, and the inner one is that of `work`.
pub struct Pool {
    path: PathBuf,
    idle_readers: Mutex<Vec<Connection>>,
    /// SQLite allows one writer anyway, and makes the others poll. Here they wait in line.
    writer: Mutex<Connection>,
}

impl Pool {
    /// Opens the database as [`open`] does, and under the same condition.
    pub fn open(path: &Path, migrations: &[M]) -> Result<Self, Refusal> {
        let mut writer = with_statement_cache(open(path, migrations)?)?;
        writer.set_transaction_behavior(TransactionBehavior::Immediate);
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
        let mut reader = idle.map_or_else(|| self.connect_reader(), Ok)?;
        let result = in_transaction(&mut reader, work);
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
        visit(&mut self.writer.lock());
        self.idle_readers.lock().iter_mut().for_each(visit);
    }

    fn commit<T, E>(
        &self,
        synced: bool,
        work: impl FnOnce(&Connection) -> Result<T, E>,
    ) -> rusqlite::Result<Result<T, E>> {
        let mut writer = self.writer.try_lock_for(BUSY_TIMEOUT).ok_or_else(busy_error)?;
        set_synced(&writer, synced)?;
        in_transaction(&mut writer, work)
    }

    fn connect_reader(&self) -> rusqlite::Result<Connection> {
        let reader = with_statement_cache(connect(&self.path)?)?;
        reader.pragma_update(None, "query_only", true)?;
        Ok(reader)
    }
}

fn with_statement_cache(connection: Connection) -> rusqlite::Result<Connection> {
    connection.set_prepared_statement_cache_capacity(CACHED_STATEMENTS);
    // Otherwise SQLite compiles a cached statement again whenever a value such as its limit is bound.
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_QPSG, true)?;
    Ok(connection)
}

fn in_transaction<T, E>(
    connection: &mut Connection,
    work: impl FnOnce(&Connection) -> Result<T, E>,
) -> rusqlite::Result<Result<T, E>> {
    let transaction = connection.transaction()?;
    let result = work(&transaction);
    if result.is_ok() {
        transaction.commit()?;
    }
    Ok(result)
}
