use std::{
    fs::File,
    path::{Path, PathBuf},
    sync::{Mutex, PoisonError},
    time::Duration,
};

use model::{Context, Error, Result};
use rusqlite::{Connection, TransactionBehavior};
use rusqlite_migration::{M, Migrations};

use crate::{Db, sql::failure};

/// Append only: a released migration never changes.
const MIGRATIONS: &[M] = &[
    M::up(include_str!("../migrations/1-initial.sql")),
    M::up(include_str!("../migrations/2-turns.sql")),
    M::up(include_str!("../migrations/3-speed.sql")),
];
const BUSY_TIMEOUT: Duration = Duration::from_secs(20);

/// The database, with a connection for each thread that is using it.
pub struct Store {
    path: PathBuf,
    idle: Mutex<Vec<Connection>>,
    on_commit: Box<dyn Fn() + Send + Sync>,
}

impl Store {
    /// Opens the database, creating or migrating it. `on_commit` runs after each write through it.
    pub fn open(path: &Path, on_commit: impl Fn() + Send + Sync + 'static) -> Result<Self> {
        let attempt = || format!("Cannot open the database {}", path.display());
        // SQLite does not wait for a rival while it switches to WAL, and two processes must not
        // both decide to migrate.
        let setup = File::create(path.with_extension("lock")).context(attempt())?;
        setup.lock().context(attempt())?;
        let mut connection = connect(path).context(attempt())?;
        migrate(&mut connection).context(attempt())?;
        Ok(Self {
            path: path.to_owned(),
            idle: Mutex::new(vec![connection]),
            on_commit: Box::new(on_commit),
        })
    }

    /// Reads from one consistent snapshot.
    pub fn read<T>(&self, work: impl FnOnce(&Db) -> Result<T>) -> Result<T> {
        self.with_connection(|connection| {
            work(&Db::new(&*connection.transaction().map_err(failure)?))
        })
    }

    /// Writes in one transaction that survives a crash of Frond, but maybe not a power cut.
    pub fn write<T>(&self, work: impl FnOnce(&Db) -> Result<T>) -> Result<T> {
        self.commit("NORMAL", work)
    }

    /// Writes something that the user typed or decided. It is on the disk when this returns.
    pub fn write_synced<T>(&self, work: impl FnOnce(&Db) -> Result<T>) -> Result<T> {
        self.commit("FULL", work)
    }

    fn commit<T>(&self, synchronous: &str, work: impl FnOnce(&Db) -> Result<T>) -> Result<T> {
        let value = self.with_connection(|connection| {
            connection.pragma_update(None, "synchronous", synchronous).map_err(failure)?;
            let transaction = connection
                .transaction_with_behavior(TransactionBehavior::Immediate)
                .map_err(failure)?;
            let db = Db::new(&transaction);
            db.execute("UPDATE clock SET revision = revision + 1", [])?;
            let value = work(&db)?;
            transaction.commit().map_err(failure)?;
            Ok(value)
        })?;
        (self.on_commit)();
        Ok(value)
    }

    fn with_connection<T>(&self, work: impl FnOnce(&mut Connection) -> Result<T>) -> Result<T> {
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let spare = idle().pop();
        let mut connection = spare.map_or_else(|| connect(&self.path).map_err(failure), Ok)?;
        let result = work(&mut connection);
        idle().push(connection);
        result
    }
}

fn connect(path: &Path) -> rusqlite::Result<Connection> {
    let connection = Connection::open(path)?;
    connection.busy_timeout(BUSY_TIMEOUT)?;
    connection.set_prepared_statement_cache_capacity(64);
    connection.pragma_update(None, "foreign_keys", true)?;
    Ok(connection)
}

fn migrate(connection: &mut Connection) -> Result<(), Box<dyn std::error::Error>> {
    let version: u32 = connection.pragma_query_value(None, "user_version", |row| row.get(0))?;
    if version as usize > MIGRATIONS.len() {
        return Err(Error::new("a newer Frond wrote it. Update Frond to open it.").into());
    }
    connection.pragma_update(None, "journal_mode", "WAL")?;
    Ok(Migrations::from_slice(MIGRATIONS).to_latest(connection)?)
}
