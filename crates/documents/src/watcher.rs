//! Notices changes to a project's documents and to the files that its entries rest on.
//!
//! It watches folders, not files, because editors and git replace a file by renaming another over
//! it. It watches none recursively, because a project may hold a huge `node_modules`.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
    sync::mpsc::{self, Receiver, Sender},
    thread,
    time::Duration,
};

use model::{Context, Result};
use notify::{Config, Event, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher as _};

/// A checkout touches many files, and is reported once.
const BURST: Duration = Duration::from_millis(60);
/// Well under Linux's smallest default limit of 8,192 watches for a user.
const MOST_FOLDERS: usize = 1000;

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
        let events = sender.clone();
        let config = Config::default().with_event_kinds(EventKindMask::CORE);
        let system =
            RecommendedWatcher::new(move |event| drop(events.send(Message::Event(event))), config)
                .context(attempt())?;
        let mut watch = Watch {
            system,
            root: project_root.into(),
            frond: project_root.join(".frond"),
            followed: BTreeSet::new(),
            watched: BTreeSet::new(),
        };
        watch.arm();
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

struct Watch {
    system: RecommendedWatcher,
    root: PathBuf,
    frond: PathBuf,
    followed: BTreeSet<PathBuf>,
    watched: BTreeSet<PathBuf>,
}

impl Watch {
    fn run(mut self, messages: &Receiver<Message>, on_change: impl Fn()) {
        while let Ok(first) = messages.recv() {
            thread::sleep(BURST);
            let mut changed = false;
            for message in [first].into_iter().chain(messages.try_iter()) {
                changed |= match message {
                    Message::Event(event) => self.note(event),
                    // A newly followed file may have changed before its watch is in place.
                    Message::Follow(files) => {
                        !std::mem::replace(&mut self.followed, files).is_superset(&self.followed)
                    }
                    Message::Stop => return,
                };
            }
            if changed {
                // In this order, whatever the reader misses is reported again.
                self.arm();
                on_change();
            }
        }
    }

    /// Whether the event matters.
    fn note(&mut self, event: notify::Result<Event>) -> bool {
        let paths = match event {
            Ok(event) if !event.need_rescan() => event.paths,
            lost => {
                tracing::warn!("file events were lost: {lost:?}");
                vec![self.root.clone()]
            }
        };
        let mut matters = false;
        for path in paths {
            // A watch stays with a folder that is moved away or removed, not with its name.
            for stale in self.watched.extract_if(.., |folder| folder.starts_with(&path)) {
                let _already_gone = self.system.unwatch(&stale);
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

    fn arm(&mut self) {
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
            if self.watched.len() < MOST_FOLDERS
                && !self.watched.contains(folder)
                && folder.is_dir()
                && !folder.is_symlink()
            {
                match self.system.watch(folder, RecursiveMode::NonRecursive) {
                    Ok(()) => drop(self.watched.insert(folder.into())),
                    Err(error) => {
                        tracing::error!("Cannot watch {} for changes: {error}", folder.display())
                    }
                }
            }
        }
    }
}
