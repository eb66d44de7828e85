use std::{
    fmt, fs,
    path::{Path, PathBuf},
};

use rusqlite::{Connection, OptionalExtension, config::DbConfig};
use rusqlite_migration::{M, Migrations};

use crate::{
    backups::{Backups, create_private},
    connection::{configure, connect_without_reading, size_in_bytes},
    errors::{explain, is_corruption},
};

/// Checking reads every page, so a larger file is checked only before it is migrated.
const MAX_ALWAYS_CHECKED_BYTES: i64 = 4 << 20;
const CHECK_ALL: &str = "SELECT * FROM pragma_quick_check WHERE quick_check != 'ok'";
/// Leaves out the decoding of a search index, which takes most of the time.
const CHECK_TABLES: &str = "SELECT quick_check FROM sqlite_schema AS t, pragma_quick_check(t.name)
    WHERE t.type = 'table' AND t.rootpage > 0 AND quick_check != 'ok'";

/// Why a database was not opened, worded to follow a colon.
#[derive(Debug)]
pub enum Refusal {
    Newer { found: u32, backup: Option<PathBuf> },
    Damaged { detail: String, backup: Option<PathBuf> },
    Failed(String),
}

/// Opens the database in WAL mode. It is created if it is missing, and backed up and migrated if it
/// is old. If it is newer or damaged, neither it nor its log is changed.
///
/// The caller must keep other processes from opening it at the same time: SQLite does not wait for
/// them while it switches to WAL, and only one of them may migrate.
pub fn open(path: &Path, migrations: &[M]) -> Result<Connection, Refusal> {
    let backups = Backups::of(path);
    let mut opened = open_checked(path, migrations, &backups);
    if let Err(Refusal::Newer { backup, .. } | Refusal::Damaged { backup, .. }) = &mut opened {
        *backup = backups.usable(migrations.len());
    }
    opened
}

fn open_checked(path: &Path, migrations: &[M], backups: &Backups) -> Result<Connection, Refusal> {
    match fs::metadata(path) {
        // SQLite would take it for a new database, and delete the log.
        Ok(file) if file.len() == 0 && has_log(path) => return Err(damaged("it is empty")),
        // Closing any handle on the file would drop the POSIX locks that this process holds on it.
        Ok(_) => {}
        Err(_) => drop(create_private(path).map_err(|cause| Refusal::Failed(cause.to_string()))?),
    }
    let mut connection = connect_without_reading(path)?;
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
    let schema = checked_schema(&connection, migrations.len())?;
    configure(&connection)?;
    if (1..migrations.len()).contains(&schema) {
        backups.take(&connection, schema).map_err(|cause| {
            Refusal::Failed(format!("it needs an upgrade, but its backup failed: {cause}"))
        })?;
        // Earlier versions may have left deleted text in free pages.
        connection.execute_batch("VACUUM")?;
    }
    connection.pragma_update(None, "journal_mode", "WAL")?;
    Migrations::from_slice(migrations).to_latest(&mut connection).map_err(|error| match error {
        rusqlite_migration::Error::RusqliteError { err, .. } => err.into(),
        other => Refusal::Failed(other.to_string()),
    })?;
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, false)?;
    Ok(connection)
}

/// Checks the database without writing to it, and returns how many migrations it has had.
fn checked_schema(connection: &Connection, known: usize) -> Result<usize, Refusal> {
    let found: i32 = connection.pragma_query_value(None, "user_version", |row| row.get(0))?;
    let found = u32::try_from(found).map_err(|_| damaged("its schema number is negative"))?;
    let schema = found as usize;
    if schema > known {
        return Err(Refusal::Newer { found, backup: None });
    }
    let has_tables = connection.prepare("SELECT 1 FROM sqlite_schema")?.exists([])?;
    if has_tables != (schema > 0) {
        return Err(damaged("its tables do not match its schema number"));
    }
    let check = if schema < known {
        CHECK_ALL
    } else if size_in_bytes(connection)? <= MAX_ALWAYS_CHECKED_BYTES {
        CHECK_TABLES
    } else {
        return Ok(schema);
    };
    match connection.query_row(check, [], |row| row.get::<_, String>(0)).optional()? {
        Some(fault) => Err(damaged(fault.lines().nth(1).unwrap_or(&fault))),
        None => Ok(schema),
    }
}

fn has_log(path: &Path) -> bool {
    let mut log = path.as_os_str().to_owned();
    log.push("-wal");
    fs::metadata(log).is_ok_and(|log| log.len() > 0)
}

fn damaged(detail: impl ToString) -> Refusal {
    Refusal::Damaged { detail: detail.to_string(), backup: None }
}

impl From<rusqlite::Error> for Refusal {
    fn from(error: rusqlite::Error) -> Self {
        if is_corruption(&error) { damaged(error) } else { Self::Failed(explain(&error)) }
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        const MOVE: &str = "move it away with its -wal and -shm files";
        let backup = match self {
            Self::Failed(cause) => return out.write_str(cause),
            Self::Newer { backup, .. } => {
                write!(out, "a newer version wrote it. Update this program to open it.")?;
                backup
            }
            Self::Damaged { detail, backup } => {
                write!(out, "it is damaged ({detail}). It was left as it is.")?;
                backup
            }
        };
        match backup {
            Some(backup) => write!(
                out,
                " To go back to the backup from before an upgrade, {MOVE} and copy {} to its place.",
                backup.display()
            ),
            None => write!(out, " There is no backup. To start afresh, {MOVE}."),
        }
    }
}

impl std::error::Error for Refusal {}
