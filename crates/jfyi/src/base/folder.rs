//! The data folder, which only its owner may read.

use std::{
    fs::{self, File, OpenOptions},
    io::{self, Write},
    path::{Path, PathBuf},
};

use super::error::{Error, Result};

/// The data folder, locked against other processes that are starting up.
///
/// SQLite's busy time-out covers neither the switch to WAL nor the gap between reading the schema
/// version and migrating, and two processes must not each generate a secret.
pub(crate) struct LockedFolder {
    path: PathBuf,
    _lock: File,
}

impl LockedFolder {
    pub(crate) fn acquire(path: &Path) -> Result<Self> {
        create(path).map_err(|cause| Error::file("create the data folder", path, cause))?;
        let lock_path = path.join("startup.lock");
        let lock = open_private(&lock_path)
            .and_then(|file| file.lock().map(|()| file))
            .map_err(|cause| Error::file("lock", &lock_path, cause))?;
        Ok(Self { path: path.to_owned(), _lock: lock })
    }

    pub(crate) fn file(&self, name: &str) -> PathBuf {
        self.path.join(name)
    }

    /// The secret in the file `name`, generated on first use.
    pub(crate) fn secret(&self, name: &str) -> Result<String> {
        let path = self.file(name);
        let stored = match fs::read_to_string(&path) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => String::new(),
            read => read.map_err(|cause| Error::file("read", &path, cause))?,
        };
        if !stored.trim().is_empty() {
            return Ok(stored.trim().to_owned());
        }
        let secret = random_secret()?;
        open_private(&path)
            .and_then(|mut file| file.write_all(secret.as_bytes()).and_then(|()| file.sync_all()))
            .map_err(|cause| Error::file("write", &path, cause))?;
        Ok(secret)
    }
}

/// 256 random bits in hexadecimal.
pub(crate) fn random_secret() -> Result<String> {
    let mut bytes = [0; 32];
    getrandom::fill(&mut bytes).map_err(|cause| Error::failed("generate a secret", cause))?;
    Ok(hex::encode(bytes))
}

fn create(path: &Path) -> io::Result<()> {
    fs::create_dir_all(path)?;
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;

        // A sticky folder, such as `/tmp`, is shared and keeps its mode. There, and in a folder of
        // another owner, only the files' own modes protect the data.
        let mode = path.metadata()?.permissions().mode();
        if mode & 0o077 != 0
            && mode & 0o1000 == 0
            && let Err(error) = fs::set_permissions(path, PermissionsExt::from_mode(mode & 0o700))
        {
            tracing::warn!(%error, folder = %path.display(), "could not make the folder private");
        }
    }
    Ok(())
}

/// Creates a folder and its missing parents, each owner-only.
pub(crate) fn create_private(path: &Path) -> io::Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path)
}

fn open_private(path: &Path) -> io::Result<File> {
    let mut options = OpenOptions::new();
    options.write(true).create(true).truncate(false);
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.open(path)
}

/// The data folder when neither `--data-dir` nor `FROND_HOME` is set.
pub(crate) fn platform_folder() -> Option<PathBuf> {
    Some(directories::ProjectDirs::from("", "", "frond")?.data_dir().join("jfyi"))
}

pub(crate) fn data_dir_option(folder: &Path) -> String {
    format!(" --data-dir {}", quote(&folder.to_string_lossy()))
}

/// Quotes a word for a POSIX shell.
pub(crate) fn quote(word: &str) -> String {
    if word.chars().all(|letter| letter.is_ascii_alphanumeric() || "/:._-".contains(letter)) {
        return word.to_owned();
    }
    format!("'{}'", word.replace('\'', r"'\''"))
}
