//! Single files, and all that differs between platforms.

use std::{
    fs::{self, Metadata},
    io::{self, ErrorKind, Read},
    path::{Path, PathBuf},
    time::{SystemTime, UNIX_EPOCH},
};

pub(crate) use platform::{
    make_folder, make_link, make_private_folder, mode, set_folder_mode, set_mode, sync_folder,
};
use serde::{Deserialize, Serialize};

use crate::{
    limits::{MAX_FILE_BYTES, MIB},
    version::Kind,
};

/// The metadata that shows whether a file has changed. Times are nanoseconds since 1970.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Stat {
    /// `None` for anything but a file or a link.
    pub kind: Option<Kind>,
    pub size: u64,
    pub modified: i64,
    /// Unlike `modified`, this cannot be set back by a program.
    pub changed: i64,
    /// Not every file system keeps it.
    pub created: Option<i64>,
    /// 0 where the system does not tell.
    pub inode: u64,
    /// Whether it is a file with more than one name.
    pub hard_linked: bool,
}

/// What stays the same when a file or folder is moved. The time guards against a reused inode.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Identity(u64, i64);

impl Stat {
    pub(crate) fn of(metadata: &Metadata) -> Self {
        let modified = metadata.modified().map_or(0, nanoseconds);
        let (changed, inode, names) =
            platform::change_time_inode_and_names(metadata).unwrap_or((modified, 0, 1));
        let kind = if metadata.is_symlink() {
            Some(Kind::Link)
        } else {
            metadata.is_file().then(|| Kind::File(platform::mode(metadata)))
        };
        let (size, created) = (metadata.len(), metadata.created().ok().map(nanoseconds));
        let hard_linked = kind.is_some() && names > 1;
        Self { kind, size, modified, changed, created, inode, hard_linked }
    }

    /// `None` for a hard-linked file: finding it under another name does not show that it moved.
    pub(crate) fn identity(&self) -> Option<Identity> {
        let is_known = self.inode != 0 && !self.hard_linked;
        is_known.then(|| Identity(self.inode, self.created.unwrap_or(self.modified)))
    }

    /// A move or a new hard link sets `changed` too, and is no edit.
    pub(crate) fn has_same_content(&self, other: &Self) -> bool {
        Self { changed: other.changed, hard_linked: other.hard_linked, ..*self } == *other
    }

    /// The kind of file, if its content is worth reading.
    pub(crate) fn copyable(&self) -> Result<Kind, Omission> {
        let kind = self.kind.ok_or(Omission::Special)?;
        if self.size > MAX_FILE_BYTES { Err(Omission::TooLarge) } else { Ok(kind) }
    }
}

pub(crate) fn nanoseconds(time: SystemTime) -> i64 {
    time.duration_since(UNIX_EPOCH)
        .map_or(0, |since| since.as_nanos().try_into().unwrap_or(i64::MAX))
}

/// Why there is no copy of something.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Omission {
    TooLarge,
    Unreadable,
    NotUnicode,
    Special,
    Ignored,
    UnreadableFolder,
    Reserved,
    PastLimit,
}

impl std::fmt::Display for Omission {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::TooLarge => write!(formatter, "It is larger than {} MiB", MAX_FILE_BYTES / MIB),
            Self::Unreadable => formatter.write_str("It could not be read"),
            Self::NotUnicode => formatter.write_str("Its name is not valid Unicode"),
            Self::Special => formatter.write_str("It is a pipe, a socket or a device"),
            Self::Ignored => formatter.write_str("An ignore rule covers it"),
            Self::UnreadableFolder => formatter.write_str("Its folder could not be read"),
            Self::Reserved => formatter.write_str("Snapshots leave out .git and .frond"),
            Self::PastLimit => formatter.write_str("It is new, and too large to keep a copy of"),
        }
    }
}

/// A file's bytes or a link's target. Nothing if it has gone since `stat` was taken.
pub(crate) fn read(path: &Path, stat: &Stat) -> Result<Option<(Kind, Vec<u8>)>, Omission> {
    let kind = stat.copyable()?;
    let read = match kind {
        Kind::Link => fs::read_link(path).map(|to| to.into_os_string().into_encoded_bytes()),
        Kind::File(_) => platform::open_without_waiting(path).and_then(|file| {
            let mut bytes = Vec::with_capacity(stat.size as usize + 1);
            file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes).map(|_| bytes)
        }),
    };
    match if_present(read).map_err(|_| Omission::Unreadable)? {
        Some(bytes) if bytes.len() as u64 > MAX_FILE_BYTES => Err(Omission::TooLarge),
        bytes => Ok(bytes.map(|bytes| (kind, bytes))),
    }
}

