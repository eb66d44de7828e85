//! The SQLite file, which several processes may use at once.

use std::{cmp::Ordering, path::Path, sync::Arc};

use jiff::Timestamp;
use parking_lot::Mutex;
use rusqlite::{Connection, Params, Row};
use rusqlite_migration::M;
use sqlite_file::{Pool, Refusal};

use super::error::{Error, Result};
use super::{blocking::unblock, folder::LockedFolder};

/// The name differs from `jfyi.db`, which is the original server's file and has another schema.
pub(crate) const FILE_NAME: &str = "profile.sqlite3";

/// Append only: a released migration never changes.
pub(crate) const MIGRATIONS: &[M] = &[
    M::up(include_str!("../../migrations/001_users.sql")),
    M::up(include_str!("../../migrations/002_profile.sql")),
    M::up(include_str!("../../migrations/003_interactions.sql")),
    M::up(include_str!("../../migrations/004_totals.sql")),
    M::up(include_str!("../../migrations/005_memory.sql")),
    M::up(include_str!("../../migrations/006_artifacts.sql")),
    M::up(include_str!("../../migrations/007_corrections.sql")),
    M::up(include_str!("../../migrations/008_summarized.sql")),
    M::up(include_str!("../../migrations/009_fetches.sql")),
    M::up(include_str!("../../migrations/010_tour.sql")),
    M::up(include_str!("../../migrations/011_project_aliases.sql")),
    M::up(include_str!("../../migrations/012_guards.sql")),
];

pub(crate) struct Database {
    pub pool: Pool,
    /// `data_version` counts only the commits of other connections, so this one does nothing else.
    observer: Mutex<Connection>,
}

impl Database {
    pub(crate) fn open(folder: &LockedFolder) -> Result<Self> {
        let path = folder.file(FILE_NAME);
        let pool = Pool::open(&path, MIGRATIONS).map_err(|refusal| match refusal {
            // This variant cannot name a backup, so a refusal that has one keeps its own message.
            Refusal::Newer { found, backup: None } => {
                Error::NewerDatabase { path: path.clone(), found, known: MIGRATIONS.len() }
            }
            refusal => Error::failed(format_args!("open {}", path.display()), refusal),
        })?;
        Ok(Self { pool, observer: Mutex::new(sqlite_file::connect(&path)?) })
    }

    /// Runs `work` on one consistent snapshot.
    pub(crate) fn read<T>(&self, work: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        self.pool.read(work)?
    }

    /// Runs `work` in one transaction. An error stores nothing. The commit outlasts a crash, but
    /// maybe not a power cut.
    pub(crate) fn write<T>(&self, work: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        self.pool.write(work)?
    }

    /// As [`write`](Self::write), off the async threads.
    pub(crate) async fn write_async<T: Send + 'static>(
        self: Arc<Self>,
        work: impl FnOnce(&Connection) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        unblock(move || self.write(work)).await
    }

    /// As [`write`](Self::write), for what the user decided. It is on the disk when this returns.
    pub(crate) fn write_synced<T>(&self, work: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        self.pool.write_synced(work)?
    }

    /// A number that changes with every commit, by any process.
    pub(crate) fn revision(&self) -> Result<i64> {
        Ok(self.observer.lock().pragma_query_value(None, "data_version", |row| row.get(0))?)
    }

    /// Wipes the traces of deleted rows. It takes longer the larger the file is.
    pub(crate) fn scrub(&self) -> Result<()> {
        self.pool.scrub().map_err(not_wiped)
    }

    /// As [`scrub`](Self::scrub), but only for the write-ahead log, which is quick.
    pub(crate) fn truncate_log(&self) -> Result<()> {
        self.pool.truncate_log().map_err(not_wiped)
    }
}

/// The folder's database as it is, or none if it has yet to be created.
pub(crate) fn open_read_only(folder: &Path) -> Result<Option<Connection>> {
    let path = folder.join(FILE_NAME);
    if !path.try_exists().map_err(|cause| Error::file("read", &path, cause))? {
        return Ok(None);
    }
    let connection = sqlite_file::connect_read_only(&path)?;
    let found: u32 = connection.pragma_query_value(None, "user_version", |row| row.get(0))?;
    let known = MIGRATIONS.len();
    match (found as usize).cmp(&known) {
        Ordering::Equal => Ok(Some(connection)),
        Ordering::Greater => Err(Error::NewerDatabase { path, found, known }),
        Ordering::Less if found == 0 => Ok(None),
        Ordering::Less => Err(Error::OlderDatabase { path, found, known }),
    }
}

fn not_wiped(cause: rusqlite::Error) -> Error {
    Error::failed("wipe the traces of the deleted text", Error::Database(cause))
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
