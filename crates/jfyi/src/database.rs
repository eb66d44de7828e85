//! The SQLite file, which several processes may use at once.

use std::{
    path::Path,
    sync::{Mutex, PoisonError},
    time::Duration,
};

use jiff::Timestamp;
use rusqlite::{Connection, Params, Row, TransactionBehavior, config::DbConfig};
use rusqlite_migration::{M, Migrations};

use crate::{
    error::{Error, Result},
    folder::LockedFolder,
};

/// Not `jfyi.db`: that is the original server's file, and has another schema.
pub(crate) const FILE_NAME: &str = "profile.sqlite3";

const BUSY_TIMEOUT: Duration = Duration::from_secs(10);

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
];

/// Two connections, so that reads go on while a write waits for another process.
pub(crate) struct Database {
    reader: Mutex<Connection>,
    writer: Mutex<Connection>,
}

impl Database {
    pub(crate) fn open(folder: &LockedFolder) -> Result<Self> {
        let path = folder.private_file(FILE_NAME)?;
        Self::open_file(&path).map_err(|error| match error {
            Error::Database(cause) => Error::system(format_args!("open {}", path.display()), cause),
            other => other,
        })
    }

    fn open_file(path: &Path) -> Result<Self> {
        let mut writer = connect(path)?;
        let found: u32 = writer.pragma_query_value(None, "user_version", |row| row.get(0))?;
        let known = MIGRATIONS.len();
        if found as usize > known {
            return Err(Error::NewerDatabase { path: path.to_owned(), found, known });
        }
        writer.execute_batch(
            "PRAGMA journal_mode = WAL;
             PRAGMA synchronous = NORMAL;
             PRAGMA foreign_keys = ON;
             PRAGMA secure_delete = ON;",
        )?;
        writer.set_transaction_behavior(TransactionBehavior::Immediate);
        Migrations::from_slice(MIGRATIONS)
            .to_latest(&mut writer)
            .map_err(|cause| Error::system(format_args!("migrate {}", path.display()), cause))?;

        let reader = connect(path)?;
        reader.pragma_update(None, "query_only", true)?;
        Ok(Self { reader: Mutex::new(reader), writer: Mutex::new(writer) })
    }

    /// Runs `work` on one consistent snapshot.
    pub(crate) fn read<T>(&self, work: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        transact(&self.reader, work)
    }

    /// Runs `work` in a `BEGIN IMMEDIATE` transaction. An error stores nothing.
    pub(crate) fn write<T>(&self, work: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        transact(&self.writer, work)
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

fn connect(path: &Path) -> Result<Connection> {
    let connection = Connection::open(path)?;
    connection.busy_timeout(BUSY_TIMEOUT)?;
    connection.set_prepared_statement_cache_capacity(128);
    // Otherwise SQLite compiles a cached statement again whenever a value such as its limit is bound.
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_QPSG, true)?;
    Ok(connection)
}

fn transact<T>(
    connection: &Mutex<Connection>,
    work: impl FnOnce(&Connection) -> Result<T>,
) -> Result<T> {
    // A panic rolls its transaction back, so a poisoned connection is still sound.
    let mut connection = connection.lock().unwrap_or_else(PoisonError::into_inner);
    let transaction = connection.transaction()?;
    let value = work(&transaction)?;
    transaction.commit()?;
    Ok(value)
}
