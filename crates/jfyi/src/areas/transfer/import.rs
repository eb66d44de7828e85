//! A file that the command line imports.

use std::{
    fs::{self, File},
    io::Read,
    path::Path,
};

use rusqlite::Connection;

use super::archive::{Archive, UserArchives};
use super::{merge::merge, original};
use crate::areas::tokens;
use crate::base::{Error, Result};

const SQLITE_HEADER: &[u8] = b"SQLite format 3\0";

/// A file that has been read, and is ready to be stored.
pub(crate) struct Import {
    archives: UserArchives,
    /// What had to be changed so that it could be imported.
    pub warnings: Vec<String>,
}

impl Import {
    /// Reads an export or the original server's database, and never writes to it. Blocks.
    pub(crate) fn read(path: &Path) -> Result<Self> {
        let unreadable = |cause| Error::file("read", path, cause);
        let mut file = File::open(path).map_err(unreadable)?;
        let mut content = Vec::new();
        file.by_ref().take(100).read_to_end(&mut content).map_err(unreadable)?;
        if content.starts_with(SQLITE_HEADER) {
            let (path, mut warnings) = (fs::canonicalize(path).map_err(unreadable)?, Vec::new());
            return Ok(Self {
                archives: original::read(&path, &content, &mut warnings)?,
                warnings,
            });
        }
        file.read_to_end(&mut content).map_err(unreadable)?;
        Ok(Self { archives: vec![(None, Archive::parse(&content)?)], warnings: Vec::new() })
    }

    /// Returns a line for each user that says what was added.
    pub(crate) fn store(
        &self,
        db: &Connection,
        importer: &str,
        store_excerpts: bool,
    ) -> Result<Vec<String>> {
        let store = |(name, archive): &(Option<String>, Archive)| {
            let name = name.as_deref().unwrap_or(importer);
            let tally = merge(db, tokens::user_named(db, name)?, archive, store_excerpts)?;
            Ok(format!("{name}: {tally}"))
        };
        self.archives.iter().map(store).collect()
    }
}
