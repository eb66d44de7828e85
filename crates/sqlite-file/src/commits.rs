//! Tells other processes of a commit, which SQLite does not do.
//!
//! A writer touches a file beside the database, and listeners watch that file. Watching the log
//! would not do: it is written before the commit is visible, and on macOS an open file raises no events.

use std::{
    fs::File,
    io::{ErrorKind, Write},
    path::{Path, PathBuf},
    sync::{
        Arc,
        mpsc::{self, RecvTimeoutError, Sender},
    },
    thread,
    time::Duration,
};

use notify::{Config, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};

const POLL_EVERY: Duration = Duration::from_millis(250);

/// Listens until it is dropped.
pub struct CommitListener {
    _watcher: Option<RecommendedWatcher>,
    _polling: Option<Sender<()>>,
}

impl CommitListener {
    /// Calls `on_commit` after the commits of all processes, and now and then without one.
    pub fn start(database: &Path, on_commit: impl Fn() + Send + Sync + 'static) -> Self {
        let on_commit = Arc::new(on_commit);
        let handler = on_commit.clone();
        match watch(&marker(database), move |_| handler()) {
            Ok(watcher) => Self { _watcher: Some(watcher), _polling: None },
            Err(cause) => {
                // Linux limits the watchers of a user, and editors can use them all up.
                tracing::warn!(%cause, "cannot watch {}, so it is polled", database.display());
                let (polling, dropped) = mpsc::channel();
                thread::spawn(move || {
                    while dropped.recv_timeout(POLL_EVERY) == Err(RecvTimeoutError::Timeout) {
                        on_commit();
                    }
                });
                Self { _watcher: None, _polling: Some(polling) }
            }
        }
    }
}

/// Wakes the listeners of a database. [`Pool`](crate::Pool) does it for its own commits.
pub fn wake_listeners(database: &Path) {
    let touched = File::options().write(true).open(marker(database));
    // The file is missing until somebody listens.
    if let Err(cause) = touched.and_then(|mut file| file.write_all(b"\n"))
        && cause.kind() != ErrorKind::NotFound
    {
        tracing::warn!(%cause, "cannot tell other processes that {} changed", database.display());
    }
}

fn watch(marker: &Path, handler: impl notify::EventHandler) -> notify::Result<RecommendedWatcher> {
    // Writing the byte now reserves its room, so that commits are still told on a full disk.
    File::options().write(true).create(true).truncate(false).open(marker)?.write_all(b"\n")?;
    let config = Config::default().with_event_kinds(EventKindMask::CORE);
    let mut watcher = RecommendedWatcher::new(handler, config)?;
    watcher.watch(marker, RecursiveMode::NonRecursive)?;
    Ok(watcher)
}

fn marker(database: &Path) -> PathBuf {
    database.with_extension("changed")
}
