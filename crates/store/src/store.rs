use std::{fs::File, mem, path::Path, thread, time::Duration};

use model::{Context, Result};
use rusqlite::Connection;
use rusqlite_migration::M;
use sqlite_file::{CommitListener, Pool};

use crate::{Db, sql::database_error};

/// Append only: a released migration never changes.
const MIGRATIONS: &[M] = &[
    M::up(include_str!("../migrations/1-initial.sql")),
    M::up(include_str!("../migrations/2-turns.sql")),
    M::up(include_str!("../migrations/3-speed.sql")),
    M::up(include_str!("../migrations/4-checkouts.sql")),
    M::up(include_str!("../migrations/5-guards.sql")),
    M::up(include_str!("../migrations/6-history.sql")),
    M::up(include_str!("../migrations/7-forks.sql")),
    M::up(include_str!("../migrations/8-replies.sql")),
];
/// Gives writers in other processes a turn. SQLite does not queue them: they poll.
const PAUSE_BETWEEN_MERGES: Duration = Duration::from_millis(25);

/// The database. Any thread may use it.
pub struct Store {
    pool: Pool,
    on_commit: Box<dyn Fn() + Send + Sync>,
}

impl Store {
    /// Opens the database, creating it or backing it up and migrating it. `on_commit` runs after
    /// each write through it.
    pub fn open(path: &Path, on_commit: impl Fn() + Send + Sync + 'static) -> Result<Self> {
        let lock = path.with_extension("lock");
        let _lock = File::create(&lock)
            .and_then(|file| file.lock().map(|()| file))
            .context(format_args!("Cannot write {}", lock.display()))?;
        let pool = Pool::open(path, MIGRATIONS)
            .context(format_args!("Cannot open the database {}", path.display()))?;
        Ok(Self { pool, on_commit: Box::new(on_commit) })
    }

    /// Calls `on_commit` for the writes of other processes too.
    pub fn listen(&self, on_commit: impl Fn() + Send + Sync + 'static) -> CommitListener {
        CommitListener::start(self.pool.path(), on_commit)
    }

    /// Reads from one consistent snapshot.
    pub fn read<T>(&self, work: impl FnOnce(&Db) -> Result<T>) -> Result<T> {
        self.pool.read(|connection| work(&Db::new(connection))).map_err(database_error)?
    }

    /// Writes in one transaction that survives a crash of Frond, but maybe not a power cut.
    pub fn write<T>(&self, work: impl FnOnce(&Db) -> Result<T>) -> Result<T> {
        self.after_commit(self.pool.write(|connection| in_next_revision(connection, work)))
    }

    /// Writes something that the user typed or decided. It is on the disk when this returns.
    pub fn write_synced<T>(&self, work: impl FnOnce(&Db) -> Result<T>) -> Result<T> {
        self.after_commit(self.pool.write_synced(|connection| in_next_revision(connection, work)))
    }

    /// Wipes the traces of deleted rows from the search index, the file and its log.
    pub fn scrub(&self) -> Result<()> {
        self.merge_search_index()?;
        self.pool.scrub().map_err(database_error)
    }

    /// As [`Self::scrub`], but does not rewrite the file, which would keep other writers waiting.
    pub fn scrub_without_rewriting(&self) -> Result<()> {
        self.merge_search_index()?;
        self.pool.truncate_log().map_err(database_error)
    }

    fn merge_search_index(&self) -> Result<()> {
        // The index only marks a message as deleted until its segments are merged. The first round
        // may just finish a merge that began before the deletion.
        for _ in 0..2 {
            let mut begin = true;
            while self.write(|db| db.merge_search_index(mem::take(&mut begin)))? {
                thread::sleep(PAUSE_BETWEEN_MERGES);
            }
        }
        Ok(())
    }

    fn after_commit<T>(&self, committed: rusqlite::Result<Result<T>>) -> Result<T> {
        committed.map_err(database_error)?.inspect(|_| (self.on_commit)())
    }
}

fn in_next_revision<T>(connection: &Connection, work: impl FnOnce(&Db) -> Result<T>) -> Result<T> {
    let db = Db::new(connection);
    db.execute("UPDATE clock SET revision = revision + 1", [])?;
    work(&db)
}
