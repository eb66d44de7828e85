//! Copies from before a migration: `backups/NAME.schema-N` beside the database `NAME`.

use std::{
    cmp::Reverse,
    fs::{self, File},
    io,
    path::{Path, PathBuf},
};

use rusqlite::{Connection, MAIN_DB};

use crate::errors::explain;

const MAX_BACKUPS: usize = 3;

pub(crate) struct Backups {
    folder: PathBuf,
    prefix: String,
}

impl Backups {
    pub(crate) fn of(database: &Path) -> Self {
        let name = database.file_name().unwrap_or_default().display();
        Self { folder: database.with_file_name("backups"), prefix: format!("{name}.schema-") }
    }

    /// The copy gets its final name only once it is complete and synced.
    pub(crate) fn take(&self, source: &Connection, schema: usize) -> io::Result<()> {
        let mut folder = fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut folder, 0o700);
        folder.recursive(true).create(&self.folder)?;

        let partial = self.path("partial");
        create_private(&partial)?.set_len(0)?;
        if let Err(cause) = copy(source, &partial) {
            fs::remove_file(&partial)?;
            return Err(io::Error::other(explain(&cause)));
        }
        File::options().write(true).open(&partial)?.sync_all()?;
        fs::rename(&partial, self.path(schema))?;
        if cfg!(unix) {
            File::open(&self.folder)?.sync_all()?;
        }
        let others = self.schemas().into_iter().filter(|other| *other != schema);
        others.skip(MAX_BACKUPS - 1).try_for_each(|old| fs::remove_file(self.path(old)))
    }

    /// The latest copy that a program which knows the schemas up to `known` can open.
    pub(crate) fn usable(&self, known: usize) -> Option<PathBuf> {
        self.schemas().into_iter().find(|schema| *schema <= known).map(|schema| self.path(schema))
    }

    /// Latest first.
    fn schemas(&self) -> Vec<usize> {
        let files = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let mut schemas: Vec<usize> = files
            .filter_map(|file| file.file_name().to_str()?.strip_prefix(&self.prefix)?.parse().ok())
            .collect();
        schemas.sort_by_key(|schema| Reverse(*schema));
        schemas
    }

    fn path(&self, schema: impl std::fmt::Display) -> PathBuf {
        self.folder.join(format!("{}{schema}", self.prefix))
    }
}

/// SQLite's backup API sees the commits that are still in the log, which copying the file would miss.
fn copy(source: &Connection, to: &Path) -> rusqlite::Result<()> {
    source.backup(MAIN_DB, to, None::<fn(_)>)?;
    // Without this, opening the copy would leave a log file beside it.
    Connection::open(to)?.pragma_update(None, "journal_mode", "DELETE")
}

/// SQLite would make the file readable by all. Its log gets the same mode as the file.
pub(crate) fn create_private(path: &Path) -> io::Result<File> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.write(true).create(true).truncate(false).open(path)
}
