//! Reads that cannot hang, and writes that happen whole or not at all.

use std::{
    fs,
    io::{self, Read, Write},
    path::Path,
};

use tempfile::NamedTempFile;

pub(crate) const MIB: u64 = 1024 * 1024;
const STAGED: (&str, &str) = (".frond-", ".tmp");

/// Opens a regular file, but no link, folder, pipe or device.
pub(crate) fn open_regular(path: &Path) -> io::Result<fs::File> {
    let regular = |metadata: fs::Metadata| {
        metadata.is_file().then_some(()).ok_or_else(|| io::Error::other("it is not a regular file"))
    };
    regular(fs::symlink_metadata(path)?)?;
    let mut options = fs::File::options();
    // The file may have been swapped for a link or a pipe since the check above.
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::custom_flags(
        &mut options,
        libc::O_NOFOLLOW | libc::O_NONBLOCK,
    );
    let file = options.read(true).open(path)?;
    regular(file.metadata()?)?;
    Ok(file)
}

pub(crate) fn read(path: &Path, limit: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    open_regular(path)?.take(limit + 1).read_to_end(&mut bytes)?;
    check_size(&bytes, limit)?;
    Ok(bytes)
}

pub(crate) fn check_size(bytes: &[u8], limit: u64) -> io::Result<()> {
    if bytes.len() as u64 > limit {
        let cause = format!("it is over the limit of {} MiB. Shorten or split it.", limit / MIB);
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, cause));
    }
    Ok(())
}

/// A synced, hidden file in `folder` that is ready to take the place and permissions of `path`.
pub(crate) fn stage(folder: &Path, path: &Path, bytes: &[u8]) -> io::Result<NamedTempFile> {
    let permissions = match fs::metadata(path) {
        Ok(metadata) => Some(metadata.permissions()),
        Err(error) if error.kind() == io::ErrorKind::NotFound => None,
        Err(error) => return Err(error),
    };
    if permissions.as_ref().is_some_and(fs::Permissions::readonly) {
        return Err(io::Error::other("it is read-only. Make it writable, and try again."));
    }
    let mut builder = tempfile::Builder::new();
    // A new file gets what the umask allows, not the 0600 of a temporary one.
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    let mut staged = builder.prefix(STAGED.0).suffix(STAGED.1).tempfile_in(folder)?;
    if let Some(permissions) = permissions {
        staged.as_file().set_permissions(permissions)?;
    }
    staged.write_all(bytes)?;
    staged.as_file().sync_all()?;
    Ok(staged)
}

/// Removes the files that [`stage`] made before a crash. The caller must hold the folder's lock.
pub(crate) fn clear_staged(folder: &Path) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let name = entry?.file_name();
        if name.to_str().is_some_and(|it| it.starts_with(STAGED.0) && it.ends_with(STAGED.1)) {
            fs::remove_file(folder.join(name))?;
        }
    }
    Ok(())
}

/// Makes `folder` unless it exists, and says whether it is new.
pub(crate) fn create_folder(folder: &Path) -> io::Result<bool> {
    match fs::create_dir(folder) {
        Ok(()) => folder.parent().map_or(Ok(()), sync_folder).map(|()| true),
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => Ok(false),
        Err(error) => Err(error),
    }
}

/// Makes a rename or removal in `folder` outlast a power cut. Windows has no call for it.
pub(crate) fn sync_folder(folder: &Path) -> io::Result<()> {
    if cfg!(unix) { fs::File::open(folder)?.sync_all() } else { Ok(()) }
}

/// Keeps Frond's other threads and processes from writing in `folder` until the result is dropped.
pub(crate) fn lock_folder(folder: &Path) -> io::Result<fs::File> {
    let handle =
        if cfg!(unix) { fs::File::open(folder)? } else { fs::File::create(folder.join(".lock"))? };
    if let Err(error) = handle.lock() {
        // Some network file systems have no locks, and each write still checks its base.
        tracing::warn!(folder = %folder.display(), %error, "writing without a lock");
    }
    Ok(handle)
}
