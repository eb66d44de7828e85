use std::{
    env,
    fs::{DirBuilder, File},
    path::{self, PathBuf},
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
        let dirs = ProjectDirs::from("", "", "frond").ok_or_else(|| {
            Error::new("Cannot find your home folder. Set FROND_HOME to a folder for Frond's data.")
        })?;
        Ok(Self { data: dirs.data_dir().into(), config: dirs.config_dir().into() })
    }

    pub fn at(dir: PathBuf) -> Self {
        Self { data: dir.clone(), config: dir }
    }

    pub(crate) fn settings(&self) -> PathBuf {
        self.config.join("settings.json")
    }

    pub(crate) fn database(&self) -> Result<PathBuf> {
        let data = self.folder("")?;
        #[cfg(unix)]
        for folder in [&data, &self.config].into_iter().filter(|folder| folder.exists()) {
            // Some file systems have no modes, which is no reason not to start.
            if let Err(error) = close_to_others(folder) {
                tracing::error!("Cannot make {} private: {error}", folder.display());
            }
        }
        Ok(data.join("frond.db"))
    }

    /// Waits until no other thread or process holds the lock of that name. Dropping the file frees it.
    pub(crate) fn lock(&self, name: &str) -> Result<File> {
        let path = self.folder("locks")?.join(name);
        let locked = File::create(&path).and_then(|file| file.lock().map(|()| file));
        locked.context(format_args!("Cannot lock {}", path.display()))
    }

    /// A folder among the data, made readable by its owner alone if it is new.
    pub fn folder(&self, name: &str) -> Result<PathBuf> {
        let path = self.data.join(name);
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

/// For a folder that was there before Frond. One that is everybody's, like `/tmp`, stays so.
#[cfg(unix)]
fn close_to_others(folder: &path::Path) -> std::io::Result<()> {
    use std::os::unix::fs::PermissionsExt;

    const STICKY: u32 = 0o1000;
    match folder.metadata()?.permissions().mode() {
        mode if mode & 0o077 == 0 => Ok(()),
        mode if mode & STICKY != 0 => Err(std::io::Error::other("it is shared by all users")),
        mode => std::fs::set_permissions(folder, PermissionsExt::from_mode(mode & 0o700)),
    }
}
