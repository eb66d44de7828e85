//! The window's view of the store: one thread that turns commits, from any process, into events.

mod details;
mod present;
mod sessions;
mod transcript;

use std::{
    ops::ControlFlow,
    sync::{
        Arc, Mutex,
        mpsc::{self, Receiver, RecvTimeoutError, SyncSender},
    },
    thread,
    time::{Duration, Instant},
};

use model::{Context, Direction, Error, Event, ItemId, Result, SessionId, Topic};
use store::{Flag, Revision};

use crate::{locked, services::Services, session};
use sessions::SessionList;
use transcript::Transcript;

const FRAME: Duration = Duration::from_millis(16);
/// Following a stream scrolls, and so repaints, the whole transcript. Text needs fewer frames than motion.
const TEXT_FRAME: Duration = Duration::from_millis(100);
/// Other processes cannot wake the feed, so it looks for their commits this often.
const POLL: Duration = Duration::from_millis(250);
/// How often it looks for sessions whose process died in the middle of a turn.
const RECOVERY: Duration = Duration::from_secs(3);
const MOST_UNHEARD: usize = 20;

pub(crate) enum Signal {
    Committed,
    FilesChanged,
    Focused(bool),
    View { session: Option<SessionId>, around: Option<u32> },
    Page(Direction),
    Highlight { item: ItemId, block: u32 },
    Trouble(String),
}

/// The way to the feed, which exists only while a window listens.
#[derive(Clone, Default)]
pub(crate) struct Handle {
    sender: Arc<Mutex<Option<SyncSender<Signal>>>>,
    /// The troubles that came up while nobody listened, such as those at the start.
    unheard: Arc<Mutex<Vec<String>>>,
}

impl Handle {
    pub(crate) fn send(&self, signal: Signal) -> Result<()> {
        let sent = self.sender().is_some_and(|sender| sender.send(signal).is_ok());
        if sent {
            Ok(())
        } else {
            Err(Error::new("The window has lost touch with Frond. Start Frond again."))
        }
    }

    pub(crate) fn wake(&self) {
        self.offer(Signal::Committed);
    }

    pub(crate) fn files_changed(&self) {
        self.offer(Signal::FilesChanged);
    }

    pub(crate) fn set_focused(&self, focused: bool) {
        self.offer(Signal::Focused(focused));
    }

    pub(crate) fn trouble(&self, error: &Error) {
        let mut unheard = locked(&self.unheard);
        if self.sender().is_some() {
            self.offer(Signal::Trouble(error.message.clone()));
        } else if unheard.len() < MOST_UNHEARD && !unheard.contains(&error.message) {
            unheard.push(error.message.clone());
        }
    }

    pub(crate) fn take_unheard(&self) -> Vec<String> {
        std::mem::take(&mut locked(&self.unheard))
    }

    pub(crate) fn disconnect(&self) {
        self.connect(None);
    }

    /// Never blocks. A full channel means that the feed is about to look anyway, and errors are also logged.
    fn offer(&self, signal: Signal) {
        let _busy_or_absent = self.sender().map(|sender| sender.try_send(signal));
    }

    fn sender(&self) -> Option<SyncSender<Signal>> {
        locked(&self.sender).clone()
    }

    fn connect(&self, sender: Option<SyncSender<Signal>>) {
        *locked(&self.sender) = sender;
    }
}

type Sink = Box<dyn FnMut(Vec<Event>) + Send>;

pub(crate) fn start(services: Arc<Services>, sink: Sink) -> Result<()> {
    let (sender, signals) = mpsc::sync_channel(1024);
    services.feed.connect(Some(sender));
    for message in services.feed.take_unheard() {
        services.feed.offer(Signal::Trouble(message));
    }
    let run = move || Feed::new(services).run(&signals, sink);
    thread::Builder::new()
        .name("feed".into())
        .spawn(run)
        .context("Cannot start the window's feed")?;
    Ok(())
}

