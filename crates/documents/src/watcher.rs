//! Notices changes to a project's documents and to the files that its entries are anchored to.
//!
//! It watches folders, not files, because editors and git replace a file by renaming another over
//! it. It watches none recursively, because a project may hold a huge `node_modules`. Where
//! the system gives no events, or has no watches left, it polls the same folders.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
    sync::mpsc::{self, Receiver, RecvTimeoutError, Sender},
    thread,
    time::Duration,
};

use model::{Context, Result};
use notify::{
    Config, ErrorKind, Event, EventHandler, EventKindMask, PollWatcher, RecommendedWatcher,
    RecursiveMode, Watcher as _,
};

use crate::mounts;

/// Events are collected for this long, so that a `git checkout` of many files is reported once.
const DEBOUNCE: Duration = Duration::from_millis(60);
/// Well under Linux's smallest default limit of 8,192 watches for a user.
const MAX_WATCHED_FOLDERS: usize = 1000;
const POLL_INTERVAL: Duration = Duration::from_secs(2);

type Backend = Box<dyn notify::Watcher + Send>;

/// Watches until it is dropped.
pub struct Watcher(Sender<Message>);

enum Message {
    Event(notify::Result<Event>),
    Follow(BTreeSet<PathBuf>),
    Stop,
}

impl Watcher {
    pub fn new(project_root: &Path, on_change: impl Fn() + Send + 'static) -> Result<Self> {
        let attempt = || format!("Cannot watch {} for changes", project_root.display());
        let (sender, messages) = mpsc::channel();
        let native =
            (!mounts::lacks_file_events(project_root)).then(|| native(&sender).ok()).flatten();
        let mut watch = WatchThread {
            polls: native.is_none(),
            backend: native.map_or_else(|| polling(&sender), Ok).context(attempt())?,
            sender: sender.clone(),
            root: project_root.into(),
            frond: project_root.join(".frond"),
            followed: BTreeSet::new(),
            watched: BTreeSet::new(),
        };
        watch.update_watches();
        thread::Builder::new()
            .name("watcher".into())
            .spawn(move || watch.run(&messages, on_change))
            .context(attempt())?;
        Ok(Self(sender))
    }

    /// Also reports changes to these files, in place of those given before.
    pub fn follow(&self, files: BTreeSet<PathBuf>) {
        let _ended = self.0.send(Message::Follow(files));
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        let _ended = self.0.send(Message::Stop);
    }
}

fn native(sender: &Sender<Message>) -> notify::Result<Backend> {
    let config = Config::default().with_event_kinds(EventKindMask::CORE);
    Ok(Box::new(RecommendedWatcher::new(forward(sender), config)?))
}

fn polling(sender: &Sender<Message>) -> notify::Result<Backend> {
    let config = Config::default().with_poll_interval(POLL_INTERVAL);
    Ok(Box::new(PollWatcher::new(forward(sender), config)?))
}

fn forward(sender: &Sender<Message>) -> impl EventHandler {
    let sender = sender.clone();
    move |event| drop(sender.send(Message::Event(event)))
}

struct WatchThread {
    backend: Backend,
    polls: bool,
    sender: Sender<Message>,
    root: PathBuf,
    frond: PathBuf,
    followed: BTreeSet<PathBuf>,
    watched: BTreeSet<PathBuf>,
}

impl WatchThread {
    fn run(mut self, messages: &Receiver<Message>, on_change: impl Fn()) {
        while let Some(first) = self.next(messages, &on_change) {
            thread::sleep(DEBOUNCE);
            let mut changed = false;
            for message in [first].into_iter().chain(messages.try_iter()) {
                changed |= match message {
                    Message::Event(event) => self.handle_event(event),
                    // A newly followed file may have changed before its watch is in place.
                    Message::Follow(files) => {
                        !std::mem::replace(&mut self.followed, files).is_superset(&self.followed)
                    }
                    Message::Stop => return,
                };
            }
            if changed {
                // Watching comes first, so that a change during `on_change` raises a new event.
                self.update_watches();
                on_change();
            }
        }
    }

    /// Nothing above the project is watched, so no event says that its folder is back.
    fn next(&mut self, messages: &Receiver<Message>, on_change: impl Fn()) -> Option<Message> {
        while !self.watched.contains(&self.root) {
            match messages.recv_timeout(POLL_INTERVAL) {
                Err(RecvTimeoutError::Timeout) => self.update_watches(),
                received => return received.ok(),
            }
            if self.watched.contains(&self.root) {
                on_change();
            }
        }
        messages.recv().ok()
    }

    /// Returns whether the event concerns a document or a followed file.
    fn handle_event(&mut self, event: notify::Result<Event>) -> bool {
        let paths = match event {
            Ok(event) if !event.need_rescan() => event.paths,
            // Polling gives an error at each scan for a folder that it cannot read.
            Err(error) if self.polls && error.paths.iter().all(|path| path.exists()) => {
                return false;
            }
            lost => {
                tracing::warn!("file events were lost: {lost:?}");
                vec![self.root.clone()]
            }
        };
        let mut matters = false;
        for path in paths {
            // A watch stays with a folder that is moved away or removed, not with its name.
            for stale in self.watched.extract_if(.., |folder| folder.starts_with(&path)) {
                let _already_gone = self.backend.unwatch(&stale);
                matters = true;
            }
            let leads_to_followed = self
                .followed
                .range(path.clone()..)
                .next()
                .is_some_and(|file| file.starts_with(&path));
            matters |= path.starts_with(&self.frond) || leads_to_followed;
        }
        matters
    }

    fn update_watches(&mut self) {
        let mut updated = self.watch_folders();
        if updated.is_err() && !self.polls {
            updated = polling(&self.sender).and_then(|backend| {
                (self.backend, self.polls) = (backend, true);
                self.watched.clear();
                self.watch_folders()
            });
        }
        if let Err(error) = updated {
            tracing::error!("Cannot watch {} for changes: {error}", self.root.display());
        }
    }

    /// Fails only if the system has no watches left.
    fn watch_folders(&mut self) -> notify::Result<()> {
        let own = [
            self.root.clone(),
            self.frond.clone(),
            self.frond.join("plans"),
            self.frond.join("knowledge"),
        ];
        let above_followed: BTreeSet<&Path> = self
            .followed
            .iter()
            .flat_map(|file| {
                file.ancestors().skip(1).take_while(|folder| folder.starts_with(&self.root))
            })
            .collect();
        for folder in own.iter().map(PathBuf::as_path).chain(above_followed) {
            if self.watched.len() < MAX_WATCHED_FOLDERS
                && !self.watched.contains(folder)
                && folder.is_dir()
                && !folder.is_symlink()
            {
                match self.backend.watch(folder, RecursiveMode::NonRecursive) {
                    Ok(()) => drop(self.watched.insert(folder.into())),
                    Err(error) if matches!(error.kind, ErrorKind::MaxFilesWatch) => {
                        return Err(error);
                    }
                    Err(error) => {
                        tracing::warn!("Cannot watch {} for changes: {error}", folder.display())
                    }
                }
            }
        }
        Ok(())
    }
}
