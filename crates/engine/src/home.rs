use std::{
    env,
    fs::{DirBuilder, File, TryLockError},
    io,
    path::{self, Path, PathBuf},
};

use directories::ProjectDirs;
use model::{Context, Error, Result};

/// Where Frond keeps its data and settings.
#[derive(Clone)]
pub struct Home {
    data: PathBuf,
    config: PathBuf,
}

impl Home {
    /// `$FROND_HOME`, else the platform's folders.
    pub fn locate() -> Result<Self> {
        if let Some(dir) = env::var_os("FROND_HOME").filter(|dir| !dir.is_empty()) {
            return Ok(Self::at(path::absolute(dir).context("Cannot use FROND_HOME")?));
        }
        let dirs = platform_folders().ok_or_else(|| {
            Error::new("Cannot find your home folder. Set FROND_HOME to a folder for Frond's data.")
        })?;
        Ok(Self { data: dirs.data_dir().into(), config: dirs.config_dir().into() })
    }

    pub fn at(dir: PathBuf) -> Self {
        Self { data: dir.clone(), config: dir }
    }

    /// What `FROND_HOME` must be for another process to find this data. `None` if it needs no value.
    pub(crate) fn chosen_folder(&self) -> Option<&Path> {
        let is_usual = platform_folders().is_some_and(|dirs| dirs.data_dir() == self.data);
        (!is_usual).then_some(&self.data)
    }

    /// A place among the data. Nothing is created.
    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.data.join(name)
    }

    pub(crate) fn settings(&self) -> PathBuf {
        self.config.join("settings.json")
    }

    pub(crate) fn database(&self) -> Result<PathBuf> {
        let data = self.folder("")?;
        #[cfg(unix)]
        for folder in [&data, &self.config].into_iter().filter(|folder| folder.exists()) {
            // Some file systems have no modes, which is no reason not to start.
            if let Err(error) = make_private(folder) {
                tracing::error!("Cannot make {} private: {error}", folder.display());
            }
        }
        Ok(data.join("frond.db"))
    }

    /// Waits until no other thread or process holds the lock of that name. Dropping the file frees it.
    pub(crate) fn lock(&self, name: &str) -> Result<File> {
        self.with_lock_file(name, |file| file.lock().map(|()| file))
    }

    /// Takes a lock that others may hold too, as long as none of them used [`Self::lock`].
    pub(crate) fn lock_shared(&self, name: &str) -> Result<File> {
        self.with_lock_file(name, |file| file.lock_shared().map(|()| file))
    }

    /// Returns `None` where [`Self::lock`] would wait.
    pub(crate) fn try_lock(&self, name: &str) -> Result<Option<File>> {
        self.with_lock_file(name, |file| match file.try_lock() {
            Ok(()) => Ok(Some(file)),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(cause)) => Err(cause),
        })
    }

    fn with_lock_file<T>(&self, name: &str, lock: impl FnOnce(File) -> io::Result<T>) -> Result<T> {
        let path = self.folder("locks")?.join(name);
        File::create(&path).and_then(lock).context(format_args!("Cannot lock {}", path.display()))
    }

    /// A folder among the data, made readable by its owner alone if it is new.
    pub fn folder(&self, name: &str) -> Result<PathBuf> {
        let path = self.path(name);
        let mut builder = DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder
            .recursive(true)
            .create(&path)
            .context(format_args!("Cannot create {}", path.display()))?;
        Ok(path)
    }
}

fn platform_folders() -> Option<ProjectDirs> {
    ProjectDirs::from("", "", "frond")
}

/// A folder that Frond did not create may be open to others. One that all users share, like `/tmp`,
/// is left alone.
#[cfg(unix)]
fn make_private(folder: &Path) -> io::Result<()> {
    use std::os::unix::fs::PermissionsExt;

    const STICKY: u32 = 0o1000;
    match folder.metadata()?.permissions().mode() {
        mode if mode & 0o077 == 0 => Ok(()),
        mode if mode & STICKY != 0 => Err(io::Error::other("it is shared by all users")),
        mode => std::fs::set_permissions(folder, PermissionsExt::from_mode(mode & 0o700)),
    }
}
