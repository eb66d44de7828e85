//! Which names have changed in some folders, as the kernel tells it.
//!
//! Only Linux has this. Its queue holds an event as soon as the change is made, so reading the
//! queue misses nothing. `notify` hands events over from a thread, with no such promise.

#[cfg(target_os = "linux")]
pub(crate) use linux::FolderEvents;
#[cfg(not(target_os = "linux"))]
pub(crate) use unsupported::FolderEvents;

#[cfg(target_os = "linux")]
mod linux {
    use std::{
        collections::{BTreeSet, HashMap},
        fs,
        path::Path,
        sync::atomic::{AtomicUsize, Ordering},
    };

    use nix::{
        errno::Errno,
        sys::inotify::{AddWatchFlags as Flags, InitFlags, Inotify, WatchDescriptor},
    };

    /// All of a user's programs share one limit, so this process takes a quarter of it at most.
    const SHARE_OF_WATCHES: usize = 4;
    static WATCHES_IN_USE: AtomicUsize = AtomicUsize::new(0);

    pub(crate) struct FolderEvents {
        inotify: Inotify,
        folders: HashMap<WatchDescriptor, String>,
        reserved: usize,
    }

    impl FolderEvents {
        /// `folders` are relative to `root`. Gives nothing unless all of them can be watched.
        pub(crate) fn start(root: &Path, folders: &BTreeSet<String>) -> Option<Self> {
            let limit = fs::read_to_string("/proc/sys/fs/inotify/max_user_watches").ok()?;
            let limit = limit.trim().parse::<usize>().ok()? / SHARE_OF_WATCHES;
            let inotify = Inotify::init(InitFlags::IN_NONBLOCK | InitFlags::IN_CLOEXEC).ok()?;
            let mut events = Self { inotify, folders: HashMap::new(), reserved: folders.len() };
            if WATCHES_IN_USE.fetch_add(events.reserved, Ordering::Relaxed) + events.reserved
                > limit
            {
                return None;
            }
            let reads = Flags::IN_ACCESS | Flags::IN_OPEN | Flags::IN_CLOSE_NOWRITE;
            let wanted = (Flags::IN_ALL_EVENTS - reads) | Flags::IN_DONT_FOLLOW;
            for folder in folders {
                let watch = events.inotify.add_watch(&root.join(folder), wanted).ok()?;
                events.folders.insert(watch, folder.clone());
            }
            Some(events)
        }

        /// The paths that have changed since the last call. Gives nothing if events were lost, or
        /// if a watched folder has itself changed.
        pub(crate) fn changed(&self) -> Option<BTreeSet<String>> {
            let mut paths = BTreeSet::new();
            loop {
                let events = match self.inotify.read_events() {
                    Err(Errno::EAGAIN) => return Some(paths),
                    events => events.ok()?,
                };
                for event in events {
                    let path = Path::new(self.folders.get(&event.wd)?).join(event.name?);
                    paths.insert(path.into_os_string().into_string().ok()?);
                }
            }
        }
    }

    impl Drop for FolderEvents {
        fn drop(&mut self) {
            WATCHES_IN_USE.fetch_sub(self.reserved, Ordering::Relaxed);
        }
    }
}

#[cfg(not(target_os = "linux"))]
mod unsupported {
    use std::{collections::BTreeSet, path::Path};

    pub(crate) enum FolderEvents {}

    impl FolderEvents {
        pub(crate) fn start(_: &Path, _: &BTreeSet<String>) -> Option<Self> {
            None
        }

        pub(crate) fn changed(&self) -> Option<BTreeSet<String>> {
            match *self {}
        }
    }
}