struct Feed {
    services: Arc<Services>,
    /// Nothing before the first batch.
    seen: Option<Revision>,
    sessions: SessionList,
    transcript: Option<Transcript>,
    focused: bool,
    recovered_at: Instant,
    batch: Vec<Event>,
    /// Keeps an error that lasts from being shown once a frame.
    last_failure: Option<Error>,
}

impl Feed {
    fn new(services: Arc<Services>) -> Self {
        Self {
            services,
            seen: None,
            sessions: SessionList::default(),
            transcript: None,
            focused: true,
            recovered_at: Instant::now(),
            batch: Vec::new(),
            last_failure: None,
        }
    }

    fn run(mut self, signals: &Receiver<Signal>, mut sink: Sink) {
        loop {
            let failure = self.refresh().err();
            if let Some(error) = failure.as_ref().filter(|_| failure != self.last_failure) {
                self.services.report(error);
            }
            self.last_failure = failure;
            let batch = std::mem::take(&mut self.batch);
            let only_text =
                !batch.is_empty() && batch.iter().all(|it| matches!(it, Event::Blocks { .. }));
            let rested_at = Instant::now() + if only_text { TEXT_FRAME } else { FRAME };
            if !batch.is_empty() {
                sink(batch);
                thread::sleep(FRAME);
            }
            if self.wait(signals, rested_at).is_break() {
                return;
            }
        }
    }

    /// Takes signals until it is time to look again. Commits wait for `rested_at`; the window's wishes do not.
    fn wait(&mut self, signals: &Receiver<Signal>, rested_at: Instant) -> ControlFlow<()> {
        let mut due = Instant::now() + POLL;
        while let Some(left) = due.checked_duration_since(Instant::now()) {
            match signals.recv_timeout(left) {
                Ok(Signal::Committed) => due = due.min(rested_at),
                Ok(signal) => {
                    self.on_signal(signal);
                    break;
                }
                Err(RecvTimeoutError::Timeout) => break,
                Err(RecvTimeoutError::Disconnected) => return ControlFlow::Break(()),
            }
        }
        signals.try_iter().for_each(|signal| self.on_signal(signal));
        ControlFlow::Continue(())
    }

    fn on_signal(&mut self, signal: Signal) {
        match (signal, &mut self.transcript) {
            (Signal::View { session, around }, _) => {
                self.transcript = session.map(|session| Transcript::new(session, around))
            }
            (Signal::Page(direction), Some(transcript)) => transcript.page(direction),
            (Signal::Highlight { item, block }, Some(transcript)) => {
                self.batch.extend(transcript.highlight(item, block))
            }
            (Signal::Focused(focused), _) => self.focused = focused,
            (Signal::FilesChanged, _) => {
                self.batch.push(Event::Changed { topic: Topic::Documents })
            }
            (Signal::Trouble(message), _) => self.batch.push(Event::Trouble { message }),
            (Signal::Committed, _) | (_, None) => {}
        }
    }

    fn refresh(&mut self) -> Result<()> {
        if self.recovered_at.elapsed() > RECOVERY {
            self.recovered_at = Instant::now();
            session::recover_abandoned(&self.services)?;
        }
        let store = &self.services.store;
        let unseen = store.read(|db| {
            let (revision, viewed) =
                (db.revision()?, self.transcript.as_ref().map(|it| it.session));
            let watched = viewed.filter(|_| self.focused);
            if self.seen != Some(revision) {
                self.sessions.refresh(db, self.seen, watched, &mut self.batch)?;
                let since = self.seen.replace(revision).unwrap_or(revision);
                self.batch.extend(
                    db.changed_topics(since)?.into_iter().map(|topic| Event::Changed { topic }),
                );
                if let Some(viewed) = viewed
                    && db.deleted_sessions(since)?.contains(&viewed)
                {
                    self.transcript = None;
                }
            }
            let Some(transcript) = &mut self.transcript else { return Ok(None) };
            transcript.refresh(db, &mut self.batch)?;
            Ok(if db.is_unseen(transcript.session)? { watched } else { None })
        })?;
        unseen.map_or(Ok(()), |session| store.write(|db| db.set_flag(session, Flag::Unseen, false)))
    }
}
