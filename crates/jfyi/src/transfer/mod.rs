//! Export, and import from an export or from the original JFYI server.
//!
//! Either kind of file is first read into an [`Archive`] for each user, so that one piece of code
//! checks, redacts and merges both.

mod archive;
mod export;
mod merge;
mod original;
mod without_tour;

use std::{
    fs::{self, File},
    io::Read,
    path::Path,
};

pub(crate) use self::{
    archive::Archive,
    export::{agents_md, export},
    merge::Tally,
};
use crate::{
    Jfyi,
    caller::UserId,
    error::{Error, Result},
    service::unblock,
    tokens,
};

const SQLITE_HEADER: &[u8] = b"SQLite format 3\0";

/// Adds an export to a user's data: all of it or nothing.
pub(crate) async fn import_export(
    jfyi: &Jfyi,
    user: UserId,
    file: impl AsRef<[u8]> + Send + 'static,
) -> Result<Tally> {
    let archive = unblock(move || Archive::parse(file.as_ref())).await?;
    let may_excerpt = jfyi.settings().store_excerpts;
    jfyi.write_synced(move |db| merge::merge(db, user, &archive, may_excerpt)).await
}

/// A file that has been read, and is ready to be stored.
pub(crate) struct Import {
    /// Each with its user's name, or with none if it goes to the user who imports.
    archives: Vec<(Option<String>, Archive)>,
    /// What had to be changed to fit.
    pub remarks: Vec<String>,
}

impl Import {
    /// Never writes to the file. Blocks.
    pub(crate) fn read(path: &Path) -> Result<Self> {
        let unreadable = |cause| Error::file("read", path, cause);
        let mut file = File::open(path).map_err(unreadable)?;
        let mut content = Vec::new();
        file.by_ref().take(100).read_to_end(&mut content).map_err(unreadable)?;
        if content.starts_with(SQLITE_HEADER) {
            return original::read(&fs::canonicalize(path).map_err(unreadable)?, &content);
        }
        file.read_to_end(&mut content).map_err(unreadable)?;
        Ok(Self { archives: vec![(None, Archive::parse(&content)?)], remarks: Vec::new() })
    }

    /// Stores all of it or nothing, and gives a line for each user on what was added.
    pub(crate) async fn store(self, jfyi: &Jfyi, importer: String) -> Result<Vec<String>> {
        let may_excerpt = jfyi.settings().store_excerpts;
        jfyi.write_synced(move |db| {
            let store = |(name, archive): (Option<String>, Archive)| {
                let name = name.as_ref().unwrap_or(&importer);
                let tally = merge::merge(db, tokens::user_named(db, name)?, &archive, may_excerpt)?;
                Ok(format!("{name}: {tally}"))
            };
            self.archives.into_iter().map(store).collect()
        })
        .await
    }
}