pub(crate) fn if_present<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            Ok(None)
        }
        result => result.map(Some),
    }
}

pub(crate) fn is_folder(location: &Path) -> bool {
    folder_mode(location).is_some()
}

/// `None` for anything but a real folder, including a link to one.
pub(crate) fn folder_mode(location: &Path) -> Option<u32> {
    fs::symlink_metadata(location).ok().filter(Metadata::is_dir).as_ref().map(mode)
}

pub(crate) fn paths_in(folder: &Path) -> io::Result<Vec<PathBuf>> {
    fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect()
}

#[cfg(unix)]
mod platform {
    use std::{
        ffi::OsStr,
        fs::{DirBuilder, File, Metadata, Permissions},
        io,
        os::unix::{
            ffi::OsStrExt,
            fs::{DirBuilderExt, MetadataExt, OpenOptionsExt, PermissionsExt, symlink},
        },
        path::Path,
    };

    pub(super) fn change_time_inode_and_names(metadata: &Metadata) -> Option<(i64, u64, u64)> {
        let seconds = metadata.ctime().saturating_mul(1_000_000_000);
        Some((seconds.saturating_add(metadata.ctime_nsec()), metadata.ino(), metadata.nlink()))
    }

    pub(crate) fn mode(metadata: &Metadata) -> u32 {
        metadata.mode() & 0o7777
    }

    pub(crate) fn set_mode(file: &File, mode: u32) -> io::Result<()> {
        file.set_permissions(Permissions::from_mode(mode))
    }

    /// The file may have become a pipe or a link since it was listed.
    pub(super) fn open_without_waiting(path: &Path) -> io::Result<File> {
        File::options().read(true).custom_flags(libc::O_NONBLOCK | libc::O_NOFOLLOW).open(path)
    }

    pub(crate) fn make_link(target: &[u8], path: &Path) -> io::Result<()> {
        symlink(OsStr::from_bytes(target), path)
    }

    /// The folder is never more open than `mode`, and the umask does not narrow it.
    pub(crate) fn make_folder(path: &Path, mode: u32) -> io::Result<()> {
        DirBuilder::new().mode(mode).create(path)?;
        set_folder_mode(path, mode)
    }

    pub(crate) fn set_folder_mode(path: &Path, mode: u32) -> io::Result<()> {
        std::fs::set_permissions(path, Permissions::from_mode(mode))
    }

    pub(crate) fn make_private_folder(path: &Path) -> io::Result<()> {
        DirBuilder::new().recursive(true).mode(0o700).create(path)
    }

    pub(crate) fn sync_folder(path: &Path) -> io::Result<()> {
        match File::open(path)?.sync_all() {
            // Some network file systems cannot sync a folder.
            Err(error) if error.kind() == io::ErrorKind::InvalidInput => Ok(()),
            result => result,
        }
    }
}

#[cfg(windows)]
mod platform {
    use std::{
        fs::{self, File, Metadata},
        io,
        path::Path,
    };

    pub(super) fn change_time_inode_and_names(_: &Metadata) -> Option<(i64, u64, u64)> {
        None
    }

    pub(crate) fn mode(metadata: &Metadata) -> u32 {
        if metadata.permissions().readonly() { 0o444 } else { 0o644 }
    }

    pub(crate) fn set_mode(file: &File, mode: u32) -> io::Result<()> {
        let mut permissions = file.metadata()?.permissions();
        permissions.set_readonly(mode & 0o200 == 0);
        file.set_permissions(permissions)
    }

    pub(super) fn open_without_waiting(path: &Path) -> io::Result<File> {
        File::open(path)
    }

    pub(crate) fn make_link(target: &[u8], path: &Path) -> io::Result<()> {
        let target = str::from_utf8(target).map_err(io::Error::other)?;
        if path.with_file_name(target).is_dir() {
            std::os::windows::fs::symlink_dir(target, path)
        } else {
            std::os::windows::fs::symlink_file(target, path)
        }
    }

    pub(crate) fn make_folder(path: &Path, _: u32) -> io::Result<()> {
        fs::create_dir(path)
    }

    pub(crate) fn set_folder_mode(_: &Path, _: u32) -> io::Result<()> {
        Ok(())
    }

    pub(crate) fn make_private_folder(path: &Path) -> io::Result<()> {
        fs::create_dir_all(path)
    }

    pub(crate) fn sync_folder(_: &Path) -> io::Result<()> {
        Ok(())
    }
}
