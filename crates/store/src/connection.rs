use std::{
    fs::File,
    mem,
    path::{Path, PathBuf},
    sync::{Mutex, PoisonError},
    thread,
    time::Duration,
};

use model::{Context, Result};
use rusqlite::{Connection, TransactionBehavior};
use rusqlite_migration::M;

use crate::{Db, sql::failure};

/// Append only: a released migration never changes.
const MIGRATIONS: &[M] = &[
    M::up(include_str!("../migrations/1-initial.sql")),
    M::up(include_str!("../migrations/2-turns.sql")),
    M::up(include_str!("../migrations/3-speed.sql")),
    M::up(include_str!("../migrations/4-checkouts.sql")),
];
const CACHED_STATEMENTS: usize = 64;
/// SQLite has no queue of writers: one that waits only looks again now and then.
const ROOM_FOR_OTHERS: Duration = Duration::from_millis(25);

/// The database, with a connection for each thread that is using it.
pub struct Store {
    path: PathBuf,
    idle: Mutex<Vec<Connection>>,
    on_commit: Box<dyn Fn() + Send + Sync>,
}

impl Store {
    /// Opens the database, creating it or backing it up and migrating it. `on_commit` runs after
    /// each write through it.
    pub fn open(path: &Path, on_commit: impl Fn() + Send + Sync + 'static) -> Result<Self> {
        let attempt = || format!("Cannot open the database {}", path.display());
        let lock = path.with_extension("lock");
        let _alone = File::create(&lock)
            .and_then(|file| file.lock().map(|()| file))
            .context(format_args!("Cannot write {}", lock.display()))?;
        let connection = sqlite_file::open(path, MIGRATIONS).context(attempt())?;
        connection.set_prepared_statement_cache_capacity(CACHED_STATEMENTS);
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
        self.commit(false, work)
    }

    /// Writes something that the user typed or decided. It is on the disk when this returns.
    pub fn write_synced<T>(&self, work: impl FnOnce(&Db) -> Result<T>) -> Result<T> {
        self.commit(true, work)
    }

    /// Wipes the traces of deleted rows from the search index, the file and its log.
    pub fn scrub(&self) -> Result<()> {
        self.merge_search_index()?;
        sqlite_file::scrub(&self.path).map_err(failure)
    }

    /// As [`Self::scrub`], but does not rewrite the file, which would keep other writers waiting.
    pub fn scrub_without_rewriting(&self) -> Result<()> {
        self.merge_search_index()?;
        sqlite_file::empty_log(&self.path).map_err(failure)
    }

    fn merge_search_index(&self) -> Result<()> {
        // The index only marks a message as deleted until its segments are merged. The first round
        // may just finish a merge that began before the deletion.
        for _ in 0..2 {
            let mut begin = true;
            while self.write(|db| db.merge_search_index(mem::take(&mut begin)))? {
                thread::sleep(ROOM_FOR_OTHERS);
            }
        }
        Ok(())
    }

    fn commit<T>(&self, synced: bool, work: impl FnOnce(&Db) -> Result<T>) -> Result<T> {
        let value = self.with_connection(|connection| {
            sqlite_file::set_synced(connection, synced).map_err(failure)?;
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
    let connection = sqlite_file::connect(path)?;
    connection.set_prepared_statement_cache_capacity(CACHED_STATEMENTS);
    Ok(connection)
}
