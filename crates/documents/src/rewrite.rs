//! Changing a text file outside `.frond` as carefully as one inside.

use std::{io, path::Path};

use model::{Context, Error, ErrorCode, Result};

use crate::{File, disk, file::LARGEST_FILE};

impl File {
    /// Puts this version at `path`, whole or not at all, in place of `base` or else of no file.
    /// Any other state gives [`ErrorCode::Conflict`].
    pub fn write_over(&self, path: &Path, base: Option<&Self>) -> Result<()> {
        let attempt = format!("Cannot write {}", path.display());
        let folder = path.parent().unwrap_or(path);
        disk::check_size(self.bytes(), LARGEST_FILE).context(&attempt)?;
        let staged = disk::stage(folder, path, self.bytes()).context(&attempt)?;
        let current = match disk::read(path, LARGEST_FILE) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            read => Some(read.context(&attempt)?),
        };
        if current.as_deref() != base.map(Self::bytes) {
            let message = format!("{attempt}: something else has just changed it. Try again.");
            return Err(Error::coded(ErrorCode::Conflict, message));
        }
        staged.persist(path).context(&attempt)?;
        disk::sync_folder(folder).context(&attempt)
    }
}
