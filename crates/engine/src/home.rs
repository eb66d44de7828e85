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
        Ok(self.folder("")?.join("frond.db"))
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
