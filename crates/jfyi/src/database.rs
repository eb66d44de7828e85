//! The SQLite file, which several processes may use at once.

use std::{
    path::PathBuf,
    sync::{Mutex, MutexGuard, PoisonError},
};

use jiff::Timestamp;
use rusqlite::{Connection, Params, Row, TransactionBehavior, config::DbConfig};
use rusqlite_migration::M;
use sqlite_file::Refusal;

use crate::{
    error::{Error, Result},
    folder::LockedFolder,
};

/// Not `jfyi.db`: that is the original server's file, and has another schema.
pub(crate) const FILE_NAME: &str = "profile.sqlite3";

/// Append only: a released migration never changes.
pub(crate) const MIGRATIONS: &[M] = &[
    M::up(include_str!("../migrations/001_users.sql")),
    M::up(include_str!("../migrations/002_profile.sql")),
    M::up(include_str!("../migrations/003_interactions.sql")),
    M::up(include_str!("../migrations/004_totals.sql")),
    M::up(include_str!("../migrations/005_memory.sql")),
    M::up(include_str!("../migrations/006_artifacts.sql")),
    M::up(include_str!("../migrations/007_corrections.sql")),
    M::up(include_str!("../migrations/008_summarized.sql")),
    M::up(include_str!("../migrations/009_fetches.sql")),
    M::up(include_str!("../migrations/010_tour.sql")),
    M::up(include_str!("../migrations/011_project_aliases.sql")),
];

/// Two connections, so that reads go on while a write waits for another process.
pub(crate) struct Database {
    path: PathBuf,
    reader: Mutex<Connection>,
    writer: Mutex<Connection>,
}

impl Database {
    pub(crate) fn open(folder: &LockedFolder) -> Result<Self> {
        let path = folder.file(FILE_NAME);
        Self::open_file(path.clone()).map_err(|refusal| match refusal {
            // This variant has no place for a backup, which the other message names.
            Refusal::Newer { found, backup: None } => {
                Error::NewerDatabase { path, found, known: MIGRATIONS.len() }
            }
            refusal => Error::system(format_args!("open {}", path.display()), refusal),
        })
    }

    fn open_file(path: PathBuf) -> Result<Self, Refusal> {
        let mut writer = tuned(sqlite_file::open(&path, MIGRATIONS)?)?;
        writer.set_transaction_behavior(TransactionBehavior::Immediate);
        sqlite_file::set_synced(&writer, false)?;
        let reader = tuned(sqlite_file::connect(&path)?)?;
        reader.pragma_update(None, "query_only", true)?;
        Ok(Self { path, reader: Mutex::new(reader), writer: Mutex::new(writer) })
    }

    /// Runs `work` on one consistent snapshot.
    pub(crate) fn read<T>(&self, work: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        transact(&mut locked(&self.reader), work)
    }

    /// Runs `work` in a `BEGIN IMMEDIATE` transaction. An error stores nothing. The commit outlasts
    /// a crash, but maybe not a power cut.
    pub(crate) fn write<T>(&self, work: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        transact(&mut locked(&self.writer), work)
    }

    /// As [`write`](Self::write), for what the user decided. It is on the disk when this returns.
    pub(crate) fn write_synced<T>(&self, work: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        let mut writer = locked(&self.writer);
        sqlite_file::set_synced(&writer, true)?;
        let outcome = transact(&mut writer, work);
        sqlite_file::set_synced(&writer, false)?;
        outcome
    }

    /// Wipes the traces of deleted rows. It takes longer the larger the file is.
    pub(crate) fn scrub(&self) -> Result<()> {
        self.wipe_with(sqlite_file::scrub)
    }

    pub(crate) fn wipe_with(
        &self,
        wipe: fn(&std::path::Path) -> rusqlite::Result<()>,
    ) -> Result<()> {
        wipe(&self.path).map_err(|cause| {
            let action = "wipe the traces of the deleted text from the database";
            Error::system(action, sqlite_file::explain(&cause))
        })
    }

    #[cfg(test)]
    pub(crate) fn connections(&self) -> [&Mutex<Connection>; 2] {
        [&self.reader, &self.writer]
    }
}

/// The present, as the database stores times.
pub(crate) fn now() -> i64 {
    Timestamp::now().as_millisecond()
}

/// The present UTC day, as the database stores days.
pub(crate) fn today() -> i64 {
    now() / 86_400_000
}

/// The stored time in a column.
pub(crate) fn time(row: &Row, column: usize) -> rusqlite::Result<Timestamp> {
    let stored = row.get(column)?;
    Timestamp::from_millisecond(stored)
        .map_err(|_| rusqlite::Error::IntegralValueOutOfRange(column, stored))
}

/// Every row of a query.
pub(crate) fn select<T>(
    db: &Connection,
    query: &str,
    parameters: impl Params,
    read: impl FnMut(&Row) -> rusqlite::Result<T>,
) -> Result<Vec<T>> {
    Ok(db.prepare_cached(query)?.query_map(parameters, read)?.collect::<Result<_, _>>()?)
}

fn tuned(connection: Connection) -> rusqlite::Result<Connection> {
    connection.set_prepared_statement_cache_capacity(128);
    // Otherwise SQLite compiles a cached statement again whenever a value such as its limit is bound.
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_QPSG, true)?;
    Ok(connection)
}

/// A panic rolls its transaction back, so a poisoned connection is still sound.
fn locked(connection: &Mutex<Connection>) -> MutexGuard<'_, Connection> {
    connection.lock().unwrap_or_else(PoisonError::into_inner)
}

fn transact<T>(
    connection: &mut Connection,
    work: impl FnOnce(&Connection) -> Result<T>,
) -> Result<T> {
    let transaction = connection.transaction()?;
    let value = work(&transaction)?;
    transaction.commit()?;
    Ok(value)
}
