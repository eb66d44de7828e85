//! Caches a value that is computed from a file until the file changes.

use std::{
    collections::HashMap,
    fs, mem,
    path::{Path, PathBuf},
    time::{Duration, SystemTime},
};

/// File times are coarse, so a file that was written this recently could change again and keep its
/// time.
const FINE_TICK: Duration = Duration::from_millis(20);
/// The tick of file systems that keep whole seconds.
const COARSE_TICK: Duration = Duration::from_secs(2);

pub(crate) struct Cache<T> {
    used: HashMap<PathBuf, (FileVersion, T)>,
    /// From before the last sweep, and not asked for since.
    unused: HashMap<PathBuf, (FileVersion, T)>,
}

impl<T> Default for Cache<T> {
    fn default() -> Self {
        Self { used: HashMap::new(), unused: HashMap::new() }
    }
}

impl<T: Clone> Cache<T> {
    /// Errors are not cached.
    pub(crate) fn get<E>(
        &mut self,
        path: &Path,
        load: impl FnOnce() -> Result<T, E>,
    ) -> Result<T, E> {
        let version = FileVersion::of(path);
        let kept = self.used.remove(path).or_else(|| self.unused.remove(path));
        let value = match kept {
            Some((old, value)) if Some(&old) == version.as_ref() => value,
            _ => load()?,
        };
        if let Some(version) = version {
            self.used.insert(path.into(), (version, value.clone()));
        }
        Ok(value)
    }

    /// Forgets the files that were not asked for between the last two sweeps.
    pub(crate) fn sweep(&mut self) {
        self.unused = mem::take(&mut self.used);
    }
}

#[derive(PartialEq)]
struct FileVersion {
    length: u64,
    modified: SystemTime,
    /// The inode and its change time catch a replacement that kept the modification time.
    #[cfg(unix)]
    inode: (u64, i64, i64),
}

impl FileVersion {
    /// `None` if the file is missing, or so new that its next version could look the same.
    fn of(path: &Path) -> Option<Self> {
        #[cfg(unix)]
        use std::os::unix::fs::MetadataExt;
        let metadata = fs::symlink_metadata(path).ok()?;
        let modified = metadata.modified().ok()?;
        let whole_second =
            modified.duration_since(SystemTime::UNIX_EPOCH).is_ok_and(|it| it.subsec_nanos() == 0);
        let tick = if whole_second { COARSE_TICK } else { FINE_TICK };
        let is_fresh = modified.elapsed().is_ok_and(|age| age < tick);
        (!is_fresh).then_some(Self {
            length: metadata.len(),
            modified,
            #[cfg(unix)]
            inode: (metadata.ino(), metadata.ctime(), metadata.ctime_nsec()),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_loaded_again_only_when_it_has_changed() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a");
        let replace = |text: &str| {
            let staged = tempfile::NamedTempFile::new_in(&folder).unwrap();
            fs::write(&staged, text).unwrap();
            staged.as_file().set_modified(SystemTime::UNIX_EPOCH).unwrap();
            staged.persist(&path).unwrap();
        };
        let (mut cache, mut loads) = (Cache::default(), 0);
        let mut read = || {
            cache.sweep();
            let load = || {
                loads += 1;
                fs::read_to_string(&path)
            };
            cache.get(&path, load).unwrap()
        };

        replace("one");
        assert_eq!([read(), read(), read()], ["one"; 3]);
        replace("two");
        assert_eq!([read(), read()], ["two"; 2]);
        assert_eq!(loads, 2);
    }
}
