//! Tells which of the agents' files have changed, without polling.

use std::{
    collections::{BTreeSet, HashSet},
    path::{Path, PathBuf},
    sync::mpsc::{self, Receiver, Sender},
    time::{Duration, Instant},
};

use model::{Context, Result};
use notify::{Config, Event, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};

use super::source::is_session_file;

/// An agent writes many records a second, and they are read together.
const GATHER: Duration = Duration::from_millis(500);

enum Message {
    Changed(notify::Result<Event>),
    Stop,
}

/// Dropping it ends the [`Changes`].
pub(super) struct Following(Sender<Message>);

pub(super) struct Changes {
    places: Vec<PathBuf>,
    watcher: RecommendedWatcher,
    watched: HashSet<PathBuf>,
    messages: Receiver<Message>,
}

pub(super) fn channel() -> Result<(Following, Changes)> {
    let (sender, messages) = mpsc::channel();
    let events = sender.clone();
    let forward = move |event| _ = events.send(Message::Changed(event));
    // Otherwise Frond's own reading would be reported.
    let config = Config::default().with_event_kinds(EventKindMask::CORE);
    let watcher =
        RecommendedWatcher::new(forward, config).context("Cannot watch the agents' sessions")?;
    Ok((
        Following(sender),
        Changes { places: Vec::new(), watcher, watched: HashSet::new(), messages },
    ))
}

impl Drop for Following {
    fn drop(&mut self) {
        let _ended = self.0.send(Message::Stop);
    }
}

impl Changes {
    /// Returns the places, all of which may have changed while they were not watched.
    pub(super) fn watch(&mut self, places: Vec<PathBuf>) -> Result<Vec<PathBuf>> {
        self.places.clone_from(&places);
        self.add_watches().map(|()| places)
    }

    /// Waits for changes, and returns the files and folders to read, or `None` at the end.
    pub(super) fn next(&mut self) -> Option<Result<Vec<PathBuf>>> {
        let (mut paths, mut deadline) = (BTreeSet::new(), None::<Instant>);
        loop {
            let message = match deadline {
                None => self.messages.recv().ok(),
                Some(deadline) if deadline <= Instant::now() => None,
                Some(deadline) => self.messages.recv_timeout(deadline - Instant::now()).ok(),
            };
            match message {
                Some(Message::Stop) => return None,
                Some(Message::Changed(Ok(event))) if !event.need_rescan() => {
                    paths.extend(event.paths.iter().flat_map(|path| self.affected_by(path)));
                }
                Some(Message::Changed(_)) => paths.extend(self.places.iter().cloned()),
                None => return Some(self.add_watches().map(|()| paths.into_iter().collect())),
            }
            if !paths.is_empty() {
                deadline.get_or_insert(Instant::now() + GATHER);
            }
        }
    }

    fn affected_by(&self, path: &Path) -> Vec<PathBuf> {
        let affected = self.places.iter().filter_map(|place| {
            // A database changes through its log.
            if place.starts_with(path) || path == place.with_extension("db-wal") {
                return Some(place.clone());
            }
            (path.starts_with(place) && (is_session_file(path) || path.is_dir()))
                .then(|| path.into())
        });
        affected.collect()
    }

    /// A place that is a file, or does not exist yet, is watched through the nearest folder above it.
    fn add_watches(&mut self) -> Result<()> {
        self.watched.retain(|folder| folder.is_dir());
        for place in &self.places {
            let Some(folder) = place.ancestors().find(|folder| folder.is_dir()) else { continue };
            let mode = if folder == place {
                RecursiveMode::Recursive
            } else {
                RecursiveMode::NonRecursive
            };
            if self.watched.insert(folder.into()) {
                self.watcher
                    .watch(folder, mode)
                    .context(format_args!("Cannot watch {}", folder.display()))?;
            }
        }
        Ok(())
    }
}
